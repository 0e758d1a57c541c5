//! From what a job did to a result. This runs outside the sandbox.

use std::path::Path;

use crate::options::{Scoring, Settings};
use crate::record::{CaseResult, TestResult};
use crate::sandbox::{Cells, Outcome};

/// Judges printed output against `expected` by the test's `compare`, `tolerance` or `diff`, and
/// then each `output-file` in `outcome.files`. With nothing to compare, the case is deferred.
/// How the job ended is not looked at.
pub fn output(
    outcome: &Outcome,
    expected: Option<&Path>,
    context: &Context,
    cells: &mut Cells,
) -> CaseResult {
    todo!("{outcome:?} {expected:?} {context:?} {cells:?}")
}

/// What judging output needs to know of a test.
#[derive(Debug)]
pub struct Context<'a> {
    /// The test's options.
    pub settings: &'a Settings,
    /// For a checker: a job with the environment, files and limits of a staff program, which
    /// lacks only its command, the checker itself and the two files.
    pub checker_job: Option<crate::sandbox::Job>,
}

/// The failure that a job's ending amounts to: an overrun, a signal explained in words, or an exit
/// code other than `exit_code` (none accepts any). A program that could not be started is ours.
pub fn ending(outcome: &Outcome, exit_code: Option<i32>) -> Option<CaseResult> {
    todo!("{outcome:?} {exit_code:?}")
}

/// Reads a staff program's answer: one percentage or `defer` on descriptor 3, and a message on 4.
/// No mark, several, or one out of range is an error that names `program`.
pub fn reported_mark(outcome: &Outcome, program: &str) -> CaseResult {
    todo!("{outcome:?} {program}")
}

/// Untrusted bytes as text of a size fit for a record, saying how much was left out.
pub fn excerpt(bytes: &[u8]) -> String {
    todo!("{bytes:?}")
}

/// A wrong value: `call: expected E, saw A`, cut so that the first difference stays in view.
pub fn mismatch(call: Option<&str>, expected: &str, actual: &str) -> CaseResult {
    todo!("{call:?} {expected} {actual}")
}

/// A test's result from those of its cases.
pub fn test(cases: Vec<CaseResult>, scoring: Scoring) -> TestResult {
    todo!("{cases:?} {scoring:?}")
}
