//! S-expressions as Racket reads them, with the place each was written.

mod diagnostic;
mod escape;
mod file;
mod number;
mod reader;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use diagnostic::{did_you_mean, nearest, print_problems, printable};
pub use file::{MAX_FILE_MB, read_file, read_text};
pub use reader::{MAX_EXPRESSIONS, MAX_NESTING, read};

const COMMA_HELP: &str =
    "separate values with spaces, and put text that has a comma in plain quotes: \"a, b\"";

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
        memchr::memchr_iter(b'\n', &self.source.text.as_bytes()[..self.range.start]).count() + 1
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
            Shape::String(text) => Some(text),
            // Bars and backslashes quote, but those of `\d+` and `src\a.py` have nothing to quote.
            Shape::Symbol(name) if self.span.text().contains('|') || name.contains(reader::is_delimiter) => {
                Some(name)
            }
            Shape::List(_) => None,
            _ => Some(self.span.text()),
        }
    }

    /// As [`Datum::text`], but a list, a bare comma or a curly quote is a problem.
    pub fn plain_text(&self) -> Result<&str, Problem> {
        self.check_punctuation()?;
        match self.text() {
            Some(text) if text.contains('\0') => Err(self.problem("text cannot hold a NUL character")),
            Some(text) => Ok(text),
            None if self.span.text().starts_with(['\'', '`']) => Err(self
                .problem("a single quote does not make text")
                .help("leave it out, or use plain double quotes: \"...\"")),
            None => {
                Err(self.problem("expected text, but found a list").help("put it in plain quotes: \"...\""))
            }
        }
    }

    /// Refuses what a word processor, or the habits of another language, leave outside a string.
    pub fn check_punctuation(&self) -> Result<(), Problem> {
        let written = self.span.text();
        match self.shape {
            Shape::List(_) if written.starts_with(',') => Err(self.problem("a bare comma").help(COMMA_HELP)),
            Shape::Symbol(_)
                if !written.contains('|') && written.contains(['“', '”', '‘', '’', '„', '\u{fffd}']) =>
            {
                Err(self.problem("curly quotes do not make a string").help("use plain quotes: \"...\""))
            }
            Shape::Symbol(_) if written.starts_with(['–', '—']) && written.chars().nth(1).is_some() => {
                Err(self.problem("this starts with a long dash").help("use a plain hyphen: -"))
            }
            _ => Ok(()),
        }
    }

    /// The expression as a lexpr value. lexpr has no fractions or big integers, so a number is
    /// held as a symbol with its spelling, and prints as it was written.
    pub fn to_value(&self) -> lexpr::Value {
        match &self.shape {
            Shape::List(items) => lexpr::Value::list(items.iter().map(Self::to_value)),
            Shape::String(text) => lexpr::Value::string(text.as_str()),
            Shape::Boolean(value) => (*value).into(),
            Shape::Char(value) => (*value).into(),
            Shape::Symbol(_) | Shape::Number | Shape::Other => lexpr::Value::symbol(self.span.text()),
        }
    }

    /// A finite number, exactly.
    pub fn number(&self) -> Option<crate::mark::Exact> {
        matches!(self.shape, Shape::Number).then(|| number::exact(self.span.text()))?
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

impl Place {
    /// The file or directory.
    pub fn path(&self) -> &Path {
        match self {
            Self::Span(span) => &span.source.path,
            Self::Path(path) => path,
        }
    }
}

/// `FILE:LINE`, or just the path.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Span(span) => write!(f, "{}:{}", span.source.path.display(), span.line()),
            Self::Path(path) => write!(f, "{}", path.display()),
        }
    }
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

    /// Suggests the one of `known` that `word` is probably a slip for, if there is one.
    pub fn suggest<S: AsRef<str>>(self, word: &str, known: impl IntoIterator<Item = S>) -> Self {
        Self { help: did_you_mean(word, known).or(self.help), ..self }
    }
}
