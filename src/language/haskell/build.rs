//! Building a program with GHC.

use std::collections::BTreeSet;
use std::path::Path;

use super::DRIVER;
use super::edit::{self, Module, STAFF};
use super::source::{declaration, imports, module};
use crate::files::{File, Tree};
use crate::language::Stop;
use crate::language::compiled::{Project, Source, Workshop, kit, refuse_mention};
use crate::record::Reason;

/// Modules that a student could replace so that a staff main's checks never fail.
const TRUSTED: [&str; 12] = [
    "Prelude",
    "Control.Exception",
    "Control.Monad",
    "Data.Char",
    "Data.List",
    "Data.Maybe",
    "System.Exit",
    "System.IO",
    "Test.HUnit",
    "Test.Hspec",
    "Test.QuickCheck",
    "Text.Printf",
];

/// Opens the module that holds `main`. It has no Prelude, so that no file of a student's can be one.
pub fn stub_opening(student: &str) -> String {
    format!(
        "{{-# LANGUAGE NoImplicitPrelude #-}}\n{{-# OPTIONS_GHC -w #-}}\nmodule RuntestsStub (main) where\n\
         import {DRIVER}\nimport qualified {student} as Tested\nmain :: Main\n"
    )
}

/// The student's own program.
pub fn program(shop: &mut Workshop, project: &Project) -> Result<File, Stop> {
    let with_main = project.listed().filter(|(_, source)| declaration(source, "main", &["bind"]).is_some());
    let root =
        &project.files[with_main.min_by_key(|(_, source)| module(source) != "Main").map_or(0, |it| it.0)];
    let arguments = vec!["-main-is".into(), module(root).into(), root.argument()];
    let job = shop.job(command(shop, project, arguments), Tree::default(), Tree::default());
    shop.make(job, "program")
}

/// A program that runs a staff main.
pub fn staff_main(shop: &mut Workshop, project: &Project, main: &Source) -> Result<File, Stop> {
    refuse_replacements(shop, project, main)?;
    let imported: Vec<_> = imports(main).into_iter().map(|import| main.field(import, "module")).collect();
    // Whatever a student's header says, staff may know a file by its name.
    let imported_as = |source: &Source| {
        let by_stem = || imported.iter().find(|name| name.eq_ignore_ascii_case(&source.stem()));
        imported.iter().find(|name| **name == module(source)).or_else(by_stem).copied()
    };
    let mut modules: Vec<_> = project
        .listed()
        .filter_map(|(_, source)| Some(edit::student(source, imported_as(source)?, &[])))
        .collect();
    let is_implied = modules.is_empty();
    if is_implied {
        let mut seen = BTreeSet::new();
        let distinct = project.listed().filter(|(_, source)| seen.insert(module(source)));
        modules.extend(distinct.map(|(_, source)| edit::student(source, module(source), &[])));
    }
    let names: Vec<_> = modules.iter().map(|module| module.name.as_str()).collect();
    let staff = edit::staff(main, &names, if is_implied { &names } else { &[] });
    modules.push(staff);
    with_driver(shop, project, modules, &format!("{}main = staff Tested.main\n", stub_opening(STAFF)))
}

/// GHC prefers a file in the submission to a library's module of the same name.
fn refuse_replacements(shop: &Workshop, project: &Project, main: &Source) -> Result<(), Stop> {
    let provided = &shop.run.state.assignment.provided;
    let is_named =
        |source: &Source| shop.run.settings().loadcode.iter().any(|name| source.path.ends_with(name));
    let is_relied_on = |name: &str| TRUSTED.contains(&name) && (name == "Prelude" || main.mentions(name));
    let replaces = |source: &&Source| {
        is_relied_on(module(source)) && provided.get(&source.path).is_none() && !is_named(source)
    };
    let Some(source) = project.files.iter().find(replaces) else { return Ok(()) };
    let message = format!("{} would replace the library's {}", source.path.display(), module(source));
    Err(Stop::new(Reason::CompileError, message))
}

/// A program of these modules, whatever they import, and the `stub`.
pub fn with_driver(
    shop: &mut Workshop,
    project: &Project,
    modules: Vec<Module>,
    stub: &str,
) -> Result<File, Stop> {
    refuse_mention(&project.files, DRIVER)?;
    let sources = [
        ("package.sh", include_str!("package.sh")),
        ("RuntestsDriver.hs", include_str!("RuntestsDriver.hs")),
    ];
    let recipe = vec!["sh".into(), "package.sh".into(), shop.toolchain.command(), way(shop).into()];
    let driver = shop.prebuilt("haskell-driver", &sources, vec![recipe])?;

    let texts = modules.iter().map(|module| module.text.as_str()).chain([stub]);
    let given: Tree =
        texts.enumerate().map(|(at, text)| (format!("runtests{at}.hs"), File::new(text))).collect();
    let mut arguments: Vec<_> =
        ["-main-is", "RuntestsStub", "-package", "bytestring", "-package", "containers"]
            .map(String::from)
            .into();
    arguments.extend(["-package-db".into(), driver.path("db"), driver.path("RuntestsDriver.o")]);
    arguments.extend(given.files.keys().map(|name| kit(&name.to_string_lossy())));
    let mut job = shop.job(command(shop, project, arguments), Tree::default(), given);
    driver.attach(&mut job);
    shop.make(job, "program")
}

/// Linking against shared libraries takes a third of the time.
fn way(shop: &Workshop) -> &'static str {
    if shop.flags.iter().any(|flag| flag == "-static") { "-static" } else { "-dynamic" }
}

fn command(shop: &Workshop, project: &Project, arguments: Vec<String>) -> Vec<String> {
    let (objects, program) = (kit("objects"), kit("program"));
    let mut command = shop.command(&["--make", "-v0", "-package-env", "-", way(shop), "-rtsopts=ignoreAll"]);
    command.extend(["-outputdir".into(), objects, "-o".into(), program]);
    let roots: BTreeSet<_> = project.listed().flat_map(|(_, source)| source.dir().ancestors()).collect();
    let roots = roots.into_iter().chain([Path::new("src")]);
    command.extend(roots.map(|dir| format!("-i./{}", dir.display())));
    if shop.flags.is_empty() {
        // Warnings, such as about tabs, would crowd the errors out of a report.
        command.push("-w".into());
    }
    [command, shop.flags.to_vec(), arguments].concat()
}
