//! Racket and the teaching languages. The grammar knows only lists, so forms are told by their heads.

use super::{Rule::*, Rules, among, joined, quoted_module};
use crate::language::forbid::facts::{Manner, Path, ScopeKind};
use crate::language::forbid::reader::{Mark, Reader};
use crate::language::syntax::{Node, children};

pub const RULES: Rules = Rules {
    extensions: "rkt ss scm",
    prelude: "racket",
    table: &[
        ("program", Statements),
        ("program", Special(header)),
        ("quote vector hash box structure extension", Special(literal)),
        ("quasiquote", Special(|reader, _| reader.at.quoted = true)),
        ("unquote unquote_splicing", Special(|reader, _| reader.at.quoted = false)),
        ("symbol", Special(symbol)),
        ("list", Special(list)),
    ],
    ..Rules::PLAIN
};

const NOT_CODE: &str = "quote provide : define-type check-expect check-within check-error check-random \
                        check-satisfied check-member-of check-range check-equal? check-eq? check-eqv? \
                        check-not-equal? check-true check-false check-not-false check-exn check-not-exn \
                        check-pred check-= test-case test-suite test-begin";

/// DrRacket's header is a `#reader` and then a list of settings.
fn header(reader: &mut Reader, node: Node) {
    let settings =
        children(node).into_iter().take(2).filter(|form| reader.text(*form).starts_with("((modname"));
    let settings: Vec<_> = settings.collect();
    reader.mark_all(settings, Mark::Skip);
}

fn literal(reader: &mut Reader, _: Node) {
    if !reader.at.quoted {
        reader.skip_children();
    }
}

fn symbol(reader: &mut Reader, node: Node) {
    if reader.at.quoted {
        return;
    }
    if reader.at.pattern.is_some() {
        reader.bind_in_pattern(node);
    } else {
        let manner = reader.called.remove(&node.id()).map_or(Manner::Read, Manner::Called);
        reader.add_use(vec![reader.name(node)], None, manner, node);
    }
}

