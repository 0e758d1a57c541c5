//! The whole class's marks, gathered one student at a time so that memory stays small.

use std::collections::HashMap;
use std::io;

use super::Results;
use super::manifest::Student;
use super::row::{Row, shown};
use super::table::{Line, Table};
use crate::mark::{self, Exact};
use crate::record::Status;

/// For each test, how many wrong answers that only one student has given are kept in words.
const MAX_LONE_ANSWERS: usize = 20;

/// Every student's marks, and how each test went.
pub struct Overview<'a> {
    pub(super) results: &'a Results,
    /// Each row's `tests` is left empty: they are counted in `tests`.
    pub(super) rows: Vec<(&'a Student, Row)>,
    pub(super) tests: Vec<Tally>,
    pub(super) out_of: Exact,
}

/// How the class did on one test.
#[derive(Default)]
pub(super) struct Tally {
    pub passed: usize,
    /// How many have a mark for it, not counting those who were skipped or handed in nothing.
    pub tried: usize,
    /// By a hash of its words: each wrong answer, and the rows of those who gave it.
    pub answers: HashMap<u64, (String, Vec<u32>)>,
}

impl Tally {
    fn add(&mut self, row: usize, status: Status, answer: String) {
        self.passed += usize::from(status == Status::Passed);
        self.tried += usize::from(status.is_marked() && status != Status::Skipped);
        if !answer.is_empty() {
            let has_room = self.answers.len() < MAX_LONE_ANSWERS;
            let hash = std::hash::BuildHasher::hash_one(self.answers.hasher(), &answer);
            let (words, rows) = self.answers.entry(hash).or_default();
            rows.push(row as u32);
            if has_room || rows.len() > 1 {
                *words = answer;
            }
        }
    }
}

impl<'a> Overview<'a> {
    /// Reads every student's row.
    pub fn new(results: &'a Results) -> io::Result<Self> {
        let mut tests: Vec<_> = results.manifest.selected().map(|_| Tally::default()).collect();
        let mut rows = Vec::new();
        for student in &results.manifest.students {
            let mut row = results.row(&student.person.name)?;
            let outcomes = std::mem::take(&mut row.tests);
            for (tally, (status, answer)) in tests.iter_mut().zip(outcomes).filter(|_| row.trouble.is_none())
            {
                tally.add(rows.len(), status, answer);
            }
            rows.push((student, row));
        }
        let out_of = results.manifest.selected().map(|test| &test.value).sum();
        Ok(Self { results, rows, tests, out_of })
    }

    /// The table of `marks.csv`.
    pub(super) fn marks(&self) -> Table {
        const FIXED: [&str; 4] = ["student", "total", "out_of", "status"];
        let heading = |id: &str| if FIXED.contains(&id) { format!("{id} (question)") } else { id.to_owned() };
        let questions = self.results.manifest.questions().into_iter().map(heading);
        let fixed = FIXED.map(String::from);
        let mut table =
            Table::new(fixed[..1].iter().cloned().chain(questions).chain(fixed[1..].iter().cloned()));
        for (student, row) in &self.rows {
            let mut cells = vec![student.person.name.clone()];
            cells.extend(row.questions.iter().chain([&row.total]).map(|mark| shown(mark.as_ref())));
            cells.extend([mark::show(&self.out_of).to_string(), status(student, row)]);
            table.rows.push(Line::new(cells));
        }
        table
    }

    /// The totals that are known, in rising order.
    pub(super) fn totals(&self) -> Vec<f64> {
        let known = self.rows.iter().filter_map(|(_, row)| row.total.as_ref());
        let mut totals: Vec<_> = known.map(|total| mark::to_f64(&total.0)).collect();
        totals.sort_by(f64::total_cmp);
        totals
    }

    /// The mean and median, in words; none if no total is known.
    pub(super) fn averages(&self) -> Option<String> {
        let totals = self.totals();
        let median = (totals.get(totals.len() / 2)? + totals[(totals.len() - 1) / 2]) / 2.0;
        let mean = totals.iter().sum::<f64>() / totals.len() as f64;
        let [mean, median] = [mean, median].map(|mark| (mark * 100.0).round() / 100.0);
        let out_of = mark::show(&self.out_of);
        Some(format!("mean {mean}/{out_of}, median {median}/{out_of}"))
    }

    /// The tests that at most a tenth of five or more students pass, which may be the test's fault.
    pub(super) fn suspects(&self) -> Vec<&str> {
        let tests = self.results.manifest.selected().zip(&self.tests);
        let suspect = tests.filter(|(_, tally)| tally.tried >= 5 && tally.passed * 10 <= tally.tried);
        suspect.map(|(test, _)| test.id.as_str()).collect()
    }
}

/// The `status` column.
pub(super) fn status(student: &Student, row: &Row) -> String {
    let remarks = row.remarks(student.present);
    if remarks.is_empty() {
        "marked".into()
    } else {
        crate::report::harmless_line(&remarks.join("; ")).into_owned()
    }
}
