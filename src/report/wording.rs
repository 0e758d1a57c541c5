//! The short phrases that several formats share.

use super::harmless_line;
use crate::mark::{self, Exact};
use crate::record::{Question, Record, Status, TestRecord};

/// Marks as `3/5`, or `?/5` when they are not known.
pub fn out_of(earned: Option<&Exact>, possible: &Exact) -> String {
    let earned = earned.map_or("?".into(), |earned| mark::show(earned).to_string());
    format!("{earned}/{}", mark::show(possible))
}

/// A question's marks. One that has no marked test must not read as a zero.
pub fn question_marks(question: &Question, tests: &[TestRecord]) -> String {
    let known = tests.iter().any(|test| test.earned.is_some());
    out_of(known.then_some(&question.earned), &question.possible)
}

/// The total. With no marked test it must not read as a zero either.
pub fn total(record: &Record) -> String {
    let known = record.complete
        || record.earned != Exact::default()
        || record.tests.iter().any(|test| test.earned.is_some());
    out_of(known.then_some(&record.earned), &record.possible)
}

/// `1 test` or `2 tests`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// An id and its description, on one harmless line.
pub fn title(id: &str, separator: &str, desc: &str) -> String {
    let desc = desc.split_whitespace().collect::<Vec<_>>().join(" ");
    harmless_line(&if desc.is_empty() { id.into() } else { format!("{id}{separator}{desc}") }).into_owned()
}

/// A test's description, unless it only inherits the one shown above it.
pub fn own_desc<'a>(test: &'a TestRecord, question: &Question) -> &'a str {
    if test.desc == question.desc { "" } else { &test.desc }
}

/// The character that stands for a status.
pub fn symbol(status: Status) -> char {
    match status {
        Status::Passed => '✓',
        Status::Partial | Status::Failed => '✗',
        Status::Skipped => '-',
        Status::Deferred => '?',
        Status::Error => '!',
    }
}

/// What a reader must know of a test that has no mark.
pub fn unmarked(status: Status) -> Option<&'static str> {
    match status {
        Status::Deferred => Some("deferred: a person will mark this"),
        Status::Error => Some("error: this could not be marked, which is not the submission's fault"),
        _ => None,
    }
}

/// Why the total is not final, if it is not.
pub fn not_final(record: &Record) -> Option<String> {
    let causes = [(Status::Deferred, "deferred to a person"), (Status::Error, "could not be marked")];
    let cause = |(status, what)| match record.tests.iter().filter(|test| test.status == status).count() {
        0 => None,
        count => Some(format!("{} {what}", counted(count, "test"))),
    };
    let causes: Vec<_> = causes.into_iter().filter_map(cause).collect();
    let why = if causes.is_empty() { "a hidden test has no mark yet".into() } else { causes.join(", ") };
    (!record.complete).then(|| format!("Not final: {why}."))
}

/// A sentence on the part of the total that the listed tests do not account for, if there is one.
pub fn hidden_part(record: &Record) -> Option<String> {
    let hidden = &record.possible - record.tests.iter().map(|test| &test.value).sum::<Exact>();
    (hidden != Exact::default())
        .then(|| format!("The total includes hidden tests worth {}.", mark::show(&hidden)))
}

/// What is said under the total.
pub fn remarks(record: &Record) -> impl Iterator<Item = String> {
    not_final(record).into_iter().chain(hidden_part(record))
}

/// Each question with its tests.
pub fn by_question(record: &Record) -> impl Iterator<Item = (&Question, &[TestRecord])> {
    record.questions.iter().zip(record.tests.chunk_by(|a, b| a.question() == b.question()))
}

/// A status or a reason as the record spells it, and nothing for none.
pub fn name_of(variant: impl serde::Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| name.as_str().map(String::from)).unwrap_or_default()
}
