//! Rewording valid code that a grammar rejects, with its meaning and its lines unchanged.

use super::rules::Rules;
use crate::language::syntax::{self, Grammar, MAX_SOURCE, Node, Tree};

/// Deeper than any block that people write.
const INDENT: usize = 80;

/// A source that means the same, with its tree, if `tree` has errors and that one has none.
pub fn repaired(grammar: Grammar, source: &str, tree: &Tree) -> Option<(String, Tree)> {
    let (places, addition) = match grammar {
        _ if !tree.root_node().has_error() => return None,
        Grammar::C => (untyped_functions(source, tree), "int ".into()),
        Grammar::Python => (continued_lines(source, tree), " ".repeat(INDENT)),
        _ => return None,
    };
    if places.is_empty() || places.len() * addition.len() > MAX_SOURCE {
        return None;
    }
    let bounds: Vec<_> = [0].into_iter().chain(places).chain([source.len()]).collect();
    let pieces: Option<Vec<_>> = bounds.windows(2).map(|pair| source.get(pair[0]..pair[1])).collect();
    let source = pieces?.join(&addition);
    let tree = (Rules::of(grammar).parse)(grammar, &source).ok()?;
    (!tree.root_node().has_error()).then_some((source, tree))
}

/// Each token, with how many brackets are open before it. A string is one token.
fn tokens<'t>(source: &str, tree: &'t Tree) -> Vec<(Node<'t>, usize)> {
    let (mut tokens, mut depth) = (Vec::new(), 0_usize);
    let mut nodes = syntax::walk(tree.root_node());
    while let Some(node) = nodes.next().map(|visit| visit.node) {
        if matches!(node.kind(), "string" | "string_literal" | "char_literal") {
            nodes.skip_children();
        } else if node.child_count() > 0 || node.byte_range().is_empty() || syntax::is_comment(node) {
            continue;
        }
        tokens.push((node, depth));
        match syntax::text(node, source) {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    tokens
}

/// Where C takes `int` for granted, as in `main() {`.
fn untyped_functions(source: &str, tree: &Tree) -> Vec<usize> {
    let (mut places, mut is_start, mut directive) = (Vec::new(), true, None);
    for pair in tokens(source, tree).windows(2) {
        let ((node, depth), (next, _)) = (pair[0], pair[1]);
        let (text, row) = (syntax::text(node, source), Some(node.start_position().row));
        if text.starts_with('#') || row == directive {
            directive = row;
            continue;
        }
        if is_start && depth == 0 && node.kind().ends_with("identifier") && syntax::text(next, source) == "("
        {
            places.push(node.start_byte());
        }
        is_start = matches!(text, ";" | "}") || (is_start && text == "static");
    }
    places
}

/// Where a line begins inside brackets. Python ignores its indentation, and the grammar does not.
fn continued_lines(source: &str, tree: &Tree) -> Vec<usize> {
    let continued = |pair: &[(Node, usize)]| {
        let ((last, _), (node, depth)) = (pair[0], pair[1]);
        (depth > 0 && node.start_position().row > last.end_position().row).then(|| node.start_byte())
    };
    tokens(source, tree).windows(2).filter_map(continued).collect()
}
