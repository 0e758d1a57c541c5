//! Chooses the files that a test compiles, and holds what comes of them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::class::Class;
use super::compiler::{self, Diagnostic, Input, Product};
use super::reach;
use super::source::Source;
use crate::files::{self, File, Tree};
use crate::language::resident::StaffSource;
use crate::language::{Run, Stop};
use crate::options::Kind;
use crate::record::Reason;

/// A class of a student's in one of these would stand in for the real one.
const RESERVED: [&str; 10] = [
    "java.",
    "javax.",
    "jdk.",
    "sun.",
    "com.sun.",
    "runtests.",
    "junit.",
    "org.junit.",
    "org.hamcrest.",
    "org.opentest4j.",
];

/// The longest name that a file can have.
const MAX_PATH: usize = 255;

/// A compiled class, and where it came from.
#[derive(Debug)]
pub struct Built {
    /// Its binary name, with dots.
    pub name: String,
    /// Its source file.
    pub file: PathBuf,
    /// Whether that is the suite's.
    pub is_staff: bool,
    /// Whether that is one that the test names.
    pub is_root: bool,
    /// Its content.
    pub class: Class,
}

/// One submission, compiled for a test.
#[derive(Debug)]
pub struct Build {
    /// Those of any staff file first, and then in `loadcode` order, with outer classes first.
    pub classes: Vec<Built>,
    /// The class files, below `classes/`.
    pub kit: Arc<Tree>,
    /// The package of the first file.
    pub package: String,
    /// Whether its cases may share a JVM.
    pub is_contained: bool,
}

impl Build {
    /// The submission built with `staff`: a file to compile with it, and then any that it may use.
    pub fn of(run: &mut Run, staff: &[Arc<StaffSource>]) -> Result<Arc<Self>, Stop> {
        check_needs(run)?;
        let (settings, is_function) = (run.settings(), run.state.kind == Kind::Function);
        let paths: Vec<_> = staff.iter().map(|file| &file.path).collect();
        run.attempt.memo.get(
            (run.build_key(), &settings.flags, &settings.classpath, is_function, paths),
            || {
                let mut inputs = gather(run, staff)?;
                if !staff.is_empty() {
                    unite(&mut inputs);
                }
                for input in inputs.iter_mut().filter(|input| is_function && !input.source.is_staff) {
                    input.source.import_usual();
                }
                offer(&mut inputs);
                inputs.retain(|input| input.is_root || !input.offers.is_empty());
                match compiler::compile(run, &inputs, &settings.flags)? {
                    Ok(products) if products.iter().any(|product| product.path().len() > MAX_PATH) => {
                        Err(Stop::new(Reason::CompileError, "a class's name is too long for its class file"))
                    }
                    Ok(products) => Ok(Arc::new(Self::new(products, &inputs))),
                    Err(diagnostics) => Err(blame(run, &diagnostics, &inputs)?),
                }
            },
        )
    }

    fn new(mut products: Vec<Product>, inputs: &[Input]) -> Self {
        products.retain(|product| !is_reserved(&product.name));
        products.sort_by_cached_key(|product| {
            let stem = inputs.get(product.input).and_then(|input| input.source.path.file_stem());
            let is_namesake = stem.is_some_and(|stem| product.name.rsplit('.').next() == stem.to_str());
            let is_public = Class::read(&product.bytes).is_some_and(|class| class.is_public);
            (product.input, product.name.matches('$').count(), !is_namesake, !is_public, product.name.clone())
        });
        let kit =
            products.iter().map(|product| (format!("classes/{}", product.path()), File::new(&product.bytes)));
        let built = |product: &Product| {
            let Input { source, is_root, .. } = inputs.get(product.input)?;
            let (name, file, class) =
                (product.name.clone(), source.path.clone(), Class::read(&product.bytes)?);
            Some(Built { name, file, is_staff: source.is_staff, is_root: *is_root, class })
        };
        let classes: Vec<_> = products.iter().filter_map(built).collect();
        let own = classes.iter().map(|built| built.name.replace('.', "/")).collect();
        let all: Vec<_> = classes.iter().map(|built| &built.class).collect();
        let used: HashSet<_> = products.iter().map(|product| product.input).collect();
        let texts: Vec<_> =
            used.iter().filter_map(|index| Some(inputs.get(*index)?.source.text.as_str())).collect();
        let is_contained = classes.len() == products.len() && reach::is_contained(&all, &texts, &own);
        let package = inputs.first().map(|input| input.source.package.clone()).unwrap_or_default();
        Self { classes, kit: Arc::new(kit.collect()), package, is_contained }
    }

