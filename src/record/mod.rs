//! What running tests found ([`Findings`]), and the marks that follow from it ([`Record`]).

mod gates;
mod result;
mod score;

use serde::{Deserialize, Serialize};

use crate::mark::{self, Exact};
pub use result::{CaseResult, Reason, Status, TestResult};
pub use score::{Question, Record, TestRecord};

/// Starts a note that only tests kept from students gave rise to.
pub const STAFF_NOTE: &str = "for staff: ";

/// What students may see of a test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Visibility {
    /// Shown, and part of the students' package.
    Public,
    /// Everything is shown.
    #[default]
    Shown,
    /// The id, description and mark.
    MarkOnly,
    /// Counted in the total only.
    Hidden,
}

impl Visibility {
    /// Whether the test's input and output are kept from students.
    pub fn is_withheld(self) -> bool {
        self >= Self::MarkOnly
    }
}

/// What the suite says of a test, apart from how to run it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestInfo {
    /// Its path in the hierarchy, such as `q1/empty`.
    pub id: String,
    /// What it checks.
    pub desc: String,
    /// The description of its question, unless it is the whole question.
    #[serde(default)]
    pub question_desc: String,
    /// Advice for when it fails.
    pub hint: String,
    /// Its marks, after any `worth`.
    #[serde(with = "mark::as_text")]
    pub value: Exact,
    /// What students may see.
    pub visibility: Visibility,
    /// The tests or directories, by id, that must earn full marks first.
    pub requires: Vec<String>,
    /// False for a test outside the selection, run only because a selected one depends on it.
    pub selected: bool,
}

impl TestInfo {
    /// The first level of the id.
    pub fn question(&self) -> &str {
        self.id.split('/').next().unwrap_or_default()
    }

    /// Whether this test is `id`, or lies below it.
    pub fn is_within(&self, id: &str) -> bool {
        self.id.strip_prefix(id).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// A person's mark for a test, which wins over the machine's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandMark {
    /// From 0 to 100.
    #[serde(with = "mark::as_text")]
    pub percent: Exact,
    /// Shown to the student.
    pub comment: String,
}

/// One test, as run against one submission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The test.
    pub info: TestInfo,
    /// What running it gave, before prerequisites and hand marks; none if it has not run.
    pub result: Option<TestResult>,
    /// A person's mark.
    pub hand: Option<HandMark>,
}

/// Everything known about one submission, from which [`Record::new`] works out its marks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The submission's name.
    pub submission: String,
    /// Repairs made to the submission, and other remarks for the reader.
    pub notes: Vec<String>,
    /// Every test, in suite order.
    pub tests: Vec<Finding>,
}
