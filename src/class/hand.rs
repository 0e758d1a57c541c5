//! `hand-marks.csv`: staff's own marks, which win over the machine's.

use std::collections::{BTreeMap, HashMap};
use std::io;

use super::Error;
use super::manifest::Manifest;
use super::store::{Access, HAND_MARKS, Store, Writer};
use super::table::{self, Line, Table};
use crate::mark::{self, Exact};
use crate::record::HandMark;
use crate::submission::fold;

const HEADER: [&str; 4] = ["student", "test", "percent", "comment"];
const MAX_PROBLEMS: usize = 20;

/// One student's hand marks, by test id.
pub type StudentMarks = BTreeMap<String, HandMark>;

/// Every hand mark, by student.
#[derive(Debug, Default)]
pub struct HandMarks(HashMap<String, StudentMarks>);

impl HandMarks {
    /// Reads the file. Every row that is wrong is reported, with its line.
    pub fn read(store: &Store, manifest: &Manifest) -> Result<Self, Error> {
        let file = File::read(store, manifest)?;
        let (mut marks, mut lines, mut problems) = (Self::default(), HashMap::new(), Vec::new());
        for line in file.table.rows.iter().filter(|line| !line.is_blank()) {
            let entered = file.subject(line).and_then(|(student, test)| {
                let Some(mark) = file.mark(line)? else { return Ok(()) };
                let first = *lines.entry((student, test)).or_insert(line.number);
                let known =
                    marks.0.entry(student.into()).or_default().entry(test.into()).or_insert(mark.clone());
                if *known == mark {
                    Ok(())
                } else {
                    Err(format!("line {first} already marks {test} for {student}: keep one"))
                }
            });
            if let Err(problem) = entered {
                problems.push(format!(
                    "{}, line {}: {problem}",
                    store.root().join(HAND_MARKS).display(),
                    line.number
                ));
            }
            if problems.len() == MAX_PROBLEMS {
                break;
            }
        }
        if problems.is_empty() { Ok(marks) } else { Err(Error::Usage(problems.join("\n"))) }
    }

    pub fn of(&self, student: &str) -> &StudentMarks {
        static NONE: StudentMarks = StudentMarks::new();
        self.0.get(student).unwrap_or(&NONE)
    }
}

/// Gives staff an empty file to fill in, unless they have one.
pub fn create(store: &Store, writer: &Writer) -> io::Result<()> {
    let path = store.root().join(HAND_MARKS);
    if path.symlink_metadata().is_ok() {
        Ok(())
    } else {
        writer.write(&path, &Table::new(HEADER).to_bytes()?)
    }
}

/// Gives some students one mark for a test, on disk before it returns. The file is read afresh, so
/// that what was entered elsewhere in the meantime stays.
pub fn enter(
    store: &Store,
    manifest: &Manifest,
    students: &[String],
    test: &str,
    mark: &HandMark,
) -> Result<(), Error> {
    let writer = store.writer(&Access::HandMarks, &|| ())?;
    let mut file = File::read(store, manifest)?;
    let mut rows = std::mem::take(&mut file.table.rows);
    let mut places = HashMap::<_, Vec<_>>::new();
    for (index, line) in rows.iter().enumerate() {
        if let Some((student, _)) = file.subject(line).ok().filter(|(_, id)| *id == test) {
            places.entry(student).or_default().push(index);
        }
    }
    let [student_at, test_at, percent_at, comment_at] = file.columns;
    let shown = mark::show(&mark.percent).to_string();
    let percent = if mark::parse(&shown).as_ref() == Some(&mark.percent) {
        shown
    } else {
        mark::to_f64(&mark.percent).to_string()
    };
    for student in students {
        let indices = places.remove(student.as_str()).unwrap_or_else(|| {
            rows.push(Line::default());
            vec![rows.len() - 1]
        });
        for index in indices {
            rows[index].cells.truncate(file.table.header.cells.len());
            for (column, text) in [
                (student_at, &**student),
                (test_at, test),
                (percent_at, &percent),
                (comment_at, &mark.comment),
            ] {
                rows[index].set(column, text.to_owned());
            }
        }
    }
    let path = store.root().join(HAND_MARKS);
    let bytes = Table { rows, ..file.table }.to_spreadsheet()?;
    match path.canonicalize() {
        // Staff may keep the file elsewhere, under version control say.
        Ok(real) if path.is_symlink() => Ok(crate::report::Destination::new(Some(&real))?.write(&bytes)?),
        _ => Ok(writer.write_durably(&path, &bytes)?),
    }
}

/// Reads `50`, `66,7`, `200/3` or `50 %`.
pub fn percent(text: &str) -> Result<Exact, String> {
    let number = table::number(text.trim_end_matches('%'))
        .filter(|number| (mark::whole(0)..=mark::full()).contains(number));
    match number {
        Some(share) if text.contains('/') && share <= mark::whole(1) => {
            Err(format!("{text} is not a percentage: write {}", mark::show(&(share * mark::full()))))
        }
        Some(percent) => Ok(percent),
        None => Err(format!("{text:?} is not a percentage from 0 to 100")),
    }
}

/// The file, and how to read its rows.
struct File<'a> {
    table: Table,
    /// Where each column of [`HEADER`] is.
    columns: [usize; 4],
    students: Names<'a>,
    tests: Names<'a>,
}

