//! Building the program that answers function cases.

use super::build::{self, Object, Unit, reworded};
use super::search::Found;
use super::{Dialect, outline, own_main, prelude, returns, stub, units};
use crate::files::File;
use crate::language::Stop;
use crate::language::compiled::{STUB, Source, Target, Workshop, is_rejection, kit};
use crate::record::Reason;

const WIRE_H: (&str, &str) = ("runtests_wire.h", include_str!("driver/runtests_wire.h"));
const WIRE_HPP: (&str, &str) = ("runtests_wire.hpp", include_str!("driver/runtests_wire.hpp"));
const WIRE_C: (&str, &str) = ("runtests_wire.c", include_str!("driver/runtests_wire.c"));
const SERVE_C: (&str, &str) = ("runtests_serve.c", include_str!("driver/runtests_serve.c"));
const SERVE_CPP: (&str, &str) = ("runtests_serve.cpp", include_str!("driver/runtests_serve.cpp"));

/// What goes before a student's file. Each is tried only if the one before fails, because a header
/// that the student did not ask for may clash with their own names.
#[derive(Clone, Copy, PartialEq)]
enum Help {
    None,
    Headers,
    HeadersAndNamespace,
}

/// With no targets, the result only shows that the file compiles.
pub fn build(
    dialect: Dialect,
    shop: &mut Workshop,
    file: usize,
    targets: &[Target<Found>],
) -> Result<File, Stop> {
    let is_old = |flag: &&String| ["++98", "++03", "-ansi"].iter().any(|end| flag.ends_with(end));
    if let Some(flag) = shop.flags.iter().find(is_old).filter(|_| dialect == Dialect::Cpp) {
        return Err(Stop::new(
            Reason::Suite,
            format!("function cases need C++11 or later, and the flags have {flag}"),
        ));
    }
    let project = shop.project.clone();
    let scopes = units::scopes(&project);
    let holder =
        scopes.iter().find(|(home, _)| *home == file).or(scopes.iter().find(|(_, all)| all.contains(&file)));
    let home = holder.map_or(file, |(home, _)| *home);
    let own = object(dialect, shop, home, targets)?;
    if targets.is_empty() {
        return Ok(own.file);
    }
    let (mut objects, mut broken) = (vec![own], None);
    for other in units::compiled(&project).into_iter().filter(|other| *other != home) {
        match shop.once(("called", other), |shop| object(dialect, shop, other, &[])) {
            Ok(object) => objects.push(object),
            Err(stop) if is_rejection(&stop) => broken = broken.or(Some(stop)),
            Err(stop) => return Err(stop),
        }
    }
    // Another file that is broken, or that reuses a name, matters only if this one needs it.
    link(dialect, shop, &objects)
        .or_else(|stop| match objects.len() {
            2.. if is_rejection(&stop) => link(dialect, shop, &objects[..1]).map_err(|_| stop),
            _ => Err(stop),
        })
        .map_err(|stop| broken.filter(|_| is_rejection(&stop)).unwrap_or(stop))
}

/// Whether the first error is in our code, which means that the call does not suit the function.
pub fn is_mismatch(errors: &str) -> bool {
    let first =
        errors.lines().find(|line| line.contains(": error: ")).map(|line| line.trim_start_matches("./"));
    first.is_some_and(|line| line.starts_with(&format!("{STUB}.h:")) || line.starts_with("runtests_wire"))
}

fn link(dialect: Dialect, shop: &mut Workshop, objects: &[Object]) -> Result<File, Stop> {
    let serve = dialect.pick(SERVE_C, SERVE_CPP);
    let compile = |language, name| {
        // The student may have written a wrong strlen, so no loop of ours may become a call of it.
        let mut command = shop.command(&["-c", "-O1", "-fPIC", "-fno-builtin", "-w", "-x", language, name]);
        command.extend(build::checker_flags(shop).into_iter().chain(build::machine_flags(shop)));
        command
    };
    let commands = vec![compile("c", WIRE_C.0), compile(dialect.pick("c", "c++"), serve.0)];
    let driver = shop.prebuilt("c-driver", &[WIRE_H, WIRE_C, serve], commands)?;
    let mut objects = objects.to_vec();
    for name in ["runtests_wire.o", "runtests_serve.o"] {
        let bytes =
            driver.read(name).map_err(|error| Stop::new(Reason::System, format!("{name}: {error}")))?;
        objects.push(Object { source: "the test driver".into(), file: File::new(bytes) });
    }
    // Dropping what is never called forgives a `main` that uses a function not yet written.
    let options = dialect.pick("-Wl,--wrap=abort,--wrap=__assert_fail", "");
    super::link::link(shop, &objects, &format!("-Wl,--gc-sections,--wrap=main {options}"))
}

