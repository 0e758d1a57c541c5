//! What a marksheet shows besides marks, gathered while the assignment is at hand.

use serde::{Deserialize, Serialize};

use crate::record::Record;
use crate::sandbox::Sandbox;
use crate::submission::Submission;
use crate::suite::Plan;

/// What a marksheet shows besides marks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sheet {
    /// The files that `keepFile` saved, to be written beside the student's results.
    #[serde(skip)]
    pub kept: Vec<KeptFile>,
    /// What went wrong in making it. Each is the suite's fault, and changes no mark.
    pub problems: Vec<String>,
}

/// A file that `computeMarks-postprocess` kept.
#[derive(Clone, Debug, PartialEq)]
pub struct KeptFile {
    /// One plain file name.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

impl Sheet {
    /// Expands the `mark-scheme` and runs each `computeMarks-postprocess` for one marked submission.
    pub fn make(_plan: &Plan, _submission: &Submission, _record: &Record, _sandbox: &Sandbox) -> Self {
        Self::default()
    }
}
