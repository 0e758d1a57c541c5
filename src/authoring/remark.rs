//! What checking a suite has to say, and how it is printed.

use std::io;

use termcolor::{Color, ColorSpec, WriteColor};

use crate::record::CaseResult;
use crate::report::{harmless, harmless_line};

/// Lines of detail shown under a remark, unless the verbosity asks for all.
const MOST_DETAILS: usize = 30;

/// How much a remark matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// All is as it should be.
    Fine,
    /// Worth a look.
    Warning,
    /// Something is not as expected.
    Difference,
    /// Something could not be run.
    Error,
}

/// One line, with details below it.
#[derive(Clone, Debug)]
pub struct Remark {
    /// How much it matters.
    pub level: Level,
    /// What it says.
    pub text: String,
    /// Any number of lines.
    pub details: String,
}

impl Remark {
    pub(super) fn new(level: Level, text: impl Into<String>) -> Self {
        Self { level, text: text.into(), details: String::new() }
    }

    pub(super) fn with(self, details: impl Into<String>) -> Self {
        Self { details: details.into(), ..self }
    }

    /// Prints it. At verbosity 0 only what went wrong is printed, without details.
    pub fn write(&self, verbosity: u8, out: &mut dyn WriteColor) -> io::Result<()> {
        if verbosity == 0 && self.level < Level::Difference {
            return Ok(());
        }
        let (sign, color) = match self.level {
            Level::Fine => ("✓", Color::Green),
            Level::Warning => ("warning:", Color::Yellow),
            Level::Difference => ("✗", Color::Red),
            Level::Error => ("error:", Color::Red),
        };
        out.set_color(ColorSpec::new().set_fg(Some(color)).set_bold(true))?;
        write!(out, "{sign}")?;
        out.reset()?;
        writeln!(out, " {}", harmless_line(&self.text))?;
        let most = [0, MOST_DETAILS].get(usize::from(verbosity)).copied().unwrap_or(usize::MAX);
        let mut lines = self.details.lines();
        for line in lines.by_ref().take(most) {
            writeln!(out, "    {}", harmless(line))?;
        }
        match lines.count() {
            left if left > 0 && most > 0 => writeln!(out, "    and {left} more lines; -v shows them"),
            _ => Ok(()),
        }
    }
}

/// Why a case went wrong, with its diff.
pub(super) fn why(case: &CaseResult) -> String {
    format!("{}\n{}", case.message.trim_end(), case.diff.as_deref().unwrap_or_default())
}

/// `1 test`, `2 tests`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
