//! `runtests verify`.

use std::path::PathBuf;

use super::common::{Context, Exit, Failure, Progress, RunArgs, SuiteArgs, conclude};
use crate::authoring::verify::Verification;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The assignment, or a directory inside its in/ to check just that part
    assignment: PathBuf,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let plan = args.suite.plan(&args.assignment, context)?;
    let verification = Verification::read(&plan)?;
    let verbosity = plan.assignment.verbosity;
    let progress = Progress::new(plan.tests.len() * verification.size(), "tests", verbosity);
    let remarks = verification.run(&args.run.runner(&plan, &[]), &|| progress.step())?;
    drop(progress);
    conclude(&remarks, verbosity, context)
}
