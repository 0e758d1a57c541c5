//! What waits for a person, grouped so that identical output is judged once.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::handins::Handins;
use super::store::Access;
use super::{Error, Results, Summary, digest, hand, hex};
use crate::mark::Exact;
use crate::record::{CaseResult, HandMark, Status, TestInfo, TestResult};
use crate::submission::Submission;

/// Students whose work on one test is the same.
#[derive(Debug)]
pub struct Group {
    /// The test.
    pub test: TestInfo,
    /// At least one student.
    pub students: Vec<String>,
    /// The mark that was given before the submission changed, if this is a second look.
    pub earlier: Option<HandMark>,
}

/// One sitting of `runtests review`.
pub struct Review {
    results: Results,
    handins: std::cell::OnceCell<Option<Handins>>,
    /// The tests that have been looked at again, by student.
    confirmed: BTreeMap<String, Vec<String>>,
}

/// Reads an answer such as `50 the sum is off by one`.
pub fn parse_answer(answer: &str) -> Result<HandMark, String> {
    let (first, rest) = answer.trim().split_once(char::is_whitespace).unwrap_or((answer.trim(), ""));
    let comment = rest.trim_start().strip_prefix('%').unwrap_or(rest).trim().to_owned();
    let percent: Exact = match &*first.to_lowercase() {
        "y" | "yes" => crate::mark::full(),
        "n" | "no" => Exact::default(),
        _ => hand::percent(first.trim_end_matches([',', ':']))?,
    };
    Ok(HandMark { percent, comment })
}

impl Review {
    /// Opens a results folder, checking that answers can be saved before any is asked for.
    pub fn open(root: &Path) -> Result<Self, Error> {
        let results = Results::open(root)?;
        results.store.writer(&Access::HandMarks, &|| ())?;
        Ok(Self { results, handins: Default::default(), confirmed: BTreeMap::new() })
    }

    /// Everything to judge, test by test, with the largest groups first.
    pub fn groups(&self) -> Result<Vec<Group>, Error> {
        let manifest = &self.results.manifest;
        let mut groups = HashMap::new();
        for name in manifest.students.iter().map(|student| &student.person.name) {
            let row = self.results.row(name)?;
            if row.deferred == 0 && row.outdated.is_empty() {
                continue;
            }
            let stored = self.results.stored(name)?;
            let findings = stored.findings(name, manifest, self.results.hand.of(name));
            let skipped = findings.skipped();
            for (index, finding) in findings.tests.into_iter().enumerate() {
                let is_deferred =
                    finding.result.as_ref().is_some_and(|result| result.status == Status::Deferred);
                let waits = match &finding.hand {
                    Some(mark) => stored.is_outdated(&finding.info.id, mark),
                    None => is_deferred && !skipped[index],
                };
                if waits {
                    let output = finding.result.as_ref().filter(|_| is_deferred).and_then(output_digest);
                    let key =
                        (index, output.unwrap_or_else(|| stored.submission.clone()), digest(&finding.hand));
                    let new = || Group { test: finding.info, students: Vec::new(), earlier: finding.hand };
                    groups.entry(key).or_insert_with(new).students.push(name.clone());
                }
            }
        }
        let mut groups: Vec<_> = groups.into_iter().map(|((index, ..), group)| (index, group)).collect();
        groups.sort_by(|(a_test, a), (b_test, b)| {
            let order = a_test.cmp(b_test).then(b.students.len().cmp(&a.students.len()));
            order.then_with(|| alphanumeric_sort::compare_str(&a.students[0], &b.students[0]))
        });
        Ok(groups.into_iter().map(|(_, group)| group).collect())
    }

    /// What the machine found for a group.
    pub fn result(&self, group: &Group) -> Result<TestResult, Error> {
        let stored = self.results.stored(&group.students[0])?;
        let test = self.results.manifest.tests.iter().find(|test| test.info.id == group.test.id);
        Ok(test.and_then(|test| stored.result(test)).cloned().unwrap_or_default())
    }

    /// The first student's files, if they are still where they were, and as they were when marked.
    pub fn submission(&self, group: &Group) -> Option<Submission> {
        let (manifest, name) = (&self.results.manifest, &group.students[0]);
        let handins = self.handins.get_or_init(|| {
            let excluded = [PathBuf::from(&manifest.suite), self.results.store.root().to_owned()];
            Handins::open(
                manifest.handins.as_ref(),
                &excluded,
                &manifest.inner_names.iter().cloned().collect(),
            )
            .ok()
        });
        let student = manifest.students.iter().find(|student| student.person.name == *name)?;
        let handin =
            handins.as_ref()?.students.iter().find(|handin| handin.person.key == student.person.key)?;
        let submission = handins.as_ref()?.read(handin, name).ok()?;
        (hex(submission.digest()) == self.results.stored(name).ok()?.submission).then_some(submission)
    }

    /// Saves an answer to `hand-marks.csv`.
    pub fn answer(&mut self, group: &Group, mark: &HandMark) -> Result<(), Error> {
        hand::enter(&self.results.store, &self.results.manifest, &group.students, &group.test.id, mark)?;
        for student in group.students.iter().filter(|_| group.earlier.is_some()) {
            self.confirmed.entry(student.clone()).or_default().push(group.test.id.clone());
        }
        Ok(())
    }

    /// Brings every report up to date with the hand marks.
    pub fn finish(self, waiting: &dyn Fn()) -> Result<Summary, Error> {
        let writer = self.results.store.writer(&Access::Whole, waiting)?;
        let results = Results::open(self.results.store.root())?;
        for (student, tests) in &self.confirmed {
            let mut stored = results.stored(student)?;
            stored.judged.retain(|id, _| !tests.contains(id));
            results.save(student, &mut stored, String::new(), &writer)?;
        }
        results.manifest.students.iter().try_for_each(|student| results.refresh(student, &writer))?;
        Summary::publish(&results, &writer, &|_| true, &[])
    }
}

/// Whether a result has output to judge. Without any, only the files can be judged.
pub fn has_output(result: &TestResult) -> bool {
    result.cases.iter().any(|case| case.status == Status::Deferred && !case.stdout.is_empty())
}

fn output_digest(result: &TestResult) -> Option<String> {
    let outcome = |case: &CaseResult| {
        let printed = (case.status == Status::Deferred).then_some((
            &case.stdout_digest,
            case.stdout_digest.is_none().then_some(&case.stdout),
            &case.message,
        ));
        digest(&(case.status, case.exact_percent.to_string(), printed))
    };
    has_output(result).then(|| digest(&result.cases.iter().map(outcome).collect::<Vec<_>>()))
}
