//! The JDK: our driver built for it, the command that starts it, and the suite's class path.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::{File, Tree};
use crate::language::cache::{self, Prebuilt, Recipe};
use crate::language::{Run, Stop, Tool, Toolchain};
use crate::sandbox::{Area, Job, Start};

pub const JAVAC: Tool = Tool {
    names: &["javac"],
    version_args: &["-version"],
    locate_args: &[],
    install: "install JDK 17 or later (Debian: apt install default-jdk-headless)",
};

pub const DRIVER: [(&str, &str); 10] = [
    ("Main.java", include_str!("driver/Main.java")),
    ("Call.java", include_str!("driver/Call.java")),
    ("CaseLoader.java", include_str!("driver/CaseLoader.java")),
    ("Channels.java", include_str!("driver/Channels.java")),
    ("Compiler.java", include_str!("driver/Compiler.java")),
    ("Failure.java", include_str!("driver/Failure.java")),
    ("Program.java", include_str!("driver/Program.java")),
    ("Runner.java", include_str!("driver/Runner.java")),
    ("Shape.java", include_str!("driver/Shape.java")),
    ("Wire.java", include_str!("driver/Wire.java")),
];

/// `--add-opens` would do the same, but it turns off part of class-data sharing.
const MANIFEST: &str =
    "Main-Class: runtests.Main\nAdd-Opens: java.base/java.io java.base/jdk.internal.misc\n";

/// For a quick start and few threads, and for the same behaviour on every machine.
const FLAGS: [&str; 10] = [
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:+DisableAttachMechanism",
    "-XX:ActiveProcessorCount=2",
    // The JVM's own warnings would go to stdout, and be taken for the program's.
    "-Xlog:disable",
    "-XX:+DisplayVMOutputToStderr",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Djava.awt.headless=true",
];

/// Jars that running JUnit 5 takes and writing its tests does not, so that a suite may leave them out.
const JUPITER: [&str; 4] = [
    "junit-jupiter-api.jar",
    "junit-jupiter-engine.jar",
    "junit-jupiter-params.jar",
    "junit-platform-launcher.jar",
];

/// A JDK with our driver.
#[derive(Debug)]
pub struct Jdk {
    toolchain: Arc<Toolchain>,
    driver: Prebuilt,
}

/// Another program of the same JDK. Links on PATH may each lead to a different one.
fn sibling(toolchain: &Toolchain, name: &str) -> String {
    let javac = toolchain.program.canonicalize().unwrap_or_else(|_| toolchain.program.clone());
    javac.with_file_name(name).to_string_lossy().into_owned()
}

/// Java ignores TMPDIR and HOME, and a cell may have no /tmp.
fn jvm_flags() -> impl Iterator<Item = String> {
    let places = ["java.io.tmpdir", "user.home"].map(|name| format!("-D{name}={}", Area::Tmp.dir()));
    FLAGS.map(String::from).into_iter().chain(places)
}

fn command(toolchain: &Toolchain, program: &str, arguments: &[&str]) -> Vec<String> {
    let for_jvm = if program == "java" { "" } else { "-J" };
    let flags = jvm_flags().chain(["-XX:TieredStopAtLevel=1".into()]).map(|flag| format!("{for_jvm}{flag}"));
    [sibling(toolchain, program)]
        .into_iter()
        .chain(flags)
        .chain(arguments.iter().map(|text| text.to_string()))
        .collect()
}

impl Jdk {
    /// The test's JDK.
    pub fn of(run: &mut Run) -> Result<Arc<Self>, Stop> {
        let toolchain = run.toolchain(&JAVAC)?;
        run.shared.get(toolchain.clone(), || {
            let mut sources: Tree = DRIVER.iter().map(|(name, text)| (name, File::new(text))).collect();
            sources.insert("manifest", File::new(MANIFEST));
            let mut compile = vec![super::compiler::INLINE_CONCATENATION, "-d", "classes"];
            compile.extend(DRIVER.map(|(name, _)| name));
            let pack = ["-c", "-0", "-f", "driver.jar", "-m", "manifest", "-C", "classes", "."];
            let commands = vec![command(&toolchain, "javac", &compile), command(&toolchain, "jar", &pack)];
            let recipe =
                Recipe { name: "java-driver", toolchain: &toolchain, sources, env: Vec::new(), commands };
            Ok(Arc::new(Self { driver: recipe.get(run)?, toolchain: toolchain.clone() }))
        })
    }

