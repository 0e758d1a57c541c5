//! BitterSuite's marksheet, `mark-scheme` and `computeMarks-postprocess`.

use super::{echoing, mixed, report};
use crate::support::{Dir, Ran, have};

fn sheet(place: &Dir) -> Ran {
    report(place, &["--format=marksheet"])
}

#[test]
fn totals_entries_and_differences() {
    let long = format!("(desc \"{}\")", "many words ".repeat(20));
    let ran =
        sheet(&mixed().with(&[("a1/in/q4/deep/er/options.ss", &long), ("a1/in/q4/output", "")])).says(&[
            "2/6   Total Mark\n\n ** Question q1: 1/2\n ** Question q2: 0/2\n",
            "\n(Question q1, Test right, 1 marks): Tables: Passed\n",
            "\n(Question q1, Test wrong, 1 marks): a # sign: FAILED; line 2 differs\n",
            &format!("\n    {:35} | the··3\n", "the·3"),
            "\n(Question q4, Test deep_er, 1 marks): many words",
            "\n    many words",
        ]);
    assert!(ran.stdout.lines().all(|line| line.chars().count() <= 78), "{}", ran.stdout);
    assert_eq!(ran.stdout.matches("** Question").count(), 4);
}

#[test]
fn the_mark_scheme_comes_first() {
    let scheme = "\u{feff}\"Total\" $te/$to, $t1e of $tq1o, twice $((te * 2)), \\$5 $student\r\n";
    let place = mixed().with(&[("a1/mark-scheme", scheme)]);
    assert!(sheet(&place).stdout.starts_with("\"Total\" $te/$to,"));
    place.write("a1/config.ss", "(interpret-mark-scheme true) (print-by-question false)");
    let ran = sheet(&place).never_says(&["** Question"]);
    assert!(ran.stdout.starts_with("\"Total\" 1/5, 1 of 2, twice 2, $5\n\n1/5"), "{}", ran.stdout);

    place.write("a1/mark-scheme", "${unclosed\n");
    sheet(&place).exits(3).says(&["mark-scheme", "bash failed", "1/5   Total Mark"]);
    if have("groff") {
        place.write("a1/config.ss", "(interpret-mark-scheme true) (nroff-mark-scheme true)");
        place.write("a1/mark-scheme", ".B\n.ft B\ncafé\nearned\n$te\n");
        assert!(sheet(&place).stdout.starts_with("café earned 1\n\n1/5"));
    }
}

#[test]
fn files_are_kept_and_printed() {
    let script = format!(
        "#!/bin/sh\r\nprintf 'one\\ntwo\\n' > 'a note'\r\nkeepFile 'a note' 1\r\necho quiet > q; keepFile q\r\n\
         echo {} > wide; keepFile -f wide 5\r\ncd /; printFile a.txt\r\nprintFile absent.txt\r\n",
        "w".repeat(80)
    );
    let place =
        echoing(&[("a1/in/t/output", ""), ("a1/computeMarks-postprocess", &script), ("sub/b.bin", "\0")]);
    sheet(&place)
        .exits(0)
        .says(&[
            "= a note =====\n    one\n    [the rest",
            "\n    wwwwww\n",
            "= a.txt =====\n    mine\n",
            "no such file",
        ])
        .never_says(&["two", "quiet", "b.bin"]);

    place.write("a1/config.ss", "(print-submit-files true)");
    place.write("a1/computeMarks-postprocess", "#!/bin/sh\necho changed > a.txt; echo broken >&2; exit 4\n");
    sheet(&place).exits(3).says(&["1/1   Total Mark", "    mine\n", "[not text: 1 bytes]", "broken"]);
    assert_eq!(place.read("sub/a.txt"), "mine\n");
}

#[test]
fn a_custom_language_keeps_its_files_before_the_assignment_does() {
    if !have("racket") {
        return;
    }
    let definitions = "#lang racket/base
(provide initialize parse-option interpret-file run-test)
(define (initialize table) (void))
(define (parse-option table key . values) 'not-handled)
(define (interpret-file table file) 'not-handled)
(define (run-test table) (values 100 \"\"))";
    let place = echoing(&[
        ("a1/in/options.ss", "(language easy)"),
        ("a1/in/t/options.ss", ""),
        ("a1/languages/easy/definitions.ss", definitions),
        ("a1/languages/easy/computeMarks-postprocess", "#!/bin/sh\necho first > f; keepFile f 1\n"),
        ("a1/computeMarks-postprocess", "#!/bin/sh\necho \"$student $te\" > g; keepFile g 1\n"),
    ]);
    sheet(&place).exits(0).says(&["    first\n\n===== g =====\n    sub 1\n"]);
}

#[test]
fn a_mark_that_is_not_known_is_no_number() {
    let place = echoing(&[
        ("a1/in/output", ""),
        ("a1/in/q1/fine/input", ""),
        ("a1/in/q1/broken/options.ss", "(run no-such-tool) (visibility hidden)"),
        ("a1/in/q2/options.ss", "(manual Style)"),
        ("a1/in/q3/fine/input", ""),
        ("a1/in/q3/style/options.ss", "(manual Style)"),
    ]);
    for audience in ["--audience=staff", "--audience=student"] {
        let lines = [
            "?/5   Total Mark",
            " ** Question q1: ?/2\n",
            " ** Question q2: ?/1\n",
            " ** Question q3: 1/2\n",
        ];
        report(&place, &["--format=marksheet", audience]).exits(3).says(&lines);
    }
    report(&place, &["-q", "--filter=q1/broken"]).says(&["Total ?/1"]);
    report(&place, &["--format=junit", "--filter=q1/broken"]).never_says(&["earned"]);
}
