//! Macro bodies and arguments, which the grammars leave as bare tokens.

use crate::language::forbid::facts::{Manner, Use, What};
use crate::language::forbid::reader::Reader;
use crate::language::syntax::{self, Grammar, Node};

/// A word or a piece of punctuation, and its line from 0.
pub type Token<'s> = (&'s str, usize);

/// The tokens below a node of `source`'s tree, less comments and strings.
pub fn of<'s>(root: Node, source: impl Fn(Node) -> &'s str) -> Vec<Token<'s>> {
    let mut tokens = Vec::new();
    let mut nodes = syntax::walk(root);
    while let Some(node) = nodes.next().map(|visit| visit.node) {
        if syntax::is_comment(node)
            || node.kind().ends_with("string_literal")
            || node.kind() == "char_literal"
        {
            nodes.skip_children();
        } else if node.child_count() == 0 && !node.is_missing() {
            tokens.push((source(node), node.start_position().row));
        }
    }
    tokens
}

fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// Records the loops and names among `tokens`, whose lines count from `first_line`.
pub fn read(reader: &mut Reader, tokens: &[Token], first_line: usize, byte: usize) {
    let text = |index: usize| tokens.get(index).map_or("", |token| token.0);
    let rust = reader.grammar == Grammar::Rust;
    let mut next = 0;
    while let Some(&(word, row)) = tokens.get(next) {
        let (start, line) = (next, first_line + row);
        next += 1;
        // `do { ... } while (0)` only groups statements.
        let once = text(next) == "(" && matches!(text(next + 1), "0" | "false") && text(next + 2) == ")";
        if matches!(word, "for" | "while") || (rust && word == "loop") {
            if !once {
                reader.found(What::Loop, line);
                reader.found(What::Keyword(word.into()), line);
            }
        } else if is_word(word) {
            let mut path = vec![word.to_owned()];
            while matches!(text(next), "." | "->" | "::") && is_word(text(next + 1)) {
                path.push(text(next + 1).into());
                next += 2;
            }
            let is_macro = rust && text(next) == "!";
            path.last_mut().filter(|_| is_macro).into_iter().for_each(|name| name.push('!'));
            let receiver = (start > 0 && matches!(text(start - 1), "." | "->")).then(Vec::new);
            let alone = !rust && start == 0 && next == tokens.len();
            let manner = match text(next) {
                "(" | "::" => Manner::Called(None),
                _ if is_macro || alone || path.len() > 1 => Manner::Read,
                // It may be a variable of the place where the macro is used.
                _ => Manner::Mentioned,
            };
            let (scope, def) = (reader.at.scope, reader.at.def);
            reader.facts.uses.push(Use { path, receiver, manner, scope, def, line, byte });
        }
    }
}
