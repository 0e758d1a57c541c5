//! The Racket languages, through the real binary. Racket is slow to start, so each test is a table.

mod files;
mod functions;
mod loading;
mod schemes;
mod scripts;

use crate::support::{Dir, Marks, dir, mark_paths};

/// DrRacket's three-line header for a teaching `level`.
fn header(level: &str, teachpacks: &str) -> String {
    format!(
        ";; saved by DrRacket\n;; in a form that it can read\n#reader(lib \"htdp-{level}-reader.ss\" \"lang\")\
         ((modname a) (read-case-sensitive #t) (teachpacks ({teachpacks})) \
         (htdp-settings #(#t constructor repeating-decimal #f #t none #f () #t)))\n"
    )
}

/// A test's id, its test.ss, the status or reason that it must have, and a phrase of its message.
type Row<'a> = (&'a str, &'a str, &'a str, &'a str);

/// Adds a script to `suite` for each row, marks `submission`, and checks every row.
#[track_caller]
fn check(suite: Dir, submission: &Dir, rows: &[Row]) -> Marks {
    rows.iter().for_each(|(id, script, ..)| suite.write(&format!("in/{id}/test.ss"), script));
    let marks = mark_paths(&suite, submission);
    let wrong: Vec<_> = (rows.iter().map(|row| (row, marks.test(row.0))))
        .filter(|((_, _, want, phrase), test)| {
            let has_outcome = test["status"] == *want || test["reason"] == *want;
            !has_outcome || !test["message"].as_str().unwrap().contains(phrase)
        })
        .map(|((id, _, want, phrase), test)| {
            format!("{id}: wanted {want} {phrase:?}, got {} {}", test["reason"], test["message"])
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    marks
}

/// A suite that tests a.rkt in `language`.
fn suite(language: &str) -> Dir {
    dir(&[("in/options.ss", &format!("(language {language}) (loadcode a.rkt) (timeout 2)"))])
}

/// The notes on a test's first case.
fn notes(marks: &Marks, id: &str) -> String {
    marks.test(id)["cases"][0]["notes"].to_string()
}
