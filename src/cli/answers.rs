//! `runtests answers`.

use std::path::PathBuf;

use super::common::{Context, Exit, Failure, Progress, RunArgs, SuiteArgs, conclude};
use crate::authoring::answers::{self, Edited};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The assignment, or a directory inside its in/ to write just that part's answers
    assignment: PathBuf,
    /// Also replace answers that a person wrote or edited
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let plan = args.suite.plan(&args.assignment, context)?;
    let verbosity = plan.assignment.verbosity;
    let edited = if args.force { Edited::Overwrite } else { Edited::Keep };
    let progress = Progress::new(plan.tests.len(), "tests", verbosity);
    let remarks = answers::update(&args.run.runner(&plan, &[]), edited, &|| progress.step())?;
    drop(progress);
    conclude(&remarks, verbosity, context)
}
