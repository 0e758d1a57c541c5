//! From what a job did to a result. This runs outside the sandbox.

mod cases;
mod checker;
mod compare;
mod difference;
mod ending;
mod excerpt;
mod pairing;
mod pattern;
mod saved;
mod units;

use std::path::Path;

use crate::files;
use crate::options::Settings;
use crate::record::{CaseResult, Reason, Status};
use crate::sandbox::{Cells, Ending, Job, Limit, Outcome};
pub use cases::test;
pub use checker::reported_mark;
pub use compare::compare;
pub use ending::ending;
pub use excerpt::{clip, excerpt, focus, mismatch};
pub use pattern::{MAX_PATTERNS, check_pattern};
pub use saved::input;

/// What judging output needs to know of a test.
#[derive(Debug)]
pub struct Context<'a> {
    /// The test's options.
    pub settings: &'a Settings,
    /// For a checker: a job with the environment, files and limits of a staff program, which
    /// lacks only the checker, its arguments and the two files. For a checker on PATH, its command
    /// is the real program.
    pub checker_job: Option<Job>,
}

/// Judges printed output against `expected` by the test's `compare`, `tolerance` or `diff`, and
/// then each `output-file` in `outcome.files`. With nothing to compare, the case is deferred.
/// How the job ended is not looked at.
pub fn output(
    outcome: &Outcome,
    expected: Option<&Path>,
    context: &Context,
    cells: &mut Cells,
) -> CaseResult {
    let mut results: Vec<_> =
        expected.map(|path| against(&outcome.stdout, path, context, cells)).into_iter().collect();
    for (name, path) in &context.settings.output_files {
        let (written, name) = (outcome.files.get(name), name.display());
        let Some(written) = written else {
            let message = format!("the program did not write the file {name}");
            results.push(CaseResult::failed(Reason::WrongAnswer, message));
            continue;
        };
        let mut result = against(&written.bytes, path, context, cells);
        if result.status != Status::Passed {
            result.message = format!("{name}: {}", result.message);
        }
        results.push(result);
    }
    let mut result = (results.into_iter().min_by(cases::worse))
        .unwrap_or_else(|| CaseResult::deferred("there is no expected output to compare with"));
    if result.status == Status::Deferred {
        let mut digest = blake3::Hasher::new();
        digest.update(&outcome.stdout).update(outcome.files.digest().as_bytes());
        result.stdout_digest = Some(digest.finalize().to_string());
    }
    result
}

/// The suite's fault, if a job overran a limit on output that the expected output itself is past.
pub fn impossible(outcome: &Outcome, expected: Option<&Path>) -> Option<CaseResult> {
    let expected = expected.filter(|_| outcome.ending == Ending::Overran(Limit::Output))?;
    let message = format!("{} is longer than a case may print: raise `output-limit`", expected.display());
    (expected.metadata().ok()?.len() > outcome.limits.output)
        .then(|| CaseResult::failed(Reason::Suite, message))
}

/// Judges one output against one of staff's files.
fn against(actual: &[u8], path: &Path, context: &Context, cells: &mut Cells) -> CaseResult {
    let expected = match files::read_staff_data(path) {
        Ok(expected) => expected,
        Err(error) => return CaseResult::failed(Reason::Suite, error.to_string()),
    };
    let not_utf8 = str::from_utf8(&expected).is_err();
    let expected = saved::like(&expected, actual, context.settings);
    let mut result = match (&context.settings.diff, &context.checker_job) {
        (Some(checker), Some(job)) => checker::run(checker, job.clone(), actual, &expected, cells),
        (Some(_), None) => {
            CaseResult::failed(Reason::System, "this kind of test cannot run a `diff` checker")
        }
        (None, _) => compare(actual, &expected, context.settings)
            .unwrap_or_else(|why| CaseResult::failed(Reason::Suite, format!("{}: {why}", path.display()))),
    };
    if not_utf8 && result.status == Status::Failed {
        result.notes.push("the expected file is not UTF-8 text".into());
    }
    CaseResult { expected: Some(excerpt(&expected)), actual: Some(excerpt(actual)), ..result }
}
