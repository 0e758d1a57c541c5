//! Catching a function that ends without `return`, whose result is whatever a register last held.

use std::collections::HashSet;

use super::outline;
use super::search::Found;
use super::types::changes_argument;
use crate::language::compiled::{Edits, Source, Target};
use crate::language::syntax::{self, Node};
use crate::value::Type;

/// The closing braces that control must not reach if `definition` is to have a result: its own, and
/// those of the helpers whose results it returns. Other functions often leave out `return` harmlessly.
pub fn open_ends(source: &Source, definition: Node) -> Vec<usize> {
    // An edit would recode the strings of a file that is not UTF-8.
    if *source.bytes != *source.text.as_bytes() {
        return Vec::new();
    }
    let returned: HashSet<_> = calls(source, definition, "return_statement").map(|(name, _)| name).collect();
    let mut functions = vec![definition];
    if let Some(tree) = source.tree().filter(|_| !returned.is_empty()) {
        let dropped: Vec<_> = calls(source, tree.root_node(), "expression_statement").collect();
        for (header, node) in outline::functions(source) {
            let is_outside =
                |(name, at): &(&str, usize)| *name == header.name() && !node.byte_range().contains(at);
            let has_result = !header.result.is_void() && header.result.base != "auto";
            let is_helper = node != definition && has_result && returned.contains(header.name());
            functions.extend((is_helper && !dropped.iter().any(is_outside)).then_some(node));
        }
    }
    functions.into_iter().filter_map(open_end).collect()
}

/// The name and offset of each call that is the whole of a statement of this kind.
fn calls<'s>(source: &'s Source, within: Node<'s>, kind: &'s str) -> impl Iterator<Item = (&'s str, usize)> {
    let statements = syntax::walk(within).map(|at| at.node).filter(move |node| node.kind() == kind);
    let calls =
        statements.filter_map(|node| node.named_child(0)).filter(|node| node.kind() == "call_expression");
    calls.map(|call| (source.field(call, "function"), call.start_byte()))
}

fn open_end(definition: Node) -> Option<usize> {
    let body = definition.child_by_field_name("body").filter(|body| body.kind() == "compound_statement")?;
    let returns = syntax::children(body).last().is_some_and(|last| last.kind() == "return_statement");
    (!returns && !definition.has_error()).then(|| body.end_byte() - 1)
}

/// A report at each open end in `source`, for the targets whose result is checked.
pub fn checks(source: &Source, targets: &[Target<Found>]) -> Edits {
    let mut edits = Edits::new();
    for (index, Target { signature, definition }) in targets.iter().enumerate() {
        let Found { header, path, open_ends, .. } = &definition.detail;
        let is_void = header.as_ref().is_some_and(|header| header.result.is_void());
        let is_checked = !is_void && signature.returns != Type::Void && !changes_argument(signature, is_void);
        if is_checked && *path == source.path {
            // The empty statement keeps -Wmisleading-indentation quiet.
            edits.extend(open_ends.iter().map(|end| (*end..*end, format!(";runtests_no_return({index});"))));
        }
    }
    edits
}
