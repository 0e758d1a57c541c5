//! What a Haskell file declares and imports.

use crate::language::compiled::Source;
use crate::language::syntax::{self, Node};

fn part<'s>(source: &'s Source, kind: &str) -> Option<Node<'s>> {
    source.top().into_iter().find(|node| node.kind() == kind)
}

/// Its `module ... where`.
pub fn header(source: &Source) -> Option<Node<'_>> {
    part(source, "header")
}

/// The name of its module.
pub fn module(source: &Source) -> &str {
    header(source).map_or("Main", |header| source.field(header, "module"))
}

/// Its import declarations.
pub fn imports(source: &Source) -> Vec<Node<'_>> {
    let all = part(source, "imports").map(syntax::children).unwrap_or_default();
    all.into_iter().filter(|node| node.kind() == "import").collect()
}

/// Each variable that a declaration of one of these `kinds` names at the top, with the declaration.
pub fn declared<'s>(source: &'s Source, kinds: &[&str]) -> Vec<(&'s str, Node<'s>)> {
    let all = part(source, "declarations").map(syntax::children).unwrap_or_default();
    let names = |node: Node<'s>| {
        let listed = node.child_by_field_name("names").map(syntax::children).unwrap_or_default();
        listed.into_iter().chain(node.child_by_field_name("name")).map(move |name| (source.of(name), node))
    };
    all.into_iter().filter(|node| kinds.contains(&node.kind())).flat_map(names).collect()
}

/// The first declaration of `name` that has one of these `kinds`.
pub fn declaration<'s>(source: &'s Source, name: &str, kinds: &[&str]) -> Option<Node<'s>> {
    declared(source, kinds).into_iter().find(|(found, _)| *found == name).map(|(_, node)| node)
}

/// Where its imports start or would start: after any header, and after the pragmas that open a file.
pub fn body_start(source: &Source) -> usize {
    let opens_file = |node: &Node| {
        let text = source.of(*node);
        let pragma = text.strip_prefix("{-#").unwrap_or_default().trim_start().to_uppercase();
        node.kind() == "header"
            || text.starts_with("#!")
            || ["LANGUAGE", "OPTIONS"].iter().any(|it| pragma.starts_with(it))
    };
    let first = source.top().into_iter().find(|node| !opens_file(node));
    let start = first.map_or(source.text.len(), |node| node.start_byte());
    source.text.len() - source.text[start..].trim_start().len()
}

/// A type's arguments and then its result, without its context.
pub fn arrows(ty: &str) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, letter) in ty.char_indices() {
        let mark = ["->", "→", "=>", "⇒"].into_iter().find(|mark| depth == 0 && ty[at..].starts_with(mark));
        depth += i32::from("([".contains(letter)) - i32::from(")]".contains(letter));
        if let Some(mark) = mark {
            if matches!(mark, "->" | "→") {
                parts.push(ty.get(start..at).unwrap_or_default());
            }
            start = at + mark.len();
        }
    }
    parts.push(&ty[start..]);
    parts
}

/// The variables in a type.
pub fn variables(ty: &str) -> Vec<&str> {
    let code = ty.lines().map(|line| line.split_once("--").map_or(line, |(code, _)| code));
    let words = code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    words.filter(|word| word.starts_with(char::is_lowercase)).collect()
}
