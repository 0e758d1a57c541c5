//! Copies of Haskell files that a stub can import. Errors in them name the original's lines.

use super::DRIVER;
use super::source::{body_start, declaration, declared, header, imports, module};
use crate::language::compiled::{Edits, Source};
use crate::language::syntax;

/// The name that a staff main's module is given.
pub const STAFF: &str = "RuntestsStaff";

/// What ends a staff main with success, and the driver's function that marks that as staff's doing.
const EXITS: [(&str, &str); 4] = [
    ("exitSuccess", "own"),
    ("exitWith", "ownCode"),
    ("runTestTTAndExit", "ownWith"),
    ("defaultMain", "ownWith"),
];

/// A module to compile.
pub struct Module {
    pub name: String,
    pub text: String,
}

/// A student's file as the module `name`, which exports the `wanted` names at least.
pub fn student(source: &Source, name: &str, wanted: &[&str]) -> Module {
    let mut edits = Edits::new();
    match header(source) {
        None => edits.push(before_body(source, &[format!("module {name} where")])),
        Some(header) => {
            if name != module(source) {
                let mentions = syntax::walk(header).map(|at| at.node).filter(|node| node.kind() == "module");
                let own = mentions.filter(|node| source.of(*node) == module(source));
                edits.extend(own.map(|node| (node.byte_range(), name.into())));
            }
            let exports = header.child_by_field_name("exports");
            if let Some(exports) = exports.filter(|_| module(source) == "Main") {
                // A program's export list is no statement of its interface.
                edits.insert(0, (exports.byte_range(), line_ends(source.of(exports))));
            } else if let Some(exports) = exports {
                let listed: Vec<_> = syntax::walk(exports).map(|at| source.of(at.node)).collect();
                let absent = wanted.iter().filter(|wanted| !listed.contains(wanted));
                let at = exports.start_byte() + 1;
                edits.push((at..at, absent.map(|wanted| format!("{name}.{wanted}, ")).collect()));
            }
        }
    }
    edits.extend(main_as_action(source, name));
    copy(source, name, "", edits)
}

/// GHC knows that a program's `main = return ()` is an IO action. Once imported, it needs a use to say so.
fn main_as_action(source: &Source, module: &str) -> Edits {
    let body = &source.text[body_start(source)..];
    let has_braces = body.starts_with('{') && !body.starts_with("{-");
    match declaration(source, "main", &["bind"]) {
        Some(main) if !has_braces && declaration(source, "main", &["signature"]).is_none() => vec![
            before_body(source, &["import qualified System.IO as RuntestsIO".into()]),
            before(
                source,
                main.start_byte(),
                &[format!("_runtestsMain = RuntestsIO.fixIO (\\_ -> {module}.main)")],
            ),
        ],
        _ => Edits::new(),
    }
}

/// A staff main as a module. It imports `implied` too, and its own names win over any in `students`.
pub fn staff(source: &Source, students: &[&str], implied: &[&str]) -> Module {
    let mut own: Vec<_> = declared(source, &["function", "bind"]).into_iter().map(|(name, _)| name).collect();
    own.dedup();
    let hiding = format!(" hiding ({})", own.join(", "));
    let mut lines: Vec<_> = implied.iter().map(|name| format!("import {name}{hiding}")).collect();
    lines.push(format!("import qualified {DRIVER}"));

    let (mut edits, opening) = (Edits::new(), format!("module {STAFF} ({STAFF}.main) where"));
    match header(source) {
        Some(header) => edits.push((header.byte_range(), opening + &line_ends(source.of(header)))),
        None => lines.insert(0, opening),
    }
    edits.push(before_body(source, &lines));
    let mut code_start = body_start(source);
    for import in imports(source) {
        code_start = import.end_byte();
        if students.contains(&source.field(import, "module")) && import.child_by_field_name("names").is_none()
        {
            let end = import.start_byte() + source.of(import).trim_end().len();
            edits.push((end..end, hiding.clone()));
        }
    }
    for node in source.nodes().map(|at| at.node).filter(|node| node.start_byte() >= code_start) {
        let name = if node.kind() == "qualified" { source.field(node, "id") } else { source.of(node) };
        let exit = EXITS.iter().find(|(exit, _)| *exit == name && !own.contains(exit));
        if let Some((_, mark)) = exit.filter(|_| matches!(node.kind(), "variable" | "qualified")) {
            edits.push((node.byte_range(), format!("({DRIVER}.{mark} {})", source.of(node))));
        }
    }
    copy(source, STAFF, "{-# OPTIONS_GHC -w #-}\n", edits)
}

fn copy(source: &Source, name: &str, pragmas: &str, edits: Edits) -> Module {
    Module { name: name.into(), text: format!("{pragmas}{}{}", line_pragma(source, 1), source.edited(edits)) }
}

/// What must stand in for `text` if later lines are to keep their numbers.
fn line_ends(text: &str) -> String {
    text.matches('\n').collect()
}

fn line_pragma(source: &Source, line: usize) -> String {
    format!("{{-# LINE {line} \"{}\" #-}}\n", source.path.to_string_lossy().replace(['"', '\\', '\n'], "?"))
}

/// An edit that adds lines ahead of the first import.
fn before_body(source: &Source, lines: &[String]) -> (std::ops::Range<usize>, String) {
    before(source, body_start(source), lines)
}

/// An edit that adds lines ahead of the code at `at`, at its column, as the layout rule demands.
fn before(source: &Source, at: usize, lines: &[String]) -> (std::ops::Range<usize>, String) {
    let before = &source.text[..at];
    let blank = |letter: char| if letter == '\t' { letter } else { ' ' };
    let indent: String = before.rsplit('\n').next().unwrap_or_default().chars().map(blank).collect();
    let added: String = lines.iter().map(|line| format!("\n{indent}{line}")).collect();
    (at..at, format!("{added}\n{}{indent}", line_pragma(source, before.matches('\n').count() + 1)))
}
