//! `runtests ASSIGNMENT [SUBMISSION]`: marks one submission.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use termcolor::{BufferWriter, ColorChoice};

use super::common::{Context, Exit, Failure, Progress, RunArgs, SuiteArgs};
use crate::record::Record;
use crate::report::{self, Audience, Destination, Format, Options, Rerun, Sheet};
use crate::submission::Submission;
use crate::suite::Plan;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The assignment, or a directory inside its in/ to run just that part
    #[arg(required = true)]
    assignment: Option<PathBuf>,
    /// A folder, a file or a zip [default: the assignment's solution/, or else the current directory]
    submission: Option<PathBuf>,
    /// The form of the report
    #[arg(long, value_name = "F", default_value = "text")]
    format: Format,
    /// Write the report to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Who the report is for
    #[arg(long, value_name = "WHO", default_value = "staff")]
    audience: Audience,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let usage = |error: io::Error| Failure::Usage(error.to_string());
    let destination = Destination::new(args.output.as_deref()).map_err(usage)?;
    let plan = args.suite.plan(args.assignment.as_deref().unwrap_or(Path::new(".")), context)?;
    let (assignment, verbosity) = (&plan.assignment, plan.assignment.verbosity);
    if args.audience == Audience::Staff {
        plan.trace.iter().for_each(|line| tell(line));
    }
    let path = args.submission.clone().unwrap_or_else(|| default_submission(&plan));
    let mut excluded = vec![assignment.root.clone(), assignment.hierarchy.clone()];
    excluded.extend(["solution", "answers", "variants"].map(|name| assignment.root.join(name)));
    excluded.extend(args.output.clone());
    let submission = Submission::open(&path, &excluded).map_err(usage)?;

    let runner = args.run.runner(&plan, &[&path]);
    let progress = Progress::new(plan.tests.len(), "tests", verbosity);
    let record = Record::new(runner.mark(submission.clone(), &|_, _| progress.step())?);
    drop(progress);

    let sheet =
        (args.format == Format::Marksheet).then(|| Sheet::make(&plan, &submission, &record, &runner.sandbox));
    let rerun =
        Rerun { hierarchy: assignment.hierarchy.clone(), arguments: vec![path.display().to_string()] };
    let options = Options { verbosity, audience: args.audience, sheet: sheet.as_ref(), rerun: Some(&rerun) };
    let color =
        if args.output.is_some() { ColorChoice::Never } else { context.show.color_for(&io::stdout()) };
    let mut report = BufferWriter::stdout(color).buffer();
    report::render(args.format, &record, &options, &mut report)?;
    destination.write(report.as_slice())?;
    Ok(Exit::of(&record))
}

fn default_submission(plan: &Plan) -> PathBuf {
    let solution = plan.assignment.root.join("solution");
    if solution.is_dir() {
        tell(&format!("marking {}", solution.display()));
        return solution;
    }
    tell("marking the current directory");
    PathBuf::from(".")
}

fn tell(line: &str) {
    // A closed stderr is no reason to stop marking.
    let _ = writeln!(io::stderr(), "{}", report::harmless(line));
}
