//! `runtests report RESULTS`: renders saved results, running nothing.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use termcolor::{Ansi, NoColor, WriteColor};

use super::class::tell;
use super::common::{Context, Exit, Failure};
use crate::class::gradebook::{self, Exported, Gradebook, Rescale, Upload};
use crate::class::{Export, Overview, Results};
use crate::report::{Audience, Destination, Format};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A results folder of `runtests class`, or one student's folder in it
    results: PathBuf,
    #[command(flatten)]
    report: ReportArgs,
}

/// What to render from a class's results.
#[derive(Debug, clap::Args)]
pub struct ReportArgs {
    /// The form of the report [default: text, or that of the gradebook]
    #[arg(long, value_name = "F")]
    format: Option<ClassFormat>,
    /// Write the report to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Who the report is for
    #[arg(long, value_name = "WHO", default_value = "staff")]
    audience: Audience,
    /// Report on this student alone
    #[arg(long, value_name = "NAME", conflicts_with = "gradebook")]
    student: Option<String>,
    /// Canvas's, Moodle's, Brightspace's or MarkUs's own export; the report is a copy with one column filled
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column [default: the one named as the assignment is, or the only one, or the only empty one]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Scale the marks to the maximum of the gradebook's column
    #[arg(long, requires = "gradebook")]
    scale: bool,
    /// Write the marks as they are, even past the maximum of the gradebook's column
    #[arg(long, requires = "gradebook", conflicts_with = "scale")]
    raw: bool,
}

/// The formats of one submission, and those that only a class has.
#[derive(Clone, Copy, Debug)]
enum ClassFormat {
    Each(Format),
    Csv,
    Gradebook(Gradebook),
}

impl ValueEnum for ClassFormat {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: std::sync::LazyLock<Vec<ClassFormat>> = std::sync::LazyLock::new(|| {
            let each = Format::value_variants().iter().copied().map(ClassFormat::Each);
            let gradebooks =
                [Gradebook::Canvas, Gradebook::Moodle, Gradebook::Brightspace, Gradebook::MarkUs];
            each.chain([ClassFormat::Csv]).chain(gradebooks.map(ClassFormat::Gradebook)).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Each(format) => return format.to_possible_value(),
            Self::Csv => ("csv", "The table of marks.csv"),
            Self::Gradebook(Gradebook::Canvas) => ("canvas", "For Canvas's gradebook"),
            Self::Gradebook(Gradebook::Moodle) => ("moodle", "Moodle's grading worksheet"),
            Self::Gradebook(Gradebook::Brightspace) => ("brightspace", "For Brightspace's gradebook"),
            Self::Gradebook(Gradebook::MarkUs) => ("markus", "For a MarkUs marks spreadsheet"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

/// A report whose arguments have been checked.
pub struct Report<'a> {
    args: &'a ReportArgs,
    destination: Destination,
    exported: Option<Exported>,
}

pub fn run(mut args: Args, context: &Context) -> Result<Exit, Failure> {
    if args.results.join("record.json").is_file() {
        let folder = args.results.canonicalize()?;
        args.report.student = folder.file_name().map(|name| name.to_string_lossy().into_owned());
        args.results = folder.parent().unwrap_or(&folder).to_owned();
    }
    let results = Results::open(&args.results)?;
    args.report.prepare(&results)?.write(&results, context.show.verbosity().unwrap_or(1), context)?;
    Ok(Exit::Success)
}

impl ReportArgs {
    /// Whether any report was asked for.
    pub fn is_wanted(&self) -> bool {
        let is_plain = matches!(self.format, None | Some(ClassFormat::Each(Format::Text)));
        !is_plain || self.output.is_some() || self.gradebook.is_some() || self.student.is_some()
    }

    /// Checks the arguments and the files that they name.
    pub fn prepare(&self, results: &Results) -> Result<Report<'_>, Failure> {
        let usage = |message: &str| Err(Failure::Usage(message.into()));
        let system = match self.format {
            Some(ClassFormat::Gradebook(system)) => Some(system),
            Some(ClassFormat::Each(_)) if self.gradebook.is_some() => {
                return usage("--gradebook goes with --format canvas, moodle, brightspace or markus");
            }
            _ => None,
        };
        if self.student.is_some() && !matches!(self.format, None | Some(ClassFormat::Each(_))) {
            return usage("that format is for a whole class, not one student");
        }
        let read =
            |path: &PathBuf| Exported::read(path, system, self.column.as_deref(), results.assignment());
        let exported = self.gradebook.as_ref().map(read).transpose()?;
        if self.output.as_ref().is_some_and(|output| results.is_hand_marks(output)) {
            return usage("--output would overwrite the hand marks");
        }
        let destination =
            Destination::new(self.output.as_deref()).map_err(|error| Failure::Usage(error.to_string()))?;
        Ok(Report { args: self, destination, exported })
    }
}

impl Report<'_> {
    /// Renders the report and writes it.
    pub fn write(self, results: &Results, verbosity: u8, context: &Context) -> Result<(), Failure> {
        let Self { args, destination, exported } = self;
        let export = Export { results, audience: args.audience, verbosity };
        let upload = |Upload { bytes, remarks }| {
            export.for_staff()?;
            destination.write(&bytes)?;
            remarks.iter().for_each(|remark| tell(remark));
            Ok(())
        };
        let rescale = match (args.scale, args.raw) {
            (true, _) => Rescale::ToColumn,
            (_, true) => Rescale::Never,
            _ => Rescale::Unsaid,
        };
        match (exported, args.format.unwrap_or(ClassFormat::Each(Format::Text))) {
            (Some(exported), _) => upload(exported.fill(&Overview::new(results)?, rescale)?),
            (None, ClassFormat::Gradebook(system)) => {
                let title = args.column.as_deref().unwrap_or(results.assignment());
                upload(gradebook::fresh(&Overview::new(results)?, system, title)?)
            }
            (None, ClassFormat::Csv) => Ok(destination.write(&export.csv()?)?),
            (None, ClassFormat::Each(format)) => {
                export.check(args.student.as_deref(), format)?;
                let render = |out: &mut dyn WriteColor| match &args.student {
                    Some(student) => export.student(student, format, out),
                    None => export.class(format, out),
                };
                let colored = args.output.is_none() && context.show.stdout().supports_color();
                Ok(destination.stream(|out| match colored {
                    true => render(&mut Ansi::new(out)),
                    false => render(&mut NoColor::new(out)),
                })?)
            }
        }
    }
}
