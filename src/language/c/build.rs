//! Compiling one file to an object, and building a student's own program.

use std::path::Path;

use super::link::link;
use super::{Dialect, outline, own_names, prelude, units};
use crate::files::{File, Tree};
use crate::language::Stop;
use crate::language::compiled::{Edits, Source, Workshop, kit};
use crate::options::Memcheck;
use crate::record::Reason;
use crate::sandbox::Area;

const LINKED: &[&str] = &["o", "a", "so", "s", "S", "c", "cpp", "cc", "cxx"];

/// A compiled file.
#[derive(Clone)]
pub struct Object {
    /// What messages call it.
    pub source: String,
    pub file: File,
}

/// One run of the compiler.
#[derive(Default)]
pub struct Unit {
    /// The file to compile, as an argument.
    pub path: String,
    /// What messages call it.
    pub source: String,
    /// Whether warnings that we make errors must survive the suite's `-w`.
    pub is_strict: bool,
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
    pub fn named(path: &str) -> Self {
        Self { path: path.into(), source: path.into(), ..Self::default() }
    }

    /// A file as it is, with a precompiled header if it starts with the same includes.
    pub fn of(dialect: Dialect, shop: &mut Workshop, source: &Source) -> Self {
        let arguments = prelude::precompiled(dialect, shop, &prelude::leading(source));
        Self { path: source.argument(), arguments, ..Self::named(&source.path.to_string_lossy()) }
    }

    /// A file of ours in the kit.
    pub fn ours(name: &str, text: &str) -> Self {
        Self { path: kit(name), kit: Tree::from_iter([(name, File::new(text))]), ..Self::named(name) }
    }

    /// Has the compiler see `source` with these edits.
    pub fn edit(&mut self, source: &Source, edits: Edits) {
        if !edits.is_empty() {
            self.changed.insert(&source.path, File::new(source.edited(edits)));
        }
    }

    /// Compiles it to be linked with one of our drivers.
    pub fn compile_for_driver(mut self, dialect: Dialect, shop: &mut Workshop) -> Result<Object, Stop> {
        self.arguments.extend(shop.once("own names", |shop| own_names::renames(dialect, &shop.project)));
        self.compile(dialect, shop)
            .map_err(|stop| reworded(stop, |line| Some(line.replace(own_names::PREFIX, ""))))
    }

    /// Compiles it as the suite asks.
    pub fn compile(mut self, dialect: Dialect, shop: &mut Workshop) -> Result<Object, Stop> {
        let mut arguments = defaults(dialect, shop);
        // With -I., a student's own "string.h" would hide the system's.
        arguments.extend(words("-iquote . -idirafter ."));
        arguments.extend(compile_flags(shop).into_iter().filter(|flag| !self.is_strict || flag != "-w"));
        self.arguments.splice(0..0, arguments);
        self.compile_as(dialect, shop)
    }

    /// Compiles it with no arguments but its own.
    pub fn compile_as(self, dialect: Dialect, shop: &mut Workshop) -> Result<Object, Stop> {
        let mut command = shop.command(&["-c", "-pipe"]);
        command.extend(self.arguments);
        command.extend(["-x".into(), dialect.pick("c", "c++").into(), self.path, "-o".into(), kit("unit.o")]);
        let job = shop.job(command, self.changed, self.kit);
        Ok(Object { source: self.source, file: shop.make(job, "unit.o")? })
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

pub fn is_clang(shop: &Workshop) -> bool {
    let real = shop.toolchain.program.canonicalize().unwrap_or_default();
    real.file_name().is_some_and(|name| name.to_string_lossy().contains("clang"))
}

/// Whether the compiler takes this file as an input when it links.
pub fn is_linked(path: &Path) -> bool {
    path.extension().is_some_and(|extension| LINKED.iter().any(|known| extension == *known))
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
        return link(shop, &objects, "");
    }
    let entry = Unit {
        arguments: machine_flags(shop),
        ..Unit::ours("runtests_entry.c", include_str!("driver/runtests_entry.c"))
    };
    objects.push(entry.compile_as(Dialect::C, shop)?);
    link(shop, &objects, "-Wl,--wrap=main")
}
