//! Haskell.

use super::{ALL, FIRST, HOISTED, ITSELF, Rule::*, Rules, dotted, field, fields, has, joined};
use crate::language::forbid::facts::{DefKind, Manner, ScopeKind};
use crate::language::forbid::reader::{Mark, Reader};
use crate::language::syntax::{Node, children, walk};

pub const RULES: Rules = Rules {
    extensions: "hs lhs",
    prelude: "Prelude",
    table: &[
        ("imports declarations class_declarations instance_declarations", Statements),
        ("variable", Name),
        ("constructor operator constructor_operator", Constant),
        ("list_comprehension", Loop),
        ("list_comprehension lambda let_in do alternative", Block),
        // A signature may also annotate an expression or a pattern, which still counts.
        ("signature", Skips("name")),
        ("signature", Skips("names")),
        ("signature", Skips("type")),
        ("header fixity pragma type_synomym deriving_instance", Skip),
        ("field_update field_pattern", Skips("field")),
        ("let", Special(sequential_let)),
        ("function bind", Special(equation)),
        ("data_type newtype", Special(data)),
        ("class", Special(class)),
        ("instance", Special(instance)),
        ("qualified", Special(qualified)),
        ("patterns", Binds(ALL, HOISTED)),
        ("alternative generator", Binds("pattern", HOISTED)),
        ("pattern_guard", Binds("pattern", ITSELF)),
        ("view_pattern", Evaluates("expression")),
        ("import", Special(import)),
    ],
    ..Rules::PLAIN
};

/// In a `do` block, a `let` binds its names for the statements that follow.
fn sequential_let(reader: &mut Reader, _: Node) {
    if reader.at.loop_start.is_none() {
        reader.open(ScopeKind::Block);
        let scope = reader.at.scope;
        reader.above.last_mut().into_iter().for_each(|block| block.scope = scope);
    }
}

fn equation(reader: &mut Reader, node: Node) {
    if let Some(pattern) = field(node, "pattern") {
        let since = if field(node, "match").is_some() { 0 } else { node.end_byte() };
        return reader.mark(pattern, Mark::Pattern(reader.at.scope, since));
    }
    let infix = field(node, FIRST).filter(|head| head.kind() == "infix");
    let Some(name) = field(node, "name").or_else(|| field(infix?, "operator")) else { return };
    reader.mark(name, Mark::Skip);
    let in_instance = reader.scope_kind() == ScopeKind::Class;
    reader.begin_function(reader.text(name).trim_matches(['(', ')', '`', ' ']));
    reader.facts.defs[reader.at.def].implicit = in_instance;
    reader.mark_all(infix, Mark::Pattern(reader.at.scope, 0));
}

/// Its constructors and fields all stand for the type.
fn data(reader: &mut Reader, node: Node) {
    reader.skip_children();
    let Some(name) = field(node, "name").map(|name| reader.name(name)) else { return };
    reader.begin(&name, DefKind::Type);
    reader.facts.classes.entry(name).or_default();
    for part in walk(node).map(|visit| visit.node) {
        if matches!(part.kind(), "constructor" | "constructor_operator" | "field_name") {
            reader.attach(reader.at.def, reader.at.scope, reader.text(part), 0);
        }
    }
}

fn class(reader: &mut Reader, node: Node) {
    reader.mark_all(field(node, "patterns").into_iter().chain(field(node, "context")), Mark::Skip);
    for signature in field(node, "declarations").map(children).unwrap_or_default() {
        for name in fields(field(signature, "names").unwrap_or(signature), "name") {
            reader.bind(reader.at.scope, reader.text(name).trim_matches(['(', ')']), 0);
        }
    }
}

/// Which instance a call means depends on types, so its methods go with the type that it is for.
fn instance(reader: &mut Reader, node: Node) {
    reader.mark_all(field(node, "patterns").into_iter().chain(field(node, "context")), Mark::Skip);
    let named = field(node, "patterns").map(|types| dotted(reader.text(types))).unwrap_or_default();
    reader.open_class(named.first().map_or("()", String::as_str));
}

/// A qualifier is bound with its dot, since modules and constructors may share a name.
fn qualified(reader: &mut Reader, node: Node) {
    reader.skip_children();
    if let Some((module, name)) = field(node, "module").zip(field(node, "id")) {
        let module = format!("{}.", reader.text(module).trim_end_matches('.'));
        if module == "Prelude." {
            reader.alias(&module, dotted(&module));
        }
        reader.add_use(vec![module, reader.name(name)], None, Manner::Read, node);
    }
}

fn import(reader: &mut Reader, node: Node) {
    reader.skip_children();
    let Some(name) = field(node, "module") else { return };
    let module = dotted(reader.text(name));
    reader.import(module.clone(), false, node);
    reader.alias(&format!("{}.", reader.text(field(node, "alias").unwrap_or(name))), module.clone());
    match field(node, "names").filter(|_| !has(node, "hiding")) {
        _ if has(node, "qualified") => {}
        None => reader.wildcard(module),
        Some(list) => {
            for item in children(list) {
                let name = reader.text(item).trim_matches(['(', ')']);
                match field(item, "children") {
                    Some(_) => reader.wildcard(module.clone()),
                    None => reader.alias(name, joined(&module, name)),
                }
            }
        }
    }
}
