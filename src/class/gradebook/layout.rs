//! Where each system's export has its students and its marks.

use super::Gradebook;
use crate::class::table::{self, Line, Table, plain};
use crate::mark::Exact;

/// Moodle's heading for the grade, in the languages that we know it in.
const GRADE: [&str; 12] = [
    "grade",
    "bewertung",
    "note",
    "calificación",
    "valutazione",
    "cijfer",
    "nota",
    "ocena",
    "betyg",
    "karakter",
    "arvosana",
    "оценка",
];
const LOGINS: [&str; 9] = [
    "sisloginid",
    "sisuserid",
    "integrationid",
    "username",
    "orgdefinedid",
    "idnumber",
    "email",
    "emailaddress",
    "emailadresse",
];
const NAMES: [&str; 8] = [
    "student",
    "fullname",
    "firstname",
    "lastname",
    "surname",
    "vollständigername",
    "nomcomplet",
    "nombrecompleto",
];

#[derive(Debug)]
pub struct Layout {
    pub system: Gradebook,
    /// The rows that are students.
    pub students: Vec<usize>,
    /// The column of the system's own number for a student.
    pub number: Option<usize>,
    /// The columns of user names, ids and addresses.
    pub logins: Vec<usize>,
    /// The columns that together give a student's name.
    pub names: Vec<usize>,
    /// The column to fill.
    pub column: usize,
    /// Whether we added it.
    pub is_new: bool,
    pub maximum: Option<Exact>,
    /// The row of each column's maximum.
    pub maximum_row: Option<usize>,
    pub decimal_comma: bool,
}

/// What a system's export looks like, for a message.
pub fn expectation(system: Gradebook) -> &'static str {
    match system {
        Gradebook::Canvas => "Canvas's columns Student and ID",
        Gradebook::Moodle => "Moodle's grading worksheet, with a column Identifier",
        Gradebook::Brightspace => "Brightspace's columns OrgDefinedId or Username, and End-of-Line Indicator",
        Gradebook::MarkUs => "MarkUs's row of names above a row of maxima",
    }
}

/// Whether the first of `lines` is the header of this system's export.
pub fn is_header(system: Gradebook, lines: &[Line]) -> bool {
    let header = &lines[0];
    let has = |names: &[&str]| header.find(names).is_some();
    let next = lines[1..].iter().find(|line| !line.is_blank());
    let headings = header.cells.iter().filter(|cell| !cell.trim().is_empty()).count();
    match system {
        Gradebook::Canvas => has(&["student", "lastname"]) && has(&["id"]),
        Gradebook::Brightspace => {
            has(&["orgdefinedid", "username"])
                && header.cells.iter().any(|cell| plain(cell) == "endoflineindicator" || is_points(cell))
        }
        Gradebook::Moodle => {
            headings > 1
                && header.cells.iter().all(|cell| table::number(cell).is_none())
                && (has(&["identifier"])
                    || (headings > 2 && next.is_some_and(|line| participant(line.get(0)).is_some())))
        }
        Gradebook::MarkUs => next.is_some_and(|maxima| {
            let is_label = |cell: &str| {
                cell.is_empty() || ["outof", "max", "total"].iter().any(|word| plain(cell).starts_with(word))
            };
            let is_item =
                |column: usize| !header.get(column).is_empty() && table::number(maxima.get(column)).is_some();
            is_label(maxima.get(0)) && (1..header.cells.len()).any(is_item)
        }),
    }
}

/// The number in Moodle's `Participant 123`, in any language.
pub fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    (word.contains(char::is_alphabetic) && word.len() < cell.len()).then(|| &cell[word.len()..])
}

fn is_points(heading: &str) -> bool {
    heading.to_ascii_lowercase().contains("points grade")
}

/// An item's own name, without what Canvas or Brightspace adds to it.
fn title(heading: &str) -> &str {
    let points = heading.to_ascii_lowercase().rfind("points grade");
    heading[..points.or_else(|| canvas_id_at(heading)).unwrap_or(heading.len())].trim()
}

