//! Marks for a course system's gradebook: a new file, or one column of the system's own export.
//!
//! A mark that is not known is never written, so our fault cannot become a zero or wipe a mark.

mod layout;
mod matching;

use std::path::Path;

use super::handins::{Person, System};
use super::row::Row;
use super::table::{Line, Table};
use super::{Error, Overview, count, some_of};
use crate::mark::{self, Exact};
use layout::Layout;

const MAX_NAMES: usize = 50;

/// A system that keeps marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is a product's name")]
pub enum Gradebook {
    Canvas,
    Moodle,
    Brightspace,
    MarkUs,
}

/// What to do with marks that are out of another maximum than their column's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rescale {
    /// Write them as they are, unless they could pass the column's maximum.
    Unsaid,
    /// Write them as they are.
    Never,
    /// Convert them.
    ToColumn,
}

/// A file to upload, and what staff should know before they do.
#[derive(Debug)]
pub struct Upload {
    /// The CSV.
    pub bytes: Vec<u8>,
    /// A line for each thing to know.
    pub remarks: Vec<String>,
}

/// A system's export, with the column to fill chosen.
#[derive(Debug)]
pub struct Exported {
    table: Table,
    layout: Layout,
}

impl Exported {
    /// Reads an export of `system`, or of any. Unless `column` is given, `assignment` names it.
    pub fn read(
        path: &Path,
        system: Option<Gradebook>,
        column: Option<&str>,
        assignment: &str,
    ) -> Result<Self, Error> {
        use Gradebook::{Brightspace, Canvas, MarkUs, Moodle};
        let text = Table::text(path)?;
        let systems = system.map_or(vec![Canvas, Brightspace, Moodle, MarkUs], |system| vec![system]);
        for system in &systems {
            if let Some(mut table) = Table::parse(&text, path, |lines| layout::is_header(*system, lines))? {
                let layout = Layout::new(*system, &mut table, column, assignment);
                let layout =
                    layout.map_err(|problem| Error::Usage(format!("{}: {problem}", path.display())))?;
                return Ok(Self { table, layout });
            }
        }
        let expected: Vec<_> = systems.into_iter().map(layout::expectation).collect();
        Err(Error::Usage(format!(
            "{} is not a gradebook export: expected {}",
            path.display(),
            expected.join("; or ")
        )))
    }

    /// The export with its column filled.
    pub fn fill(self, overview: &Overview, rescale: Rescale) -> Result<Upload, Error> {
        let scale = rescale == Rescale::ToColumn;
        let Self { mut table, layout } = self;
        let heading = table.header.get(layout.column).to_owned();
        let out_of = &overview.out_of;
        let mut remarks = Vec::new();
        let mut factor = mark::whole(1);
        match &layout.maximum {
            Some(maximum) if scale && *out_of != Exact::default() => factor = maximum / out_of,
            Some(maximum) if rescale == Rescale::Unsaid && maximum < out_of => {
                return Err(Error::Usage(format!(
                    "the marks are out of {}, but {heading} is out of {}: --scale converts them, and --raw writes them as they are",
                    mark::show(out_of),
                    mark::show(maximum)
                )));
            }
            Some(maximum) if maximum != out_of => remarks.push(format!(
                "the marks are out of {}, but the column is out of {}: --scale converts them",
                mark::show(out_of),
                mark::show(maximum)
            )),
            None if scale => {
                return Err(Error::Usage(format!("--scale needs a maximum, and {heading} has none")));
            }
            _ => {}
        }
        if let Some(row) = layout.maximum_row.filter(|_| layout.is_new) {
            table.rows[row].set(layout.column, mark::show(out_of).to_string());
        }

        let people: Vec<_> = overview.rows.iter().map(|(student, _)| &student.person).collect();
        let matches = matching::pair(&people, &table, &layout);
        let mut unclaimed: std::collections::BTreeSet<_> = layout.students.iter().copied().collect();
        let (mut unmatched, mut unknown, mut filled) = (Vec::new(), Vec::new(), 0);
        for ((student, row), found) in overview.rows.iter().zip(matches) {
            found.map(|found| unclaimed.remove(&found));
            match (found, row.settled_total()) {
                (None, _) => unmatched.push(student.person.name.clone()),
                (_, None) => unknown.push(student.person.name.clone()),
                (Some(found), Some(total)) => {
                    let text = mark::show(&(total * &factor)).to_string();
                    table.rows[found]
                        .set(layout.column, if layout.decimal_comma { text.replace('.', ",") } else { text });
                    filled += 1;
                }
            }
        }
        let absent: Vec<_> = unclaimed.into_iter().map(|row| layout.describe(&table.rows[row])).collect();
        remarks.insert(0, format!("filled {heading} for {}", count(filled, "student")));
        remarks.extend(remark("not found in the gradebook, or not told apart there", &unmatched));
        remarks.extend(remark("in the gradebook with no submission, so left as they were", &absent));
        remarks.extend(remark("without a mark yet, so left as they were", &unknown));
        remarks.extend(doubts(overview));
        table.titles.clear();
        table.rows.retain(|line| !line.is_blank());
        Ok(Upload { bytes: table.to_bytes()?, remarks })
    }
}

