//! JavaScript.

use super::{ALL, FIRST, HOISTED, Rule::*, Rules, field, joined, quoted_module};
use crate::language::forbid::facts::{DEFAULT_EXPORT, EXPORTS, Manner, Path};
use crate::language::forbid::reader::{Mark, Reader};
use crate::language::syntax::{Node, children, walk};

pub const RULES: Rules = Rules {
    extensions: "js mjs cjs",
    selves: "this",
    implicit: "toString valueOf toJSON next then",
    library_types: "Array String Map Set Number RegExp Promise prototype",
    prelude: "globalThis",
    dynamic: true,
    table: &[
        ("program class_body", Statements),
        ("program", Special(commonjs)),
        ("identifier shorthand_property_identifier_pattern", Name),
        ("property_identifier private_property_identifier this super", Constant),
        ("array string template_string regex", Literal),
        ("for_statement for_in_statement while_statement do_statement", Loop),
        ("statement_block for_statement for_in_statement catch_clause switch_body", Block),
        ("function_declaration generator_function_declaration", Function("name")),
        ("function_expression generator_function", Special(own_name)),
        ("arrow_function function_expression generator_function", Lambda),
        ("class_declaration class", Type("name")),
        ("method_definition pair shorthand_property_identifier field_definition", Special(member)),
        ("object", Special(object)),
        ("expression_statement", Changes),
        ("member_expression", Member("object", "property")),
        ("call_expression", Call("function", "arguments")),
        ("new_expression", Call("constructor", "arguments")),
        ("variable_declaration", Special(var)),
        ("variable_declarator", Special(declarator)),
        ("variable_declarator", Assigns("name", "value")),
        ("variable_declarator", Binds("name", HOISTED)),
        ("assignment_expression", Special(assignment)),
        ("for_in_statement", Binds("left", HOISTED)),
        ("formal_parameters", Binds(ALL, HOISTED)),
        ("arrow_function catch_clause", Binds("parameter", HOISTED)),
        ("assignment_pattern object_assignment_pattern", Evaluates("right")),
        ("pair_pattern", Skips("key")),
        ("subscript_expression", Evaluates(ALL)),
        ("subscript_expression", Special(quoted_member)),
        ("call_expression", Special(require)),
        ("import_statement", Special(import)),
        ("export_statement", Special(export)),
        ("export_specifier", Special(export_as)),
        ("if_statement", Special(main_guard)),
    ],
    ..Rules::PLAIN
};

/// `exports.f` is the student's own, wherever it is written.
fn commonjs(reader: &mut Reader, _: Node) {
    for name in ["module", "exports"] {
        reader.bind(reader.at.scope, name, 0);
    }
    reader.facts.types.entry("exports".into()).or_default().insert(EXPORTS.into());
}

/// A function expression's name is bound only inside it.
fn own_name(reader: &mut Reader, node: Node) {
    if let Some(name) = reader.take_name(node, "name") {
        reader.begin_inner(&name, node);
    }
}

fn object(reader: &mut Reader, _: Node) {
    reader.open_class("");
    reader.at.statements = true;
}

fn exported_object(reader: &mut Reader, _: Node) {
    reader.open_class(EXPORTS);
    reader.at.statements = true;
}

fn member(reader: &mut Reader, node: Node) {
    let key = ["name", "key", "property"].into_iter().find_map(|name| field(node, name)).unwrap_or(node);
    let name = reader.text(key).trim_matches(['"', '\'']);
    let computed = key.kind() == "computed_property_name";
    if key == node {
        reader.add_use(vec![name.into()], None, Manner::Read, node);
    } else if !computed {
        reader.mark(key, Mark::Skip);
    }
    let value = field(node, "value");
    if !value.is_some_and(|value| reader.is_lambda(value)) && node.kind() != "method_definition" {
        reader.facts.fields.insert(name.into());
    }
    if value.is_none_or(|value| reader.is_lambda(value) || reader.is_name(value)) {
        reader.begin_function(if computed { "" } else { name });
        reader.facts.defs[reader.at.def].implicit |= computed;
    } else {
        reader.bind_variable(reader.at.scope, name, 0);
        value.into_iter().for_each(|value| reader.assign(key, value));
    }
}

/// `var` belongs to the function, whichever block it is in.
fn var(reader: &mut Reader, node: Node) {
    for declarator in children(node) {
        if !field(declarator, "value")
            .is_some_and(|value| reader.is_lambda(value) || required(reader, value).is_some())
        {
            reader.mark_all(field(declarator, "name"), Mark::Pattern(reader.at.function_scope, 0));
        }
    }
}

