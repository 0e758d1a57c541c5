//! Comparing output, checkers, endings, and how cases make a test's mark.

use crate::support::{Dir, Marks, dir, mark, mark_paths};

/// Each row is a test's options, what the program prints, what is expected, and how it must come out.
type Row<'a> = (&'a str, &'a str, &'a str, &'a str);

fn echoing(rows: &[Row]) -> Dir {
    let suite = dir(&[("in/options.ss", "(language command) (run cat) (timeout 20)")]);
    for (index, (options, printed, expected, _)) in rows.iter().enumerate() {
        for (name, content) in [("options.ss", options), ("input", printed), ("output", expected)] {
            suite.write(&format!("in/{index}/{name}"), content);
        }
    }
    suite
}

#[track_caller]
fn judged(suite: &Dir, rows: &[Row]) -> Marks {
    let ids: Vec<_> = (0..rows.len()).map(|index| index.to_string()).collect();
    let wanted: Vec<_> = ids.iter().zip(rows).map(|(id, row)| (id.as_str(), row.3)).collect();
    mark_paths(suite, &dir(&[("a", "")])).are(&wanted)
}

#[track_caller]
fn compared(rows: &[Row]) -> Marks {
    judged(&echoing(rows), rows)
}

const WRONG: &str = "wrong-answer";

#[test]
fn lines_exact_and_tokens() {
    compared(&[
        ("", "a \t\nb", "a\r\nb\r\n\r\n", "passed"),
        ("", "a\rb\r\nc\n", "\u{feff}a\nb\nc\n", "passed"),
        ("", " \n\n", "", "passed"),
        ("", " a\n", "a\n", WRONG),
        ("", "\na\n", "a\n", WRONG),
        ("", "a\n\nb\n", "a\nb\n", WRONG),
        ("", "a\nb\n", "a\n", WRONG),
        ("", "a\n", "a\nb\n", WRONG),
        ("", "", "a\n", WRONG),
        ("", "1.0\n", "1\n", WRONG),
        ("(compare exact)", "a\n", "a\n", "passed"),
        ("(compare exact)", "a", "a\n", WRONG),
        ("(compare exact)", "a\r\n", "a\n", WRONG),
        ("(compare exact)", "\n", "", WRONG),
        ("(compare exact ignore-case)", "A\n", "a\n", "passed"),
        ("(compare lines ignore-case)", "ÉTÉ STRASSE ΟΔΟΣ\n", "été straße οδος\n", "passed"),
        ("(compare tokens)", " a\n\nb\tc", "a b c\n", "passed"),
        ("(compare tokens)", "ab c", "a b c\n", WRONG),
        ("(compare tokens)", "a b", "a b c\n", WRONG),
    ])
    .says("6", &["line 2 is extra"])
    .says("7", &["line 2 is missing"])
    .says("11", &["should end with a newline"])
    .says("17", &["word 1 differs: expected a, saw ab"]);
}

#[test]
fn tolerance() {
    let near = "(tolerance 1e-3)";
    compared(&[
        (near, "mean=0.3334, (2.0, 4.0001cm).\n", "mean=0.3333, (2, 4cm).\n", "passed"),
        (near, "1000500.0\n", "1e6\n", "passed"),
        (near, "-0.0005\n", "0\n", "passed"),
        ("(tolerance 0.1)", "0.4\n", "0.3\n", "passed"),
        (near, "[1.+2.0001j 0.5001-0.7]\n", "[1.0001+2.j 0.5-0.7001]\n", "passed"),
        ("(tolerance 0)", "3.0\n", "3\n", "passed"),
        ("(tolerance 0)", "12345678901234567891\n", "12345678901234567890\n", WRONG),
        (near, "2026-10-10\n", "2025-10-10\n", WRONG),
        (near, "0.335\n", "0.333\n", WRONG),
        (near, "nan\n", "0.333\n", WRONG),
        (near, "1e999\n", "1e998\n", WRONG),
        (near, "4m\n", "4cm\n", WRONG),
        (near, "id100001\n", "id100000\n", WRONG),
        (near, "2025-01-05\n", "2024-01-05\n", WRONG),
        (near, "1 2\n", "1\n", WRONG),
    ]);
}

#[test]
fn any_order() {
    let (any, near) = ("(compare lines any-order)", "(compare lines any-order) (tolerance 0.1)");
    compared(&[
        (any, "b\na\na\n", "a\nb\na\n", "passed"),
        (any, "b\na\nb\n", "a\nb\na\n", WRONG),
        ("(compare tokens any-order ignore-case)", "B a", "A\nb\n", "passed"),
        (near, "x 0.52\ny 0.2\nx 0.1\n", "y 0.21\nx 0.11\nx 0.5\n", "passed"),
        // Sorting alone pairs these wrongly, and so does taking the first that fits.
        (near, "0.51 5\n0.50 3\n", "0.50 5\n0.51 3\n", "passed"),
        (near, "0.50 0.5\n0.51 0.35\n", "0.50 0.42\n0.51 0.58\n", "passed"),
        (near, "0.5\n0.5\n", "0.5\n0.9\n", WRONG),
        (near, "0.5\n0.5\n", "0.5\n", WRONG),
        ("(compare regex any-order)", "a1\nab\n", "a.\na\\d\n", "passed"),
        ("(compare regex any-order)", "ac\nab\n", "a.\na\\d\n", WRONG),
    ])
    .says("1", &["1 line is missing and 1 line is extra"]);
}

