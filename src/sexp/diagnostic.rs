//! Showing problems, and guessing what was meant.

use std::io;
use std::ops::Range;

use codespan_reporting::diagnostic::{Diagnostic, Label};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term;

use super::{Place, Problem, Span};

/// One slip can repeat in every leaf, and nobody reads past this many.
const MOST_SHOWN: usize = 200;

/// Characters kept of each part of a long line: before, in and after the marked text.
const MOST_CONTEXT: usize = 120;

/// Characters kept of a message, which may quote an atom of any length.
const MOST_MESSAGE: usize = 4000;

/// The one of `known` that `word` is probably a slip for.
pub fn nearest<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    if word.len() > MOST_CONTEXT {
        return None;
    }
    let word = word.to_lowercase();
    let allowed = (word.chars().count() / 3).max(1);
    let scored = known.into_iter().filter_map(|name| {
        let lower = name.as_ref().to_lowercase();
        let distance = strsim::osa_distance(&word, &lower);
        let shares_start =
            word.len().min(lower.len()) >= 3 && (lower.starts_with(&word) || word.starts_with(&lower));
        (distance <= allowed || shares_start).then_some((distance, name))
    });
    scored.min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

/// "did you mean `x`?", if [`nearest`] finds one.
pub fn did_you_mean<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    nearest(word, known).map(|name| format!("did you mean `{}`?", name.as_ref()))
}

/// `text` with each character that could drive a terminal or reorder a line spelled out.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (c.is_control() && c != '\n' && c != '\t') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Prints each problem with its file, line, column, source line and likely fix.
pub fn print_problems(problems: &[Problem], out: &mut dyn termcolor::WriteColor) -> io::Result<()> {
    for problem in problems.iter().take(MOST_SHOWN) {
        let diagnostic = Diagnostic::error().with_message(head(&problem.message, MOST_MESSAGE));
        let help = problem.help.as_deref().map(|help| head(help, MOST_MESSAGE));
        let (excerpt, diagnostic) = match &problem.place {
            Place::Span(span) => {
                let excerpt = Excerpt::of(span);
                let label = Label::primary((), excerpt.marked.clone()).with_message(help.unwrap_or_default());
                (excerpt, diagnostic.with_label(label))
            }
            Place::Path(path) => {
                let notes = std::iter::once(printable(&format!("at {}", path.display()))).chain(help);
                (Excerpt::default(), diagnostic.with_notes_iter(notes))
            }
        };
        term::emit_to_write_style(out, &term::Config::default(), &excerpt, &diagnostic)
            .map_err(io::Error::other)?;
    }
    if problems.len() > MOST_SHOWN {
        writeln!(out, "and {} more", problems.len() - MOST_SHOWN)?;
    }
    out.flush()
}

fn head(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((cut, _)) => printable(&text[..cut]) + "…",
        None => printable(text),
    }
}

/// The first line of a span, made safe and short, posing as the whole file.
#[derive(Default)]
struct Excerpt {
    name: String,
    text: String,
    marked: Range<usize>,
    line: usize,
    column: usize,
}

impl Excerpt {
    fn of(span: &Span) -> Self {
        let (before, rest) = span.source.text.split_at(span.range.start);
        let before = before.rsplit('\n').next().unwrap_or_default();
        let rest = rest.split('\n').next().unwrap_or_default();
        let (marked, after) = rest.split_at(span.range.len().min(rest.len()));
        let mut text = match before.char_indices().nth_back(MOST_CONTEXT) {
            Some((cut, _)) => format!("…{}", printable(&before[cut..])),
            None => printable(before),
        };
        let start = text.len();
        text += &head(marked, MOST_CONTEXT);
        let marked = start..text.len();
        text += &head(after, MOST_CONTEXT);
        let name = printable(&span.source.path.to_string_lossy());
        Self { name, text, marked, line: span.line(), column: before.chars().count() + 1 }
    }
}

impl<'a> Files<'a> for Excerpt {
    type FileId = ();
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, (): ()) -> Result<&'a str, Error> {
        Ok(&self.name)
    }

    fn source(&'a self, (): ()) -> Result<&'a str, Error> {
        Ok(&self.text)
    }

    fn line_index(&'a self, (): (), _byte: usize) -> Result<usize, Error> {
        Ok(0)
    }

    fn line_number(&'a self, (): (), _line: usize) -> Result<usize, Error> {
        Ok(self.line)
    }

    fn column_number(&'a self, (): (), _line: usize, _byte: usize) -> Result<usize, Error> {
        Ok(self.column)
    }

    fn line_range(&'a self, (): (), _line: usize) -> Result<Range<usize>, Error> {
        Ok(0..self.text.len())
    }
}
