//! Reports: a file for each format, all rendered from the record.

mod audience;
mod deadline;
mod destination;
mod detail;
mod harmless;
mod html;
mod junit;
mod marksheet;
mod page;
mod platforms;
mod postprocess;
mod scheme;
mod sheet;
mod tap;
mod text;
mod wording;
mod wxme;

use std::io;
use std::path::PathBuf;

use termcolor::{Color, ColorSpec, WriteColor};

use crate::record::Record;
pub use audience::Audience;
pub use deadline::Deadline;
pub use destination::Destination;
pub use harmless::{harmless, harmless_line, shell_word};
pub use page::Pages;
pub use sheet::{KeptFile, Sheet};
pub use wording::{counted, out_of};

/// The formats of one submission's report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    #[default]
    Text,
    /// The whole record
    Json,
    /// BitterSuite's marksheet
    Marksheet,
    /// One self-contained page
    Html,
    /// JUnit XML
    Junit,
    /// TAP version 14
    Tap,
    /// Gradescope's results.json
    Gradescope,
    /// PrairieLearn's results.json, for students
    Prairielearn,
    /// Autolab's feedback and scores line, for students
    Autolab,
}

impl Format {
    /// Who reads this format, when it was `asked` for someone. Some are always shown to students.
    pub fn audience(self, asked: Audience) -> Audience {
        if matches!(self, Self::Prairielearn | Self::Autolab) { Audience::Student } else { asked }
    }
}

/// How a record is rendered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// From 0, the total alone, to 4.
    pub verbosity: u8,
    /// Who reads it.
    pub audience: Audience,
    /// What the marksheet shows besides marks.
    pub sheet: Option<&'a Sheet>,
    /// How staff can run one test again.
    pub rerun: Option<&'a Rerun>,
}

/// The parts of the command that runs one test again.
#[derive(Clone, Debug)]
pub struct Rerun {
    /// The top of the hierarchy, to which the test's id is joined.
    pub hierarchy: PathBuf,
    /// What follows: the submission, and any flags.
    pub arguments: Vec<String>,
}

/// Writes one submission's report from its whole record, leaving out what the audience may not see.
pub fn render(
    format: Format,
    record: &Record,
    options: &Options,
    out: &mut dyn WriteColor,
) -> io::Result<()> {
    let seen = format.audience(options.audience).view(record);
    match format {
        Format::Text => text::write(&seen, options, out),
        Format::Json => json(&*seen, out),
        Format::Marksheet => marksheet::write(&seen, record, options.sheet, out),
        Format::Html => html::write(&seen, options.verbosity, out),
        Format::Junit => junit::write(&seen, options.verbosity, out),
        Format::Tap => tap::write(&seen, options.verbosity, out),
        Format::Gradescope => platforms::gradescope(&seen, options.verbosity, out),
        Format::Prairielearn => platforms::prairielearn(&seen, record, options.verbosity, out),
        Format::Autolab => platforms::autolab(&seen, record, options.verbosity, out),
    }
}

/// [`render`], without colour, into memory.
pub fn render_to_bytes(format: Format, record: &Record, options: &Options) -> io::Result<Vec<u8>> {
    let mut out = termcolor::NoColor::new(Vec::new());
    render(format, record, options, &mut out)?;
    Ok(out.into_inner())
}

fn json(value: &impl serde::Serialize, out: &mut dyn WriteColor) -> io::Result<()> {
    writeln!(out, "{}", harmless::harmless_json(&serde_json::to_string_pretty(value)?))
}

/// Prints `error: MESSAGE`, with control characters made harmless.
pub fn print_error(message: &str, out: &mut dyn WriteColor) -> io::Result<()> {
    out.set_color(ColorSpec::new().set_fg(Some(Color::Red)).set_bold(true))?;
    write!(out, "error")?;
    out.reset()?;
    writeln!(out, ": {}", harmless(message))?;
    out.flush()
}
