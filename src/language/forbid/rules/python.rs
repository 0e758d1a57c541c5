//! Python.

use super::{ALL, FIRST, HOISTED, ITSELF, Rule::*, Rules, dotted, field, fields, has, joined, words};
use crate::language::forbid::facts::{Manner, ScopeKind};
use crate::language::forbid::reader::{Mark, Reader};
use crate::language::syntax::{Node, children};

const COMPREHENSIONS: &str =
    "list_comprehension set_comprehension dictionary_comprehension generator_expression";

pub const RULES: Rules = Rules {
    extensions: "py",
    selves: "self cls",
    library_types: "list str dict set frozenset tuple bytes int float deque defaultdict Counter",
    prelude: "builtins",
    dynamic: true,
    table: &[
        ("module", Statements),
        ("identifier", Name),
        ("list dictionary set tuple string list_comprehension set_comprehension", Literal),
        ("for_statement while_statement", Loop),
        (COMPREHENSIONS, Loop),
        (COMPREHENSIONS, Block),
        // An annotation such as `list[int]` computes nothing.
        ("type nonlocal_statement future_import_statement", Skip),
        ("keyword_argument", Skips("name")),
        ("keyword_pattern", Skips(FIRST)),
        ("lambda", Lambda),
        ("function_definition", Function("name")),
        ("class_definition", Type("name")),
        ("class_definition", Special(class)),
        ("expression_statement", Changes),
        ("attribute", Member("object", "attribute")),
        ("call", Call("function", "arguments")),
        ("assignment", Assigns("left", "right")),
        ("assignment", Binds("left", ITSELF)),
        ("for_statement", Binds("left", "right")),
        ("for_in_clause", Binds("left", HOISTED)),
        ("parameters lambda_parameters as_pattern_target case_pattern", Binds(ALL, ITSELF)),
        ("default_parameter typed_default_parameter", Evaluates("value")),
        ("subscript", Evaluates(ALL)),
        ("typed_parameter typed_default_parameter", Typed(FIRST, "type")),
        ("class_pattern", Evaluates(FIRST)),
        ("named_expression", Special(walrus)),
        ("global_statement", Special(global)),
        ("if_statement", Special(main_guard)),
        ("import_statement import_from_statement", Special(import)),
        ("call", Special(call_by_name)),
    ],
    ..Rules::PLAIN
};

fn class(reader: &mut Reader, node: Node) {
    reader.mark_all(field(node, "body"), Mark::Instead(|reader, _| reader.at.statements = true));
}

fn walrus(reader: &mut Reader, node: Node) {
    reader.mark_all(field(node, "name"), Mark::Pattern(reader.at.function_scope, 0));
}

fn global(reader: &mut Reader, node: Node) {
    for name in children(node) {
        reader.declared.insert((reader.at.scope, reader.name(name)));
    }
    reader.skip_children();
}

fn main_guard(reader: &mut Reader, node: Node) {
    let guard = r#"__name__=="__main__" "__main__"==__name__ (__name__=="__main__")"#;
    if reader.as_library && field(node, "condition").is_some_and(|test| reader.reads(test, guard)) {
        reader.mark_all(field(node, "consequence"), Mark::Skip);
    }
}

fn import(reader: &mut Reader, node: Node) {
    reader.skip_children();
    let from = field(node, "module_name").map(|module| dotted(reader.text(module)));
    if let Some(module) = &from {
        reader.import(module.clone(), false, node);
        if has(node, "wildcard_import") {
            reader.wildcard(module.clone());
        }
    }
    // A class's own scope holds only members.
    if reader.scope_kind() == ScopeKind::Class {
        reader.at.scope = reader.at.function_scope;
    }
    for item in fields(node, "name") {
        let path = dotted(reader.text(field(item, "name").unwrap_or(item)));
        let Some(first) = path.first().cloned() else { continue };
        let alias = field(item, "alias").map(|alias| reader.name(alias));
        let meaning = match &from {
            Some(module) => joined(module, &first),
            None if alias.is_some() => path.clone(),
            None => vec![first.clone()],
        };
        reader.alias(&alias.unwrap_or(first), meaning);
        if from.is_none() {
            reader.import(path, false, node);
        }
    }
}

/// `__import__("math")` and `getattr(xs, "sort")`, whose strings are names.
fn call_by_name(reader: &mut Reader, node: Node) {
    let Some((callee, arguments)) = field(node, "function").zip(field(node, "arguments")) else { return };
    let plain = |node: &Node| node.kind() == "string" && !has(*node, "interpolation");
    if reader.reads(callee, "__import__ import_module importlib.import_module") {
        if let Some(module) = children(arguments).into_iter().next().filter(plain) {
            let module = dotted(reader.text(module));
            reader.import(module.clone(), false, node);
            reader.add_use(module, None, Manner::Read, node);
        }
    } else if reader.reads(callee, "getattr")
        && let [object, name, ..] = children(arguments)[..]
        && plain(&name)
    {
        let name = words(reader.text(name)).next_back().unwrap_or_default();
        match reader.is_name(object) {
            true => reader.add_use(vec![reader.name(object), name.into()], None, Manner::Read, node),
            false => reader.add_use(vec![name.into()], Some(Vec::new()), Manner::Read, node),
        }
    }
}
