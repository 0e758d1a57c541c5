//! Writing `answers/` from what the solution prints.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Error;
use super::ledger::Ledger;
use super::remark::{Level, Remark, counted, why};
use super::trial::{self, Step};
use crate::files;
use crate::judge;
use crate::options::{CompareMode, Kind};
use crate::record::{CaseResult, Status};
use crate::runner::Runner;
use crate::submission::Submission;
use crate::suite::{Plan, Test};

/// How much of an answer's diff is kept, and how long it may take.
const DIFF_BYTES: usize = 8000;
const DIFF_TIME: Duration = Duration::from_secs(1);

/// What becomes of an answer that a person wrote or edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edited {
    /// It stays.
    Keep,
    /// It is replaced like any other.
    Overwrite,
}

/// The files of `answers/` that no case uses. A part of an assignment cannot tell, and has none.
pub fn unused(plan: &Plan) -> Vec<PathBuf> {
    if !plan.whole {
        return Vec::new();
    }
    let used: HashSet<_> =
        plan.tests.iter().flat_map(|test| &test.cases).filter_map(|case| case.answer.as_deref()).collect();
    // Links are not followed, so that nothing outside answers/ is ever removed.
    let entries = walkdir::WalkDir::new(plan.assignment.root.join("answers")).sort_by_file_name().into_iter();
    (entries.filter_entry(|entry| !files::is_litter(&entry.file_name().to_string_lossy())).flatten())
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .filter(|path| {
            path.extension().is_some_and(|extension| extension == "out") && !used.contains(&**path)
        })
        .collect()
}

/// Runs the solution, and brings `answers/` up to date.
pub fn update(runner: &Runner, edited: Edited, step: Step) -> Result<Vec<Remark>, Error> {
    let plan = runner.plan;
    let solution = trial::solution(plan)?;
    let runner = &Runner { keep_output: true, ..runner.clone() };
    let may_need = |test: &&Test| {
        !matches!(test.state.kind, Kind::Function | Kind::Unit | Kind::Manual)
            && test
                .cases
                .iter()
                .any(|case| case.sequence.is_some() || (test.info.selected && case.answer.is_some()))
    };
    let tests: Vec<_> = plan.tests.iter().filter(may_need).cloned().collect();

    // Without its answer, a case can fail only for reasons that a new answer would not cure.
    let mut bare = tests.clone();
    bare.iter_mut()
        .flat_map(|test| &mut test.cases)
        .filter(|case| case.answer.is_some())
        .for_each(|case| case.output = None);
    let mut fresh = by_answer(runner, &bare, &solution, step)?;

    // Bytes that differ may still match, by the test's `compare` or `diff`.
    let differs = |path: &PathBuf| {
        std::fs::read(path).is_ok_and(|old| fresh.get(path).is_some_and(|new| new.whole_stdout != Some(old)))
    };
    let doubtful = |test: &&Test| {
        test.cases.iter().any(|case| case.sequence.is_some() || case.answer.iter().any(differs))
    };
    let doubtful: Vec<_> = tests.iter().filter(doubtful).cloned().collect();
    let mut judged = by_answer(runner, &doubtful, &solution, &|| ())?;

    let ledger = Ledger::read(&plan.assignment.root.join("answers"));
    let mut update = Update { ledger, edited, changes: Vec::new(), remarks: Vec::new(), unchanged: 0 };
    for test in tests.iter().filter(|test| test.info.selected) {
        for path in test.cases.iter().filter_map(|case| case.answer.as_ref()) {
            if let Some(result) = fresh.remove(path) {
                update.consider(test, path, result, judged.remove(path))?;
            }
        }
    }
    for path in unused(plan) {
        update.remove(path)?;
    }
    let Update { ledger, changes, mut remarks, unchanged, .. } = update;
    ledger.commit(&changes)?;
    remarks.push(Remark::new(
        Level::Fine,
        format!("{} changed, {unchanged} unchanged", counted(changes.len(), "answer")),
    ));
    Ok(remarks)
}

