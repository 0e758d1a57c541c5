//! The results that hosted platforms read: Gradescope, PrairieLearn and Autolab.
//!
//! None of them has a way to say that a mark is unknown, so such a mark is left out, never made 0.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::wording::{self, title};
use super::{Audience, Options, detail, harmless, text};
use crate::judge::clip;
use crate::mark::{self, Exact};
use crate::record::{Record, Status, TestRecord, Visibility};

/// PrairieLearn rejects a result over 1 MiB. The others are held to the same.
const MAX_BYTES: usize = 1_000_000;
const SUMMARY_BYTES: usize = 20_000;

/// A test, or a whole question where the tests are too many to list.
struct Row {
    name: String,
    desc: String,
    earned: Option<Exact>,
    possible: Exact,
    passed: bool,
    hidden: bool,
    output: String,
}

impl Row {
    fn of(test: &TestRecord, verbosity: u8) -> Self {
        let detail = detail::plain(test, verbosity);
        Self {
            name: title(&test.id, "", ""),
            desc: title("", "", &test.desc),
            earned: test.earned.clone(),
            possible: test.value.clone(),
            passed: test.status == Status::Passed,
            hidden: test.visibility == Visibility::Hidden,
            output: wording::unmarked(test.status).map(|why| format!("{why}\n{detail}")).unwrap_or(detail),
        }
    }
}

/// Writes `result` with as much under `tests` as fits: shorter outputs first, and then fewer rows.
fn write_within_limit(
    mut result: Value,
    rows: &[Row],
    record: &Record,
    entry: impl Fn(&Row, &str) -> Value,
    out: &mut dyn Write,
) -> io::Result<()> {
    let questions = record.questions.iter().map(|question| Row {
        name: title(&question.id, "", ""),
        desc: String::new(),
        earned: question.complete.then(|| question.earned.clone()),
        possible: question.possible.clone(),
        passed: question.earned == question.possible,
        hidden: false,
        output: String::new(),
    });
    let questions: Vec<_> = questions.collect();
    let shorter = [65_536, 4096, 1024, 256, 64, 0].map(|size| (rows, size));
    for (rows, size) in shorter.into_iter().chain([(&questions[..], 0), (&[], 0)]) {
        result["tests"] = rows.iter().map(|row| entry(row, &clip(&row.output, size))).collect();
        let text = without_nulls(&result).to_string();
        if text.len() < MAX_BYTES || rows.is_empty() {
            return writeln!(out, "{text}");
        }
    }
    Ok(())
}

fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        Value::Object(fields) => fields
            .iter()
            .filter(|(_, field)| !field.is_null())
            .map(|(name, field)| (name, without_nulls(field)))
            .collect(),
        other => other.clone(),
    }
}

/// What a student is told above the tests.
fn summary(record: &Record) -> String {
    let lines: Vec<_> = wording::remarks(record).chain(record.notes.clone()).collect();
    harmless(&clip(&lines.join("\n"), SUMMARY_BYTES)).into_owned()
}

/// Students read this whoever asked for it. Gradescope itself keeps a hidden test from them, so only
/// that is taken from the record as it stands.
pub fn gradescope(record: &Record, verbosity: u8, out: &mut dyn Write) -> io::Result<()> {
    let seen = Audience::Student.view(record);
    let mut listed = seen.tests.iter();
    let tests = record.tests.iter().filter_map(|test| match test.visibility {
        Visibility::Hidden => Some(test),
        _ => listed.next(),
    });
    let rows: Vec<_> = tests.map(|test| Row::of(test, verbosity)).collect();
    let entry = |row: &Row, output: &str| {
        json!({
            "name": title(&row.name, ": ", &row.desc),
            "score": row.earned.as_ref().map(mark::to_f64),
            "max_score": mark::to_f64(&row.possible),
            "status": row.earned.as_ref().map(|_| if row.passed { "passed" } else { "failed" }),
            "output": output,
            "output_format": "text",
            "visibility": if row.hidden { "hidden" } else { "visible" },
        })
    };
    let result =
        json!({ "score": mark::to_f64(&record.earned), "output": summary(&seen), "output_format": "text" });
    write_within_limit(result, &rows, &seen, entry, out)
}

/// `whole` is the record that `seen` was cut from: an error in a hidden test counts too.
pub fn prairielearn(seen: &Record, whole: &Record, verbosity: u8, out: &mut dyn Write) -> io::Result<()> {
    let result = if whole.tests.iter().any(|test| test.status == Status::Error) {
        let why =
            "This could not be marked, which is not the submission's fault. Please tell the course staff.";
        json!({ "gradable": false, "format_errors": [why], "message": summary(seen) })
    } else {
        let score = match whole.possible == Exact::default() {
            true => f64::from(whole.tests.iter().all(|test| test.status == Status::Passed)),
            false => mark::to_f64(&(&whole.earned / &whole.possible)),
        };
        json!({ "gradable": true, "score": score, "message": summary(seen) })
    };
    let rows: Vec<_> = seen.tests.iter().map(|test| Row::of(test, verbosity)).collect();
    let entry = |row: &Row, output: &str| {
        json!({
            "name": row.name,
            "description": row.desc,
            "points": row.earned.as_ref().map(mark::to_f64),
            "max_points": mark::to_f64(&row.possible),
            "message": row.earned.is_none().then_some("This has no mark yet."),
            "output": output,
        })
    };
    write_within_limit(result, &rows, seen, entry, out)
}

/// The scores come from `whole`, since Autolab's total is their sum and must count hidden questions.
pub fn autolab(seen: &Record, whole: &Record, verbosity: u8, out: &mut dyn Write) -> io::Result<()> {
    let marked = whole.questions.iter().filter(|question| question.complete);
    // Autolab puts quotes around any word before a colon, even in a string, but leaves an escape alone.
    let scores = marked.map(|question| {
        format!(
            "{}:{}",
            json!(question.id).to_string().replace(':', r"\u003a"),
            mark::to_f64(&question.earned)
        )
    });
    let scores = format!(r#"{{"scores":{{{}}}}}"#, scores.collect::<Vec<_>>().join(","));
    let mut feedback = termcolor::NoColor::new(Vec::new());
    text::write(seen, &Options { verbosity, ..Options::default() }, &mut feedback)?;
    let feedback = String::from_utf8_lossy(feedback.get_ref());
    writeln!(out, "{}\n{scores}", clip(&feedback, MAX_BYTES.saturating_sub(scores.len() + 100)))
}
