//! One option as written, and its values as the types that options take.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use num_traits::{Signed, ToPrimitive};

use crate::mark::{self, Exact};
use crate::sexp::{self, Datum, Place, Problem, Shape};

/// Above any real time, size or mark, and low enough for arithmetic on it not to overflow.
const MAX_AMOUNT: u32 = 1_000_000_000;

/// How many options one file may hold.
pub const MAX_FORMS: usize = 10_000;

/// One option as written: `(name values...)`.
#[derive(Clone, Debug)]
pub struct Form {
    /// The option's name.
    pub name: String,
    /// What follows the name.
    pub values: Vec<Datum>,
    /// The whole form, which knows its file and line.
    pub datum: Datum,
}

impl Form {
    /// Takes an expression as an option, which must be a list that starts with a name.
    pub fn new(datum: &Datum) -> Result<Self, Problem> {
        datum.check_punctuation()?;
        let written = datum.span.text();
        let help = match datum.list() {
            Some(_) if written.starts_with(['\'', '`']) => "leave out the quote",
            Some([Datum { shape: Shape::Symbol(name), .. }, values @ ..]) => {
                return Ok(Self { name: name.clone(), values: values.to_vec(), datum: datum.clone() });
            }
            None if written.starts_with(['(', '[', '{']) => "put a lone dot in plain quotes: \".\"",
            _ => "an option is a name and its values in brackets, such as (timeout 5)",
        };
        Err(datum.problem("this is not an option").help(help))
    }

    /// Reads a file of options, adding what is wrong to `problems`. None means that it is unreadable.
    pub fn read_all(path: &Path, problems: &mut Vec<Problem>) -> Option<Vec<Self>> {
        let mut note = |problem| problems.push(problem);
        let data = sexp::read_file(path).map_err(&mut note).ok()?;
        if let Some(extra) = data.get(MAX_FORMS) {
            note(extra.problem(format!("this file has too many options: the limit is {MAX_FORMS}")));
            return None;
        }
        Some(data.iter().filter_map(|datum| Self::new(datum).map_err(&mut note).ok()).collect())
    }

    /// The directory of the file that it is written in.
    pub fn dir(&self) -> &Path {
        self.datum.span.source.path.parent().unwrap_or(Path::new(""))
    }

    /// Where it is written.
    pub fn place(&self) -> Place {
        Place::Span(self.datum.span.clone())
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        let (mine, theirs) = (&self.datum.span, &other.datum.span);
        Arc::ptr_eq(&mine.source, &theirs.source) && mine.range == theirs.range
    }

    /// A problem with the name.
    pub fn name_problem(&self, message: impl Into<String>) -> Problem {
        self.datum.list().and_then(<[_]>::first).unwrap_or(&self.datum).problem(message)
    }

    /// The values on one line, as they could be written.
    pub fn printed_values(&self) -> String {
        self.values.iter().map(|value| value.to_value().to_string()).collect::<Vec<_>>().join(" ")
    }

    /// Exactly `N` values.
    pub fn exactly<const N: usize>(&self) -> Result<&[Datum; N], Problem> {
        self.values.as_slice().try_into().map_err(|_| {
            let wanted = if N == 1 { "one value".into() } else { format!("{N} values") };
            self.datum.problem(format!("`{}` takes {wanted}, but has {}", self.name, self.values.len()))
        })
    }

    /// The only value.
    pub fn one(&self) -> Result<&Datum, Problem> {
        self.exactly().map(|[value]| value)
    }

    /// The values, of which there must be some.
    pub fn some(&self) -> Result<&[Datum], Problem> {
        match self.values.is_empty() {
            true => Err(self.datum.problem(format!("`{}` needs a value", self.name))),
            false => Ok(&self.values),
        }
    }

    /// The only value, as text.
    pub fn text(&self) -> Result<String, Problem> {
        let texts = self.texts()?;
        match self.one() {
            Err(problem) if texts.len() > 1 => {
                Err(problem.help("put text that has spaces in plain quotes: \"...\""))
            }
            value => value?.plain_text().map(String::from),
        }
    }

    /// Any number of values, as text.
    pub fn texts(&self) -> Result<Vec<String>, Problem> {
        self.values.iter().map(|value| value.plain_text().map(String::from)).collect()
    }

    /// The only value, as true or false.
    pub fn boolean(&self) -> Result<bool, Problem> {
        let value = self.one()?;
        value.boolean().ok_or_else(|| self.wanted(value, "#t or #f"))
    }

    /// The only value, as an exact number that is not negative.
    pub fn marks(&self) -> Result<Exact, Problem> {
        let value = self.one()?;
        let marks = value.number().filter(|marks| !marks.is_negative() && *marks <= mark::whole(MAX_AMOUNT));
        marks.ok_or_else(|| self.wanted(value, &format!("a number from 0 to {MAX_AMOUNT}")))
    }

    /// The only value, as a positive number of `unit`.
    pub fn amount(&self, unit: &str) -> Result<f64, Problem> {
        let value = self.one()?;
        let amount = self.marks().ok().map(|amount| mark::to_f64(&amount)).filter(|amount| *amount > 0.0);
        amount.ok_or_else(|| self.wanted(value, &format!("a number of {unit} above 0, up to {MAX_AMOUNT}")))
    }

    /// The only value, as a whole number in `range`.
    pub fn whole<T: TryFrom<u32>>(&self, range: RangeInclusive<u32>) -> Result<T, Problem> {
        let value = self.one()?;
        let number = value.number().filter(Exact::is_integer).and_then(|number| number.to_u32());
        let number = number.filter(|number| range.contains(number)).and_then(|number| number.try_into().ok());
        number.ok_or_else(|| {
            self.wanted(value, &format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    /// The only value, as one of several words.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Problem> {
        self.choose(self.one()?, choices)
    }

    /// `value`, as one of several words.
    pub fn choose<T: Copy>(&self, value: &Datum, choices: &[(&str, T)]) -> Result<T, Problem> {
        let word = value.plain_text()?;
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        chosen.map(|(_, choice)| *choice).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            self.wanted(value, &format!("one of {}", names.join(", "))).suggest(word, names)
        })
    }

    fn wanted(&self, value: &Datum, what: &str) -> Problem {
        value.problem(format!("`{}` takes {what}, not `{}`", self.name, value.span.text()))
    }
}
