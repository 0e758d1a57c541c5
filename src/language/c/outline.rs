//! The functions and names that a file declares, from its syntax tree.

use std::fmt;

use crate::language::compiled::Source;
use crate::language::syntax::{self, Node};

/// Functions in namespaces and classes nested more deeply are not looked for.
const MAX_SCOPES: usize = 16;

/// A parameter, or a function's result and name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slot {
    pub name: String,
    /// Its type, less qualifiers, pointers and references.
    pub base: String,
    pub is_const: bool,
    /// How many pointers or arrays there are around the base.
    pub depth: usize,
    /// Empty, `&` or `&&`.
    pub reference: &'static str,
    /// A function pointer or an array of three dimensions, which no value can fill.
    pub is_unfillable: bool,
    /// The size of each row, if it is an array of arrays.
    pub row: Option<String>,
    pub has_default: bool,
}

/// The header of a function.
#[derive(Clone, Debug, Default)]
pub struct Header {
    /// The namespaces and classes around it, outermost first.
    pub scope: Vec<String>,
    pub result: Slot,
    /// None if they have no types of their own, as in a template.
    pub parameters: Option<Vec<Slot>>,
    pub has_body: bool,
    pub is_static: bool,
    pub is_inline: bool,
}

impl Slot {
    /// From a type whose stars are all at its end.
    pub fn of(ty: &str, name: &str) -> Self {
        let base = ty.trim_end_matches('*');
        Self { name: name.into(), base: base.into(), depth: ty.len() - base.len(), ..Self::default() }
    }

    pub fn is_void(&self) -> bool {
        self.base == "void" && self.depth == 0
    }

    /// Reads the type of `node`, and also gives the first function declarator inside it.
    fn read<'t>(source: &Source, node: Node<'t>) -> (Self, Option<Node<'t>>) {
        Self::read_one(source, node, node.child_by_field_name("declarator"))
    }

    /// A parameter of an old-style definition, whose type comes after the parentheses if at all.
    fn old_style(source: &Source, definition: Node, name: &str) -> Self {
        let declarations =
            syntax::children(definition).into_iter().filter(|node| node.kind() == "declaration");
        let mut slots = declarations.flat_map(|node| declared(source, node));
        slots.find(|slot| slot.name == name).unwrap_or_else(|| Self::of("int", name))
    }

    fn read_one<'t>(source: &Source, node: Node<'t>, mut next: Option<Node<'t>>) -> (Self, Option<Node<'t>>) {
        let mut slot = Self {
            base: source.field(node, "type").into(),
            is_const: has_word(source, node, "const"),
            has_default: node.child_by_field_name("default_value").is_some(),
            ..Self::default()
        };
        let mut array = None;
        while let Some(declarator) = next {
            let kind = declarator.kind().trim_start_matches("abstract_");
            if let Some(outer) = array.filter(|_| kind.ends_with("declarator")) {
                slot.row = Some(source.field(outer, "size").into());
            }
            array = Some(declarator).filter(|_| kind == "array_declarator");
            next = declarator.child_by_field_name("declarator");
            match kind {
                "pointer_declarator" | "array_declarator" => slot.depth += 1,
                "init_declarator" => {}
                "function_declarator" => return (Self { is_unfillable: true, ..slot }, Some(declarator)),
                "reference_declarator" | "parenthesized_declarator" | "attributed_declarator" => {
                    if kind == "reference_declarator" {
                        slot.reference = if source.of(declarator).starts_with("&&") { "&&" } else { "&" };
                    }
                    next = syntax::children(declarator).first().copied();
                }
                _ => slot.name = source.of(declarator).into(),
            }
        }
        slot.is_unfillable = slot.row.is_some() && (slot.depth != 2 || !slot.reference.is_empty());
        (slot, None)
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let qualifier = if self.is_const { "const " } else { "" };
        write!(out, "{qualifier}{} {}{}{}", self.base, "*".repeat(self.depth), self.reference, self.name)
    }
}

impl fmt::Display for Header {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parameters: Vec<_> = self.parameters.iter().flatten().map(Slot::to_string).collect();
        write!(
            out,
            "{}({})",
            self.result,
            if parameters.is_empty() { "void".into() } else { parameters.join(", ") }
        )
    }
}

impl Header {
    pub fn name(&self) -> &str {
        &self.result.name
    }

    pub fn is_main(&self) -> bool {
        self.has_body && self.scope.is_empty() && self.name() == "main"
    }