fn canvas_id_at(heading: &str) -> Option<usize> {
    let (before, id) = heading.trim_end().strip_suffix(')')?.rsplit_once('(')?;
    id.bytes().all(|byte| byte.is_ascii_digit()).then_some(before.len())
}

impl Layout {
    /// Finds the column called `column`, or else the likeliest for `assignment`, adding one if there is none.
    pub fn new(
        system: Gradebook,
        table: &mut Table,
        column: Option<&str>,
        assignment: &str,
    ) -> Result<Self, String> {
        let header = &table.header;
        let all = |names: &[&str]| names.iter().filter_map(|name| header.find(&[name])).collect::<Vec<_>>();
        let filled: Vec<_> = (0..table.rows.len()).filter(|row| !table.rows[*row].is_blank()).collect();
        let (number, maximum_row) = match system {
            Gradebook::Canvas => {
                let id = header.find(&["id"]).unwrap_or(1);
                let unnumbered = filled.iter().copied().take_while(|row| table.rows[*row].get(id).is_empty());
                let has_points = |row: &usize| {
                    let line = &table.rows[*row];
                    plain(line.get(0)) == "pointspossible"
                        || all(&LOGINS).iter().all(|at| line.get(*at).is_empty())
                            && line.cells.iter().any(|cell| table::number(cell).is_some())
                };
                (Some(id), unnumbered.clone().find(has_points))
            }
            Gradebook::Moodle => (header.find(&["identifier"]).or(Some(0)), None),
            Gradebook::Brightspace => (header.find(&["orgdefinedid"]), None),
            Gradebook::MarkUs => (None, filled.first().copied()),
        };
        let mut logins = all(&LOGINS);
        if system == Gradebook::MarkUs && !logins.contains(&0) {
            logins.insert(0, 0);
        }
        let is_student = |row: &usize| {
            Some(*row) != maximum_row
                && number.iter().chain(&logins).any(|column| !table.rows[*row].get(*column).is_empty())
        };
        let mut layout = Self {
            students: filled.into_iter().filter(is_student).collect(),
            names: all(&NAMES),
            system,
            number,
            logins,
            column: 0,
            is_new: false,
            maximum: None,
            maximum_row,
            decimal_comma: false,
        };
        match layout.choose(table, column, assignment)? {
            Some(column) => layout.column = column,
            None => layout.add_column(table, column.unwrap_or(assignment)),
        }
        layout.maximum = layout.maximum(table);
        let cells = || table.rows.iter().flat_map(|line| &line.cells);
        layout.decimal_comma = cells().any(|cell| cell.contains(',') && table::number(cell).is_some())
            && !cells().any(|cell| cell.contains('.') && table::number(cell).is_some());
        Ok(layout)
    }

    /// The columns that hold marks and can be uploaded.
    fn items(&self, table: &Table) -> Vec<usize> {
        let header = &table.header;
        let maximum = |column: usize| self.maximum_row.map(|row| table.rows[row].get(column));
        let is_item = |column: &usize| match self.system {
            Gradebook::Canvas => {
                let has_maximum = maximum(*column).and_then(table::number).is_some();
                canvas_id_at(header.get(*column)).is_some() || has_maximum
            }
            Gradebook::Brightspace => is_points(header.get(*column)),
            Gradebook::MarkUs => *column > 0 && maximum(*column).and_then(table::number).is_some(),
            Gradebook::Moodle => Some(*column) == self.moodle_grade(table),
        };
        (0..header.cells.len()).filter(is_item).collect()
    }