/// The solution's result for each case that has a place for an answer.
fn by_answer(
    runner: &Runner,
    tests: &[Test],
    solution: &Submission,
    step: Step,
) -> Result<HashMap<PathBuf, CaseResult>, Error> {
    if tests.is_empty() {
        return Ok(HashMap::new());
    }
    let findings = trial::run(runner, tests, std::slice::from_ref(solution), step)?.remove(0);
    let results = findings.tests.into_iter().map(|finding| finding.result.unwrap_or_default().cases);
    let pairs = tests.iter().zip(results).flat_map(|(test, results)| test.cases.iter().zip(results));
    Ok(pairs.filter_map(|(case, result)| Some((case.answer.clone()?, result))).collect())
}

struct Update {
    ledger: Ledger,
    edited: Edited,
    changes: Vec<(PathBuf, Option<Vec<u8>>)>,
    remarks: Vec<Remark>,
    unchanged: usize,
}

impl Update {
    fn may_replace(&self, path: &Path, old: &[u8]) -> bool {
        self.edited == Edited::Overwrite || self.ledger.is_ours(path, old)
    }

    /// `fresh` is the case's result without its answer, and `judged` its result with it.
    fn consider(
        &mut self,
        test: &Test,
        path: &Path,
        fresh: CaseResult,
        judged: Option<CaseResult>,
    ) -> Result<(), Error> {
        let (shown, id) = (path.display(), &test.info.id);
        if !matches!(fresh.status, Status::Deferred | Status::Passed) {
            let level = if fresh.status == Status::Error { Level::Error } else { Level::Difference };
            self.remarks.push(
                Remark::new(level, format!("{id}: the solution failed, so nothing is recorded"))
                    .with(why(&fresh)),
            );
            return Ok(());
        }
        let old = path.is_file().then(|| files::File::read(path)).transpose()?.map(|file| file.bytes);
        if old.is_none() && fresh.status == Status::Passed {
            return Ok(());
        }
        let matches = judged.as_ref().is_some_and(|judged| judged.status == Status::Passed);
        let Some(mut new) = fresh.whole_stdout.or(judged.and_then(|judged| judged.whole_stdout)) else {
            return Ok(());
        };
        let settings = &test.state.settings;
        if settings.compare.mode == CompareMode::Regex && settings.diff.is_none() {
            new = regex::escape(&files::decode(&new)).into_bytes();
            if let Err(why) = judge::check_pattern(&new, settings.compare) {
                let text = format!("{id}: the solution's output makes no pattern, so nothing is recorded");
                self.remarks.push(Remark::new(Level::Difference, text).with(why));
                return Ok(());
            }
        }
        let difference = diff(old.as_deref().unwrap_or_default(), &new);
        let verb = match old {
            None => "wrote",
            Some(old) if *old == *new || (matches && !self.may_replace(path, &old)) => {
                self.unchanged += 1;
                return Ok(());
            }
            Some(old) if self.may_replace(path, &old) => "changed",
            Some(_) => {
                let text = format!(
                    "kept {shown}, which was edited and differs from the solution; --force replaces it"
                );
                self.remarks.push(Remark::new(Level::Difference, text).with(difference));
                return Ok(());
            }
        };
        self.remarks.push(Remark::new(Level::Fine, format!("{verb} {shown}")).with(difference));
        self.changes.push((path.into(), Some(new)));
        Ok(())
    }

    /// `--force` is about replacing, so a person's file is never removed.
    fn remove(&mut self, path: PathBuf) -> Result<(), Error> {
        let shown = path.display();
        if self.ledger.is_ours(&path, &files::File::read(&path)?.bytes) {
            self.remarks.push(Remark::new(Level::Fine, format!("removed {shown}, which no test uses")));
            self.changes.push((path, None));
        } else {
            let text = format!("no test uses {shown}; it was edited, so move or remove it yourself");
            self.remarks.push(Remark::new(Level::Warning, text));
        }
        Ok(())
    }
}

/// The changed lines, starting at the first of them.
fn diff(old: &[u8], new: &[u8]) -> String {
    let same = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let start = memchr::memrchr(b'\n', &old[..same]).map_or(0, |at| at + 1);
    let [old, new] = [old, new].map(|text| files::decode(&text[start..text.len().min(start + DIFF_BYTES)]));
    let diff = similar::TextDiff::configure().timeout(DIFF_TIME).diff_lines(&*old, &*new);
    let changed = diff.iter_all_changes().filter(|change| change.tag() != similar::ChangeTag::Equal);
    changed
        .map(|change| {
            format!("{} {}\n", change.tag(), judge::clip(change.value().trim_end_matches('\n'), 200))
        })
        .collect()
}
