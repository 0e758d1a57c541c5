//! What students may see of a record.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::record::{Record, STAFF_NOTE, TestRecord, Visibility};

/// Who reads a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Audience {
    /// Everything is shown
    #[default]
    Staff,
    /// Each test is shown as its `visibility` allows
    Student,
}

impl Audience {
    /// The record less all that this audience may not see. The total stays whole.
    pub fn view(self, record: &Record) -> Cow<'_, Record> {
        let restricted = |test: &&TestRecord| test.visibility.is_withheld();
        if self == Self::Staff
            || (!record.tests.iter().any(|test| restricted(&test) || test.blocked_by.is_some())
                && !record.notes.iter().any(|note| note.starts_with(STAFF_NOTE)))
        {
            return Cow::Borrowed(record);
        }
        let listed = || record.tests.iter().filter(|test| test.visibility != Visibility::Hidden);
        let known: HashSet<_> = listed().flat_map(|test| prefixes(&test.id, &['/'])).collect();
        let secret: HashSet<_> =
            record.tests.iter().filter(restricted).map(|test| test.id.as_str()).collect();
        // A note about one test starts with its id.
        let may_read = |note: &&String| {
            !note.starts_with(STAFF_NOTE) && !prefixes(note, &[' ', ':']).any(|start| secret.contains(start))
        };
        Cow::Owned(Record {
            version: record.version,
            submission: record.submission.clone(),
            earned: record.earned.clone(),
            possible: record.possible.clone(),
            complete: record.complete,
            notes: record.notes.iter().filter(may_read).cloned().collect(),
            questions: record.questions.iter().filter(|q| known.contains(q.id.as_str())).cloned().collect(),
            tests: listed().map(|test| for_students(test, &known)).collect(),
        })
    }
}

/// Each start of `text` that ends before one of `ends`, and then all of it.
fn prefixes<'a>(text: &'a str, ends: &'a [char]) -> impl Iterator<Item = &'a str> {
    text.match_indices(ends).map(|(at, _)| &text[..at]).chain([text])
}

/// `known` holds the ids of the tests and directories that students can see.
fn for_students(test: &TestRecord, known: &HashSet<&str>) -> TestRecord {
    if test.visibility == Visibility::MarkOnly {
        // Every field is named, so that a new one cannot slip through.
        return TestRecord {
            id: test.id.clone(),
            desc: test.desc.clone(),
            value: test.value.clone(),
            earned: test.earned.clone(),
            percent: test.percent.clone(),
            status: test.status,
            reason: None,
            message: String::new(),
            hint: None,
            visibility: test.visibility,
            hand_marked: test.hand_marked,
            blocked_by: None,
            cases: Vec::new(),
        };
    }
    let mut test = test.clone();
    if test.blocked_by.take_if(|id| !known.contains(id.as_str())).is_some() {
        test.message = "this needs full marks on another test first".into();
    }
    test
}