    /// The class to start: one with a `main` that no other uses, or else one called `Main`.
    pub fn main(&self, loadcode: &[String]) -> Result<&Built, Stop> {
        let mut found: Vec<_> =
            self.classes.iter().filter(|built| built.is_root && built.class.has_main).collect();
        let used: HashSet<_> = self.classes.iter().flat_map(Built::others_used).collect();
        let first = loadcode.first().map(Path::new);
        let preferences: [&dyn Fn(&Built) -> bool; 3] = [
            &|built| Some(built.file.as_path()) == first,
            &|built| built.name.rsplit('.').next() == Some("Main"),
            &|built| !used.contains(&built.name.replace('.', "/")),
        ];
        for prefers in preferences {
            if found.iter().any(|built| prefers(built)) {
                found.retain(|built| prefers(built));
            }
        }
        let names: Vec<_> = found.iter().map(|built| built.file.display().to_string()).collect();
        let message = match &found[..] {
            [first, rest @ ..] if rest.iter().all(|other| other.file == first.file) => return Ok(first),
            [] => "expected public static void main(String[] args), found no class that has it".into(),
            _ => format!("expected one main method, found one in each of {}", names.join(", ")),
        };
        Err(Stop::new(Reason::MissingFunction, message))
    }
}

impl Built {
    /// The classes that it names, less itself and those around it.
    fn others_used(&self) -> impl Iterator<Item = &String> {
        let outer = self.name.split('$').next().unwrap_or_default().replace('.', "/");
        self.class.classes.iter().filter(move |name| **name != outer)
    }
}

fn is_reserved(name: &str) -> bool {
    RESERVED.iter().any(|start| name.starts_with(start))
}

fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("java"))
        && !path.ends_with("module-info.java")
}

/// Staff's own files, then those that `loadcode` names, then the rest of the working directory.
fn gather(run: &Run, staff: &[Arc<StaffSource>]) -> Result<Vec<Input>, Stop> {
    let sources = run.sources()?;
    let mut tree = Tree::clone(&sources.tree);
    run.settings().files.iter().for_each(|files| tree.overlay(files));
    let staff_trees = || run.settings().files.iter().chain([&run.state.assignment.provided]);
    let mut inputs: Vec<_> =
        staff.iter().map(|file| Input::root(Source::new(file.name(), &file.text, true))).collect();
    inputs.iter_mut().skip(1).for_each(|input| input.is_root = false);

    let any_java = sources.paths.iter().any(|path| is_java(path));
    let roots: Vec<_> = sources.paths.iter().filter(|path| !any_java || is_java(path)).collect();
    let named: HashSet<_> = roots.iter().copied().collect();
    let others = tree.files.keys().filter(|path| is_java(path) && !named.contains(path));
    for path in roots.into_iter().chain(others) {
        let Some(file) = tree.get(path) else { continue };
        let is_staff = staff_trees().any(|tree| tree.get(path).is_some());
        let source = Source::new(path, &files::decode(&file.bytes), is_staff);
        // A student's copy of a staff file gives way to it. Any other file of that name may hold their work.
        let is_copy = |own: &Input| own.source.path == *path && own.source.types().eq(source.types());
        if !inputs[..staff.len()].iter().any(is_copy) {
            inputs.push(Input { source, is_root: named.contains(path), offers: Vec::new() });
        }
    }
    Ok(inputs)
}