    /// An archive of the classes that the request `rehearsal` makes the compiler load, which the JVM
    /// maps instead of loading them. It holds none of ours, since it would then fix our jar's path.
    pub fn archive(&self, run: &mut Run, rehearsal: Vec<u8>) -> Option<Prebuilt> {
        let jar = self.driver.read("driver.jar").ok().filter(|_| cache::persists())?;
        let sources = Tree::from_iter([("driver.jar", File::new(jar)), ("request", File::new(rehearsal))]);
        let list = ["-XX:DumpLoadedClassList=list", "-jar", "driver.jar", "rehearse", "request"];
        let dump = ["-Xshare:dump", "-XX:SharedClassListFile=list", "-XX:SharedArchiveFile=javac.jsa"];
        let commands = vec![command(&self.toolchain, "java", &list), command(&self.toolchain, "java", &dump)];
        let recipe =
            Recipe { name: "javac-classes", toolchain: &self.toolchain, sources, env: Vec::new(), commands };
        // Without it the compiler only starts more slowly.
        recipe.get(run).ok()
    }

    /// A job that runs the driver with more flags for the JVM, and these arguments.
    pub fn job(&self, run: &Run, flags: Vec<String>, arguments: Vec<String>, libraries: &Libraries) -> Job {
        let mut command = vec![sibling(&self.toolchain, "java")];
        command.extend(jvm_flags().chain(flags));
        command.extend(["-jar".into(), self.driver.path("driver.jar")]);
        command.extend(arguments);
        let mut job = run.bare_job(Start::Exec(command), Some(&self.toolchain));
        self.driver.attach(&mut job);
        job.layers.push((Area::Kit, libraries.kit.clone()));
        job
    }
}

/// The test's `classpath`, and any class files of `provided/`.
#[derive(Debug, Default)]
pub struct Libraries {
    /// The entries, as seen from the working directory.
    pub path: Vec<String>,
    /// Copies of those that the sandbox would hide.
    kit: Arc<Tree>,
}

impl Libraries {
    /// Reads them, once for all submissions.
    pub fn of(run: &Run) -> Result<Arc<Self>, Stop> {
        let classpath = &run.settings().classpath;
        run.shared.get(classpath, || {
            let (mut path, mut kit) = (Vec::new(), Tree::default());
            for entry in classpath.iter().cloned().chain(companions(classpath)) {
                // A system's jar stays where it is, because its manifest may name its neighbours.
                if entry.starts_with("/usr/share") {
                    path.push(entry.to_string_lossy().into_owned());
                    continue;
                }
                let copy = Path::new("lib").join(entry.file_name().unwrap_or_default());
                let is_taken = path.contains(&format!("../kit/{}", copy.display()));
                let copy = if is_taken { PathBuf::from(format!("lib/{}.jar", path.len())) } else { copy };
                kit.add_staff_path(&entry, &copy)?;
                path.push(format!("../kit/{}", copy.display()));
            }
            let provided = run.state.assignment.provided.files.iter();
            let classes: Vec<_> =
                provided.filter(|(name, _)| name.extension().is_some_and(|end| end == "class")).collect();
            path.extend((!classes.is_empty()).then(|| "../kit/provided".into()));
            kit.files.extend(
                classes.into_iter().map(|(name, file)| (Path::new("provided").join(name), file.clone())),
            );
            Ok(Arc::new(Self { path, kit: Arc::new(kit) }))
        })
    }
}

/// The rest of JUnit 5, where it lies beside a part that the suite names.
fn companions(classpath: &[PathBuf]) -> Vec<PathBuf> {
    let is_jupiter = |jar: &&PathBuf| {
        jar.file_name().is_some_and(|name| name.to_string_lossy().starts_with("junit-jupiter"))
    };
    let Some(named) = classpath.iter().find(is_jupiter) else { return Vec::new() };
    JUPITER
        .iter()
        .map(|name| named.with_file_name(name))
        .filter(|jar| jar.is_file() && !classpath.contains(jar))
        .collect()
}
