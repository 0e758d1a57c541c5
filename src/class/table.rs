//! CSV files as spreadsheets save them, and as they can safely open them.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use super::Error;
use crate::files::naming;
use crate::mark::{self, Exact};
use crate::submission::fold;

const MAX_MEGABYTES: u64 = 64;
/// How far down the header may be, below titles.
const MAX_TITLE_ROWS: usize = 20;
const SEPARATORS: [u8; 4] = *b",;\t|";
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// One row, and the line that it starts on.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub number: usize,
    pub cells: Vec<String>,
}

impl Line {
    pub fn new(cells: Vec<String>) -> Self {
        Self { number: 0, cells }
    }

    /// A cell's text, less padding and the mark that kept it from being a formula.
    pub fn get(&self, column: usize) -> &str {
        let cell = self.cells.get(column).map_or("", |cell| cell.trim());
        cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(cell)
    }

    pub fn set(&mut self, column: usize, text: String) {
        self.cells.resize(self.cells.len().max(column + 1), String::new());
        self.cells[column] = text;
    }

    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.trim().is_empty())
    }

    /// The first column headed by one of `names`, which are in [`plain`] form.
    pub fn find(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.cells.iter().position(|cell| plain(cell) == *name))
    }
}

#[derive(Clone, Debug)]
pub struct Table {
    /// Any rows above the header.
    pub titles: Vec<Line>,
    pub header: Line,
    pub rows: Vec<Line>,
    pub separator: u8,
}

impl Table {
    /// A table of our own.
    pub fn new<T: ToString>(header: impl IntoIterator<Item = T>) -> Self {
        let header = Line::new(header.into_iter().map(|name| name.to_string()).collect());
        Self { titles: Vec::new(), header, rows: Vec::new(), separator: b',' }
    }

    /// The text of a file, in whichever encoding a spreadsheet chose.
    pub fn text(path: &Path) -> Result<String, Error> {
        let usage = |error| Error::Usage(naming(path, error).to_string());
        if path.metadata().map_err(usage)?.len() > MAX_MEGABYTES << 20 {
            return Err(Error::Usage(format!(
                "{} is too large: the limit is {MAX_MEGABYTES} MB",
                path.display()
            )));
        }
        let bytes = std::fs::read(path).map_err(usage)?;
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Error::Usage(format!("{} is a workbook: save it as CSV", path.display())));
        }
        Ok(auto_encoder::auto_encode_bytes(&bytes).trim_start_matches('\u{feff}').to_owned())
    }

    /// Finds the separator under which an early row, seen with those after it, passes for the header.
    pub fn parse(
        text: &str,
        path: &Path,
        is_header: impl Fn(&[Line]) -> bool,
    ) -> Result<Option<Self>, Error> {
        let header_at = |separator| {
            let early: Vec<_> =
                lines(text, separator).take(MAX_TITLE_ROWS + 10).map(|(line, _)| line).collect();
            let at = (0..early.len().min(MAX_TITLE_ROWS)).find(|at| is_header(&early[*at..]))?;
            Some((early[at].cells.len(), separator, at))
        };
        let Some((_, separator, at)) =
            SEPARATORS.into_iter().rev().filter_map(header_at).max_by_key(|found| found.0)
        else {
            return Ok(None);
        };
        let mut titles = Vec::new();
        for (line, raw) in lines(text, separator) {
            // The reader would take every row up to the next quote as part of this cell.
            let spans_lines = line.cells.iter().any(|cell| cell.contains(['\n', '\r']));
            if spans_lines && !quotes_close(raw, separator) {
                return Err(Error::Usage(format!(
                    "{}, line {}: a quote is not closed",
                    path.display(),
                    line.number
                )));
            }
            titles.push(line);
        }
        let rows = titles.split_off(at + 1);
        Ok(titles.pop().map(|header| Self { titles, header, rows, separator }))
    }

    /// The file's content. No cell in it can become a formula.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let mut writer =
            csv::WriterBuilder::new().delimiter(self.separator).flexible(true).from_writer(Vec::new());
        for line in self.titles.iter().chain([&self.header]).chain(&self.rows) {
            writer.write_record(line.cells.iter().map(|cell| guarded(cell).into_owned()))?;
        }
        writer.into_inner().map_err(|error| error.into_error())
    }

    /// As [`Self::to_bytes`], with the BOM without which Excel misreads accents.
    pub fn to_spreadsheet(&self) -> io::Result<Vec<u8>> {
        let bytes = self.to_bytes()?;
        Ok(if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() })
    }
}

/// Each row, with its source text.
fn lines(text: &str, separator: u8) -> impl Iterator<Item = (Line, &str)> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // The reader's own count passes over blank lines, and over a lone CR.
    let (mut number, mut counted) = (1, 0);
    std::iter::from_fn(move || {
        let mut record = csv::StringRecord::new();
        let from = reader.position().byte() as usize;
        reader.read_record(&mut record).ok().filter(|found| *found)?;
        let start = text.len() - text.get(from..)?.trim_start_matches(['\r', '\n']).len();
        let passed = &text[counted..start];
        number += passed.matches(['\r', '\n']).count() - passed.matches("\r\n").count();
        counted = start;
        let cells = record.iter().map(String::from).collect();
        Some((Line { number, cells }, text.get(start..reader.position().byte() as usize)?))
    })
}

/// Whether each quoted stretch of a row ends where a cell does.
fn quotes_close(raw: &str, separator: u8) -> bool {
    let stretches: Vec<_> = raw.split('"').collect();
    let ends_cell = |after: &&str| after.is_empty() || after.starts_with([char::from(separator), '\r', '\n']);
    stretches.len() % 2 == 1 && stretches.iter().skip(2).step_by(2).all(ends_cell)
}

fn guarded(cell: &str) -> Cow<'_, str> {
    let starts_formula = cell.starts_with(FORMULA_STARTS) || cell.trim_start().starts_with(FORMULA_STARTS);
    let is_inert = cell == "-" || (cell.starts_with('-') && number(cell).is_some());
    if starts_formula && !is_inert { format!("'{cell}").into() } else { cell.into() }
}

/// A heading without regard to letter case, spacing or punctuation.
pub fn plain(heading: &str) -> String {
    fold(heading).chars().filter(|c| c.is_alphanumeric() || *c == '%').collect()
}

/// A number with a decimal point or a decimal comma.
pub fn number(cell: &str) -> Option<Exact> {
    mark::parse(&cell.trim().replace(',', "."))
}
