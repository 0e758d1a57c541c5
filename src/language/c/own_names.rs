//! Keeping a student's definitions from standing in for the library functions that our drivers call.

use super::{Dialect, outline};
use crate::language::compiled::{Project, Source};
use crate::language::syntax::{self, Node};

/// What the drivers take from the C library.
const IMPORTED: &[&str] = &["syscall", "realloc", "exit", "fflush", "stdout", "snprintf", "strtod", "strtof"];

/// Goes before such a name. Messages are shown without it.
pub const PREFIX: &str = "runtests_student_";

/// Arguments that rename, in every file alike, each of those names that the student exports.
pub fn renames(dialect: Dialect, project: &Project) -> Vec<String> {
    let is_exported = |name: &&&str| {
        let mut sources = project.listed().map(|(_, source)| source).filter(|source| source.mentions(name));
        // A C++ function's symbol carries its parameters, so it never clashes.
        sources
            .any(|source| has_variable(source, name) || (dialect == Dialect::C && has_function(source, name)))
    };
    IMPORTED.iter().filter(is_exported).map(|name| format!("-D{name}={PREFIX}{name}")).collect()
}

fn has_function(source: &Source, name: &str) -> bool {
    outline::functions(source)
        .iter()
        .any(|(header, _)| header.name() == name && header.has_body && !header.is_static)
}

fn has_variable(source: &Source, name: &str) -> bool {
    let is_private = |node: &Node| {
        syntax::children(*node).iter().any(|word| matches!(source.of(*word), "extern" | "static"))
    };
    let declarations =
        source.top().into_iter().filter(|node| node.kind() == "declaration" && !is_private(node));
    declarations.flat_map(|node| outline::declared(source, node)).any(|slot| slot.name == name)
}
