//! One student's stored results.
//!
//! The file has two lines of JSON. The first is a [`Head`], which is all that a rerun with nothing
//! to do has to read. The second is the [`Stored`] results.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::hand::StudentMarks;
use super::manifest::{Listed, Manifest, VERSION};
use super::row::Row;
use super::store::{Store, Writer};
use crate::files::naming;
use crate::record::{Finding, Findings, HandMark, Reason, Status, TestResult};
use crate::report::Sheet;

/// What follows from the stored results, kept so that it need not be worked out again.
#[derive(Debug, Serialize, Deserialize)]
pub struct Head {
    pub version: u32,
    /// A hash of all that the last run depended on; empty if it left something to do.
    pub settled: String,
    /// A hash of the tests and hand marks that `row` and the reports were made with.
    pub view: String,
    /// A hash of the reports.
    pub reports: String,
    pub row: Row,
}

/// What a result was got from, as hashes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub submission: String,
    pub test: String,
    pub machine: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    pub origin: Origin,
    pub result: TestResult,
}

/// A hand mark, and the submission that it was given to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judged {
    pub mark: HandMark,
    pub submission: String,
}

/// All that is known of one student. The maps go by test id.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Stored {
    /// The hash of their latest submission.
    pub submission: String,
    /// Why it could not be used, if it is corrupt, oversized or empty.
    pub trouble: Option<String>,
    pub notes: Vec<String>,
    /// Each test's latest result that was not an error, however old.
    pub results: BTreeMap<String, Saved>,
    /// The tests whose latest run was an error.
    pub errors: BTreeMap<String, Saved>,
    pub judged: BTreeMap<String, Judged>,
    pub sheet: Sheet,
}

fn path(store: &Store, student: &str) -> PathBuf {
    store.own("students").join(format!("{student}.jsonl"))
}

/// One line of a student's file. A file that a power cut has damaged counts as none.
fn read_line<T: DeserializeOwned>(store: &Store, student: &str, index: usize) -> io::Result<Option<T>> {
    let path = path(store, student);
    let read = || -> io::Result<_> {
        let file = File::open(&path)?;
        let mut lines = BufReader::new(&file).split(b'\n');
        let Some(head) = lines.next().transpose()? else { return Ok(None) };
        let (size, mut last) = (file.metadata()?.len(), [0]);
        file.read_exact_at(&mut last, size - 1)?;
        if size <= head.len() as u64 + 1 || last != *b"\n" {
            return Ok(None);
        }
        if index == 0 { Ok(Some(head)) } else { lines.next().transpose() }
    };
    match read() {
        Ok(line) => Ok(line.and_then(|line| serde_json::from_slice(&line).ok())),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(naming(&path, error)),
    }
}

impl Head {
    pub fn read(store: &Store, student: &str) -> io::Result<Option<Self>> {
        Ok(read_line(store, student, 0)?.filter(|head: &Self| head.version == VERSION))
    }
}

impl Stored {
    pub fn read(store: &Store, student: &str) -> io::Result<Option<Self>> {
        read_line(store, student, 1)
    }

    pub fn write(&self, head: &Head, store: &Store, student: &str, writer: &Writer) -> io::Result<()> {
        let mut bytes = serde_json::to_vec(head)?;
        bytes.push(b'\n');
        serde_json::to_writer(&mut bytes, self)?;
        bytes.push(b'\n');
        writer.write(&path(store, student), &bytes)
    }

    /// Keeps a new result. An error is kept beside the last real result, not in its place.
    pub fn keep(&mut self, id: &str, origin: Origin, result: TestResult) {
        self.errors.remove(id);
        let place = if result.status == Status::Error { &mut self.errors } else { &mut self.results };
        place.insert(id.to_owned(), Saved { origin, result });
    }

    /// Notes that each new or edited hand mark was given to the submission as it is now.
    pub fn bind(&mut self, marks: &StudentMarks) {
        for (id, mark) in marks {
            if self.judged.get(id).is_none_or(|judged| judged.mark != *mark) {
                self.judged
                    .insert(id.clone(), Judged { mark: mark.clone(), submission: self.submission.clone() });
            }
        }
    }

    /// Whether a hand mark was given to an earlier submission.
    pub fn is_outdated(&self, id: &str, mark: &HandMark) -> bool {
        self.judged.get(id).is_some_and(|judged| judged.mark == *mark && judged.submission != self.submission)
    }

    fn current<'a>(&self, saved: &'a BTreeMap<String, Saved>, test: &Listed) -> Option<&'a TestResult> {
        let saved = saved.get(&test.info.id)?;
        (saved.origin.submission == self.submission && saved.origin.test == test.print)
            .then_some(&saved.result)
    }

    /// The error that the test's latest run ended in, and this submission's earlier result if it has one.
    pub fn setback(&self, test: &Listed) -> Option<(&TestResult, Option<&TestResult>)> {
        let earlier =
            self.results.get(&test.info.id).filter(|saved| saved.origin.submission == self.submission);
        Some((self.current(&self.errors, test)?, earlier.map(|saved| &saved.result)))
    }

    /// The machine's result for a test, unless the test or the submission has changed since.
    pub fn result(&self, test: &Listed) -> Option<&TestResult> {
        let after_error = self.setback(test).map(|(error, earlier)| earlier.unwrap_or(error));
        after_error.or_else(|| self.current(&self.results, test))
    }

    /// What is known for the manifest's tests.
    pub fn findings(&self, student: &str, manifest: &Manifest, marks: &StudentMarks) -> Findings {
        let finding = |test: &Listed| Finding {
            info: test.info.clone(),
            result: self.result(test).cloned(),
            hand: marks.get(&test.info.id).cloned(),
        };
        Findings {
            submission: student.to_owned(),
            notes: self.notes.clone(),
            tests: manifest.tests.iter().map(finding).collect(),
        }
    }
}

/// The result of a test whose submission we failed to read.
pub fn unreadable(error: &io::Error) -> TestResult {
    let message = format!("the submission could not be read: {error}");
    TestResult { status: Status::Error, reason: Some(Reason::System), message, ..TestResult::default() }
}
