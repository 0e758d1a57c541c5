//! Saved results in the formats of a single submission's report.

use std::io;

use termcolor::WriteColor;

use super::results::add_remarks;
use super::row::shown;
use super::{Error, Overview, Results, Summary, index, overview};
use crate::mark;
use crate::record::{Record, Status};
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
    /// One student's report.
    pub fn student(&self, name: &str, format: Format, out: &mut dyn WriteColor) -> Result<(), Error> {
        if !self.names().any(|known| known == name) {
            return Err(Error::Usage(format!(
                "{} has no student {name:?}",
                self.results.store.root().display()
            )));
        }
        Ok(self.render(name, format, out)?)
    }

    /// The table of `marks.csv`.
    pub fn csv(&self) -> Result<Vec<u8>, Error> {
        self.for_staff()?;
        Ok(Overview::new(self.results)?.marks().to_bytes()?)
    }

    /// The whole class's report.
    pub fn class(&self, format: Format, out: &mut dyn WriteColor) -> Result<(), Error> {
        match format {
            Format::Html => {
                self.for_staff()?;
                out.write_all(index::page(&Overview::new(self.results)?)?.as_bytes())?;
            }
            Format::Text if self.verbosity < 2 && self.audience == Audience::Staff => self.table(out)?,
            Format::Text | Format::Marksheet | Format::Autolab => {
                for name in self.names() {
                    writeln!(out, "==> {} <==", harmless_line(name))?;
                    self.render(name, format, out)?;
                }
            }
            Format::Junit | Format::Tap => {
                let options = Options { verbosity: self.verbosity, ..Options::default() };
                report::render(format, &self.merged()?, &options, out)?;
            }
            Format::Json | Format::Gradescope | Format::Prairielearn => {
                // A record holds its student's name, so records need only be listed.
                let is_list = format == Format::Json;
                write!(out, "{}", if is_list { '[' } else { '{' })?;
                for (index, name) in self.names().enumerate() {
                    let key =
                        if is_list { String::new() } else { format!("{}: ", serde_json::Value::from(name)) };
                    write!(out, "{}{key}", if index == 0 { "" } else { "," })?;
                    self.render(name, format, out)?;
                }
                writeln!(out, "{}", if is_list { ']' } else { '}' })?;
            }
        }
        Ok(())
    }

    fn for_staff(&self) -> Result<(), Error> {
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

    fn render(&self, name: &str, format: Format, out: &mut dyn WriteColor) -> io::Result<()> {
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

    /// One record in which each student is a question, for formats that make one document of a run.
    fn merged(&self) -> io::Result<Record> {
        let mut class = Record::new(Default::default());
        class.submission = self.results.assignment().to_owned();
        for name in self.names() {
            let record = self.results.record(name, &self.results.stored(name)?).0;
            let Record { earned, possible, complete, tests, .. } = self.audience.view(&record).into_owned();
            class.earned += &earned;
            class.possible += &possible;
            class.complete &= complete;
            class.questions.push(crate::record::Question {
                id: name.to_owned(),
                desc: String::new(),
                earned,
                possible,
                complete,
            });
            for mut test in tests {
                test.id = format!("{name}/{}", test.id);
                test.cases.retain(|case| case.status != Status::Passed);
                test.cases.shrink_to_fit();
                class.tests.push(test);
            }
        }
        Ok(class)
    }
}
