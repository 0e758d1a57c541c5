//! Go. The grammar needs no package clause.

use super::{FIRST, HOISTED, ITSELF, Rule::*, Rules, c, field, quoted_module, words};
use crate::language::forbid::reader::{Mark, Reader};
use crate::language::syntax::{Node, children};

pub const RULES: Rules = Rules {
    extensions: "go",
    implicit: "String Error Len Less Swap Push Pop Read Write",
    library_types: "Builder Buffer Scanner Reader Writer",
    shared_globals: true,
    table: &[
        ("source_file", Statements),
        ("var_declaration var_spec_list const_declaration type_declaration", Special(group)),
        ("identifier field_identifier", Name),
        ("type_identifier package_identifier", Constant),
        ("for_statement", Loop),
        ("labeled_statement", Special(c::label)),
        ("goto_statement", Special(c::goto)),
        ("block for_statement if_statement expression_switch_statement type_switch_statement", Block),
        ("expression_case type_case default_case communication_case function_type", Block),
        ("package_clause method_elem", Skip),
        ("func_literal", Lambda),
        ("method_declaration", Special(receiver)),
        ("function_declaration method_declaration", Function("name")),
        ("function_declaration", Special(init)),
        ("type_spec type_alias", Type("name")),
        ("selector_expression", Member("operand", "field")),
        ("qualified_type", Member("package", "name")),
        ("call_expression", Call("function", "arguments")),
        ("short_var_declaration assignment_statement var_spec", Special(named_literal)),
        ("var_spec const_spec", Binds("name", ITSELF)),
        ("parameter_declaration variadic_parameter_declaration field_declaration", Binds("name", HOISTED)),
        ("type_parameter_declaration", Binds("name", HOISTED)),
        ("short_var_declaration range_clause receive_statement", Binds("left", ITSELF)),
        ("type_switch_statement", Binds("alias", "value")),
        ("var_spec parameter_declaration field_declaration", Typed("name", "type")),
        ("keyed_element", Special(key)),
        ("import_spec", Special(import)),
    ],
    ..Rules::PLAIN
};

/// The lines of a top-level `var ( ... )` are reached one by one.
fn group(reader: &mut Reader, _: Node) {
    reader.at.statements = reader.at.below_statement == 0;
}

fn receiver(reader: &mut Reader, node: Node) {
    let declared = field(node, "receiver").and_then(|list| field(field(list, FIRST)?, "type"));
    reader.open_class(declared.and_then(|declared| words(reader.text(declared)).next()).unwrap_or_default());
}

fn init(reader: &mut Reader, _: Node) {
    let def = &mut reader.facts.defs[reader.at.def];
    def.implicit = def.name == "init";
}

/// `walk = func() { ... }`, which is how a local function calls itself.
fn named_literal(reader: &mut Reader, node: Node) {
    let variable = field(node, "left").and_then(|list| field(list, FIRST)).or(field(node, "name"));
    let values = field(node, "right").or(field(node, "value")).map(children).unwrap_or_default();
    if let (Some(variable), [value]) = (variable, &values[..]) {
        reader.assign(variable, *value);
    }
}

/// In `Range{max: 1}` the key is a field.
fn key(reader: &mut Reader, node: Node) {
    let key = field(node, "key").and_then(|key| field(key, FIRST));
    reader.mark_all(key.filter(|key| key.kind() == "identifier"), Mark::Skip);
}

fn import(reader: &mut Reader, node: Node) {
    reader.skip_children();
    let Some(module) = field(node, "path").map(|path| quoted_module(reader.text(path))) else { return };
    reader.import(module.clone(), false, node);
    match field(node, "name").map(|name| reader.name(name)).or(module.last().cloned()) {
        Some(name) if name == "." => reader.wildcard(module),
        Some(name) => reader.alias(&name, module),
        None => {}
    }
}
