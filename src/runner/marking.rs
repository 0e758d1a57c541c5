//! One submission's progress: which cases are still to run, and what the others gave.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Entry, Runner};
use crate::judge;
use crate::language::{Attempt, Case, Memo, Part, Run, forbid};
use crate::record::{CaseResult, Findings, Reason, TestResult};
use crate::sandbox::Cells;
use crate::suite::Plan;

/// A case, by its test's place in the plan and its own in the test.
#[derive(Clone, Copy, Debug)]
pub struct CaseId {
    test: usize,
    case: usize,
    part: Part,
}

/// Cases that one worker runs in order: a single one, or a whole sequence.
pub type Task = Vec<CaseId>;

pub struct Marking<'a> {
    /// The submission's place in its batch.
    pub index: usize,
    plan: &'a Plan,
    /// How many workers may share a case that is divisible.
    sharers: usize,
    attempt: Attempt,
    progress: Mutex<Progress>,
}

struct Progress {
    findings: Findings,
    /// For each test that is under way, its cases' results so far, and how many are to come.
    partial: HashMap<usize, (Vec<Vec<CaseResult>>, usize)>,
    /// The next stage to hand out.
    stage: usize,
}

impl<'a> Marking<'a> {
    pub fn new(index: usize, plan: &'a Plan, entry: Entry, sharers: usize) -> Self {
        let progress = Progress { findings: entry.findings, partial: HashMap::new(), stage: 0 };
        Self { index, plan, sharers, attempt: Attempt::new(entry.submission), progress: Mutex::new(progress) }
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The tasks of the next stage that has any, once the last stage's are all done.
    pub fn next_stage(&self) -> Option<Vec<Task>> {
        let mut progress = self.progress();
        let last = self.plan.tests.iter().map(|test| test.stage).max()?;
        while progress.stage <= last {
            let tasks = self.tasks(&progress.findings, progress.stage);
            progress.stage += 1;
            if !tasks.is_empty() {
                return Some(tasks);
            }
        }
        None
    }

    fn tasks(&self, findings: &Findings, stage: usize) -> Vec<Task> {
        let tests = &self.plan.tests;
        let skipped = findings.skipped();
        let wanted = |id: &CaseId| {
            tests[id.test].stage == stage && findings.tests[id.test].result.is_none() && !skipped[id.test]
        };
        let mut tasks: Vec<Task> = Vec::new();
        let mut sequences = HashMap::new();
        for (test, planned) in tests.iter().enumerate() {
            for (case, about) in planned.cases.iter().enumerate() {
                let id = CaseId { test, case, part: Part::WHOLE };
                match &about.sequence {
                    Some(name) => {
                        let place = *sequences.entry(name).or_insert(tasks.len());
                        tasks.resize_with(tasks.len().max(place + 1), Vec::new);
                        tasks[place].push(id);
                    }
                    None if wanted(&id) => {
                        let count = if planned.is_divisible() { self.sharers } else { 1 };
                        tasks.extend(
                            (0..count).map(|index| vec![CaseId { part: Part { index, count }, ..id }]),
                        );
                    }
                    None => {}
                }
            }
        }
        // A sequence is replayed from its start, since each case needs what the earlier ones did.
        for task in &mut tasks {
            task.truncate(task.iter().rposition(wanted).map_or(0, |last| last + 1));
        }
        tasks.retain(|task| !task.is_empty());
        // Shown and withheld tests never share loaded code, so each change between them loads it again.
        let settings = |task: &Task| &tests[task[0].test].state.settings;
        for same_code in tasks.chunk_by_mut(|a, b| settings(a).loadcode == settings(b).loadcode) {
            same_code.sort_by_key(|task| settings(task).visibility.is_withheld());
        }
        tasks
    }

    /// Runs one case. A panic in it is our error, and costs no other case its result.
    pub fn run(&self, id: CaseId, runner: &Runner, shared: &Memo, cells: &mut Cells) -> Vec<CaseResult> {
        let test = &self.plan.tests[id.test];
        let case = &test.cases[id.case];
        let mut run = Run {
            state: &test.state,
            case,
            attempt: &self.attempt,
            shared,
            cells,
            keep_output: runner.keep_output,
            part: id.part,
        };
        let mut results = match &test.language {
            None => vec![CaseResult::deferred(test.state.settings.manual.clone().unwrap_or_default())],
            Some(language) => match catch_unwind(AssertUnwindSafe(|| {
                forbid::run_unless_forbidden(language.as_ref(), &mut run)
            })) {
                Ok(Ok(results)) if !results.is_empty() || id.part.index > 0 => results,
                Ok(Ok(_)) => vec![CaseResult::failed(Reason::Suite, "the test has no cases")],
                Ok(Err(stop)) => vec![*stop.0],
                Err(_) => vec![CaseResult::failed(Reason::System, "runtests itself failed on this case")],
            },
        };
        results
            .iter_mut()
            .filter(|result| result.name.is_empty())
            .for_each(|result| result.name.clone_from(&case.name));
        results
    }

    /// Stores a case's results, and tells `finished` if that completes its test.
    pub fn store(&self, id: CaseId, results: Vec<CaseResult>, finished: impl FnOnce(usize, &TestResult)) {
        let test = &self.plan.tests[id.test];
        let mut progress = self.progress();
        let Progress { findings, partial, stage } = &mut *progress;
        // A case that was only replayed for the sake of a later one keeps the result that it has.
        if findings.tests[id.test].result.is_some() || test.stage + 1 != *stage {
            return;
        }
        let count = test.cases.len() * id.part.count;
        let (parts, missing) = partial.entry(id.test).or_insert_with(|| (vec![Vec::new(); count], count));
        parts[id.case * id.part.count + id.part.index] = results;
        *missing -= 1;
        if *missing == 0 {
            let mut parts = partial.remove(&id.test).map(|(parts, _)| parts).unwrap_or_default();
            let cases = parts.chunks_mut(id.part.count).zip(&test.cases).flat_map(join).collect();
            let settings = &test.state.settings;
            let scoring =
                test.language.as_ref().map_or(settings.scoring, |language| language.scoring(settings));
            let result = judge::test(cases, scoring);
            finished(id.test, findings.tests[id.test].result.insert(result));
        }
    }

    /// What was found, once no stage is left.
    pub fn take_findings(&self) -> Findings {
        let mut findings = std::mem::take(&mut self.progress().findings);
        let known: std::collections::HashSet<String> = findings.notes.iter().cloned().collect();
        findings.notes.extend(self.attempt.notes().into_iter().filter(|note| !known.contains(note)));
        findings
    }
}

/// A case's results. What stopped it as a whole has its name, and stands alone however many met it.
fn join((parts, case): (&mut [Vec<CaseResult>], &Case)) -> Vec<CaseResult> {
    let stopped = parts.iter().position(|results| matches!(&results[..], [only] if only.name == case.name));
    let kept = stopped.map_or(0..parts.len(), |part| part..part + 1);
    parts[kept].iter_mut().flat_map(std::mem::take).collect()
}
