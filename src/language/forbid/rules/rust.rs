//! Rust.

use super::{ALL, HOISTED, ITSELF, Rule::*, Rules, dotted, field, tokens};
use crate::language::forbid::facts::{DefKind, Manner};
use crate::language::forbid::reader::{Mark, Reader};
use crate::language::syntax::{Node, children};

/// How many parts of a `use` path are kept, so that nested lists cannot multiply their length.
const MAX_PATH: usize = 32;

pub const RULES: Rules = Rules {
    extensions: "rs",
    selves: "self Self",
    implicit: "fmt eq cmp partial_cmp hash clone drop default from from_str from_iter into_iter next deref \
               index index_mut add sub mul div rem neg not add_assign sub_assign mul_assign",
    library_types: "Vec VecDeque String str slice HashMap HashSet BTreeMap BTreeSet BinaryHeap Iterator \
                    i32 i64 u32 u64 usize f32 f64 char",
    shared_globals: true,
    table: &[
        ("source_file declaration_list", Statements),
        ("source_file declaration_list", Special(items)),
        ("identifier shorthand_field_identifier", Name),
        ("type_identifier field_identifier primitive_type self crate super", Constant),
        ("array_expression string_literal", Literal),
        ("for_expression while_expression loop_expression", Loop),
        ("block for_expression while_expression if_expression match_arm", Block),
        ("attribute_item inner_attribute_item lifetime label function_signature_item", Skip),
        ("field_initializer", Skips("field")),
        ("enum_variant", Skips("name")),
        ("closure_expression", Block),
        ("function_item", Function("name")),
        ("struct_item enum_item union_item trait_item type_item", Type("name")),
        ("impl_item", Special(implementation)),
        ("field_declaration", Special(data_field)),
        ("field_expression", Member("value", "field")),
        ("scoped_identifier scoped_type_identifier", Member("path", "name")),
        ("generic_function", Wraps("function")),
        ("generic_type generic_type_with_turbofish", Wraps("type")),
        ("call_expression", Call("function", "arguments")),
        ("let_declaration", Assigns("pattern", "value")),
        ("let_declaration let_condition parameter", Binds("pattern", ITSELF)),
        ("for_expression", Binds("pattern", "value")),
        ("match_arm", Binds("pattern", HOISTED)),
        ("closure_parameters", Binds(ALL, HOISTED)),
        ("const_item static_item", Binds("name", HOISTED)),
        ("tuple_struct_pattern struct_pattern parameter", Evaluates("type")),
        ("match_pattern", Evaluates("condition")),
        ("field_pattern", Special(field_pattern)),
        ("let_declaration parameter", Typed("pattern", "type")),
        ("field_declaration", Typed("name", "type")),
        ("mod_item", Special(module)),
        ("use_declaration extern_crate_declaration", Special(import)),
        ("macro_definition", Special(macro_rules)),
        ("macro_invocation", Special(invocation)),
        ("token_tree", Special(token_tree)),
        ("token_tree_pattern", Skip),
    ],
    ..Rules::PLAIN
};

/// The student's own tests are not compiled, so they do not count.
fn items(reader: &mut Reader, node: Node) {
    ["crate", "super", "self"].into_iter().for_each(|name| reader.namespace(name));
    let mut is_test = false;
    for item in children(node) {
        if item.kind() == "attribute_item" {
            is_test |= reader.reads(item, "#[test] #[cfg(test)]");
        } else if std::mem::take(&mut is_test) {
            reader.mark(item, Mark::Skip);
        }
    }
}

fn implementation(reader: &mut Reader, node: Node) {
    let class = field(node, "type").and_then(|declared| reader.type_words(declared).pop());
    reader.open_class(class.as_deref().unwrap_or("()"));
}

fn data_field(reader: &mut Reader, node: Node) {
    let name = reader.take_name(node, "name");
    reader.facts.fields.extend(name);
}

fn field_pattern(reader: &mut Reader, node: Node) {
    if field(node, "pattern").is_some() {
        reader.take_name(node, "name");
    }
}

fn module(reader: &mut Reader, node: Node) {
    let Some(name) = reader.take_name(node, "name") else { return };
    reader.namespace(&name);
    if field(node, "body").is_none() {
        reader.import(vec![name], true, node);
    }
}

fn import(reader: &mut Reader, node: Node) {
    reader.skip_children();
    let mut pending = vec![(Vec::new(), field(node, "argument").unwrap_or(node))];
    while let Some((mut path, item)) = pending.pop() {
        let own = match item.kind() {
            "use_list" => None,
            "scoped_use_list" | "use_as_clause" => field(item, "path"),
            "extern_crate_declaration" => field(item, "name"),
            _ => Some(item),
        };
        path.extend(own.map(|own| dotted(reader.text(own))).unwrap_or_default());
        path.retain(|part| part != "self");
        path.truncate(MAX_PATH);
        if item.kind().ends_with("use_list") {
            let list = children(field(item, "list").unwrap_or(item));
            pending.extend(list.into_iter().map(|inner| (path.clone(), inner)));
        } else if item.kind() == "use_wildcard" {
            reader.import(path.clone(), false, item);
            reader.wildcard(path);
        } else if let Some(last) = path.last() {
            // Past `std::module`, a lower-case name is most likely a function and not a module.
            let is_function = path.len() > 2 && last.starts_with(char::is_lowercase);
            reader.import(path[..path.len() - usize::from(is_function)].to_vec(), false, item);
            reader.alias(field(item, "alias").map_or(last, |alias| reader.text(alias)), path.clone());
        }
    }
}

/// A macro's name keeps its `!`, since a variable may be called `vec` too.
fn macro_rules(reader: &mut Reader, node: Node) {
    if let Some(name) = reader.take_name(node, "name") {
        reader.begin(&format!("{name}!"), DefKind::Function);
    }
}

fn invocation(reader: &mut Reader, node: Node) {
    if let Some(name) = reader.take_name(node, "macro") {
        let name = dotted(&name).pop().unwrap_or_default();
        reader.add_use(vec![format!("{name}!")], None, Manner::Called(None), node);
    }
}

fn token_tree(reader: &mut Reader, node: Node) {
    reader.skip_children();
    let tokens = tokens::of(node, |token| reader.text(token));
    tokens::read(reader, &tokens, 1, node.start_byte());
}