fn items(node: Node<'_>) -> Vec<Node<'_>> {
    if node.kind() == "list" { children(node) } else { Vec::new() }
}

fn head(reader: &Reader, node: Node) -> String {
    items(node)
        .first()
        .filter(|head| head.kind() == "symbol")
        .map(|head| reader.name(*head))
        .unwrap_or_default()
}

fn list(reader: &mut Reader, node: Node) {
    let all = children(node);
    let Some((&first, rest)) = all.split_first() else { return };
    let mut form = head(reader, node);
    if reader.facts.scopes[reader.file_scope()].names.contains_key(&form) {
        form.clear();
    }
    if reader.at.quoted {
        reader.at.quoted = !among("unquote unquote-splicing", &form);
        return;
    }
    if reader.at.pattern.is_some() {
        // In a `match` pattern the head is a shape, and `?` and `app` take a function first.
        reader.mark(first, Mark::Skip);
        return reader.mark_all(rest.first().copied().filter(|_| among("? app ==", &form)), Mark::Expression);
    }
    let tests =
        among("module+ module*", &form) && rest.first().is_some_and(|name| reader.reads(*name, "test"));
    if tests || among(NOT_CODE, &form) {
        return reader.skip_children();
    }
    reader.called.insert(first.id(), None);
    let Some((&second, body)) = rest.split_first() else { return };
    if form.ends_with('!') && second.kind() == "symbol" {
        reader.add_use(vec![reader.name(second)], None, Manner::Changed, second);
    }
    match form.as_str() {
        "quasiquote" => reader.at.quoted = true,
        "require" => require(reader, rest),
        "define" | "define/contract" | "define/public" | "define/private" | "define/override"
        | "define-syntax" | "define-syntax-rule" => define(reader, second, body),
        "define/match" => {
            define(reader, second, body);
            reader.mark_all(body.iter().copied(), Mark::Instead(match_many));
        }
        "define-values" => bind_all(reader, second, 0),
        "match-define" => reader.mark(second, Mark::Pattern(reader.at.scope, 0)),
        "struct" | "define-struct" => structure(reader, second, body),
        "lambda" => {
            reader.open(ScopeKind::Function);
            parameters(reader, second, 0);
        }
        "case-lambda" => reader.mark_all(rest.iter().copied(), Mark::Instead(lambda_clause)),
        "let" if second.kind() == "symbol" => named_let(reader, second, body),
        "let" | "let-values" | "let*" | "let*-values" | "letrec" | "letrec-values" | "shared" => {
            reader.open(ScopeKind::Block);
            clauses(reader, second, &form);
        }
        "match" | "match-lambda" => {
            let clauses = if form == "match" { body } else { rest };
            reader.mark_all(clauses.iter().copied(), Mark::Instead(match_one));
        }
        "match*" => reader.mark_all(body.iter().copied(), Mark::Instead(match_many)),
        "match-let" | "match-let*" => {
            reader.open(ScopeKind::Block);
            for pattern in items(second).into_iter().filter_map(|clause| items(clause).into_iter().next()) {
                reader.mark(pattern, Mark::Pattern(reader.at.scope, second.end_byte()));
            }
        }
        "case" => {
            reader.mark_all(body.iter().filter_map(|clause| items(*clause).into_iter().next()), Mark::Skip)
        }
        "local" | "when" | "unless" | "cond" | "class" | "module+" => reader.open(ScopeKind::Block),
        "module" | "begin" if reader.at.below_statement == 0 => {
            reader.at.statements = true;
            reader.mark_all(rest.iter().copied().take(if form == "module" { 2 } else { 0 }), Mark::Skip);
        }
        _ if among("do for for*", &form) || form.starts_with("for/") || form.starts_with("for*/") => {
            reader.begin_loop(node);
            reader.open(ScopeKind::Block);
            let lists = rest.iter().filter(|part| part.kind() == "list");
            let count = 1 + usize::from(form.contains("/fold") || form.ends_with("/lists"));
            lists
                .take(count)
                .for_each(|list| clauses(reader, *list, if form == "do" { "letrec" } else { "for*" }));
        }
        _ => {}
    }
}

fn define(reader: &mut Reader, target: Node, body: &[Node]) {
    // A curried header, `((f a) b)`, has its name innermost.
    let nested: Vec<_> = std::iter::successors(Some(target), |node| items(*node).first().copied()).collect();
    let Some((&name, headers)) = nested.split_last() else { return };
    reader.mark(name, Mark::Skip);
    let makes_function = |value: &Node| among("lambda case-lambda match-lambda", &head(reader, *value));
    if headers.is_empty() && !body.last().is_some_and(makes_function) {
        return reader.bind_variable(reader.at.scope, &reader.name(name), 0);
    }
    // Only a statement that is the definition itself becomes a part of it.
    reader.at.below_statement = 2 * reader.at.below_statement.min(1);
    reader.begin_function(&reader.name(name));
    headers.iter().for_each(|header| parameters(reader, *header, 1));
}

/// `(a [b default] #:key c . rest)` or `rest`, after `skipped` items.
fn parameters(reader: &mut Reader, list: Node, skipped: usize) {
    if list.kind() == "symbol" {
        return bind_all(reader, list, 0);
    }
    reader.mark(list, Mark::Done);
    for parameter in items(list).into_iter().skip(skipped) {
        let name = items(parameter).first().copied().unwrap_or(parameter);
        bind_all(reader, name, parameter.end_byte());
        reader.mark(parameter, Mark::Done);
    }
}

/// A name, or a list of names.
fn bind_all(reader: &mut Reader, names: Node, since: usize) {
    reader.mark(names, Mark::Skip);
    for name in items(names).into_iter().chain([names]).filter(|name| name.kind() == "symbol") {
        reader.bind_variable(reader.at.scope, &reader.name(name), since);
    }
}

/// The `[name value]` pairs of a `let` or a loop. In a loop, a keyword is followed by an expression.
fn clauses(reader: &mut Reader, list: Node, form: &str) {
    reader.mark(list, Mark::Done);
    let mut after_keyword = false;
    for clause in items(list) {
        if std::mem::replace(&mut after_keyword, clause.kind() == "keyword") {
            continue;
        }
        let [name, ref values @ ..] = items(clause)[..] else { continue };
        reader.mark(clause, Mark::Done);
        let recursive = form.starts_with("letrec") || form == "shared";
        match values.first() {
            Some(value) if recursive && name.kind() == "symbol" && among("lambda", &head(reader, *value)) => {
                reader.mark(name, Mark::Skip);
                reader.name_lambda(reader.at.scope, &reader.name(name), *value);
            }
            _ if recursive => bind_all(reader, name, 0),
            _ => bind_all(reader, name, if form.contains('*') { clause } else { list }.end_byte()),
        }
    }
}

/// A named `let` defines a function and calls it.
fn named_let(reader: &mut Reader, name: Node, rest: &[Node]) {
    let Some((&list, body)) = rest.split_first() else { return };
    let outer = reader.at.def;
    reader.mark(name, Mark::Skip);
    reader.begin_inner(&reader.name(name), body.first().copied().unwrap_or(list));
    let def = std::mem::replace(&mut reader.at.def, outer);
    reader.mark_all(body.iter().copied(), Mark::Body(def));
    clauses(reader, list, "let");
}

fn lambda_clause(reader: &mut Reader, clause: Node) {
    reader.open(ScopeKind::Function);
    items(clause).first().into_iter().for_each(|list| parameters(reader, *list, 0));
}

fn match_one(reader: &mut Reader, clause: Node) {
    reader.open(ScopeKind::Block);
    reader.mark_all(items(clause).first().copied(), Mark::Pattern(reader.at.scope, clause.start_byte()));
}

fn match_many(reader: &mut Reader, clause: Node) {
    reader.open(ScopeKind::Block);
    if let Some(&patterns) = items(clause).first() {
        reader.mark(patterns, Mark::Done);
        reader.mark_all(items(patterns), Mark::Pattern(reader.at.scope, clause.start_byte()));
    }
}

fn structure(reader: &mut Reader, name: Node, rest: &[Node]) {
    reader.mark(name, Mark::Skip);
    let name = reader.name(items(name).first().copied().unwrap_or(name));
    let list = rest.iter().copied().find(|part| part.kind() == "list");
    reader.mark_all(list, Mark::Skip);
    let mut made = vec![format!("make-{name}"), format!("{name}?"), name.clone()];
    for field in list.map(items).unwrap_or_default() {
        let field = reader.name(items(field).first().copied().unwrap_or(field));
        made.extend([format!("{name}-{field}"), format!("set-{name}-{field}!")]);
    }
    made.iter().for_each(|name| reader.bind_variable(reader.at.scope, name, 0));
}

fn require(reader: &mut Reader, specs: &[Node]) {
    reader.skip_children();
    specs.iter().for_each(|spec| require_one(reader, *spec));
}

fn require_one(reader: &mut Reader, outermost: Node) {
    let (mut spec, mut prefix, mut renamed) = (outermost, String::new(), Vec::new());
    while let [_, second, ref rest @ ..] = items(spec)[..] {
        match head(reader, spec).as_str() {
            "prefix-in" if !rest.is_empty() => {
                prefix.push_str(reader.text(second));
                spec = rest[0];
                continue;
            }
            "only-in" | "rename-in" => renamed.extend(rest.iter().map(|pair| items(*pair))),
            _ => {}
        }
        spec = second;
    }
    let module: Path = match spec.kind() {
        "string" => quoted_module(reader.text(spec)),
        _ => vec![reader.name(spec)],
    };
    reader.import(module.clone(), false, outermost);
    for pair in renamed {
        if let [from, to] = pair[..] {
            reader.alias(&reader.name(to), joined(&module, &reader.name(from)));
        }
    }
    match prefix.is_empty() {
        true => reader.wildcard(module),
        false => reader.facts.files[reader.file].prefixes.push((prefix, module)),
    }
}
