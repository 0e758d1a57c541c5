//! Reading a student's answer, and settling those that need no model.

use super::adapter::Adapter;
use super::extract;
use super::outline::Outline;
use crate::files;
use crate::judge;
use crate::language::syntax::Grammar;
use crate::language::{Run, Stop};
use crate::options::Generate;
use crate::record::{CaseResult, Reason};

const MAX_CHARACTERS: usize = 10_000;
const MAX_NAME_CHARACTERS: usize = 200;
const MAX_NAME_WORDS: usize = 10;

/// Words that are reserved in every language whose grammar has them. A grammar's other words, such
/// as `get` or `match`, may still be names.
const RESERVED: &str = "and break case catch class const continue def do double elif else enum float fn for func \
                        function if import in int lambda let new not or pass return struct switch then throw try \
                        var void where while";

/// The student's text, if a model should see it.
pub fn read(adapter: &Adapter, function: &str, run: &Run) -> Result<String, Stop> {
    let sources = run.sources()?;
    let files = sources.paths.iter().filter_map(|path| sources.tree.get(path));
    let texts: Vec<_> = files.map(|file| files::decode(&file.bytes)).collect();
    let text = texts.join("\n").trim().replace("\r\n", "\n");
    let defer = |why: &str| {
        let deferred = CaseResult::deferred(format!("the answer {why}, so a person will mark it"));
        Err(CaseResult { stdout: judge::excerpt(text.as_bytes()), ..deferred }.into())
    };
    if text.is_empty() {
        return Err(Stop::new(Reason::WrongAnswer, "the answer is empty"));
    }
    if text.contains('\0') {
        return defer("is not plain text");
    }
    let is_long = text.chars().count() > MAX_CHARACTERS;
    if !is_long && is_code(adapter, function, &text) {
        return defer("is code, where words were asked for");
    }
    match run.settings().generate {
        Generate::Name => check_name(adapter, &text).map_err(|why| Stop::new(Reason::WrongAnswer, why))?,
        Generate::Description if is_long => {
            return defer(&format!("has more than {MAX_CHARACTERS} characters"));
        }
        Generate::Description => {}
    }
    Ok(text)
}

fn is_code(adapter: &Adapter, function: &str, text: &str) -> bool {
    // Python reads as pseudocode, so a model would translate it into any language.
    let grammars = [adapter.grammar, Some(Grammar::Python)].into_iter().flatten();
    !extract::fenced(text).is_empty()
        || grammars.into_iter().any(|grammar| {
            let pieces = extract::unfenced(&Adapter { grammar: Some(grammar), ..*adapter }, text);
            match grammar {
                // Any run of words is an expression in these two, and in Haskell any with `=` is a definition.
                Grammar::Racket => !pieces.is_empty() && text.contains("(define"),
                Grammar::Haskell => {
                    let starts = |code: &str| code.split_whitespace().next() == Some(function);
                    pieces.iter().any(|code| code.contains("::") || starts(code))
                }
                _ => pieces.iter().any(|code| has_brackets(code)) || is_statement(grammar, text),
            }
        })
}

/// Such as `return sum(xs)`, which defines nothing. `total()` is only a name, badly written.
fn is_statement(grammar: Grammar, text: &str) -> bool {
    has_brackets(text) && !text.ends_with("()") && Outline::of(Some(grammar), text).parses
}

/// Whether it has a call, an index, a block or an arrow, as opposed to a remark in parentheses.
fn has_brackets(text: &str) -> bool {
    let is_call = |(at, _): (usize, &str)| text[..at].ends_with(|before: char| !before.is_whitespace());
    text.contains(['[', '{'])
        || text.contains("=>")
        || text.contains("lambda ")
        || text.match_indices('(').any(is_call)
}

fn check_name(adapter: &Adapter, name: &str) -> Result<(), String> {
    let shown = judge::clip(name, 80);
    let is_reserved = RESERVED.split(' ').any(|word| word == name)
        && adapter.grammar.is_some_and(|grammar| grammar.language().id_for_node_kind(name, false) != 0);
    if is_reserved || name.chars().count() > MAX_NAME_CHARACTERS || !adapter.functions.is_identifier(name) {
        return Err(format!(
            "`{shown}` is not a valid name for a {} function",
            adapter.language.config().display_name
        ));
    }
    match words(name) {
        0 => Err(format!("the name `{shown}` has no words")),
        1..=MAX_NAME_WORDS => Ok(()),
        count => Err(format!("the name `{shown}` has {count} words, and may have at most {MAX_NAME_WORDS}")),
    }
}

/// Counts the words of a name in snake, kebab or camel case. `parseHTTPReply` has three.
fn words(name: &str) -> usize {
    let letters: Vec<char> = " ".chars().chain(name.chars()).chain(" ".chars()).collect();
    let starts_word = |around: &&[char]| {
        let (before, here, after) = (around[0], around[1], around[2]);
        let is_hump = here.is_uppercase() && (!before.is_uppercase() || after.is_lowercase());
        here.is_alphanumeric() && (!before.is_alphanumeric() || is_hump)
    };
    letters.windows(3).filter(starts_word).count()
}
