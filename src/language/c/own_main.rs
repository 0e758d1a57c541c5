//! Putting a student's own `main` out of the way.

use super::{Dialect, build, outline};
use crate::language::compiled::{Edits, Source, Workshop};

/// Goes before the student's code. With it, GCC lets any number of files have a `main`, however it is
/// spelled, and the staff's wins. Clang needs them renamed.
pub const WEAK: &str = "#ifdef __clang__\n#pragma clang diagnostic ignored \"-Wmissing-prototypes\"\n\
                        #else\n#pragma weak main\n#endif\n";

const NAME: &str = "runtests_own_main";

/// Edits that rename the file's `main`, if [`WEAK`] is not enough for it.
pub fn where_needed(dialect: Dialect, shop: &Workshop, source: &Source) -> Edits {
    let is_void = || outline::mains(source).iter().any(|(main, _)| main.result.is_void());
    let is_needed = build::is_clang(shop) || (dialect == Dialect::Cpp && is_void());
    if is_needed { renamed(source) } else { Edits::new() }
}

/// Edits that rename the file's `main`, if it has one.
pub fn renamed(source: &Source) -> Edits {
    let mains = outline::mains(source);
    if mains.is_empty() {
        return Edits::new();
    }
    let mut edits = source.redirect_calls(&["main"], NAME);
    for (word, field) in outline::words_outside(source, &["compound_statement", "parameter_list"]) {
        if field == Some("declarator") && source.of(word) == "main" {
            edits.push((word.byte_range(), format!("__attribute__((weak)) {NAME}")));
        }
    }
    for (main, node) in mains {
        if !main.result.is_void() && source.of(node).ends_with('}') {
            // Only `main` itself may leave this out.
            edits.push((node.end_byte() - 1..node.end_byte() - 1, "return 0;".into()));
        }
    }
    edits
}
