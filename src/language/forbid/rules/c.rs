//! C and C++, whose grammars share their node kinds.

use super::{ALL, FIRST, HOISTED, ITSELF, LAST, Rule, Rule::*, Rules};
use super::{among, dotted, field, fields, has, quoted_module, tokens, words};
use crate::language::forbid::facts::{DefKind, ScopeKind, What};
use crate::language::forbid::reader::{Mark, Reader, line};
use crate::language::syntax::{self, Grammar, Node, Tree, Unparsed, children};

pub const C: Rules =
    Rules { extensions: "c h inc", parse, shared_globals: true, table: TABLE, ..Rules::PLAIN };

pub const CPP: Rules = Rules {
    extensions: "cpp cc cxx c++ C c h hpp hh hxx tpp ipp inl inc",
    selves: "this",
    implicit: "begin end what",
    library_types: "vector string list deque array map set multiset multimap unordered_map unordered_set \
                    stack queue priority_queue",
    prelude: "std",
    overloads: true,
    ..C
};

const TABLE: &[(&str, Rule)] = &[
    ("translation_unit declaration_list field_declaration_list", Statements),
    ("preproc_if preproc_ifdef preproc_else preproc_elif preproc_elifdef", Special(conditional)),
    ("identifier field_identifier", Name),
    ("type_identifier namespace_identifier this", Constant),
    ("for_statement for_range_loop while_statement", Loop),
    ("do_statement", Special(do_while)),
    ("labeled_statement", Special(label)),
    ("goto_statement", Special(goto)),
    ("compound_statement for_statement for_range_loop while_statement if_statement catch_clause", Block),
    ("field_designator attribute_specifier attribute_declaration preproc_call", Skip),
    ("field_initializer", Skips(FIRST)),
    ("lambda_expression", Lambda),
    ("function_definition", Special(function)),
    ("struct_specifier class_specifier union_specifier", Special(class)),
    ("base_class_clause", Inherits),
    ("field_expression", Member("argument", "field")),
    ("qualified_identifier", Member("scope", "name")),
    ("template_function template_method template_type", Wraps("name")),
    ("call_expression", Call("function", "arguments")),
    ("call_expression", Special(given_itself)),
    ("new_expression", Call("type", "arguments")),
    ("declaration field_declaration", Special(declaration)),
    ("declaration field_declaration parameter_declaration for_range_loop", Typed("declarator", "type")),
    ("parameter_declaration optional_parameter_declaration", Binds("declarator", ITSELF)),
    ("variadic_parameter_declaration", Binds("declarator", ITSELF)),
    ("for_range_loop", Binds("declarator", "right")),
    ("enumerator", Binds("name", HOISTED)),
    ("lambda_capture_initializer", Binds("left", ITSELF)),
    ("init_declarator", Assigns("declarator", "value")),
    ("init_declarator", Evaluates("value")),
    ("array_declarator", Evaluates("size")),
    ("template_argument_list", Evaluates(ALL)),
    ("type_definition alias_declaration", Special(type_alias)),
    ("namespace_definition", Special(namespace)),
    ("using_declaration namespace_alias_definition", Special(using)),
    ("preproc_include", Special(include)),
    ("preproc_def preproc_function_def", Special(define)),
    ("expression_statement", Special(macro_statement)),
];