fn object(
    dialect: Dialect,
    shop: &mut Workshop,
    file: usize,
    targets: &[Target<Found>],
) -> Result<Object, Stop> {
    let project = shop.project.clone();
    let source = &project.files[file];
    let mut helps = vec![Help::None, Help::Headers];
    if dialect == Dialect::Cpp && !source.text.contains("using namespace std") {
        helps.push(Help::HeadersAndNamespace);
    }
    let mut failures = Vec::new();
    for help in helps {
        match unit(dialect, shop, source, targets, help).compile_for_driver(dialect, shop) {
            Err(stop) if is_rejection(&stop) => {
                // A type that only our code names may need the headers.
                let is_certain = targets.iter().all(|target| target.definition.detail.is_certain);
                if is_mismatch(&stop.0.message) && (is_certain || help != Help::None) {
                    return Err(stop);
                }
                failures.push(stop);
            }
            other => return other,
        }
    }
    let is_bare = !source.mentions("include");
    let errors = |stop: &Stop| if is_bare { 0 } else { stop.0.message.matches("error: ").count() };
    let clearest = failures.into_iter().rev().min_by_key(errors).expect("there is always an attempt");
    Err(reworded(clearest, |line| without_wrapper(dialect, source, line)))
}

fn wrapper(dialect: Dialect) -> String {
    format!("{STUB}.{}", dialect.pick("c", "cpp"))
}

/// A line of errors as if the student's file had been compiled by itself. An unclosed brace is found
/// only at the end of the file that includes it.
fn without_wrapper(dialect: Dialect, source: &Source, line: &str) -> Option<String> {
    if line.contains(&format!("from {STUB}")) || (line.starts_with(STUB) && line.ends_with("from here")) {
        return None;
    }
    let Some(rest) = line.strip_prefix(&wrapper(dialect)) else { return Some(line.into()) };
    let words = rest.trim_start_matches(|letter: char| letter == ':' || letter.is_ascii_digit());
    let number = if words.len() + 1 < rest.len() {
        format!(":{}", source.text.lines().count())
    } else {
        String::new()
    };
    Some(format!("{}{number}:{words}", source.path.display()))
}

/// A file that includes the student's and then the stubs, which so can call what is static.
fn unit(
    dialect: Dialect,
    shop: &mut Workshop,
    source: &Source,
    targets: &[Target<Found>],
    help: Help,
) -> Unit {
    let project = shop.project.clone();
    let mut unit = Unit {
        path: wrapper(dialect),
        is_strict: dialect == Dialect::C,
        ..Unit::named(&source.path.to_string_lossy())
    };
    let mut text = String::new();
    let mut include = |name: &str, content: &str| {
        unit.kit.insert(name, File::new(content));
        format!("#include \"{}\"\n", kit(name))
    };
    match (dialect, help) {
        (_, Help::None) => unit.arguments = prelude::precompiled(dialect, shop, &prelude::leading(source)),
        (Dialect::C, _) => {
            let included = units::reached(&project, source).into_iter().map(|file| &project.files[file]);
            text += &include("runtests_std.h", &prelude::for_c(included.chain([source])));
        }
        (Dialect::Cpp, _) => {
            unit.arguments = prelude::precompiled(dialect, shop, prelude::CPP_HEADERS);
            text += &prelude::includes(prelude::CPP_HEADERS);
        }
    }
    if !targets.is_empty() {
        text += &include(WIRE_H.0, WIRE_H.1);
        text += &dialect.pick(String::new(), include(WIRE_HPP.0, WIRE_HPP.1));
    }
    if help == Help::HeadersAndNamespace {
        text += "using namespace std;\n";
    }
    text += &format!("{}#include \"{}\"\n", own_main::WEAK, source.path.display());
    if !targets.is_empty() {
        text += &include(&format!("{STUB}.h"), &stub::source(dialect, targets));
    }
    for file in &project.files {
        let mut edits = returns::checks(file, targets);
        if file.path == source.path {
            edits.extend(own_main::where_needed(dialect, shop, source));
        }
        unit.edit(file, edits);
    }
    unit.changed.insert(&unit.path, File::new(text));

    unit.arguments.push("-Wno-unused-function".into());
    if (dialect, help) == (Dialect::C, Help::None) {
        // C would guess that an undeclared `atof` gives an int.
        unit.arguments.push("-Werror=implicit-function-declaration".into());
    }
    // The compiler would answer for a student's `abs` or `strlen` itself.
    let names = targets.iter().filter_map(|target| outline::path(&target.signature.function).last());
    unit.arguments.extend(names.map(|name| format!("-fno-builtin-{name}")));
    unit
}
