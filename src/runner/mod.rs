//! Scheduling: every case of every submission, on every core. It prints nothing.

mod marking;
mod queue;

use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::language::Memo;
use crate::record::{Finding, Findings, TestResult};
use crate::sandbox::{Fault, Sandbox};
use crate::submission::Submission;
use crate::suite::{Plan, Test};
use queue::Queue;

/// Room for values and syntax trees that are nested as deeply as their limits allow.
const WORKER_STACK: usize = 16 << 20;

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
    pub fn new(plan: &Plan, submission: Submission) -> Self {
        let tests =
            plan.tests.iter().map(|test| Finding { info: test.info.clone(), result: None, hand: None });
        let findings =
            Findings { submission: submission.name.clone(), notes: Vec::new(), tests: tests.collect() };
        Self { submission, findings }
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
    /// Marks every submission of a batch. It fails, having run nothing, if no sandbox can start.
    pub fn run(&self, batch: &dyn Batch) -> Result<(), Fault> {
        let most = |test: &Test| if test.is_divisible() { self.jobs } else { test.cases.len() };
        let cases: usize = self.plan.tests.iter().map(most).sum();
        let workers = self.jobs.min(cases.saturating_mul(batch.size())).max(1);
        let (queue, shared) = (Queue::new(self, batch), Memo::default());
        std::thread::scope(|scope| {
            let spawn = || {
                std::thread::Builder::new()
                    .stack_size(WORKER_STACK)
                    .spawn_scoped(scope, || queue.work(&shared))
            };
            // Fewer workers than were asked for are only slower.
            match (0..workers).map_while(|_| spawn().ok()).count() {
                0 => Err(Fault("cannot start a thread".into())),
                _ => Ok(()),
            }
        })?;
        self.sandbox.refusal().map_or(Ok(()), Err)
    }

    /// Marks one submission, telling `progress` of each test by its index in the plan.
    pub fn mark(
        &self,
        submission: Submission,
        progress: &(dyn Fn(usize, &TestResult) + Sync),
    ) -> Result<Findings, Fault> {
        let entry = Mutex::new(Some(Entry::new(self.plan, submission)));
        let single = Single { entry, progress, findings: OnceLock::new() };
        self.run(&single)?;
        single.findings.into_inner().ok_or_else(|| Fault("the submission was not marked".into()))
    }
}

struct Single<'a> {
    entry: Mutex<Option<Entry>>,
    progress: &'a (dyn Fn(usize, &TestResult) + Sync),
    findings: OnceLock<Findings>,
}

impl Batch for Single<'_> {
    fn size(&self) -> usize {
        1
    }

    fn open(&self, _index: usize) -> Option<Entry> {
        self.entry.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn test_finished(&self, _index: usize, test: usize, result: &TestResult) {
        (self.progress)(test, result);
    }

    fn finished(&self, _index: usize, findings: Findings) -> ControlFlow<()> {
        self.findings.get_or_init(|| findings);
        ControlFlow::Continue(())
    }
}
