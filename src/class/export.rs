//! Saved results in the formats of a single submission's report.

use std::io;

use termcolor::WriteColor;

use super::results::add_remarks;
use super::row::shown;
use super::{Error, Overview, Results, Summary, index, overview};
use crate::mark;
use crate::record::{Question, Record, Status};
use crate::report::{self, Audience, Format, Options, harmless_line};

/// A request for a report of saved results.
pub struct Export<'a> {
    /// The class.
    pub results: &'a Results,
    /// Who reads it.
    pub audience: Audience,
    /// How much is shown.
    pub verbosity: u8,
}

impl Export<'_> {
    /// Checks that the report of one student, or of the class, can be made in `format`.
    pub fn check(&self, student: Option<&str>, format: Format) -> Result<(), Error> {
        match student {
            Some(name) if !self.names().any(|known| known == name) => {
                Err(Error::Usage(format!("{} has no student {name:?}", self.results.store.root().display())))
            }
            None if format == Format::Html => self.for_staff(),
            _ => Ok(()),
        }
    }

    /// The table of `marks.csv`.
    pub fn csv(&self) -> Result<Vec<u8>, Error> {
        self.for_staff()?;
        Ok(Overview::new(self.results)?.marks().to_bytes()?)
    }

    /// The whole class's report. Only one student's record is in memory at a time.
    pub fn class(&self, format: Format, out: &mut dyn WriteColor) -> io::Result<()> {
        match format {
            Format::Html => out.write_all(index::page(&Overview::new(self.results)?)?.as_bytes())?,
            Format::Text if self.verbosity < 2 && self.audience == Audience::Staff => self.table(out)?,
            Format::Text | Format::Marksheet | Format::Autolab => {
                for name in self.names() {
                    writeln!(out, "==> {} <==", harmless_line(name))?;
                    self.student(name, format, out)?;
                }
            }
            Format::Junit => self.junit(out)?,
            Format::Tap => self.tap(out)?,
            Format::Json | Format::Gradescope | Format::Prairielearn => {
                // A record holds its student's name, so records need only be listed.
                let is_list = format == Format::Json;
                write!(out, "{}", if is_list { '[' } else { '{' })?;
                for (index, name) in self.names().enumerate() {
                    let key =
                        if is_list { String::new() } else { format!("{}: ", serde_json::Value::from(name)) };
                    write!(out, "{}{key}", if index == 0 { "" } else { "," })?;
                    self.student(name, format, out)?;
                }
                writeln!(out, "{}", if is_list { ']' } else { '}' })?;
            }
        }
        Ok(())
    }

    /// Refuses to show students a table of the whole class.
    pub fn for_staff(&self) -> Result<(), Error> {
        match self.audience {
            Audience::Staff => Ok(()),
            Audience::Student => Err(Error::Usage(
                "this report shows the whole class, so it is for staff: name one student with --student"
                    .into(),
            )),
        }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.results.manifest.students.iter().map(|student| student.person.name.as_str())
    }

    /// One student's report.
    pub fn student(&self, name: &str, format: Format, out: &mut dyn WriteColor) -> io::Result<()> {
        let stored = self.results.stored(name)?;
        let (mut record, row) = self.results.record(name, &stored);
        if self.audience == Audience::Staff && matches!(format, Format::Text | Format::Json | Format::Html) {
            add_remarks(&mut record, &row);
        }
        let (verbosity, audience) = (self.verbosity, self.audience);
        report::render(
            format,
            &record,
            &Options { verbosity, audience, sheet: Some(&stored.sheet), rerun: None },
            out,
        )
    }

    /// Each student's total, and then the summary.
    fn table(&self, out: &mut dyn WriteColor) -> io::Result<()> {
        let overview = Overview::new(self.results)?;
        let summary = Summary::of(&overview, &|_| true);
        let width = self.names().map(|name| name.chars().count()).max().unwrap_or(0).min(40);
        for (student, row) in overview.rows.iter().filter(|_| self.verbosity > 0) {
            let total = row.total.as_ref().map_or_else(|| "?".into(), |total| shown(Some(total)));
            let total = format!("{total}/{}", mark::show(&overview.out_of));
            let (name, status) = (harmless_line(&student.person.name), overview::status(student, row));
            writeln!(out, "{name:width$}  {total:>9}  {status}")?;
        }
        writeln!(out, "{}", summary.headline)
    }

    /// One document, with a suite for each student.
    fn junit(&self, out: &mut dyn WriteColor) -> io::Result<()> {
        writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"class\">")?;
        for name in self.names() {
            let mut record = self.seen(name)?;
            record.tests.iter_mut().for_each(|test| test.id = format!("{name}/{}", test.id));
            let (earned, possible) = (record.earned.clone(), record.possible.clone());
            let (id, desc) = (name.to_owned(), String::new());
            record.questions = vec![Question { id, desc, earned, possible, complete: record.complete }];
            let document = self.text_of(&record, Format::Junit)?;
            // Every `<` in a name or a message is escaped, so these can only be the tags.
            if let Some((start, end)) = document.find("<testsuite ").zip(document.rfind("</testsuites>")) {
                write!(out, "    {}", &document[start..end])?;
            }
        }
        writeln!(out, "</testsuites>")
    }

    /// One stream, with a subtest for each student.
    fn tap(&self, out: &mut dyn WriteColor) -> io::Result<()> {
        writeln!(out, "TAP version 14\n1..{}", self.names().count())?;
        for (index, name) in self.names().enumerate() {
            let record = self.seen(name)?;
            let name = harmless_line(name).replace('#', r"\#");
            writeln!(out, "# Subtest: {name}")?;
            for line in self.text_of(&record, Format::Tap)?.lines().skip(1) {
                writeln!(out, "    {line}")?;
            }
            let passed = record.tests.iter().all(|test| test.status == Status::Passed);
            writeln!(out, "{} {} - {name}", if passed { "ok" } else { "not ok" }, index + 1)?;
        }
        Ok(())
    }

    /// What the audience may see of a student's record.
    fn seen(&self, name: &str) -> io::Result<Record> {
        let record = self.results.record(name, &self.results.stored(name)?).0;
        Ok(self.audience.view(&record).into_owned())
    }

    fn text_of(&self, seen: &Record, format: Format) -> io::Result<String> {
        let options = Options { verbosity: self.verbosity, ..Options::default() };
        String::from_utf8(report::render_to_bytes(format, seen, &options)?).map_err(io::Error::other)
    }
}