#[test]
fn patterns_match_the_whole_output() {
    let regex = "(compare regex)";
    compared(&[
        (regex, "took 12 ms\r\nok\r\n", "took \\d+ ms\r\nok\r\n", "passed"),
        (regex, "42\n", "^\\d+$", "passed"),
        (regex, "42\n", "\\d+\\n\n", "passed"),
        (regex, "42\n", "(?x) \\d+ # digits\n", "passed"),
        ("(compare regex ignore-case)", "YES", "yes|no\n", "passed"),
        (regex, "yes sir\n", "yes|no\n", WRONG),
        (regex, "x\n42\n", "^\\d+$\n", WRONG),
        (regex, "\\d+\n", "\\d+\n", WRONG),
    ]);
}

#[test]
fn a_long_wrong_answer_shows_where_it_differs() {
    let numbers =
        |left_out| (0..400_000).filter(|n| *n != left_out).map(|n| format!("{n}\n")).collect::<String>();
    let long = |middle| format!("{0}{middle}{0}", "x".repeat(100_000));
    let marks =
        compared(&[("", &numbers(300_000), &numbers(-1), WRONG), ("", &long("seen"), &long("want"), WRONG)]);
    let diff = |id| marks.test(id)["cases"][0]["diff"].as_str().unwrap();
    assert_eq!(diff("0"), "@ line 299999\n 299998\n 299999\n-300000\n 300001\n 300002");
    assert!(diff("1").contains("xwantx") && diff("1").contains("xseenx"), "{}", diff("1"));
    assert!(marks.ran.stdout.len() < 150_000);
}

#[test]
fn checkers() {
    let checkers = [
        ("[ \"$1|$(cat \"$2\")|$(cat \"$3\")\" = 'x y|seen|wanted' ]", "passed"),
        ("echo 200/3 >&3; echo close >&4", "66.67"),
        ("echo defer >&3", "deferred"),
        ("echo why not; exit 1", WRONG),
        ("echo Traceback >&2; exit 1", "error"),
        ("exit 2", "error"),
        ("echo 101 >&3", "error"),
        ("echo 0 100 >&3", "error"),
        ("echo 100 >&3; kill -SEGV $$", "error"),
    ];
    let mut rows: Vec<Row> =
        checkers.iter().map(|row| ("(diff check \"x y\")", "seen", "wanted", row.1)).collect();
    rows.extend([
        ("(diff check)", "a\n", "a\n", "passed"),
        ("(diff sh check.sh)", "a\n", "b\n", "25"),
        ("(diff diff -i)", "A\n", "a\n", "passed"),
        ("(diff diff -i)", "b\n", "a\n", WRONG),
    ]);
    let suite = echoing(&rows);
    for (index, (body, _)) in checkers.iter().enumerate() {
        suite.write(&format!("in/{index}/check"), format!("#!/bin/sh\n{body}\n"));
    }
    suite.write("in/9/check", "\u{feff}#!/bin/sh\r\ncmp -s \"$1\" \"$2\"\r\n");
    suite.write("in/10/check.sh", "echo 25 >&3\n");
    judged(&suite, &rows)
        .says("1", &["close"])
        .says("3", &["why not"])
        .says("4", &["check", "Traceback"])
        .exits(3);
}

#[test]
fn output_files_endings_and_cases() {
    let file = "(output-file out.txt wanted)";
    let marks = mark(
        &[
            ("in/options.ss", "(language command) (run sh) (timeout 20)"),
            ("in/file/options.ss", file),
            ("in/file/wanted", "4\n"),
            ("in/file/right/input", "echo noise; echo 4 > out.txt"),
            ("in/file/wrong/input", "echo 5 > out.txt"),
            ("in/file/absent/input", "true"),
            ("in/end/output", ""),
            ("in/end/signal/input", "kill -SEGV $$"),
            ("in/end/code/input", "echo oops >&2; exit 3"),
            ("in/end/wanted/input", "exit 0"),
            ("in/end/wanted/options.ss", "(exit-code 3)"),
            ("in/end/flood/input", "head -c 3000000 /dev/zero"),
            ("in/end/flood/options.ss", "(output-limit 1)"),
            ("in/cases/good.in", "echo 1"),
            ("in/cases/good.out", "1"),
            ("in/cases/bad.in", "echo 2"),
            ("in/cases/bad.out", "3"),
            ("in/cases/share/options.ss", ""),
            ("in/cases/all/options.ss", "(scoring all)"),
            ("in/cases/open/new.in", "echo 9"),
            ("in/cases/settled/new.in", "echo 9"),
            ("in/cases/settled/options.ss", "(scoring all)"),
        ],
        &[("a", "")],
    )
    .are(&[
        ("file/right", "passed"),
        ("file/wrong", WRONG),
        ("file/absent", WRONG),
        ("end/signal", "runtime-error"),
        ("end/code", "runtime-error"),
        ("end/wanted", "runtime-error"),
        ("end/flood", "output-limit"),
        ("cases/share", "50"),
        ("cases/all", "0"),
        ("cases/open", "deferred"),
        ("cases/settled", "0"),
    ])
    .says("file/wrong", &["out.txt: line 1 differs"])
    .says("file/absent", &["did not write the file out.txt"])
    .says("end/signal", &["segmentation fault"])
    .says("end/code", &["exit code 3", "oops"])
    .says("cases/share", &["case bad"]);
    assert_eq!(marks.test("end/flood")["cases"][0]["limit"], "output");
}

#[test]
fn prerequisites_pass_their_state_along_a_chain() {
    compared(&[
        ("(requires 1)", "", "", "skipped"),
        ("(requires 2 4)", "", "", "skipped"),
        ("", "a", "b", "failed"),
        ("(requires 4 5)", "", "", "deferred"),
        ("(manual \"Tidy?\")", "", "", "deferred"),
        ("(requires 6)", "", "", "passed"),
        ("", "", "", "passed"),
    ]);
}
