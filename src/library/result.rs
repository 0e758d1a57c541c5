//! What the library gives back.

use std::time::Duration;

use crate::language::function::Expected;
use crate::record::{CaseResult, Reason, Status};
use crate::sexp::Problem;
use crate::value::Value;

/// Why nothing was run.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The language cannot call functions.
    #[error("the language `{0}` has no function cases")]
    NoFunctions(String),
    /// The cases are wrong: a type is missing, say, or a value does not fit its type.
    #[error("{}", describe(.0))]
    Cases(Vec<Problem>),
    /// The language has no such type, or the value does not fit it.
    #[error("{0}")]
    Type(String),
}

fn describe(problems: &[Problem]) -> String {
    let lines = problems.iter().map(|problem| format!("{}: {}", problem.place, problem.message));
    lines.collect::<Vec<_>>().join("\n")
}

/// How one case came out.
#[derive(Clone, Debug, PartialEq)]
pub struct Execution {
    /// Whether it did what was expected.
    pub passed: bool,
    /// What that was.
    pub expected: Expected,
    /// What it gave, if it returned.
    pub actual: Option<Value>,
    /// Why it did not pass, worded for a student.
    pub error: Option<String>,
    /// The kind of failure. [`Reason::System`] and [`Reason::Suite`] are not the code's fault.
    pub error_type: Option<Reason>,
    /// What it printed, cut if it is long.
    pub stdout: String,
    /// The same for stderr.
    pub stderr: String,
    /// The CPU time of the call.
    pub time: Duration,
}

impl Execution {
    pub(super) fn new(result: CaseResult, expected: Expected, actual: Option<Value>) -> Self {
        let passed = result.status == Status::Passed;
        Self {
            passed,
            expected,
            actual,
            error: (!passed).then_some(result.message),
            error_type: result.reason,
            stdout: result.stdout,
            stderr: result.stderr,
            time: Duration::try_from_secs_f64(result.seconds).unwrap_or_default(),
        }
    }
}
