//! `runtests ASSIGNMENT [SUBMISSION]`: marks one submission.

use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use termcolor::{BufferWriter, ColorChoice};

use super::common::{Context, Exit, Failure, Progress, RunArgs, SuiteArgs};
use crate::record::{Record, TestResult};
use crate::report::{self, Audience, Deadline, Destination, Format, Options, Rerun, Sheet};
use crate::runner::Entry;
use crate::submission::Submission;
use crate::suite::{Plan, RESERVED};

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
    /// End within this time, with unfinished tests as errors, and keep --output valid meanwhile
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    deadline: Option<Duration>,
    /// The memory of each case whose test sets none, for a machine that has less than the default
    #[arg(long, value_name = "MB")]
    default_memory: Option<NonZeroU32>,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    run: RunArgs,
}

impl Args {
    /// Whether `assignment` is the only path given.
    pub fn names_only(&self, assignment: &Path) -> bool {
        self.assignment.as_deref() == Some(assignment) && self.submission.is_none()
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e8).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds above 0, such as 540")
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let deadline = args.deadline.map(|allowed| Deadline { started: Instant::now(), allowed });
    let usage = |error: io::Error| Failure::Usage(error.to_string());
    let destination = Destination::new(args.output.as_deref()).map_err(usage)?;
    let mut plan = args.suite.plan(args.assignment.as_deref().unwrap_or(Path::new(".")), context)?;
    if let Some(megabytes) = args.default_memory {
        let unset = plan.tests.iter_mut().filter(|test| !test.state.forms.contains_key("memory"));
        unset.for_each(|test| test.state.settings_mut().memory = megabytes.get().into());
    }
    let (audience, verbosity) = (args.format.audience(args.audience), plan.assignment.verbosity);
    if audience == Audience::Staff {
        plan.trace.iter().for_each(|line| tell(line));
    }
    let path = args.submission.clone().unwrap_or_else(|| default_submission(&plan));
    let excluded = [staff_paths(&plan), args.output.iter().cloned().collect()].concat();
    let submission = Submission::open(&path, &excluded).map_err(usage)?;
    let runner = args.run.runner(&plan, &[&path]);

    let rerun = rerun(&args, &plan, &path);
    let color =
        if args.output.is_some() { ColorChoice::Never } else { context.show.color_for(&io::stdout()) };
    let publish = |record: &Record, sheet: Option<&Sheet>| {
        let options = Options { verbosity, audience, sheet, rerun: Some(&rerun) };
        let mut report = BufferWriter::stdout(color).buffer();
        report::render(args.format, record, &options, &mut report)?;
        destination.write(report.as_slice())
    };
    let mark = |finished: &(dyn Fn(usize, &TestResult) + Sync)| {
        let progress = Progress::new(plan.tests.len(), "tests", verbosity);
        let record = Record::new(runner.mark(submission.clone(), &|index, result| {
            progress.step();
            finished(index, result);
        })?);
        let sheet = (args.format == Format::Marksheet)
            .then(|| Sheet::make(&plan, &submission, &record, &runner.sandbox));
        Ok::<_, Failure>((record, sheet))
    };
    let (record, sheet) = match deadline {
        None => mark(&|_, _| {}),
        Some(deadline) => std::thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            let findings = Entry::new(&plan, submission.clone()).findings;
            let replaceable = matches!(destination, Destination::File(_));
            let save = move |record: &Record| if replaceable { publish(record, None) } else { Ok(()) };
            scope.spawn(move || {
                if let Some(record) = deadline.watch(findings, &results, save) {
                    give_up(&record, publish(&record, None));
                }
            });
            mark(&|index, result| drop(sender.send((index, result.clone()))))
        }),
    }?;
    publish(&record, sheet.as_ref())?;
    match sheet.map(|sheet| sheet.problems).filter(|problems| !problems.is_empty()) {
        Some(problems) => Err(Failure::System(problems.join("\n"))),
        None => Ok(Exit::of(&record)),
    }
}

/// Ends the command while tests still run. Their sandboxes end when this process does.
fn give_up(record: &Record, published: io::Result<()>) -> ! {
    tell("stopped at the deadline");
    let exit = published.inspect_err(|error| tell(&format!("error: {error}"))).map(|()| Exit::of(record));
    std::process::exit(exit.unwrap_or(Exit::Unmarked) as i32)
}

/// What must not be taken for the student's when the submission holds the assignment, or is it.
fn staff_paths(plan: &Plan) -> Vec<PathBuf> {
    let (root, hierarchy) = (&plan.assignment.root, &plan.assignment.hierarchy);
    let mut paths = vec![root.clone(), hierarchy.clone()];
    paths.extend(RESERVED.map(|name| root.join(name)));
    let top = hierarchy.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.extend(top.filter(|path| !plan.ignored.contains(path)));
    paths
}

fn rerun(args: &Args, plan: &Plan, submission: &Path) -> Rerun {
    let mut arguments = vec![submission.display().to_string()];
    arguments.extend(args.suite.flags());
    arguments.extend(args.default_memory.map(|megabytes| format!("--default-memory={megabytes}")));
    arguments.extend(args.run.no_sandbox.then(|| "--no-sandbox".into()));
    Rerun { hierarchy: plan.assignment.hierarchy.clone(), arguments }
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
