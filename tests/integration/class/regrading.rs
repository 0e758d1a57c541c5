//! Running `class` again reruns what changed, and nothing else.

use std::process::Command;

use super::{Course, HALF, RIGHT, course};
use crate::support::{finish, have};

/// The right answer, with a random line on stderr that shows whether a test ran again.
const TRACED: &str = "od -An -N8 -tx8 /dev/urandom >&2; read n; echo $((n * 2))\n";

/// The tests that `change` causes to run again for ana.
fn rerun_after(course: &Course, change: &[(&str, &str)]) -> String {
    let tests = || course.record("ana")["tests"].as_array().unwrap().clone();
    let before = tests();
    change.iter().for_each(|(name, text)| course.write(name, text));
    course.mark(&[]).exits(0);
    let trace = |test: &serde_json::Value| (test["id"].clone(), test["cases"][0]["stderr"].clone());
    let rerun = tests().into_iter().filter(|test| !before.iter().any(|old| trace(old) == trace(test)));
    rerun.map(|test| test["id"].as_str().unwrap().to_owned()).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_what_changed_runs_again() {
    let course = course(&[("ana", TRACED), ("bo", HALF)]);
    course.write("shared/data", "1");
    course.mark(&[]).exits(0);
    let exposed = format!("(expose {:?})", course.join("shared"));
    course.write("env/bin/sh", "#!/bin/sh\nexec /bin/sh \"$@\" # 1");
    course.write("env/lib/deep/module", "1");
    let toolchain = format!("(toolchain {:?})", course.join("env/bin/sh"));
    for (change, rerun) in [
        (&[][..], ""),
        (&[("handins/ana/a.sh", TRACED), ("a1/in/q1/t/input", "2\n")], ""),
        (&[("handins/bo/a.sh", RIGHT), ("handins/cy/a.sh", RIGHT)], ""),
        (&[("a1/in/q1/options.ss", "; heavier\n(value 3) (desc d) (hint h) (visibility public)")], ""),
        (&[("a1/in/q1/t/output", "4 \n")], "q1/t"),
        (&[("a1/in/q2/t/input", "3 \n")], "q2/t"),
        (&[("a1/in/q3/input", "1\n"), ("a1/in/q3/output", "2\n")], "q3"),
        (&[("a1/in/q2/options.ss", "(files data)"), ("a1/in/q2/data", "1")], "q2/t"),
        (&[("a1/in/q2/data", "2")], "q2/t"),
        (&[("a1/in/q2/options.ss", "(diff check)"), ("a1/in/q2/check", "#!/bin/sh\nexit 0")], "q2/t"),
        (&[("a1/in/q2/check", "#!/bin/sh\ntrue")], "q2/t"),
        (&[("a1/in/q2/options.ss", "(diff check) (value 2)")], ""),
        (&[("a1/in/q2/options.ss", "(diff sh judge) (value 2)"), ("a1/in/q2/judge", "exit 0")], "q2/t"),
        (&[("a1/in/q2/judge", "true")], "q2/t"),
        (&[("a1/in/q3/options.ss", &toolchain)], "q3"),
        (&[("env/bin/sh", "#!/bin/sh\nexec /bin/sh \"$@\" # 2")], "q3"),
        (&[("env/lib/deep/module", "2")], "q3"),
        (&[("a1/in/q3/options.ss", &exposed)], "q3"),
        (&[("shared/data", "22")], "q3"),
        (&[("a1/provided/extra", "")], "q1/t q2/t q3"),
        (&[("handins/ana/notes.txt", "")], "q1/t q2/t q3"),
    ] {
        assert_eq!(rerun_after(&course, change), rerun, "{change:?}");
    }
    assert_eq!(course.totals(), "ana=6, bo=6, cy=6");
}

#[test]
fn an_external_test_runs_again_for_what_it_can_read() {
    let course = course(&[("ana", "")]);
    course.remove("a1");
    let program = |line| format!("#!/bin/sh\nod -An -N8 -tx8 /dev/urandom >&2\n{line} >&3");
    course.write("a1/in/options.ss", "(language external)");
    course.write("a1/in/plain/test.exe", program("cat \"$testdir/mark\""));
    course.write("a1/in/plain/mark", "100");
    course.write("a1/in/curious/test.exe", program("echo $value"));
    course.mark(&[]).exits(0);
    assert_eq!(rerun_after(&course, &[("a1/in/options.ss", "(language external) (value 50)")]), "curious");
    assert_eq!(rerun_after(&course, &[("a1/in/plain/mark", "10")]), "plain");
    assert_eq!(course.totals(), "ana=30");
}

#[test]
fn a_rerun_says_whose_marks_moved_and_rewrites_nothing_else() {
    let course = course(&[("ana", RIGHT), ("bo", HALF)]);
    course.mark(&[]).exits(0).never_says(&["moved"]);
    let inode = |name| std::os::unix::fs::MetadataExt::ino(&course.join(name).metadata().unwrap());
    let before = inode("results/ana/record.json");
    course.write("handins/bo/a.sh", RIGHT);
    course.mark(&[]).exits(0).says(&["bo: 1 -> 2 (+1)"]).never_says(&["ana"]);
    assert_eq!(inode("results/ana/record.json"), before);
    course.mark(&[]).exits(0).says(&["Nothing had changed for 2"]).never_says(&["moved"]);
}

#[test]
fn an_error_does_not_destroy_an_earlier_result_and_is_tried_again() {
    let course = course(&[("ana", RIGHT), ("bo", HALF)]);
    course.mark(&[]).exits(0);
    course.write("a1/in/q2/options.ss", "(diff check)");
    course.write("a1/in/q2/check", "#!/bin/sh\nexit 9");
    course.write("handins/bo/a.sh", RIGHT);
    for _ in 0..2 {
        course.mark(&[]).exits(3).says(&["earlier result", "no mark"]).never_says(&["Nothing had changed"]);
        assert_eq!(course.totals(), "ana=2, bo=", "bo's earlier result was for other code");
    }
    assert!(course.column("status").starts_with("ana=error, so an earlier result is shown"));
    course.report(&["--format=markus"]).says(&["left out: ana, bo"]);
    course.write("a1/in/q2/check", "#!/bin/sh\nexit 0");
    course.mark(&[]).exits(0);
    assert_eq!(
        (course.totals(), course.column("status")),
        ("ana=2, bo=2".into(), "ana=marked, bo=marked".into())
    );
}

#[test]
fn marking_a_part_keeps_the_rest_unless_it_is_stale() {
    let course = course(&[("ana", RIGHT), ("bo", HALF)]);
    course.mark(&["--filter=q2"]).exits(0);
    assert_eq!(course.column("out_of"), "ana=1, bo=1");
    course.run(&["class", "a1/in/q1", "handins", "--out", "results"]).exits(0);
    assert_eq!(course.totals(), "ana=2, bo=1");
    course.write("handins/bo/a.sh", RIGHT);
    course.mark(&["--filter=q1"]).says(&["not marked yet"]);
    assert_eq!(course.totals(), "ana=2, bo=");
}

#[test]
fn a_student_missing_from_a_later_download_keeps_their_results() {
    let course = course(&[("ana", RIGHT), ("bo", HALF)]);
    course.mark(&[]).exits(0);
    course.remove("handins/bo");
    course.write("a1/in/q1/options.ss", "(value 2)");
    course.mark(&[]).exits(0).says(&["not in this download"]);
    assert_eq!((course.totals(), &course.record("bo")["earned"]), ("ana=3, bo=2".into(), &2.into()));
    course.remove("results/bo");
    course.mark(&[]).exits(0);
    assert_eq!(course.totals(), "ana=3");
}

#[test]
fn a_new_answer_settles_what_was_deferred() {
    let course = course(&[("ana", RIGHT), ("bo", HALF)]);
    course.remove("a1/in/q2/t/output");
    course.mark(&[]).exits(1).says(&["runtests review results"]);
    course.write("a1/answers/q2/t.out", "6\n");
    course.mark(&[]).exits(0);
    assert_eq!(course.totals(), "ana=2, bo=1");
}

#[test]
fn another_runtests_or_another_confinement_reruns_everything() {
    let course = course(&[("ana", RIGHT)]);
    course.mark(&["--no-sandbox"]).exits(0);
    course.mark(&[]).exits(0).never_says(&["Nothing had changed"]);
    course.mark(&["-j1"]).exits(0).says(&["Nothing had changed"]);
    // Copied by another process: a file that one of our threads had open to write could not be run.
    finish(Command::new("cp").arg(env!("CARGO_BIN_EXE_runtests")).arg(course.join("newer"))).exits(0);
    let mut newer = Command::new(course.join("newer"));
    newer.args(course.marking(&[]).get_args()).current_dir(course.path());
    finish(&mut newer).exits(0).never_says(&["Nothing had changed"]);
}

/// Each edit in turn moves ana's total to the one beside it.
#[track_caller]
fn follows(start: &[(&str, &str)], edits: &[(&str, &str, &str)]) {
    let course = Course(crate::support::dir(start));
    course.mark(&[]).exits(0);
    for (file, text, total) in edits {
        assert_ne!(course.totals(), format!("ana={total}"), "before {file}");
        course.write(file, text);
        course.mark(&[]).exits(0);
        assert_eq!(course.totals(), format!("ana={total}"), "after {file}");
    }
}

#[test]
fn cases_scripts_modules_and_answers_are_followed() {
    if !have("python3") {
        return;
    }
    let start = [
        ("handins/ana/a.py", "def f(): return 1\nif __name__ == '__main__': print(1)"),
        ("a1/in/options.ss", "(language python) (loadcode a.py)"),
        ("a1/in/function/options.ss", "(function f)"),
        ("a1/in/function/t/cases.ss", "(case () 1)"),
        ("a1/in/script/test.py", "import key\nresult, expected = f(), key.N"),
        ("a1/provided/key.py", "N = 1"),
        ("a1/in/program/input", ""),
        ("a1/answers/program.out", "1"),
    ];
    let edits = [
        ("a1/in/function/t/cases.ss", "(case () 2)", "2"),
        ("a1/provided/key.py", "N = 2", "1"),
        ("a1/answers/program.out", "2", "0"),
        ("a1/in/script/test.py", "result, expected = f(), 1", "1"),
    ];
    follows(&start, &edits);
}

#[test]
fn unit_files_and_their_helpers_are_followed_outside_the_hierarchy() {
    if !have("python3") {
        return;
    }
    let test = |check: &str| {
        format!(
            "import unittest, a, key\nclass T(unittest.TestCase):\n    def test(self): self.{check}(a.N, key.N)"
        )
    };
    let start = [
        ("handins/ana/a.py", "N = 1"),
        ("a1/in/t/options.ss", "(language python) (loadcode a.py) (unit ../../tests/test_a.py)"),
        ("a1/tests/test_a.py", &test("assertEqual")),
        ("a1/tests/key.py", "N = 1"),
    ];
    follows(&start, &[("a1/tests/key.py", "N = 2", "0"), ("a1/tests/test_a.py", &test("assertLess"), "1")]);
}

#[test]
fn a_staff_main_and_a_provided_header_are_followed() {
    if !have("gcc") {
        return;
    }
    let main =
        |sign: &str| format!("#include \"key.h\"\nint f(void);\nint main(void) {{ return f() {sign} N; }}");
    let start = [
        ("handins/ana/a.c", "int f(void) { return 1; }"),
        ("a1/in/options.ss", "(language c) (loadcode a.c)"),
        ("a1/in/t/test.c", &main("!=")),
        ("a1/provided/key.h", "#define N 1"),
    ];
    follows(&start, &[("a1/provided/key.h", "#define N 2", "0"), ("a1/in/t/test.c", &main("=="), "1")]);
}

#[test]
fn all_that_a_custom_language_reads_is_followed() {
    if !have("racket") {
        return;
    }
    let definitions = |bonus: u8| {
        format!(
            r#"#lang racket
            (require hierarchy-runner/common "../../shared.rkt")
            (provide initialize parse-option interpret-file run-test)
            (define (add table n) (hash-update! table 'sum (curry + n)) handled-marker)
            (define (initialize table) (hash-set! table 'sum {bonus}))
            (define (parse-option table name . values)
              (if (eq? name 'add) (add table (car (flatten values))) unhandled-marker))
            (define (interpret-file table file)
              (if (regexp-match? "n$" file) (add table (file->value file)) unhandled-marker))
            (define (run-test table) (values (+ base (hash-ref table 'sum)) ""))"#
        )
    };
    let shared = |base: u8| format!("#lang racket/base (provide base) (define base {base})");
    let start = [
        ("handins/ana/a", ""),
        ("a1/languages/sum/definitions.ss", &*definitions(0)),
        ("a1/shared.rkt", &shared(0)),
        ("a1/in/options.ss", "(language sum) (value 100) (add 0)"),
        ("a1/in/n", "0"),
        ("a1/in/t/options.ss", "(add 0)"),
        ("a1/in/t/n", "0"),
    ];
    let edits = [
        ("a1/languages/sum/definitions.ss", &*definitions(1), "1"),
        ("a1/in/n", "2", "3"),
        ("a1/in/options.ss", "(language sum) (value 100) (add 4)", "7"),
        ("a1/shared.rkt", &shared(8), "15"),
    ];
    follows(&start, &edits);
}
