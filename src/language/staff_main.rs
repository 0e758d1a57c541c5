//! The verdict on a staff main, which is the same in every language.

use super::{Run, Stop};
use crate::judge;
use crate::record::{CaseResult, Reason};
use crate::sandbox::{Job, Outcome};

/// Judges how it ended, and then any expected output. `finished` is whether the exit was staff's own doing.
pub fn judge(run: &mut Run, job: &Job, outcome: &Outcome, finished: bool) -> Result<CaseResult, Stop> {
    let settings = run.settings();
    let expects_output = run.case.output.is_some() || !settings.output_files.is_empty();
    let exit_code = settings.exit_code.or((!expects_output).then_some(0));
    let result = match judge::ending(outcome, exit_code) {
        Some(failure) => judge::impossible(outcome, run.case.output.as_deref()).unwrap_or(failure),
        None if exit_code == Some(0) && !finished => {
            CaseResult::failed(Reason::RuntimeError, "the code exited before the test's main had finished")
        }
        None if expects_output => run.judge_output(outcome)?,
        None => CaseResult::passed(),
    };
    Ok(run.with_output(result, job, outcome))
}