fn assignment(reader: &mut Reader, node: Node) {
    let Some((left, right)) = field(node, "left").zip(field(node, "right")) else { return };
    if reader.reads(left, "module.exports") {
        reader.attach(reader.at.def, reader.file_scope(), DEFAULT_EXPORT, 0);
        if right.kind() == "object" {
            reader.mark(right, Mark::Instead(exported_object));
        }
    } else if let Some(property) = field(left, "property")
        && (reader.is_lambda(right) || (reader.is_name(right) && reader.at.scope == reader.file_scope()))
    {
        let exported =
            field(left, "object").is_some_and(|owner| reader.reads(owner, "exports module.exports"));
        reader.open_class(if exported { EXPORTS } else { "" });
        reader.name_lambda(reader.at.scope, reader.text(property), right);
    } else {
        reader.assign(left, right);
    }
    // Assigning to a name that was never declared makes a global.
    reader.mark(left, Mark::Pattern(reader.file_scope(), node.end_byte()));
}

/// The module that `require("m")` or `await import("m")` loads.
fn required(reader: &Reader, node: Node) -> Option<Path> {
    let call = if node.kind() == "await_expression" { field(node, FIRST)? } else { node };
    let name = field(field(call, "arguments")?, FIRST).filter(|name| name.kind() == "string")?;
    reader.reads(field(call, "function")?, "require import").then(|| quoted_module(reader.text(name)))
}

fn require(reader: &mut Reader, node: Node) {
    if let Some(module) = required(reader, node) {
        reader.import(module.clone(), false, node);
        // Loaded where it stands, so any of its names may be wanted.
        let name = format!("<{}>", module.join("/"));
        reader.alias(&name, module);
        reader.add_use(vec![name], None, Manner::Read, node);
    }
}

/// `const m = require("m")`, `const { a, b: c } = require("m")` and `const { max } = Math`.
fn declarator(reader: &mut Reader, node: Node) {
    let Some((pattern, value)) = field(node, "name").zip(field(node, "value")) else { return };
    let property = field(value, "property").map(|property| reader.text(property));
    let module = required(reader, field(value, "object").filter(|_| property.is_some()).unwrap_or(value));
    let taken = |item: Node| reader.name(field(item, "key").or(field(item, "left")).unwrap_or(item));
    let items = if pattern.kind() == "object_pattern" { children(pattern) } else { Vec::new() };
    let items: Vec<_> = items.into_iter().map(|item| (taken(item), item)).collect();
    if let Some(module) = module {
        reader.import(module.clone(), false, node);
        let module = property.map_or_else(|| module.clone(), |property| joined(&module, property));
        for (name, item) in items {
            let local = field(item, "value").map_or_else(|| name.clone(), |local| reader.name(local));
            reader.alias(&local, joined(&module, &name));
        }
        if reader.is_name(pattern) {
            reader.alias(&reader.name(pattern), module);
        }
        reader.mark_all([pattern, value], Mark::Skip);
    } else if reader.is_name(value) {
        for (name, item) in items {
            reader.add_use(vec![reader.name(value), name], None, Manner::Read, item);
        }
    }
}

/// `xs["sort"]()`.
fn quoted_member(reader: &mut Reader, node: Node) {
    if let Some(index) = field(node, "index").filter(|index| index.kind() == "string")
        && let Some(count) = reader.called.remove(&node.id())
    {
        let name = reader.text(index).trim_matches(['"', '\'']).to_owned();
        match field(node, "object").filter(|object| reader.is_name(*object)) {
            Some(object) => {
                reader.add_use(vec![reader.name(object), name], None, Manner::Called(count), node)
            }
            None => reader.add_use(vec![name], Some(Vec::new()), Manner::Called(count), node),
        }
    }
}

fn import(reader: &mut Reader, node: Node) {
    reader.skip_children();
    let Some(module) = field(node, "source").map(|name| quoted_module(reader.text(name))) else { return };
    reader.import(module.clone(), false, node);
    let mut parts = walk(node);
    while let Some(part) = parts.next().map(|visit| visit.node) {
        if let Some(name) = field(part, "name") {
            let local = field(part, "alias").unwrap_or(name);
            reader.alias(&reader.name(local), joined(&module, reader.text(name)));
            parts.skip_children();
        } else if part.kind() == "identifier" {
            reader.alias(&reader.name(part), module.clone());
        } else if part.kind() == "*" && node.kind() == "export_statement" {
            reader.wildcard(module.clone());
        }
    }
}

fn export(reader: &mut Reader, node: Node) {
    if field(node, "source").is_some() {
        return import(reader, node);
    }
    if super::has(node, "default") {
        reader.attach(reader.at.def, reader.file_scope(), DEFAULT_EXPORT, 0);
    }
}

/// `export { f as g }`.
fn export_as(reader: &mut Reader, node: Node) {
    if let Some(alias) = reader.take_name(node, "alias") {
        reader.begin_statement();
        reader.attach(
            reader.at.def,
            reader.at.scope,
            if alias == "default" { DEFAULT_EXPORT } else { &alias },
            0,
        );
    }
}

fn main_guard(reader: &mut Reader, node: Node) {
    let guard = "(require.main===module) (require.main==module) (module===require.main) (!module.parent)";
    if reader.as_library && field(node, "condition").is_some_and(|test| reader.reads(test, guard)) {
        reader.mark_all(field(node, "consequence"), Mark::Skip);
    }
}
