//! Running staff's own submissions, with every test run whatever its prerequisites earned.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::OnceLock;

use super::Error;
use crate::language::Case;
use crate::record::{CaseResult, Findings, TestResult};
use crate::runner::{Batch, Entry, Runner};
use crate::sexp::Problem;
use crate::submission::Submission;
use crate::suite::{Plan, Test};

/// Called as each test of each submission finishes.
pub type Step<'a> = &'a (dyn Fn() + Sync);

/// Reads a solution or a variant, less the files that are about it.
pub fn open(dir: &Path) -> Result<Submission, Problem> {
    let about = ["expect.ss", "expect.rkt"].map(|name| dir.join(name));
    Submission::open(dir, &about).map_err(|error| Problem::at(dir, error.to_string()))
}

/// The assignment's `solution/`.
pub fn solution(plan: &Plan) -> Result<Submission, Problem> {
    let dir = plan.assignment.root.join("solution");
    if !dir.is_dir() {
        return Err(
            Problem::at(dir, "the assignment has no solution/").help("put the reference solution there")
        );
    }
    open(&dir)
}

/// Runs `tests` against each submission. The findings hold the tests' real prerequisites.
pub fn run(
    runner: &Runner,
    tests: &[Test],
    submissions: &[Submission],
    step: Step,
) -> Result<Vec<Findings>, Error> {
    let mut plan = Plan { tests: tests.to_vec(), ..runner.plan.clone() };
    for test in &mut plan.tests {
        test.info.requires.clear();
        test.stage = 0;
    }
    let found = submissions.iter().map(|_| OnceLock::new()).collect();
    let trial = Trial { plan: &plan, submissions, step, found };
    Runner { plan: &plan, ..runner.clone() }.run(&trial)?;
    let finish = |found: OnceLock<Findings>| {
        let mut findings = found.into_inner().ok_or_else(|| Error::System("the run was cut short".into()))?;
        findings.tests.iter_mut().zip(tests).for_each(|(finding, test)| finding.info = test.info.clone());
        Ok(findings)
    };
    trial.found.into_iter().map(finish).collect()
}

/// Each test with its result.
pub fn results<'a>(
    tests: &'a [Test],
    findings: &'a Findings,
) -> impl Iterator<Item = (&'a Test, &'a TestResult)> {
    tests.iter().zip(&findings.tests).filter_map(|(test, finding)| Some((test, finding.result.as_ref()?)))
}

/// Each case's result, with the planned case that it came from: a unit-test file gives several.
pub fn cases<'a>(test: &'a Test, result: &'a TestResult) -> impl Iterator<Item = (&'a Case, &'a CaseResult)> {
    test.cases.iter().chain(test.cases.last().into_iter().cycle()).zip(&result.cases)
}

struct Trial<'a> {
    plan: &'a Plan,
    submissions: &'a [Submission],
    step: Step<'a>,
    found: Vec<OnceLock<Findings>>,
}

impl Batch for Trial<'_> {
    fn size(&self) -> usize {
        self.submissions.len()
    }

    fn open(&self, index: usize) -> Option<Entry> {
        Some(Entry::new(self.plan, self.submissions[index].clone()))
    }

    fn test_finished(&self, _index: usize, _test: usize, _result: &TestResult) {
        (self.step)();
    }

    fn finished(&self, index: usize, findings: Findings) -> ControlFlow<()> {
        self.found[index].get_or_init(|| findings);
        ControlFlow::Continue(())
    }
}
