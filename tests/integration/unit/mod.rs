//! `unit` in Python. JUnit's tests are with Java's.

mod cheating;
mod with_pytest;
mod with_unittest;

use crate::support::{Marks, mark};

const OPTIONS: (&str, &str) =
    ("in/options.ss", r#"(language python) (loadcode "a.py") (timeout 1) (memory 100)"#);
const UNIT: (&str, &str) = ("in/t/options.ss", r#"(unit "test_a.py")"#);

/// Marks `code`, as `a.py`, by one file of tests.
#[track_caller]
fn mark_by(tests: &str, code: &str) -> Marks {
    mark(&[OPTIONS, UNIT, ("in/t/test_a.py", tests)], &[("a.py", code)])
}

/// The test `t` has exactly these cases, each with its reason or else `passed`.
#[track_caller]
fn cases_are(marks: Marks, wanted: &[(&str, &str)]) -> Marks {
    let cases = marks.test("t")["cases"].as_array().unwrap().iter();
    let seen = cases.map(|case| {
        (case["name"].as_str().unwrap(), case["reason"].as_str().or(case["status"].as_str()).unwrap())
    });
    assert_eq!(seen.collect::<Vec<_>>(), wanted, "{:#}", marks.record);
    marks
}
