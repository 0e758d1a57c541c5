//! `runtests class ASSIGNMENT HANDINS --out RESULTS`: marks a class, or resumes or regrades it.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::common::{Context, Exit, Failure, Progress, RunArgs, SuiteArgs};
use super::report::ReportArgs;
use crate::class::{self, Access, Marking, Order, Shard, Store, Summary, count, slurm};
use crate::report::{Destination, harmless};
use crate::sandbox::Confinement;
use crate::suite::Plan;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The assignment, or a directory inside its in/ to run just that part
    assignment: PathBuf,
    /// A folder or zip with a folder or zip for each student, or a course system's bulk download
    handins: PathBuf,
    /// The results folder; it is made if it does not exist
    #[arg(long, value_name = "RESULTS")]
    out: PathBuf,
    /// Mark only the Ith of N equal shares of the class; shards may share one results folder
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Mark the class as a Slurm job array of N shards, and wait for it
    #[arg(long, value_name = "N", conflicts_with = "shard")]
    slurm: Option<NonZeroUsize>,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    run: RunArgs,
}

impl From<class::Error> for Failure {
    fn from(error: class::Error) -> Self {
        match error {
            class::Error::Usage(message) => Self::Usage(message),
            class::Error::System(error) => error.into(),
        }
    }
}

pub fn run(mut args: Args, context: &Context) -> Result<Exit, Failure> {
    args.suite.replies.get_or_insert_with(|| Store::replies(&args.out));
    let plan = args.suite.plan(&args.assignment, context)?;
    let whole = whole_plan(&args, &plan, context)?;
    let verbosity = plan.assignment.verbosity;
    let task = args.slurm.and_then(|_| slurm::task());
    let shard = task.or(args.shard);
    let access = match (shard, args.slurm) {
        (Some(Shard { index, count }), _) => Access::Share(format!("shard-{index}-of-{count}")),
        (None, Some(_)) => Access::Share("slurm".into()),
        (None, None) => Access::Whole,
    };
    let order = Order {
        plan: &plan,
        whole: whole.as_ref(),
        handins: &args.handins,
        out: &args.out,
        shard,
        access,
        confinement: if args.run.no_sandbox { Confinement::Off } else { Confinement::On },
    };
    let marking = Marking::prepare(order, &waiting)?;
    let report = (task.is_none() && args.report.is_wanted())
        .then(|| args.report.prepare(marking.results()))
        .transpose()?;

    let pending = marking.pending();
    match args.slurm {
        Some(_) if task.is_none() && pending.is_empty() => {}
        Some(shards) if task.is_none() => {
            slurm::run(
                marking.results(),
                shards.get().min(marking.size()),
                args.run.jobs.map(usize::from),
                &tell,
            )?;
        }
        _ => {
            let runner = args.run.runner(&plan, &[&args.handins, &args.out]);
            let progress = Progress::new(pending.len(), "students", verbosity);
            marking.run(&pending, &runner, &|| progress.step())?;
        }
    }
    if let Some(task) = task {
        slurm::task_finished(marking.results(), task)?;
        return Ok(Exit::Success);
    }

    let mut summary = marking.finish()?;
    let unchanged = marking.size() - pending.len();
    if unchanged > 0 {
        summary.details.insert(0, format!("Nothing had changed for {}.", count(unchanged, "student")));
    }
    summary.details.push(format!(
        "See {} and {}",
        args.out.join("marks.csv").display(),
        args.out.join("index.html").display()
    ));
    match report {
        Some(report) => {
            tell(text(&summary, verbosity).trim_end());
            report.write(marking.results(), verbosity, context)?;
        }
        None => Destination::Stdout.write(text(&summary, verbosity).as_bytes())?,
    }
    Ok(exit(&summary))
}

/// The whole assignment, if `plan` is only a part of it.
fn whole_plan(args: &Args, plan: &Plan, context: &Context) -> Result<Option<Plan>, Failure> {
    let root = &plan.assignment.root;
    if args.suite.filter.is_empty() && args.assignment.canonicalize().ok() == root.canonicalize().ok() {
        return Ok(None);
    }
    let mut suite = args.suite.clone();
    suite.filter.clear();
    suite.plan(root, context).map(Some)
}

/// A summary as it is printed.
pub(super) fn text(summary: &Summary, verbosity: u8) -> String {
    let details = summary.details.iter().filter(|_| verbosity > 0);
    [&summary.headline].into_iter().chain(details).map(|line| format!("{}\n", harmless(line))).collect()
}

pub(super) fn exit(summary: &Summary) -> Exit {
    match summary {
        Summary { has_errors: true, .. } => Exit::Unmarked,
        Summary { has_deferred: true, .. } => Exit::Lost,
        _ => Exit::Success,
    }
}

pub(super) fn waiting() {
    tell("another run is using this results folder; waiting for it to finish");
}

pub(super) fn tell(line: &str) {
    // A closed stderr is no reason to stop.
    let _ = writeln!(io::stderr(), "{}", harmless(line));
}