/// Lets the first input, which is staff's, see the student's classes, and keeps its own from being replaced.
fn unite(inputs: &mut [Input]) {
    let students = inputs.iter().filter(|input| input.is_root && !input.source.is_staff);
    let packages: HashSet<_> = students.map(|input| input.source.package.clone()).collect();
    let test = &inputs[0].source;
    let package = match (&Vec::from_iter(packages)[..], test.package.as_str()) {
        ([theirs], "") if !test.text.contains(&format!("import {theirs}.")) => theirs.clone(),
        ([theirs], ours) if theirs.is_empty() => ours.to_owned(),
        _ => String::new(),
    };
    if !package.is_empty() && !is_reserved(&format!("{package}.")) {
        inputs.iter_mut().for_each(|input| input.source.join(&package));
    }
    let taken: HashSet<_> = inputs
        .iter()
        .filter(|input| input.source.is_staff && input.source.path.parent() == Some("".as_ref()))
        .flat_map(|input| input.source.types())
        .collect();
    for Input { source, .. } in inputs {
        if source.is_staff {
            // A class of the student's in the same package would otherwise hide it.
            source.import("import java.lang.System;");
        } else {
            source.give_way(|name| taken.contains(name));
        }
    }
}

/// Says which file stands for each class that no root declares: staff's, then one named after it, then the nearest.
fn offer(inputs: &mut [Input]) {
    let mut claims = Vec::new();
    for (index, Input { source, is_root, .. }) in inputs.iter().enumerate() {
        for name in source.types() {
            let is_namesake =
                source.path.file_stem().and_then(|stem| stem.to_str()) == name.rsplit('.').next();
            claims.push((!is_root, !source.is_staff, !is_namesake, source.path.iter().count(), index, name));
        }
    }
    claims.sort();
    let mut taken = HashSet::new();
    for (is_spare, .., index, name) in claims {
        if taken.insert(name.clone()) && is_spare {
            inputs[index].offers.push(name);
        }
    }
}

/// An error in staff's file is the student's, for lacking what it uses, unless the file cannot even be parsed.
fn blame(run: &mut Run, diagnostics: &[Diagnostic], inputs: &[Input]) -> Result<Stop, Stop> {
    let named: HashSet<_> = diagnostics.iter().filter_map(|diagnostic| diagnostic.input).collect();
    let suspects =
        inputs.iter().enumerate().filter(|(index, input)| input.source.is_staff && named.contains(index));
    let as_written =
        |(_, input): (_, &Input)| Input::root(Source::new(&input.source.path, &input.source.text, true));
    let suspects: Vec<_> = suspects.map(as_written).collect();
    let broken = if suspects.is_empty() { Vec::new() } else { compiler::parse(run, &suspects)? };
    Ok(if broken.is_empty() {
        Stop::new(
            Reason::CompileError,
            format!("the code does not compile\n{}", compiler::report(diagnostics, inputs)),
        )
    } else {
        Stop::new(
            Reason::Suite,
            format!("a file of the suite does not compile\n{}", compiler::report(&broken, &suspects)),
        )
    })
}

/// Each of `needs` is a class or a package that the class path must have.
fn check_needs(run: &mut Run) -> Result<(), Stop> {
    let settings = run.settings();
    settings.needs.iter().try_for_each(|name| {
        run.shared.get(("javac", run.bare_key(), &settings.classpath, name), || {
            for import in [format!("import {name};"), format!("import {name}.*;")] {
                let probe = Source::new("Needs.java".as_ref(), &format!("{import} class Needs {{}}"), true);
                if compiler::compile(run, &[Input::root(probe)], &[])?.is_ok() {
                    return Ok(());
                }
            }
            Err(Stop::new(Reason::Suite, format!("the test needs {name}, which is not on its `classpath`")))
        })
    })
}