    /// In any language, the grade comes just before the maximum, which is the same on every row.
    fn moodle_grade(&self, table: &Table) -> Option<usize> {
        table.header.find(&GRADE).or_else(|| {
            let first = &table.rows[*self.students.first()?];
            let is_maximum = |column: &usize| {
                let cell = first.get(*column);
                cell.contains(['.', ','])
                    && table::number(cell).is_some()
                    && self.students.iter().all(|row| table.rows[*row].get(*column) == cell)
            };
            Some((2..table.header.cells.len()).rfind(is_maximum)? - 1)
        })
    }

    fn choose(&self, table: &Table, column: Option<&str>, assignment: &str) -> Result<Option<usize>, String> {
        let (header, items) = (&table.header, self.items(table));
        let wanted = column.unwrap_or(assignment);
        let those = |among: &[usize], keep: &dyn Fn(&str) -> bool| {
            Some(among.iter().copied().filter(|at| keep(header.get(*at))).collect::<Vec<_>>())
                .filter(|found| !found.is_empty())
        };
        let any: Vec<_> = (0..header.cells.len()).filter(|_| column.is_some()).collect();
        let named = those(&any, &|heading| heading == wanted)
            .or_else(|| those(&items, &|heading| title(heading).eq_ignore_ascii_case(wanted)))
            .or_else(|| those(&items, &|heading| plain(title(heading)) == plain(wanted)))
            .or_else(|| those(&any, &|heading| plain(heading) == plain(wanted)));
        let is_empty = |at: &usize| self.students.iter().all(|row| table.rows[*row].get(*at).is_empty());
        let empty: Vec<_> = items.iter().copied().filter(is_empty).collect();
        match (named.as_deref(), &items[..], &empty[..]) {
            (Some([only]), ..) => Ok(Some(*only)),
            (None, [], _) if self.system == Gradebook::Moodle => {
                Err("cannot tell which column is the grade: name it with --column".into())
            }
            (None, [], _) => Ok(None),
            (None, [only], _) | (None, _, [only]) if column.is_none() => Ok(Some(*only)),
            _ => {
                let headings: Vec<_> = named
                    .as_ref()
                    .unwrap_or(&items)
                    .iter()
                    .map(|at| format!("{:?}", header.get(*at)))
                    .collect();
                Err(format!(
                    "no one column is called {wanted:?}: give --column one of {}",
                    headings.join(", ")
                ))
            }
        }
    }

    fn add_column(&mut self, table: &mut Table, title: &str) {
        let end_marker = table.header.find(&["endoflineindicator"]);
        (self.column, self.is_new) = (end_marker.unwrap_or(table.header.cells.len()), true);
        for line in table.rows.iter_mut().chain([&mut table.header]) {
            line.cells.resize(line.cells.len().max(self.column), String::new());
            line.cells.insert(self.column, String::new());
        }
        let suffix = if self.system == Gradebook::Brightspace { " Points Grade" } else { "" };
        table.header.set(self.column, format!("{title}{suffix}"));
    }

    fn maximum(&self, table: &Table) -> Option<Exact> {
        table::number(match self.system {
            Gradebook::Canvas | Gradebook::MarkUs => table.rows[self.maximum_row?].get(self.column),
            Gradebook::Moodle => {
                let column = table.header.find(&["maximumgrade"]).unwrap_or(self.column + 1);
                table.rows[*self.students.first()?].get(column)
            }
            Gradebook::Brightspace => {
                table.header.get(self.column).split_once("MaxPoints:")?.1.split([' ', '>']).next()?
            }
        })
    }

    /// A row's student, for a message.
    pub fn describe(&self, line: &Line) -> String {
        let name = self.name(line);
        let mut ids =
            self.logins.iter().chain(&self.number).map(|column| line.get(*column).trim_start_matches('#'));
        match ids.find(|id| !id.is_empty()) {
            Some(id) if !name.is_empty() => format!("{name} ({id})"),
            id => id.unwrap_or(&name).to_owned(),
        }
    }

    pub fn name(&self, line: &Line) -> String {
        self.names.iter().map(|column| line.get(*column)).collect::<Vec<_>>().join(" ").trim().to_owned()
    }
}
