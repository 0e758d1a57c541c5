//! `runtests verify`.

use super::{ADDS, RIGHT, doubling, unanswered};
use crate::support::{Dir, Ran, runtests};

fn verify(suite: &Dir) -> Ran {
    runtests(&[&"verify", suite])
}

#[test]
fn a_sound_suite_passes_with_a_manual_test_in_it() {
    let suite = doubling()
        .with(&[("in/style/options.ss", "(manual \"Tidy?\")"), ("in/q2/options.ss", "(requires style)")]);
    verify(&suite).exits(0).says(&["1 manual test", "a repeated run agrees"]).never_says(&["warning"]);
}

#[test]
fn the_solution_must_earn_full_marks() {
    verify(&doubling().with(&[("solution/a.sh", ADDS)])).exits(1).says(&["the solution fails q2/t", "1/2"]);
    verify(&unanswered()).exits(1).says(&["q1/t is deferred", "runtests answers"]);
    let broken = [("in/q1/options.ss", "(diff dies)"), ("in/q1/dies", "#!/bin/sh\nexit 7")];
    verify(&doubling().with(&broken)).exits(3).says(&["q1/t could not be marked"]);
    let suite = doubling();
    std::fs::remove_dir_all(suite.join("solution")).unwrap();
    verify(&suite).exits(2).says(&["no solution/"]);
}

#[test]
fn each_variant_must_earn_what_it_says() {
    let rows = [
        (ADDS, "(total 1/3) (fails q2/t)", "v0 earns 0.33/1.33, as expected"),
        (ADDS, "(total 0.33)", "v1 earns 0.33/1.33, as expected"),
        (ADDS, "(fails q2)", "v2 earns 0.33/1.33, as expected"),
        (ADDS, "(total 1)", "expected a total of 1, but it earns 0.33"),
        (RIGHT, "(fails q2/t)", "q2/t should fail"),
        ("echo 0", "(fails q2/t)", "q1/t fails, but is not listed"),
    ];
    let suite = doubling().with(&[("in/q1/options.ss", "(value 1/3)")]);
    for (index, (code, expect, _)) in rows.iter().enumerate() {
        suite.write(&format!("variants/v{index}/a.sh"), code);
        suite.write(&format!("variants/v{index}/expect.ss"), expect);
    }
    verify(&suite).exits(1).says(&rows.map(|row| row.2));
}

#[test]
fn a_bad_expectation_is_a_suite_error() {
    let variants = [
        ("variants/a/a.sh", ""),
        ("variants/b/expect.ss", "(totl 1) (fails q2/u)"),
        ("variants/c/expect.ss", ""),
    ];
    verify(&doubling().with(&variants)).exits(2).says(&[
        "no expect.ss",
        "`total`?",
        "`q2/t`?",
        "nothing is expected",
    ]);
}

#[test]
fn a_run_that_does_not_repeat_is_reported() {
    let suite = unanswered().with(&[("solution/a.sh", "od -An -N16 -tx1 /dev/urandom")]);
    verify(&suite).exits(1).says(&["flaky"]);
}

#[test]
fn stale_answers_are_reported() {
    let suite = unanswered().with(&[
        ("answers/q1/t.out", "4\n"),
        ("answers/q2/t.out", "7\n"),
        ("answers/gone.out", ""),
    ]);
    verify(&suite).exits(1).says(&["q2/t: if its answer is stale", "answers/gone.out"]);
    runtests(&[&"verify", &suite.join("in/q1")]).exits(0);
}

#[test]
fn weak_tests_and_poor_timeouts_are_warnings() {
    let suite = doubling().with(&[
        ("solution/a.sh", &format!("[ -n \"$1\" ] && exit; {RIGHT}")),
        ("in/silent/options.ss", "(args quiet)\n(timeout 600)"),
        ("in/silent/output", ""),
    ]);
    verify(&suite)
        .exits(0)
        .says(&["an empty submission passes these tests\n    silent\n", "silent/options.ss:2) is far above"]);
}

#[test]
fn a_timeout_near_the_solutions_time_is_a_warning() {
    if !crate::support::have("python3") {
        return;
    }
    // It spins for a measured amount of CPU time, so the machine's load does not matter.
    let spin =
        "import time\nend = time.process_time() + 0.4\nwhile time.process_time() < end: pass\nprint(1)";
    let options = "(language python) (loadcode a.py) (timeout 1)";
    let suite =
        crate::support::dir(&[("in/options.ss", options), ("in/t/output", "1"), ("solution/a.py", spin)]);
    verify(&suite).exits(0).says(&["is too near"]);
}