impl<'a> File<'a> {
    fn read(store: &Store, manifest: &'a Manifest) -> Result<Self, Error> {
        let path = store.root().join(HAND_MARKS);
        let text = if path.symlink_metadata().is_ok() { Table::text(&path)? } else { String::new() };
        let students =
            Names::new("student", manifest.students.iter().map(|student| student.person.name.as_str()));
        let tests = Names::new("test", manifest.tests.iter().map(|test| test.info.id.as_str()));
        let mut table = match Table::parse(&text, &path, |lines| columns(&lines[0]).is_some())? {
            Some(table) => table,
            None if !text.contains(char::is_alphanumeric) => Table::new(HEADER),
            None => {
                let first_row = Table::parse(&text, &path, |lines| tests.known(lines[0].get(1)).is_some())?;
                let wrong = || {
                    Error::Usage(format!(
                        "{}, line 1: expected the header {}",
                        path.display(),
                        HEADER.join(",")
                    ))
                };
                let Table { titles, header, rows, separator } = first_row.ok_or_else(wrong)?;
                Table { rows: [titles, vec![header], rows].concat(), separator, ..Table::new(HEADER) }
            }
        };
        let [student, test, percent] = columns(&table.header).unwrap_or([0, 1, 2]);
        let comment = table.header.find(&["comment", "comments", "feedback"]).unwrap_or_else(|| {
            table.header.cells.push(HEADER[3].into());
            table.header.cells.len() - 1
        });
        Ok(Self { table, columns: [student, test, percent, comment], students, tests })
    }

    fn subject(&self, line: &Line) -> Result<(&'a str, &'a str), String> {
        Ok((self.students.find(line.get(self.columns[0]))?, self.tests.find(line.get(self.columns[1]))?))
    }

    /// A row's mark; none if it has not been filled in yet.
    fn mark(&self, line: &Line) -> Result<Option<HandMark>, String> {
        let [.., percent_at, comment_at] = self.columns;
        let (text, mut comment) = (line.get(percent_at), line.get(comment_at).to_owned());
        if text.is_empty() {
            return Ok(None);
        }
        let width = self.table.header.cells.len();
        let used = line.cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1);
        let is_digits = |cell: &str| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
        let next = line.get(percent_at + 1);
        if self.table.separator == b',' && line.cells.len() > width && is_digits(text) && is_digits(next) {
            return Err(format!("if {text},{next} is one number, write {text}.{next}"));
        }
        if used > width && comment_at + 1 == width {
            // Typed by hand, with separators and no quotes.
            let separator = char::from(self.table.separator).to_string();
            comment = line.cells[comment_at..used].join(&separator).trim().to_owned();
        }
        Ok(Some(HandMark { percent: percent(text)?, comment: comment.replace("\r\n", "\n") }))
    }
}

fn columns(header: &Line) -> Option<[usize; 3]> {
    Some([
        header.find(&["student", "studentid", "students", "username", "name"])?,
        header.find(&["test", "testid", "tests"])?,
        header.find(&["percent", "percentage", "percent%", "%"])?,
    ])
}

/// The known students or tests, also by what a spreadsheet or a typist makes of their names.
struct Names<'a> {
    kind: &'static str,
    alike: HashMap<String, Vec<&'a str>>,
}

impl<'a> Names<'a> {
    fn new(kind: &'static str, names: impl Iterator<Item = &'a str>) -> Self {
        let mut alike = HashMap::<_, Vec<_>>::new();
        names.for_each(|name| alike.entry(Self::key(name)).or_default().push(name));
        Self { kind, alike }
    }

    fn key(name: &str) -> String {
        let name = fold(name).replace('\\', "/").replace('\u{a0}', " ");
        let name = name.trim().trim_end_matches('/');
        // A spreadsheet takes `007` for a number, and saves `7`.
        if name.bytes().all(|byte| byte.is_ascii_digit()) {
            format!("0{}", name.trim_start_matches('0'))
        } else {
            name.to_owned()
        }
    }

    fn known(&self, written: &str) -> Option<&[&'a str]> {
        self.alike.get(&Self::key(written)).filter(|_| !written.is_empty()).map(Vec::as_slice)
    }

    fn find(&self, written: &str) -> Result<&'a str, String> {
        let kind = self.kind;
        match self.known(written) {
            Some([only]) => Ok(only),
            Some(several) => (several.iter().copied().find(|name| *name == written))
                .ok_or_else(|| format!("{written:?} could be more than one {kind}: {}", several.join(", "))),
            None if written.is_empty() => Err(format!("the {kind} is missing")),
            None => {
                let written_start: String = fold(written).chars().take(200).collect();
                let scored = self
                    .alike
                    .iter()
                    .map(|(key, names)| (strsim::jaro_winkler(key, &written_start), names[0]));
                let nearest = scored
                    .filter(|(score, _)| *score > 0.8)
                    .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)));
                let suggestion =
                    nearest.map(|(_, name)| format!("; did you mean {name}?")).unwrap_or_default();
                Err(format!("there is no {kind} {:?}{suggestion}", crate::judge::clip(written, 200)))
            }
        }
    }
}
