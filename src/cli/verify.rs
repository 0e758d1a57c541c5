//! `runtests verify`.

use std::io;
use std::path::PathBuf;

use termcolor::{Buffer, BufferWriter};

use super::common::{Context, Exit, Failure, Progress, RunArgs, SuiteArgs};
use crate::authoring::verify::Verification;
use crate::authoring::{self, Level, Remark};
use crate::report::Destination;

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

/// Prints remarks, and gives the exit that the worst of them calls for.
pub(super) fn conclude(remarks: &[Remark], verbosity: u8, context: &Context) -> Result<Exit, Failure> {
    print(context, |out| remarks.iter().try_for_each(|remark| remark.write(verbosity, out)))?;
    Ok(match remarks.iter().map(|remark| remark.level).max() {
        Some(Level::Error) => Exit::Unmarked,
        Some(Level::Difference) => Exit::Lost,
        _ => Exit::Success,
    })
}

/// Prints what `write` makes, in colour if that is wanted.
pub(super) fn print(context: &Context, write: impl FnOnce(&mut Buffer) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufferWriter::stdout(context.show.color_for(&io::stdout())).buffer();
    write(&mut out)?;
    Destination::Stdout.write(out.as_slice())
}

impl From<authoring::Error> for Failure {
    fn from(error: authoring::Error) -> Self {
        match error {
            authoring::Error::Suite(problems) => Self::Suite(problems),
            authoring::Error::System(message) => Self::System(message),
        }
    }
}
