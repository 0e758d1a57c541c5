//! What a piece of code defines, from its syntax tree.

use crate::language::syntax::{self, Grammar, Node};

/// The kinds of node, across the grammars, that give a name to something.
const DEFINITIONS: [&str; 14] = [
    "function_definition",
    "function_declaration",
    "generator_function_declaration",
    "function_item",
    "method_declaration",
    "class_definition",
    "class_declaration",
    "variable_declarator",
    "struct_item",
    "const_item",
    "type_spec",
    "assignment",
    "function",
    "bind",
];

/// A summary of some code.
#[derive(Debug, Default)]
pub struct Outline {
    /// Whether the grammar accepts all of it.
    pub parses: bool,
    /// What it defines, leaving out what is local to a function.
    pub names: Vec<String>,
    /// Whether it imports anything.
    pub imports: bool,
}

impl Outline {
    /// With no grammar, nothing is known.
    pub fn of(grammar: Option<Grammar>, code: &str) -> Self {
        let Some(tree) = grammar.and_then(|grammar| grammar.parse(code).ok()) else { return Self::default() };
        let mut outline = Self { parses: !tree.root_node().has_error(), ..Self::default() };
        let mut nodes = syntax::walk(tree.root_node());
        while let Some(visit) = nodes.next() {
            let kind = visit.node.kind();
            outline.imports |= visit.node.is_named()
                && (kind.starts_with("import") || matches!(kind, "preproc_include" | "use_declaration"));
            if let Some(name) = defined_by(visit.node, code) {
                outline.names.push(name.into());
                if !kind.starts_with("class") {
                    nodes.skip_children();
                }
            }
        }
        outline
    }

    /// Whether it defines `name`.
    pub fn defines(&self, name: &str) -> bool {
        self.names.iter().any(|defined| defined == name)
    }
}

fn defined_by<'c>(node: Node, code: &'c str) -> Option<&'c str> {
    let mut name = if node.kind() == "list" {
        let [head, name, ..] = syntax::children(node)[..] else { return None };
        syntax::text(head, code).starts_with("define").then_some(name)?
    } else {
        let field =
            ["name", "declarator", "left"].into_iter().find_map(|field| node.child_by_field_name(field));
        field.filter(|_| DEFINITIONS.contains(&node.kind()))?
    };
    // C's declarators and Racket's headers wrap the name.
    while let Some(inner) = name.child_by_field_name("declarator").or_else(|| name.named_child(0)) {
        name = inner;
    }
    Some(syntax::text(name, code))
}

/// The text that introduces the function `name`, up to its body.
pub fn header<'c>(grammar: Option<Grammar>, code: &'c str, name: &str) -> Option<&'c str> {
    let tree = grammar?.parse(code).ok()?;
    let mut nodes = syntax::walk(tree.root_node()).map(|visit| visit.node);
    let definition = nodes.find(|node| defined_by(*node, code) == Some(name))?;
    let body = syntax::walk(definition).find(|visit| matches!(visit.field, Some("body" | "match")));
    let end = match body {
        Some(body) => body.node.start_byte(),
        None => syntax::children(definition).get(1)?.end_byte(),
    };
    let start = code[..definition.start_byte()].rfind('\n').map_or(0, |at| at + 1);
    code.get(start..end)
}

/// Whether `name` is in `code` as a whole word.
pub fn mentions(code: &str, name: &str) -> bool {
    let in_word = |character: char| character.is_alphanumeric() || character == '_';
    code.match_indices(name)
        .any(|(at, _)| !code[..at].ends_with(in_word) && !code[at + name.len()..].starts_with(in_word))
}
