//! Compiling one file to an object, and linking objects.

use std::path::Path;

use super::{Dialect, outline, prelude, units};
use crate::files::{File, Tree};
use crate::language::Stop;
use crate::language::compiled::{Source, Workshop, kit};
use crate::options::Memcheck;
use crate::record::Reason;
use crate::sandbox::Area;

/// The extensions of what the compiler's driver takes as an input when it links.
const LINKED: &[&str] = &["o", "a", "so", "s", "S", "c", "cpp", "cc", "cxx"];

/// One run of the compiler.
#[derive(Default)]
pub struct Unit {
    /// The file to compile, as an argument.
    pub path: String,
    /// Arguments that the suite's flags do not override.
    pub arguments: Vec<String>,
    /// Files that replace or join the student's.
    pub changed: Tree,
    pub kit: Tree,
}

pub fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

impl Unit {
    /// A file as it is, with a precompiled header if it starts with the same includes.
    pub fn of(dialect: Dialect, shop: &mut Workshop, source: &Source) -> Self {
        let arguments = prelude::precompiled(dialect, shop, &prelude::leading(source));
        Self { path: source.argument(), arguments, ..Self::default() }
    }

    /// A file of ours in the kit.
    pub fn ours(name: &str, text: &str) -> Self {
        Self { path: kit(name), kit: Tree::from_iter([(name, File::new(text))]), ..Self::default() }
    }

    /// Compiles it as the suite asks.
    pub fn compile(mut self, dialect: Dialect, shop: &mut Workshop) -> Result<File, Stop> {
        let mut arguments = defaults(dialect, shop);
        // With -I., a student's own "string.h" would hide the system's.
        arguments.extend(words("-iquote . -idirafter ."));
        arguments.extend(compile_flags(shop));
        self.arguments.splice(0..0, arguments);
        self.compile_as(dialect, shop)
    }

    /// Compiles it with no arguments but its own.
    pub fn compile_as(self, dialect: Dialect, shop: &mut Workshop) -> Result<File, Stop> {
        let mut command = shop.command(&["-c", "-pipe"]);
        command.extend(self.arguments);
        command.extend(["-x".into(), dialect.pick("c", "c++").into(), self.path, "-o".into(), kit("unit.o")]);
        let job = shop.job(command, self.changed, self.kit);
        shop.make(job, "unit.o")
    }
}

/// What comes before the suite's flags when compiling.
pub fn defaults(dialect: Dialect, shop: &Workshop) -> Vec<String> {
    let mut flags = words(dialect.pick("-std=gnu17", "-std=gnu++17"));
    flags.push("-ffunction-sections".into());
    flags.extend(checker_flags(shop));
    flags
}

pub fn checker_flags(shop: &Workshop) -> Vec<String> {
    let mut flags = match shop.run.settings().memcheck {
        None => return Vec::new(),
        Some(Memcheck::Valgrind) => words("-gdwarf-4"),
        Some(_) => words("-g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"),
    };
    flags.push(format!("-fdebug-prefix-map={}=.", Area::Work.dir()));
    flags
}

/// The suite's flags, less those that are for the linker alone.
pub fn compile_flags(shop: &Workshop) -> Vec<String> {
    let (mut kept, mut flags) = (Vec::new(), shop.flags.iter().cloned());
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "-l" | "-L" | "-Xlinker" => _ = flags.next(),
            "-include" | "-imacros" | "-D" => kept.extend([Some(flag), flags.next()].into_iter().flatten()),
            _ if ["-l", "-L", "-Wl,"].iter().any(|start| flag.starts_with(start)) => {}
            _ if !flag.starts_with('-') && is_linked(flag.as_ref()) => {}
            _ => kept.push(flag),
        }
    }
    kept
}

/// The suite's flags that choose the machine, which our own objects must follow.
pub fn machine_flags(shop: &Workshop) -> Vec<String> {
    shop.flags.iter().filter(|flag| flag.starts_with("-m") || flag.starts_with("-stdlib=")).cloned().collect()
}

fn is_linked(path: &Path) -> bool {
    path.extension().is_some_and(|extension| LINKED.iter().any(|known| extension == *known))
}

/// Links `objects`, what else `loadcode` names, and the suite's libraries.
pub fn link(shop: &mut Workshop, objects: &[File], options: &[String]) -> Result<File, Stop> {
    let mut command = shop.command(&["-pthread", "-Wl,--as-needed"]);
    // gold links C++ in a third of the time.
    if shop.toolchain.program.with_file_name("ld.gold").exists() {
        command.push("-fuse-ld=gold".into());
    }
    let mut files = Tree::default();
    for (index, object) in objects.iter().enumerate() {
        files.insert(format!("runtests_{index}.o"), object.clone());
        command.push(kit(&format!("runtests_{index}.o")));
    }
    // An object beside its source is left over from the student's own build.
    let stem = |path: &Path| path.with_extension("");
    let is_stale = |path: &Path| {
        shop.project.listed().any(|(_, source)| !units::is_header(source) && stem(&source.path) == stem(path))
    };
    let others = shop.project.others.iter().filter(|path| is_linked(path) && !is_stale(path));
    command.extend(others.map(|path| format!("./{}", path.display())));
    command.extend(options.iter().chain(&checker_flags(shop)).chain(shop.flags).cloned());
    command.extend(["-lm".into(), "-o".into(), kit("program")]);
    let job = shop.job(command, Tree::default(), files);
    shop.make(job, "program").map_err(|stop| reworded(stop, link_error))
}

/// A linker's line in the student's terms, unless it says nothing to them.
fn link_error(line: &str) -> Option<String> {
    if line.contains("undefined reference to") && (line.ends_with("main'") && line.contains("crt1.o")) {
        return Some("there is no `main` function".into());
    }
    let is_noise = line.starts_with("collect2:") || line.contains("linker command failed");
    let after_object = line.split_once("runtests_").and_then(|(_, rest)| rest.split_once(".o:"));
    let place =
        after_object.filter(|_| !line.contains("multiple definition")).map(|(_, rest)| rest.trim_start());
    (!is_noise).then(|| place.unwrap_or(line).into())
}

/// A failure with each line of its message changed or dropped.
pub fn reworded(mut stop: Stop, change: impl Fn(&str) -> Option<String>) -> Stop {
    stop.0.message = stop.0.message.lines().filter_map(change).collect::<Vec<_>>().join("\n");
    stop
}

/// The student's own program.
pub fn program(dialect: Dialect, shop: &mut Workshop) -> Result<File, Stop> {
    let project = shop.project.clone();
    let sources: Vec<_> = units::compiled(&project).into_iter().map(|file| &project.files[file]).collect();
    if sources.is_empty() {
        return Err(Stop::new(
            Reason::MissingFile,
            "only headers were handed in, so there is no program to build",
        ));
    }
    let compile = |source: &&Source| Unit::of(dialect, shop, source).compile(dialect, shop);
    let mut objects = sources.iter().map(compile).collect::<Result<Vec<_>, _>>()?;
    let is_void = |source: &&Source| outline::mains(source).iter().any(|(main, _)| main.result.is_void());
    if dialect == Dialect::Cpp || !sources.iter().any(is_void) {
        return link(shop, &objects, &[]);
    }
    let entry = Unit {
        arguments: machine_flags(shop),
        ..Unit::ours("runtests_entry.c", include_str!("driver/runtests_entry.c"))
    };
    objects.push(entry.compile_as(Dialect::C, shop)?);
    link(shop, &objects, &words("-Wl,--wrap=main"))
}
