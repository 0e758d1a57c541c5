//! The names that course systems give to the entries of a bulk download.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

/// A system that makes bulk downloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "each is a product's name")]
pub enum System {
    Canvas,
    Moodle,
    Brightspace,
}

/// What the name of one entry says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DownloadName {
    /// Which system named it.
    pub system: System,
    /// The student's name, as that system writes it.
    pub student: String,
    /// The student's number in that system.
    pub id: String,
    /// The student's own name for the file; empty for a folder of files.
    pub file: String,
    /// Larger for a later upload: Canvas's file number, or Brightspace's time. 0 if unknown.
    pub order: u64,
    /// Brightspace's date as written, which is the same for all files of one attempt.
    pub attempt: String,
    /// Whether Canvas says that it came after the deadline.
    pub late: bool,
}

/// Reads the name of a top-level entry, if it is in the form of a known system.
pub fn parse_download_name(name: &str) -> Option<DownloadName> {
    // Compiling the patterns would take longer than listing most plain classes.
    if !name.contains(['_', '-']) || !name.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    // A student's file may have any name, even one in another form. Moodle's form can start
    // anywhere in a name, so it is tried last.
    canvas(name).or_else(|| brightspace(name)).or_else(|| moodle(name))
}

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?s){text}")).expect("the pattern is valid")
}

fn named(system: System, student: &str, id: &str, file: &str) -> DownloadName {
    let (student, id, file) = (student.trim().into(), id.into(), file.into());
    DownloadName { system, student, id, file, order: 0, attempt: String::new(), late: false }
}

fn canvas(name: &str) -> Option<DownloadName> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^([^ ]*?)(?:_LATE|_late)?_([0-9]+)_(?:([0-9]+)_(.+)|((?:text|link)\.html))$")
    });
    let parts = FORM.captures(name)?;
    let file = parts.get(4).or(parts.get(5))?.as_str();
    let order = parts.get(3).and_then(|number| number.as_str().parse().ok()).unwrap_or(0);
    let is_moodle = parts[1].contains("_assignsubmission_") || file.starts_with("assignsubmission_");
    let late = name[parts[1].len()..].starts_with("_LATE") || name[parts[1].len()..].starts_with("_late");
    (!is_moodle).then(|| DownloadName { order, late, ..named(System::Canvas, &parts[1], &parts[2], file) })
}

fn moodle(name: &str) -> Option<DownloadName> {
    static FORM: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(.*?)_([0-9]+)_assignsubmission_[a-z0-9]+(?:_(.*))?$"));
    let parts = FORM.captures(name)?;
    Some(named(System::Moodle, &parts[1], &parts[2], parts.get(3).map_or("", |file| file.as_str())))
}

fn brightspace(name: &str) -> Option<DownloadName> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^([0-9]+)-[0-9]+ - (.+?) ?- ((?:[^-]* )?20[0-9]{2}(?:-[0-9]{2}){0,2},? [^-]+?)(?: - (.+))?$",
        )
    });
    let parts = FORM.captures(name)?;
    let file = parts.get(4).map_or("", |file| file.as_str());
    let (order, attempt) = (time_of(&parts[3]).unwrap_or(0), parts[3].to_owned());
    Some(DownloadName { order, attempt, ..named(System::Brightspace, &parts[2], &parts[1], file) })
}

/// `Oct 10, 2025 1022 AM`, `10 October 2025 22_22` or `2025-10-10 2222`, as the number YYYYMMDDHHMM.
fn time_of(date: &str) -> Option<u64> {
    const MONTHS: [&str; 12] = [
        "jan ene",
        "feb fév",
        "mar mär mrt",
        "apr avr abr",
        "may mai mei",
        "jun juin",
        "jul juil",
        "aug aoû ago",
        "sep set",
        "oct okt out",
        "nov",
        "dec déc dez dic",
    ];
    let date = crate::submission::fold(date);
    let words: Vec<_> = date.split(|c: char| !c.is_alphabetic()).collect();
    let month = MONTHS
        .iter()
        .position(|starts| starts.split(' ').any(|start| words.iter().any(|word| word.starts_with(start))));
    let numbers: Vec<_> = date.split(|c: char| !c.is_ascii_digit()).filter(|text| !text.is_empty()).collect();
    let number = |text: &str| text.parse::<u16>().ok().map(u64::from);
    let (year, month, day, clock) = match (month, &numbers[..]) {
        (Some(month), [day, year, clock @ ..]) => (number(year)?, month as u64 + 1, number(day)?, clock),
        (None, [year, month, day, clock @ ..]) if year.len() == 4 => {
            (number(year)?, number(month)?, number(day)?, clock)
        }
        _ => return None,
    };
    let clock = match clock {
        [hour, minute, ..] if hour.len() <= 2 => number(hour)? * 100 + number(minute)?,
        _ => number(clock.first()?)?,
    };
    let plain = date.replace('.', "");
    let says = |half| plain.split(|c: char| !c.is_alphabetic()).any(|word| word == half);
    let clock = match (says("am"), says("pm")) {
        (true, _) => clock % 1200,
        (_, true) => clock % 1200 + 1200,
        _ => clock,
    };
    Some(((year * 100 + month) * 100 + day) * 10_000 + clock)
}
