//! `runtests answers`.

use super::{ADDS, RIGHT, unanswered};
use crate::support::{Dir, Ran, runtests};

fn answers(suite: &Dir) -> Ran {
    runtests(&[&"answers", suite])
}

#[test]
fn writes_only_what_is_missing_and_then_shows_changes() {
    let suite = unanswered().with(&[
        ("in/q1/t/output", "4\n"),
        ("in/q3/options.ss", "(requires q2)"),
        ("in/q3/a.in", "5\n"),
        ("in/q3/b.in", "6\n"),
        ("in/q3/b.out", "12\n"),
    ]);
    answers(&suite).exits(0).says(&["2 answers changed"]);
    assert_eq!([suite.read("answers/q2/t.out"), suite.read("answers/q3/a.out")], ["6\n", "10\n"]);
    runtests(&[&"verify", &suite]).exits(0);
    answers(&suite).exits(0).says(&["0 answers changed, 2 unchanged"]);

    suite.write("solution/a.sh", ADDS);
    runtests(&[&"answers", &suite.join("in/q3")]).exits(0).says(&["- 10\n", "+ 7\n"]);
    assert_eq!([suite.read("answers/q2/t.out"), suite.read("answers/q3/a.out")], ["6\n", "7\n"]);
}

#[test]
fn never_records_a_failed_run() {
    let suite = unanswered().with(&[("answers/q1/t.out", "4\n"), ("solution/a.sh", "echo 9; exit 1")]);
    runtests(&[&"answers", &suite, &"--force"]).exits(1).says(&["q1/t: the solution failed"]);
    assert_eq!(suite.read("answers/q1/t.out"), "4\n");
    assert!(!suite.join("answers/q2/t.out").exists());
}

#[test]
fn an_edited_answer_needs_force() {
    let suite = unanswered().with(&[("answers/q1/t.out", "by hand\n")]);
    answers(&suite).exits(1).says(&["--force"]);
    suite.write("answers/q2/t.out", "edited\n");
    answers(&suite).exits(1);
    assert_eq!([suite.read("answers/q1/t.out"), suite.read("answers/q2/t.out")], ["by hand\n", "edited\n"]);
    runtests(&[&"answers", &suite, &"--force"]).exits(0);
    assert_eq!([suite.read("answers/q1/t.out"), suite.read("answers/q2/t.out")], ["4\n", "6\n"]);
}

#[test]
fn a_pattern_is_recorded_literally_and_may_be_loosened() {
    let suite =
        unanswered().with(&[("in/q1/options.ss", "(compare regex)"), ("solution/a.sh", "echo '(1+1)'")]);
    answers(&suite).exits(0);
    runtests(&[&suite]).exits(0);
    suite.write("answers/q1/t.out", ".1.1.\n");
    answers(&suite).exits(0);
    assert_eq!(suite.read("answers/q1/t.out"), ".1.1.\n");
}

#[test]
fn keeps_large_and_binary_output_whole() {
    let suite = unanswered().with(&[("solution/a.sh", "seq 50000; printf '\\377\\033[2J'")]);
    answers(&suite).exits(0).never_says(&["\u{1b}", "49999"]);
    assert!(std::fs::read(suite.join("answers/q1/t.out")).unwrap().ends_with(b"\n50000\n\xff\x1b[2J"));
}

#[test]
fn removes_its_own_unused_answers_only() {
    let suite = unanswered().with(&[("solution/a.sh", RIGHT), ("answers/mine.out", "kept")]);
    answers(&suite).exits(0);
    std::fs::remove_dir_all(suite.join("in/q2")).unwrap();
    runtests(&[&"answers", &suite, &"--force"]).exits(0).says(&["removed", "mine.out"]);
    assert!(!suite.join("answers/q2/t.out").exists() && suite.join("answers/mine.out").exists());
}

#[test]
fn output_too_long_for_a_pattern_is_not_recorded() {
    let options = "(language command) (run seq 100000) (compare regex)";
    let suite = crate::support::dir(&[("in/options.ss", options), ("in/t/input", ""), ("solution/a", "")]);
    answers(&suite).exits(1).says(&["makes no pattern"]);
    assert!(!suite.join("answers/t.out").exists());
}
