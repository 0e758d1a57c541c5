//! The zip that Gradescope builds an autograder from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::package::{Contents, carried};
use super::{Error, schemes};
use crate::files::{self, File, Tree};
use crate::options::{Kind, Memcheck};
use crate::report::shell_word;
use crate::sexp::Problem;
use crate::suite::{Plan, RESERVED, Test};

/// For each program that a language may need, its packages in Ubuntu and Debian.
const PACKAGES: [(&str, &str); 11] = [
    ("python3", "python3"),
    ("racket", "racket"),
    ("gcc", "gcc libc6-dev"),
    ("g++", "g++"),
    ("javac", "default-jdk-headless"),
    ("node", "nodejs"),
    ("go", "golang-go"),
    ("ghc", "ghc"),
    ("rustc", "rustc"),
    ("make", "build-essential"),
    ("valgrind", "valgrind"),
];

/// What goes into the zip besides the assignment.
#[derive(Debug)]
pub struct Gradescope {
    /// The `runtests` that marks there.
    pub binary: PathBuf,
    /// The course's own script, run while the image is built.
    pub setup: Option<PathBuf>,
    /// Seconds after which marking stops.
    pub deadline: u32,
    /// MB for a case whose test sets none. Past the container's own limit the whole run would score 0.
    pub default_memory: u32,
    /// How many cases run at once.
    pub jobs: usize,
}

/// The package's files.
pub fn for_gradescope(plan: &Plan, gradescope: &Gradescope) -> Result<Tree, Error> {
    let assignment = &plan.assignment;
    if !plan.whole {
        let problem = Problem::at(&assignment.root, "a Gradescope package holds a whole assignment");
        return Err(problem.help("name the assignment's own directory, with no --filter").into());
    }
    let tests: Vec<_> = plan.tests.iter().collect();
    let mut contents = Contents::new(plan, &tests)?;
    let is_needed = |name: &str| match RESERVED.contains(&name) {
        true => !matches!(name, "solution" | "variants"),
        false if assignment.hierarchy == assignment.root => {
            !files::is_litter(name) && !name.ends_with(".zip")
        }
        false => name == "in",
    };
    for entry in assignment.root.read_dir()? {
        let entry = entry?;
        if is_needed(&entry.file_name().to_string_lossy()) {
            contents.add(&entry.path())?;
        }
    }
    for path in
        tests.iter().flat_map(|test| test.state.forms.values().flatten()).flat_map(|form| carried(form))
    {
        contents.add(&path)?;
    }
    for path in tests.iter().flat_map(|test| &test.cases).flat_map(|case| &case.helpers) {
        contents.add(path)?;
    }

    let (mut tree, root) = contents.under(Path::new("assignment"));
    let program = |path: &Path| File::read(path).map(|file| File { executable: true, ..file });
    tree.insert("runtests", program(&gradescope.binary)?);
    if let Some(setup) = &gradescope.setup {
        tree.insert(
            "course-setup",
            File::program(files::decode(&program(setup)?.bytes).replace("\r\n", "\n")),
        );
    }
    let needs: BTreeSet<_> = tests.iter().flat_map(|test| needs(test)).collect();
    let Gradescope { deadline, default_memory, jobs, .. } = gradescope;
    let limits = format!("--deadline {deadline} --default-memory {default_memory} --jobs {jobs}");
    let warm: BTreeSet<_> = tests.iter().filter_map(|test| example_for(test)).collect();
    let warm = warm.into_iter().collect::<Vec<_>>().join(" ");
    let fill = |script: &str| {
        let script = script.replace("@LIMITS@", &limits).replace("@WARM@", &warm);
        let script =
            script.replace("@NEEDS@", &needs.iter().map(|(_, line)| line.as_str()).collect::<String>());
        File::program(script.replace("@ASSIGNMENT@", &shell_word(&root.to_string_lossy())))
    };
    tree.insert("setup.sh", fill(include_str!("setup.sh")));
    tree.insert("run_autograder", fill(include_str!("run_autograder")));
    let executables = tree.files.iter().filter(|(_, file)| file.executable);
    let list: String = executables.map(|(path, _)| format!("{}\0", path.display())).collect();
    tree.insert("executables", File::new(list));
    Ok(tree)
}

/// The example assignment that runs on the same toolchain as a test.
fn example_for(test: &Test) -> Option<&'static str> {
    let config = test.language.as_ref()?.config();
    let name = config.name.strip_prefix("prose/").unwrap_or(&config.name);
    config.tool.and(schemes::names().find(|known| *known == schemes::family(name)))
}

/// Lines of setup.sh for a test, each after the step at which it comes: programs, then libraries.
fn needs(test: &Test) -> Vec<(u8, String)> {
    let Some(language) = &test.language else { return Vec::new() };
    let (config, settings) = (language.config(), &test.state.settings);
    let mut programs = config.tool.map_or(Vec::new(), |tool| tool.names.to_vec());
    programs.extend(config.definition.is_some().then_some("racket"));
    programs.extend((config.name == "command").then_some("make"));
    programs.extend((settings.memcheck == Some(Memcheck::Valgrind)).then_some("valgrind"));
    let wanted = PACKAGES.iter().filter(|(program, _)| programs.contains(program));
    let mut lines: Vec<_> =
        wanted.map(|(program, packages)| (0, format!("need 'command -v {program}' {packages}\n"))).collect();

    let unit = test.state.kind == Kind::Unit;
    let packaged = settings.classpath.iter().any(|jar| jar.starts_with("/usr/share/java"));
    if unit && programs.contains(&"javac") && (settings.classpath.is_empty() || packaged) {
        lines.push((1, "need 'test -e /usr/share/java/junit4.jar' junit4 junit5\n".into()));
    }
    if programs.contains(&"python3") && settings.toolchain.is_none() {
        let pytest = unit.then_some("pytest");
        let modules = settings.needs.iter().filter_map(|module| module.split('.').next()).chain(pytest);
        for module in modules.filter(|module| module.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')) {
            // A module's package may have another name, which the course's own script can install.
            let package = module.to_lowercase().replace('_', "-");
            lines.push((1, format!("need 'python3 -c \"import {module}\"' python3-{package} || test -f \"$source/course-setup\"\n")));
        }
    }
    lines
}
