//! `runtests explain`.

use std::path::PathBuf;

use super::common::{Context, Exit, Failure, SuiteArgs, print};
use crate::authoring::explain;
use crate::suite;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The assignment, or a directory inside its in/
    assignment: PathBuf,
    /// The id of one test or directory, such as q1/empty
    test: Option<String>,
    #[command(flatten)]
    suite: SuiteArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let id = args.test.as_deref().map(|id| id.trim_end_matches('/'));
    // Naming the test's own directory keeps mistakes elsewhere in the suite out of the way.
    let part = id.map(|id| args.assignment.join("in").join(id)).filter(|dir| dir.is_dir());
    let plan = args.suite.plan(part.as_ref().unwrap_or(&args.assignment), context)?;
    if let Some((id, Err(guess))) = id.map(|id| (id, suite::find_id(&plan, id))) {
        let guess = guess.map(|guess| format!("; {guess}")).unwrap_or_default();
        return Err(Failure::Usage(format!("there is no test or directory `{id}`{guess}")));
    }
    let wanted = |test: &&suite::Test| test.info.selected && id.is_none_or(|id| test.info.is_within(id));
    let tests: Vec<_> = plan.tests.iter().filter(wanted).collect();
    print(context, |out| explain::write(&plan, &tests, out))?;
    Ok(Exit::Success)
}
