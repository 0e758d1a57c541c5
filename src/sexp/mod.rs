//! S-expressions as Racket reads them, with the place each was written.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// A file's decoded text.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// Where it is, as the user would name it.
    pub path: PathBuf,
    /// The text.
    pub text: String,
}

/// A stretch of a file.
#[derive(Clone, Debug)]
pub struct Span {
    /// The file.
    pub source: Arc<Source>,
    /// Byte offsets in its text.
    pub range: Range<usize>,
}

impl Span {
    /// The source text.
    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// The first line, counting from 1.
    pub fn line(&self) -> usize {
        self.source.text[..self.range.start].matches('\n').count() + 1
    }
}

/// One expression.
#[derive(Clone, Debug)]
pub struct Datum {
    /// What it is.
    pub shape: Shape,
    /// Where it was written.
    pub span: Span,
}

/// The kinds of expression.
#[derive(Clone, Debug)]
pub enum Shape {
    /// In any brackets. `'x` and its relatives read as `(quote x)`.
    List(Vec<Datum>),
    /// A string, with its escapes resolved.
    String(String),
    /// A symbol, with its bars and backslashes resolved.
    Symbol(String),
    /// A real number. Its value is taken from the source text, so that nothing is rounded.
    Number,
    /// `#t` or `#f`, in any spelling. A bare `true` is a symbol, which [`Datum::boolean`] accepts.
    Boolean(bool),
    /// `#\a`.
    Char(char),
    /// Syntax that only Racket itself interprets: vectors, hashes, dotted pairs, keywords.
    Other,
}

impl Datum {
    /// The items of a list.
    pub fn list(&self) -> Option<&[Datum]> {
        match &self.shape {
            Shape::List(items) => Some(items),
            _ => None,
        }
    }

    /// The name of a symbol.
    pub fn symbol(&self) -> Option<&str> {
        match &self.shape {
            Shape::Symbol(name) => Some(name),
            _ => None,
        }
    }

    /// A string's content, or a bare atom as it was written.
    pub fn text(&self) -> Option<&str> {
        match &self.shape {
            Shape::String(text) | Shape::Symbol(text) => Some(text),
            Shape::List(_) => None,
            _ => Some(self.span.text()),
        }
    }

    /// A finite number, exactly.
    pub fn number(&self) -> Option<crate::mark::Exact> {
        matches!(self.shape, Shape::Number).then(|| crate::mark::parse(self.span.text()))?
    }

    /// `#t`, `#true`, `true` and their opposites.
    pub fn boolean(&self) -> Option<bool> {
        match &self.shape {
            Shape::Boolean(value) => Some(*value),
            _ => self.symbol()?.parse().ok(),
        }
    }

    /// A problem with this expression.
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem { message: message.into(), place: Place::Span(self.span.clone()), help: None }
    }
}

/// Where a problem is, or where a setting came from.
#[derive(Clone, Debug)]
pub enum Place {
    /// Part of a file.
    Span(Span),
    /// A whole file or directory.
    Path(PathBuf),
}

/// Something wrong with a suite, found before anything runs.
#[derive(Clone, Debug)]
pub struct Problem {
    /// What is wrong.
    pub message: String,
    /// Where.
    pub place: Place,
    /// The likely fix.
    pub help: Option<String>,
}

impl Problem {
    /// A problem with a whole file or directory.
    pub fn at(path: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self { message: message.into(), place: Place::Path(path.into()), help: None }
    }

    /// Adds the likely fix.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// Reads every expression of a file.
pub fn read_file(path: &std::path::Path) -> Result<Vec<Datum>, Problem> {
    todo!("{path:?}")
}

/// Reads every expression of `source`, passing over a `#lang` line or DrRacket's header.
pub fn read(source: Arc<Source>) -> Result<Vec<Datum>, Problem> {
    todo!("{source:?}")
}

/// Prints each problem with its file, line, column, source line and likely fix.
pub fn print_problems(problems: &[Problem], _out: &mut dyn termcolor::WriteColor) -> std::io::Result<()> {
    todo!("{problems:?}")
}
