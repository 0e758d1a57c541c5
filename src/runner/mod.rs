//! Scheduling: every case of every submission, on every core. It prints nothing.

use std::ops::ControlFlow;

use crate::record::{Findings, TestResult};
use crate::sandbox::{Fault, Sandbox};
use crate::submission::Submission;
use crate::suite::Plan;

/// A submission to mark.
#[derive(Debug)]
pub struct Entry {
    /// The student's files.
    pub submission: Submission,
    /// One finding for each test of the plan. Only those with no result are run, and hand marks
    /// count towards prerequisites.
    pub findings: Findings,
}

impl Entry {
    /// A submission of which nothing is known yet.
    pub fn new(_plan: &Plan, _submission: Submission) -> Self {
        todo!()
    }
}

/// Where the runner gets submissions and leaves results. Workers call it from their own threads.
pub trait Batch: Sync {
    /// How many submissions there are.
    fn size(&self) -> usize;

    /// Reads a submission, just before it is marked. None passes it over.
    fn open(&self, index: usize) -> Option<Entry>;

    /// One test of a submission, by its index in the plan, has finished.
    fn test_finished(&self, _index: usize, _test: usize, _result: &TestResult) {}

    /// A submission is marked. Breaking stops the run once the submissions in hand are done.
    fn finished(&self, index: usize, findings: Findings) -> ControlFlow<()>;
}

/// Runs a plan.
#[derive(Clone)]
pub struct Runner<'a> {
    /// The tests.
    pub plan: &'a Plan,
    /// How code is confined.
    pub sandbox: Sandbox,
    /// How many cases run at once.
    pub jobs: usize,
    /// Whether results keep all that was printed.
    pub keep_output: bool,
}

impl Runner<'_> {
    /// Marks every submission of a batch. It fails, before running anything, if no sandbox can start.
    pub fn run(&self, _batch: &dyn Batch) -> Result<(), Fault> {
        todo!()
    }

    /// Marks one submission, telling `progress` of each test by its index in the plan.
    pub fn mark(
        &self,
        _submission: Submission,
        _progress: &(dyn Fn(usize, &TestResult) + Sync),
    ) -> Result<Findings, Fault> {
        todo!()
    }
}
