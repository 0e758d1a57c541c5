//! A marked class: its stored results with today's hand marks laid over them.

use std::io;
use std::path::Path;

use super::hand::HandMarks;
use super::manifest::{Manifest, Student, VERSION};
use super::row::Row;
use super::store::{self, Store, Writer};
use super::stored::{Head, Stored};
use super::{Error, digest, hex};
use crate::files::naming;
use crate::record::Record;
use crate::report::{Audience, Format, Options, render_to_bytes};

/// The reports in each student's folder.
const REPORTS: [&str; 3] = ["record.json", "OUTPUT.txt", "report.html"];

/// A results folder, read.
#[derive(Debug)]
pub struct Results {
    pub(super) store: Store,
    pub(super) manifest: Manifest,
    pub(super) hand: HandMarks,
    /// A hash of the manifest's tests.
    tests: String,
}

impl Results {
    /// Reads the folder at `root`. Nothing is written.
    pub fn open(root: &Path) -> Result<Self, Error> {
        let store = Store::open(root)?;
        let unmarked =
            || Error::Usage(format!("{} holds no results yet: run `runtests class` again", root.display()));
        let manifest = Manifest::read(&store)?.ok_or_else(unmarked)?;
        Self::new(store, manifest)
    }

    pub(super) fn new(store: Store, manifest: Manifest) -> Result<Self, Error> {
        let hand = HandMarks::read(&store, &manifest)?;
        Ok(Self { tests: digest(&manifest.tests), store, manifest, hand })
    }

    /// The assignment's name.
    pub fn assignment(&self) -> &str {
        &self.manifest.assignment
    }

    /// Whether `path` is this class's `hand-marks.csv`.
    pub fn is_hand_marks(&self, path: &Path) -> bool {
        let ours = self.store.root().join(store::HAND_MARKS).canonicalize();
        ours.is_ok_and(|ours| path.canonicalize().is_ok_and(|path| path == ours))
    }

    /// A hash of what, besides their stored results, decides a student's marks.
    pub(super) fn view(&self, student: &str) -> String {
        digest(&(&self.tests, self.hand.of(student)))
    }

    /// A student's stored results, which are empty if they have not been marked.
    pub(super) fn stored(&self, student: &str) -> io::Result<Stored> {
        Ok(Stored::read(&self.store, student)?.unwrap_or_default())
    }

    /// A student's marks.
    pub(super) fn record(&self, student: &str, stored: &Stored) -> (Record, Row) {
        let marks = self.hand.of(student);
        let record = Record::new(stored.findings(student, &self.manifest, marks));
        let row = Row::new(&record, stored, &self.manifest, marks);
        (record, row)
    }

    /// A student's row, worked out again only if the tests or their hand marks have changed.
    pub(super) fn row(&self, student: &str) -> io::Result<Row> {
        match Head::read(&self.store, student)? {
            Some(head) if head.view == self.view(student) => Ok(head.row),
            _ => Ok(self.record(student, &self.stored(student)?).1),
        }
    }

    /// Whether a student's reports are as they were written.
    pub(super) fn has_reports(&self, student: &str, head: &Head) -> bool {
        let read = |name| store::read_if_present(&self.store.root().join(student).join(name)).ok().flatten();
        hash(&REPORTS.map(|name| read(name).unwrap_or_default())) == head.reports
    }

    /// Writes a student's results and then their reports. The next run finishes what a crash cuts short.
    pub(super) fn save(
        &self,
        student: &str,
        stored: &mut Stored,
        settled: String,
        writer: &Writer,
    ) -> io::Result<()> {
        stored.bind(self.hand.of(student));
        let (mut record, row) = self.record(student, stored);
        let options =
            Options { verbosity: 1, audience: Audience::Student, sheet: Some(&stored.sheet), rerun: None };
        let marksheet = render_to_bytes(Format::Marksheet, &record, &options)?;
        let page = render_to_bytes(Format::Html, &record, &options)?;
        add_remarks(&mut record, &row);
        let json = render_to_bytes(Format::Json, &record, &Options { audience: Audience::Staff, ..options })?;
        let reports = [json, marksheet, page];

        let folder = self.store.root().join(student);
        let head = Head { version: VERSION, settled, view: self.view(student), reports: hash(&reports), row };
        stored.write(&head, &self.store, student, writer)?;
        std::fs::create_dir_all(&folder).map_err(|error| naming(&folder, error))?;
        // The record goes last, so that a script that finds it finds the others.
        REPORTS
            .iter()
            .zip(&reports)
            .rev()
            .try_for_each(|(name, bytes)| writer.write(&folder.join(name), bytes))
    }

    /// Brings a marked student's reports up to date with the tests and hand marks, running nothing.
    pub(super) fn refresh(&self, Student { person, .. }: &Student, writer: &Writer) -> io::Result<()> {
        let Some(head) = Head::read(&self.store, &person.name)? else { return Ok(()) };
        if head.view == self.view(&person.name) && self.has_reports(&person.name, &head) {
            return Ok(());
        }
        self.save(&person.name, &mut self.stored(&person.name)?, String::new(), writer)
    }
}

/// Adds to a record's notes what only staff should read.
pub(super) fn add_remarks(record: &mut Record, row: &Row) {
    let unsaid =
        Row { kept: row.kept, fault: row.fault.clone(), outdated: row.outdated.clone(), ..Row::default() };
    record.notes.extend(unsaid.remarks(true));
}

fn hash(reports: &[Vec<u8>]) -> String {
    let mut hasher = blake3::Hasher::new();
    for report in reports {
        hasher.update(&report.len().to_le_bytes()).update(report);
    }
    hex(hasher.finalize())
}
