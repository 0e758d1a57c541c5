//! The reports of one submission, in every format.

mod command;
mod marksheet;
mod platforms;
mod text;

use crate::support::{Dir, Ran, command, dir, finish};

/// Text that would break out of a terminal, a page, XML, TAP or a marksheet.
const HOSTILE: &str =
    "\0\x1b[2J\u{9b}\u{202e}<script>alert(1)</script>]]>\u{ffff}\n  ...\nok 9\n ** Question q1: 9/9\n";

/// An assignment `a1` whose program is `cat`, with these further files, and a submission `sub`.
fn echoing(files: &[(&str, &str)]) -> Dir {
    dir(&[("a1/in/options.ss", "(language command) (run cat) (timeout 20)"), ("sub/a.txt", "mine\n")])
        .with(files)
}

/// A test of each status but `error`, one of which prints [`HOSTILE`].
fn mixed() -> Dir {
    echoing(&[
        ("a1/in/q1/options.ss", "(desc Tables)"),
        ("a1/in/q1/right/input", "4\n"),
        ("a1/in/q1/right/output", "4\n"),
        ("a1/in/q1/wrong/options.ss", "(desc \"a # sign\") (hint \"count the spaces\")"),
        ("a1/in/q1/wrong/input", "top\nthe  3\n"),
        ("a1/in/q1/wrong/output", "top\nthe 3\n"),
        ("a1/in/q2/hostile/input", HOSTILE),
        ("a1/in/q2/hostile/output", "calm\n"),
        ("a1/in/q2/later/options.ss", "(requires q1)"),
        ("a1/in/q2/later/output", ""),
        ("a1/in/q3/style/options.ss", "(manual \"Clear names?\")"),
    ])
}

/// Marks `sub` against `a1`.
fn report(place: &Dir, flags: &[&str]) -> Ran {
    finish(command(&[&"a1", &"sub"]).args(flags).current_dir(place.path()))
}

const FORMATS: [&str; 9] =
    ["text", "json", "marksheet", "html", "junit", "tap", "gradescope", "prairielearn", "autolab"];

#[test]
fn no_format_passes_control_characters_on() {
    let place = mixed();
    for format in FORMATS {
        let ran = report(&place, &["--format", format, "-vv"]).exits(1).says(&["ok 9"]);
        ran.never_says(&["\0", "\x1b", "\u{9b}", "\u{202e}", "\u{ffff}", "\nok 9", "\n ** Question q1: 9/9"]);
    }
    report(&place, &["--format=html"]).says(&["&lt;script&gt;", "1/5"]).never_says(&["<script", "://"]);
}

#[test]
fn students_see_only_what_visibility_allows() {
    let place = echoing(&[
        (
            "a1/in/q1/options.ss",
            "(visibility mark-only) (desc described) (hint secret-hint) (run cat -- -) (env X secret-env)",
        ),
        ("a1/in/q1/t/input", "secret-input"),
        ("a1/in/q1/t/output", "secret-output"),
        ("a1/in/q2/options.ss", "(visibility hidden) (desc secret-desc)"),
        ("a1/in/q2/secret-pass/output", ""),
        ("a1/in/q2/secret-fail/output", "secret-output"),
        ("a1/in/q3/options.ss", "(requires q2/secret-fail)"),
        ("a1/in/q3/output", ""),
    ]);
    report(&place, &[]).says(&["secret-input", "secret-hint", "q2/secret-fail"]);
    for format in FORMATS {
        let ran = report(&place, &["--format", format, "--audience=student", "--verbosity=4"]);
        ran.exits(1).says(&["described"]).never_says(&["secret"]);
    }
    for format in ["prairielearn", "autolab"] {
        report(&place, &["--format", format, "--verbosity=4"]).never_says(&["secret"]);
    }
    let seen = report(&place, &["--format=json", "--audience=student"]).marks().total(1.0, 4.0);
    seen.are(&[("q1/t", "0"), ("q3", "skipped")]);

    let tests = report(&place, &["--format=gradescope"]).marks().tests().to_vec();
    let visibility: Vec<_> = tests.iter().map(|test| test["visibility"].as_str().unwrap()).collect();
    assert_eq!(visibility, ["visible", "hidden", "hidden", "visible"]);
    assert!(!format!("{}{}", tests[0], tests[3]).contains("secret"), "{tests:?}");
    assert!(tests[1]["output"].as_str().unwrap().contains("secret-output"));
}

#[test]
fn students_are_told_only_of_repairs_for_tests_that_they_see() {
    let place = echoing(&[
        ("a1/in/output", ""),
        ("a1/in/q1/options.ss", "(visibility hidden) (loadcode secret.txt)"),
        ("a1/in/q2/options.ss", "(visibility hidden) (loadcode both.txt)"),
        ("a1/in/q3/options.ss", "(loadcode both.txt)"),
        ("sub/secret-2.txt", ""),
        ("sub/both-2.txt", ""),
    ]);
    report(&place, &[]).says(&["as secret.txt"]);
    for format in FORMATS {
        let ran = report(&place, &["--audience=student", "-j1", "--format", format]).exits(0);
        ran.says(&["used both-2.txt as both.txt"]).never_says(&["secret"]);
    }
}
