//! Java. The grammar takes methods with no class around them as they are.

use super::{ALL, FIRST, HOISTED, ITSELF, LAST, Rule::*, Rules, among, dotted, field, has};
use crate::language::forbid::reader::Reader;
use crate::language::syntax::{Node, children};

const TYPES: &str =
    "class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration";
const METHODS: &str = "method_declaration constructor_declaration compact_constructor_declaration";

pub const RULES: Rules = Rules {
    extensions: "java",
    selves: "this",
    implicit: "toString equals hashCode compareTo compare iterator hasNext next run call close apply test accept",
    library_types: "String StringBuilder List ArrayList LinkedList Map HashMap TreeMap Set HashSet TreeSet \
                    Stack Queue Deque ArrayDeque PriorityQueue Collection Stream IntStream Scanner Random",
    prelude: "java.lang",
    shared_globals: true,
    overloads: true,
    table: &[
        ("program class_body interface_body enum_body_declarations", Statements),
        ("identifier", Name),
        ("type_identifier this super", Constant),
        ("string_literal", Literal),
        ("for_statement enhanced_for_statement while_statement do_statement", Loop),
        ("block for_statement enhanced_for_statement catch_clause try_with_resources_statement", Block),
        ("marker_annotation annotation break_statement continue_statement module_declaration", Skip),
        ("labeled_statement", Skips(FIRST)),
        ("lambda_expression", Lambda),
        (METHODS, Function("name")),
        (METHODS, Special(arity)),
        (TYPES, Type("name")),
        ("superclass super_interfaces extends_interfaces", Inherits),
        ("object_creation_expression", Special(anonymous_class)),
        ("expression_statement", Changes),
        ("method_invocation", Call(ITSELF, "arguments")),
        ("method_reference", Call(ITSELF, HOISTED)),
        ("object_creation_expression", Call("type", "arguments")),
        ("method_invocation", Member("object", "name")),
        ("field_access", Member("object", "field")),
        ("method_reference scoped_type_identifier scoped_identifier", Member(FIRST, LAST)),
        ("generic_type", Wraps(FIRST)),
        ("variable_declarator formal_parameter catch_formal_parameter resource", Binds("name", HOISTED)),
        ("enhanced_for_statement instanceof_expression enum_constant", Binds("name", HOISTED)),
        ("lambda_expression", Binds("parameters", HOISTED)),
        ("type_pattern record_pattern_component", Binds(ALL, HOISTED)),
        ("local_variable_declaration field_declaration", Typed("declarator", "type")),
        ("formal_parameter enhanced_for_statement", Typed("name", "type")),
        ("variable_declarator", Special(initial_value)),
        ("import_declaration package_declaration", Special(import)),
    ],
    ..Rules::PLAIN
};

fn arity(reader: &mut Reader, node: Node) {
    let Some(list) = field(node, "parameters") else { return };
    let least = children(list).iter().filter(|parameter| parameter.kind() == "formal_parameter").count();
    let most = if has(list, "spread_parameter") { usize::MAX } else { least };
    let def = &mut reader.facts.defs[reader.at.def];
    def.arity = Some(least..=most);
    def.is_static = field(node, FIRST).is_some_and(|modifiers| has(modifiers, "static"));
    def.implicit &= !def.is_static;
}

fn anonymous_class(reader: &mut Reader, node: Node) {
    if has(node, "class_body") {
        reader.open_class("");
    }
}

/// A variable that holds a lambda is still no method, so only its type is of interest.
fn initial_value(reader: &mut Reader, node: Node) {
    if let Some((name, value)) = field(node, "name").zip(field(node, "value"))
        && !reader.is_lambda(value)
    {
        reader.assign(name, value);
    }
}

fn import(reader: &mut Reader, node: Node) {
    reader.skip_children();
    let name = children(node).into_iter().find(|child| among("identifier scoped_identifier", child.kind()));
    let path = name.map(|name| dotted(reader.text(name))).unwrap_or_default();
    let Some((last, owner)) = path.split_last() else { return };
    if node.kind() == "package_declaration" {
        path.iter().for_each(|part| reader.namespace(part));
    } else if has(node, "asterisk") {
        reader.import(path.clone(), false, node);
        reader.wildcard(path);
    } else {
        reader.import(if has(node, "static") { owner.to_vec() } else { path.clone() }, false, node);
        reader.alias(last, path.clone());
    }
}