    fn read(source: &Source, node: Node, scope: &[String], is_template: bool) -> Option<Self> {
        let (mut result, function) = Slot::read(source, node);
        let function = function?;
        let trailing =
            syntax::children(function).into_iter().find(|part| part.kind() == "trailing_return_type");
        if let Some(ty) = trailing.and_then(|trailing| syntax::children(trailing).pop()) {
            result = Slot::read(source, ty).0;
        }
        let mut scope = scope.to_vec();
        let name = source.field(function, "declarator").trim_matches(['(', ')']);
        scope.extend(path(name));
        result.name = scope.pop()?;

        let listed = syntax::children(function.child_by_field_name("parameters")?);
        let typed = |parameter: &Node| {
            if parameter.kind() == "identifier" {
                return Some(Slot::old_style(source, node, source.of(*parameter)));
            }
            let slot = Slot::read(source, *parameter).0;
            (parameter.kind().ends_with("parameter_declaration") && slot.base != "auto").then_some(slot)
        };
        let mut parameters: Option<Vec<_>> = listed.iter().map(typed).collect();
        parameters.iter_mut().for_each(|slots| slots.retain(|slot| !slot.is_void()));
        let has_body = node.kind() == "function_definition";
        // A C prototype with empty parentheses says nothing of its parameters.
        let is_unknown = is_template || function.has_error() || (listed.is_empty() && !has_body);
        Some(Self {
            scope,
            result,
            parameters: parameters.filter(|_| !is_unknown),
            has_body,
            is_static: has_word(source, node, "static"),
            is_inline: has_word(source, node, "inline"),
        })
    }
}

/// The variables of one declaration. A function among them has no name.
pub fn declared(source: &Source, declaration: Node) -> Vec<Slot> {
    let mut cursor = declaration.walk();
    let declarators = declaration.children_by_field_name("declarator", &mut cursor);
    declarators.map(|one| Slot::read_one(source, declaration, Some(one)).0).collect()
}

fn has_word(source: &Source, node: Node, word: &str) -> bool {
    syntax::children(node).into_iter().any(|child| source.of(child) == word)
}

/// The parts of a name such as `a::b` or `a.b`.
pub fn path(name: &str) -> impl Iterator<Item = String> {
    name.split([':', '.']).map(str::trim).filter(|part| !part.is_empty()).map(String::from)
}

/// Every function that is defined or declared outside any other, in order.
pub fn functions(source: &Source) -> Vec<(Header, Node<'_>)> {
    let mut found = Vec::new();
    let mut pending: Vec<_> = source.top().into_iter().rev().map(|node| (node, Vec::new(), false)).collect();
    while let Some((node, mut scope, mut is_template)) = pending.pop() {
        let mut inside = syntax::children(node);
        match node.kind() {
            "function_definition" | "declaration" | "field_declaration" => {
                found.extend(Header::read(source, node, &scope, is_template).map(|header| (header, node)));
                inside.retain(|child| child.kind().ends_with("_specifier"));
            }
            "namespace_definition" | "class_specifier" | "struct_specifier" if scope.len() < MAX_SCOPES => {
                scope.extend(path(source.field(node, "name")).take(MAX_SCOPES));
            }
            "template_declaration" => is_template = true,
            "preproc_if" if source.field(node, "condition") == "0" => {
                inside = node.child_by_field_name("alternative").into_iter().collect();
            }
            "linkage_specification" | "declaration_list" | "field_declaration_list" | "ERROR" => {}
            kind if kind.starts_with("preproc_if") || kind.starts_with("preproc_el") => {}
            _ => continue,
        }
        pending.extend(inside.into_iter().rev().map(|child| (child, scope.clone(), is_template)));
    }
    found
}

/// The definitions of `main`, of which the preprocessor may choose one.
pub fn mains(source: &Source) -> Vec<(Header, Node<'_>)> {
    let mut found = if source.mentions("main") { functions(source) } else { Vec::new() };
    found.retain(|(header, _)| header.is_main());
    found
}

/// The words outside the parts of these kinds, each with the field that it fills.
pub fn words_outside<'s>(source: &'s Source, kinds: &[&str]) -> Vec<(Node<'s>, Option<&'s str>)> {
    let Some(tree) = source.tree() else { return Vec::new() };
    let (mut walk, mut words) = (syntax::walk(tree.root_node()), Vec::new());
    while let Some(at) = walk.next() {
        if kinds.contains(&at.node.kind()) {
            walk.skip_children();
        } else if matches!(at.node.kind(), "identifier" | "type_identifier" | "primitive_type") {
            words.push((at.node, at.field));
        }
    }
    words
}