/// These grammars reject a comment within a `#define`, so they get a second try with none.
fn parse(grammar: Grammar, source: &str) -> Result<Tree, Unparsed> {
    let mut bytes = [source.as_bytes(), b"\n"].concat();
    let tree = parse_trimmed(grammar, &mut bytes)?;
    if !tree.root_node().has_error() {
        return Ok(tree);
    }
    for comment in syntax::walk(tree.root_node()).filter(|visit| syntax::is_comment(visit.node)) {
        let comment = bytes.get_mut(comment.node.byte_range()).unwrap_or_default();
        comment.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    parse_trimmed(grammar, &mut bytes)
}

/// They also misread spaces at the end of a directive, so those move to the start of the next line.
fn parse_trimmed(grammar: Grammar, bytes: &mut [u8]) -> Result<Tree, Unparsed> {
    for line in bytes.split_inclusive_mut(|byte| *byte == b'\n') {
        let (end, last) = (line.trim_ascii_end().len(), line.len() - 1);
        line.swap(end.min(last), last);
    }
    grammar.parse(&String::from_utf8_lossy(bytes))
}

fn conditional(reader: &mut Reader, node: Node) {
    reader.at.statements = reader.at.below_statement == 0;
    let condition = field(node, "condition").or(field(node, "name"));
    reader.mark_all(condition, Mark::Skip);
    // `#if 0` is how C comments out code that has comments in it.
    if condition.is_some_and(|condition| reader.reads(condition, "0")) {
        let alternative = field(node, "alternative");
        for dead in children(node).into_iter().filter(|child| Some(*child) != alternative) {
            reader.mark(dead, Mark::Skip);
            reader.excused.insert(dead.id());
        }
    }
}

/// `self(self, n)` is how a lambda recurs.
fn given_itself(reader: &mut Reader, node: Node) {
    let first = field(node, "arguments").and_then(|arguments| arguments.named_child(0));
    if let Some((callee, first)) = field(node, "function").zip(first)
        && reader.is_name(callee)
        && reader.text(callee) == reader.text(first)
    {
        reader.found(What::Recursion { sure: true }, line(node));
    }
}

fn do_while(reader: &mut Reader, node: Node) {
    if !field(node, "condition").is_some_and(|test| reader.reads(test, "(0) (false)")) {
        reader.begin_loop(node);
    }
}

pub fn label(reader: &mut Reader, node: Node) {
    if let Some(label) = field(node, FIRST) {
        reader.declared.insert((reader.at.function_scope, reader.name(label)));
    }
}

/// A jump backwards is a loop.
pub fn goto(reader: &mut Reader, node: Node) {
    let label = field(node, FIRST).map(|label| (reader.at.function_scope, reader.name(label)));
    if label.is_some_and(|label| reader.declared.contains(&label)) {
        reader.found(What::Loop, line(node));
    }
}

/// The name in a declarator, and its parameters if it declares a function and not a pointer to one.
fn declared(declarator: Node<'_>) -> (Node<'_>, Option<Node<'_>>) {
    let (mut node, mut parameters) = (declarator, None);
    while node.kind().ends_with("_declarator") {
        if node.kind() != "parenthesized_declarator" {
            parameters = field(node, "parameters");
        }
        let Some(inner) = field(node, "declarator").or_else(|| field(node, LAST)) else { break };
        node = inner;
    }
    (node, parameters)
}

fn function(reader: &mut Reader, node: Node) {
    let Some((name, parameters)) = field(node, "declarator").map(declared) else { return };
    reader.mark(name, Mark::Skip);
    let mut last = name;
    while let Some(inner) = field(last, "name") {
        if let Some(owner) = field(last, "scope").and_then(|scope| words(reader.text(scope)).next())
            && !reader.facts.globals.get(owner).is_some_and(|name| reader.facts.names[*name].namespace)
        {
            reader.open_class(owner);
        }
        last = inner;
    }
    reader.begin_function(reader.text(last));
    let def = &mut reader.facts.defs[reader.at.def];
    def.implicit |= among("operator_name operator_cast destructor_name", last.kind());
    if let Some(list) = parameters.filter(|_| reader.rules.overloads) {
        let given = children(list).into_iter().filter(|parameter| !reader.reads(*parameter, "void"));
        let kinds: Vec<_> = given.map(|parameter| parameter.kind()).collect();
        let least = kinds.iter().filter(|kind| **kind == "parameter_declaration").count();
        let open = has(list, "...") || kinds.iter().any(|kind| kind.starts_with("variadic"));
        reader.facts.defs[reader.at.def].arity = Some(least..=if open { usize::MAX } else { kinds.len() });
    }
}

/// A prototype or an `extern` defines nothing, so it cannot make a library's name the student's.
fn declaration(reader: &mut Reader, node: Node) {
    let external = children(node).into_iter().any(|child| reader.reads(child, "extern"));
    // In a C++ block, `vector<int> count(n);` is a variable, though it parses as a prototype.
    let constructs = reader.rules.overloads && reader.scope_kind() == ScopeKind::Block;
    for declarator in fields(node, "declarator") {
        match declared(declarator) {
            (name, Some(parameters)) if !constructs || is_typed(parameters) => {
                if has(parameters, "optional_parameter_declaration") {
                    reader.facts.defaulted.insert(reader.name(name));
                }
                reader.mark(declarator, Mark::Skip);
            }
            _ if external && declarator.kind() != "init_declarator" => reader.mark(declarator, Mark::Skip),
            _ => reader.mark(declarator, Mark::Pattern(reader.at.scope, declarator.start_byte())),
        }
    }
}

fn is_typed(list: Node) -> bool {
    children(list)
        .into_iter()
        .any(|parameter| field(parameter, "type").is_some_and(|declared| declared.kind() == "primitive_type"))
}

fn class(reader: &mut Reader, node: Node) {
    if field(node, "body").is_some() {
        let name = reader.take_name(node, "name").unwrap_or_default();
        reader.begin_type(words(&name).next().unwrap_or_default());
    }
}

fn type_alias(reader: &mut Reader, node: Node) {
    for declarator in fields(node, "declarator").into_iter().chain(field(node, "name")) {
        reader.mark(declarator, Mark::Skip);
        reader.bind_variable(reader.at.scope, reader.text(declared(declarator).0), 0);
    }
}

fn namespace(reader: &mut Reader, node: Node) {
    let name = reader.take_name(node, "name").unwrap_or_default();
    words(&name).filter(|word| *word != "std").for_each(|word| reader.namespace(word));
}

fn using(reader: &mut Reader, node: Node) {
    reader.skip_children();
    let path = field(node, LAST).map(|target| dotted(reader.text(target))).unwrap_or_default();
    if let Some(name) = field(node, "name") {
        reader.alias(reader.text(name), path);
    } else if has(node, "namespace") {
        reader.wildcard(path);
    } else if let Some(name) = path.last().cloned() {
        reader.alias(&name, path);
    }
}

fn include(reader: &mut Reader, node: Node) {
    reader.skip_children();
    match field(node, "path").map(|path| reader.text(path)) {
        Some(path) if path.starts_with('"') => reader.import(quoted_module(path), true, node),
        Some(path) => reader.import(vec![path.trim_matches(['<', '>']).into()], false, node),
        None => {}
    }
}

fn define(reader: &mut Reader, node: Node) {
    reader.skip_children();
    let Some(name) = field(node, "name").map(|name| reader.name(name)) else { return };
    reader.at.scope = reader.file_scope();
    reader.declared.insert((reader.at.scope, name.clone()));
    reader.begin(&name, DefKind::Macro);
    reader.open(ScopeKind::Block);
    for parameter in field(node, "parameters").map(children).unwrap_or_default() {
        reader.bind(reader.at.scope, reader.text(parameter), 0);
    }
    let Some(body) = field(node, "value") else { return };
    // A body need not be whole statements, but as a block's content it is split into the right tokens.
    let block = format!("void f(){{{}\n;}}", reader.text(body));
    let Ok(tree) = reader.grammar.parse(&block) else { return };
    let all = tokens::of(tree.root_node(), |token| syntax::text(token, &block));
    let own = all.get(5..all.len().saturating_sub(2)).unwrap_or_default();
    tokens::read(reader, own, line(body), body.start_byte());
}

/// `repeat(i, n) { ... }`, with a macro for its head, lacks a semicolon as far as the grammar knows.
fn macro_statement(reader: &mut Reader, node: Node) {
    let Some(end) = node.child(1).filter(|end| end.is_missing()) else { return };
    let head = words(reader.text(node)).next().unwrap_or_default();
    if reader.declared.contains(&(reader.file_scope(), head.into())) {
        reader.excused.insert(end.id());
    }
}