/// A file of marks alone, in the form that `system` imports, with its column called `title`.
pub fn fresh(overview: &Overview, system: Gradebook, title: &str) -> Result<Upload, Error> {
    let out_of = mark::show(&overview.out_of).to_string();
    let line = |cells: &[&str]| Line::new(cells.iter().map(|cell| cell.to_string()).collect());
    let mut table = match system {
        Gradebook::Canvas => Table::new(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title]),
        Gradebook::Moodle => Table::new([
            "Identifier",
            "Full name",
            "Grade",
            "Maximum Grade",
            "Last modified (grade)",
            "Feedback comments",
        ]),
        Gradebook::Brightspace => {
            Table::new(["Username", &format!("{title} Points Grade"), "End-of-Line Indicator"])
        }
        Gradebook::MarkUs => Table::new(["", title]),
    };
    match system {
        Gradebook::Canvas => table.rows.push(line(&["Points Possible", "", "", "", "", &out_of])),
        Gradebook::MarkUs => table.rows.push(line(&["Out Of", &out_of])),
        _ => {}
    }
    let (mut unknown, mut nameless) = (Vec::new(), Vec::new());
    for (student, row) in &overview.rows {
        let Person { name, full_name, logins, .. } = &student.person;
        let Some(total) = row.settled_total().map(|total| mark::show(total).to_string()) else {
            unknown.push(name.clone());
            continue;
        };
        let number = number_in(&student.person, system).filter(|_| system != Gradebook::Brightspace);
        if number.is_none() && (logins.is_empty() || system == Gradebook::Moodle) {
            nameless.push(name.clone());
        }
        let (login, shown) =
            (logins.first().unwrap_or(name), if full_name.is_empty() { name } else { full_name });
        table.rows.push(match (system, number) {
            (Gradebook::Canvas, Some(number)) => line(&[shown, number, "", "", "", &total]),
            (Gradebook::Canvas, None) => line(&[shown, "", "", login, "", &total]),
            (Gradebook::Moodle, _) => {
                let identifier =
                    number.map_or_else(|| login.clone(), |number| format!("Participant {number}"));
                line(&[&identifier, shown, &total, &out_of, "-", ""])
            }
            (Gradebook::Brightspace, _) => line(&[login, &total, "#"]),
            (Gradebook::MarkUs, _) => line(&[login, &total]),
        });
    }
    let unnamed = format!("not known by the id that {system:?} needs, so give its export with --gradebook");
    let remarks = [remark(&unnamed, &nameless), remark("without a mark yet, so left out", &unknown)];
    Ok(Upload {
        bytes: table.to_bytes()?,
        remarks: remarks.into_iter().flatten().chain(doubts(overview)).collect(),
    })
}

/// A student's number, if their download came from this system.
fn number_in(person: &Person, system: Gradebook) -> Option<&str> {
    let (from, number) = person.number.as_ref()?;
    let is_same = matches!(
        (from, system),
        (System::Canvas, Gradebook::Canvas)
            | (System::Moodle, Gradebook::Moodle)
            | (System::Brightspace, Gradebook::Brightspace)
    );
    is_same.then_some(number)
}

/// The students who have a mark that staff should look at before it is uploaded.
fn doubts(overview: &Overview) -> impl Iterator<Item = String> {
    let named = |what, doubtful: fn(&Row) -> bool| {
        let rows = overview.rows.iter().filter(|(_, row)| row.settled_total().is_some() && doubtful(row));
        remark(what, &rows.map(|(student, _)| student.person.name.clone()).collect::<Vec<_>>())
    };
    let outdated =
        named("with a hand mark given before the submission changed", |row| !row.outdated.is_empty());
    outdated
        .into_iter()
        .chain(named("whose submission was empty or could not be opened", |row| row.trouble.is_some()))
}

fn remark(what: &str, names: &[String]) -> Option<String> {
    (!names.is_empty())
        .then(|| format!("{} {what}: {}", count(names.len(), "student"), some_of(names, MAX_NAMES)))
}
