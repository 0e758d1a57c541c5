//! The result of one case, and of one test.

use serde::{Deserialize, Serialize};

use crate::mark::{self, Exact};

/// How a test or a case came out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// Full marks.
    Passed,
    /// Some of the marks.
    Partial,
    /// No marks.
    Failed,
    /// No marks, because a prerequisite was not met.
    Skipped,
    /// A person must mark it.
    Deferred,
    /// The suite, the toolchain or we failed, so there is no mark.
    #[default]
    Error,
}

impl Status {
    /// The status that goes with a percentage.
    pub fn of(percent: &Exact) -> Self {
        match percent {
            _ if *percent == mark::full() => Self::Passed,
            _ if *percent == Exact::default() => Self::Failed,
            _ => Self::Partial,
        }
    }

    /// Whether there is a mark.
    pub fn is_marked(self) -> bool {
        !matches!(self, Self::Deferred | Self::Error)
    }
}

/// Why marks were lost or could not be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// The output or value differs from what was expected.
    WrongAnswer,
    /// A file under test was not handed in.
    MissingFile,
    /// The function under test is not defined, or has another signature.
    MissingFunction,
    /// The code does not build or parse.
    CompileError,
    /// It raised, crashed or exited wrongly.
    RuntimeError,
    /// It ran past its CPU or elapsed time.
    Timeout,
    /// It used too much memory.
    Memory,
    /// A memory checker reported an error.
    MemoryError,
    /// It printed or wrote too much.
    OutputLimit,
    /// It uses something that the test forbids.
    Forbidden,
    /// A test that this one requires did not earn full marks.
    Prerequisite,
    /// The suite or one of its checkers is broken.
    Suite,
    /// The toolchain, the machine or we are.
    System,
}

/// One case's result. Every text is bounded in size and is untrusted: reports escape it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseResult {
    /// Its name within the test.
    pub name: String,
    /// How it came out.
    pub status: Status,
    /// Why it lost marks.
    pub reason: Option<Reason>,
    /// The percentage earned, as an exact fraction; 0 when there is no mark.
    #[serde(with = "mark::as_text")]
    pub exact_percent: Exact,
    /// What happened, worded for the student. The first line stands alone.
    pub message: String,
    /// The call or expression that was evaluated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// What it was given on stdin.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub input: String,
    /// The value or output that was wanted.
    pub expected: Option<String>,
    /// The value or output that was seen.
    pub actual: Option<String>,
    /// The differing lines of output: each starts with `-` (expected), `+` (seen), a space, or `@`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// What it printed.
    pub stdout: String,
    /// A hash of all that a deferred case printed, since `stdout` may be cut short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdout_digest: Option<String>,
    /// All that it printed, kept only for a caller that asks.
    #[serde(skip)]
    pub whole_stdout: Option<Vec<u8>>,
    /// What it printed to stderr.
    pub stderr: String,
    /// CPU time.
    pub seconds: f64,
    /// The limit that stopped it: `cpu`, `elapsed`, `memory`, `output`, `scratch` or `processes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<String>,
    /// Remarks that cost no marks, such as a top-level statement that failed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl CaseResult {
    /// Full marks.
    pub fn passed() -> Self {
        Self::earning(mark::full(), "")
    }

    /// A percentage from 0 to 100.
    pub fn earning(percent: Exact, message: impl Into<String>) -> Self {
        let status = Status::of(&percent);
        let reason = (status != Status::Passed).then_some(Reason::WrongAnswer);
        Self { status, reason, exact_percent: percent, message: message.into(), ..Self::default() }
    }

    /// Left for a person.
    pub fn deferred(message: impl Into<String>) -> Self {
        Self { status: Status::Deferred, message: message.into(), ..Self::default() }
    }

    /// Zero, or no mark at all when `reason` is [`Reason::Suite`] or [`Reason::System`].
    pub fn failed(reason: Reason, message: impl Into<String>) -> Self {
        let ours = matches!(reason, Reason::Suite | Reason::System);
        let status = if ours { Status::Error } else { Status::Failed };
        Self { status, reason: Some(reason), message: message.into(), ..Self::default() }
    }
}

/// One test's result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    /// How it came out.
    pub status: Status,
    /// Why it lost marks.
    pub reason: Option<Reason>,
    /// The percentage earned; 0 when there is no mark.
    #[serde(with = "mark::as_text")]
    pub percent: Exact,
    /// The message of the case that best explains the result.
    pub message: String,
    /// Each case, in order.
    pub cases: Vec<CaseResult>,
}
