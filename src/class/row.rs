//! What the class's tables and summary need to know of one student.

use serde::{Deserialize, Serialize};

use super::hand::StudentMarks;
use super::manifest::Manifest;
use super::stored::Stored;
use crate::judge;
use crate::mark::{self, Exact};
use crate::record::{Reason, Record, Status, TestRecord};

/// How much of a wrong answer or an error is shown beside other students'.
const MAX_ANSWER_BYTES: usize = 300;

/// A mark that is stored exactly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark(#[serde(with = "mark::as_text")] pub Exact);

/// A mark for people; blank if it is not known.
pub fn shown(mark: Option<&Mark>) -> String {
    mark.map(|mark| mark::show(&mark.0).to_string()).unwrap_or_default()
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Row {
    /// None until every test has a mark.
    pub total: Option<Mark>,
    pub questions: Vec<Option<Mark>>,
    /// For each test that counts: its status, and what was wrong.
    pub tests: Vec<(Status, String)>,
    /// How many tests wait for a person.
    pub deferred: usize,
    /// How many tests ended in an error and have no mark.
    pub errors: usize,
    /// How many tests ended in an error and show an earlier result.
    pub kept: usize,
    /// How many tests have not been run as they now are.
    pub waiting: usize,
    /// The first error, or what went wrong in making the marksheet.
    pub fault: Option<String>,
    /// Why the submission could not be used.
    pub trouble: Option<String>,
    /// The tests whose hand marks were given to an earlier submission.
    pub outdated: Vec<String>,
}

impl Row {
    pub fn new(record: &Record, stored: &Stored, manifest: &Manifest, marks: &StudentMarks) -> Self {
        let known = |complete: bool, earned: &Exact| complete.then(|| Mark(earned.clone()));
        let mut row = Self {
            total: known(record.complete, &record.earned),
            questions: record
                .questions
                .iter()
                .map(|question| known(question.complete, &question.earned))
                .collect(),
            tests: record.tests.iter().map(|test| (test.status, wrong_answer(test))).collect(),
            trouble: stored.trouble.clone(),
            ..Self::default()
        };
        for (test, listed) in record.tests.iter().zip(manifest.tests.iter().filter(|test| test.info.selected))
        {
            if let Some(mark) = marks.get(&test.id) {
                row.outdated.extend(stored.is_outdated(&test.id, mark).then(|| test.id.clone()));
                continue;
            }
            match (test.status, stored.setback(listed)) {
                (Status::Skipped, _) => {}
                (_, Some((error, earlier))) => {
                    *(if earlier.is_some() { &mut row.kept } else { &mut row.errors }) += 1;
                    row.fault.get_or_insert_with(|| format!("{}: {}", test.id, first_line(&error.message)));
                }
                (Status::Error, None) if stored.result(listed).is_none() => row.waiting += 1,
                (Status::Error, None) => row.errors += 1,
                (Status::Deferred, None) => row.deferred += 1,
                _ => {}
            }
        }
        row.fault = row.fault.or_else(|| stored.sheet.problems.first().map(|problem| first_line(problem)));
        row
    }

    /// The total, if it is fit for a gradebook.
    pub fn settled_total(&self) -> Option<&Exact> {
        self.total.as_ref().filter(|_| self.kept == 0).map(|total| &total.0)
    }

    /// What staff should know of this student besides the marks.
    pub fn remarks(&self, present: bool) -> Vec<String> {
        let fault = self.fault.as_deref().unwrap_or_default();
        let remarks = [
            (self.errors > 0).then(|| format!("error: {fault}")),
            (self.errors == 0 && self.kept > 0)
                .then(|| format!("error, so an earlier result is shown: {fault}")),
            (self.waiting > 0).then(|| "not marked".to_owned()),
            (self.deferred > 0).then(|| "deferred".to_owned()),
            self.trouble.clone(),
            (!self.outdated.is_empty()).then(|| {
                format!(
                    "look again: the submission changed after {} was hand-marked",
                    self.outdated.join(", ")
                )
            }),
            (!present).then(|| "not in the latest download".to_owned()),
        ];
        remarks.into_iter().flatten().collect()
    }
}

fn first_line(message: &str) -> String {
    judge::clip(message.lines().next().unwrap_or_default(), MAX_ANSWER_BYTES).into_owned()
}

/// What a test's first failing case gave, in words that two students with the same fault share.
fn wrong_answer(test: &TestRecord) -> String {
    if !matches!(test.status, Status::Failed | Status::Partial) || test.reason == Some(Reason::MissingFile) {
        return String::new();
    }
    let case = test.cases.iter().find(|case| case.status != Status::Passed).filter(|_| !test.hand_marked);
    let answered = case.filter(|case| case.reason == Some(Reason::WrongAnswer));
    match answered.and_then(|case| Some((case, case.actual.as_deref()?.trim_end()))) {
        Some((case, actual)) => {
            let asked = case.call.as_deref().or((test.cases.len() > 1).then_some(case.name.as_str()));
            let asked = asked.map(|asked| format!("{} gave ", judge::clip(asked, MAX_ANSWER_BYTES / 3)));
            let actual =
                if actual.is_empty() { "(nothing)".into() } else { judge::clip(actual, MAX_ANSWER_BYTES) };
            asked.unwrap_or_default() + &actual
        }
        None => first_line(&test.message),
    }
}
