//! Files as DrRacket and other editors save them.

use super::{check, header, suite};
use crate::support::{dir, have, runtests};

/// A byte string in the editor format, which counts a closing NUL unless it is `raw`.
fn counted(bytes: &[u8], raw: bool) -> String {
    let bytes = [bytes, if raw { b"" } else { b"\0" }].concat();
    format!("{} #\"{}\"\n", bytes.len(), bytes.iter().map(|byte| format!("\\{byte:03o}")).collect::<String>())
}

/// An editor's content: no headers, the shared style list, and then its snips.
fn editor(styles: &str, snips: &[String]) -> String {
    format!("          0 {styles}           0 {}\n{}          0\n", snips.len(), snips.concat())
}

fn text(text: &str) -> String {
    format!("0 0 3 {} 0\n", counted(text.as_bytes(), true))
}

/// A WXME file with a comment box, a fraction and a picture of one pixel.
fn wxme() -> String {
    const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0\x90wS\xde\0\0\0\x0cIDATx\x9cc\xf8\xcf\xc0\0\0\x03\x01\x01\0\xc9\xfe\x92\xef\0\0\0\0IEND\xaeB`\x82";
    let classes = [
        ("wxtext", 3),
        ("(lib \"comment-snip.ss\" \"framework\")", 1),
        ("drscheme:number", 3),
        ("wximage", 2),
    ];
    let classes: String = classes
        .iter()
        .map(|(name, version)| format!("{} {version} 0 ", counted(name.as_bytes(), false)))
        .collect();
    let fraction: String =
        ["1/3", "#e", "improper", "1"].iter().map(|part| counted(part.as_bytes(), false)).collect();
    let snips = [
        text(&header("beginner", "(lib \"image.rkt\" \"teachpack\" \"2htdp\")")),
        format!("1           0 0 {} 0\n", editor("0", &[text("not (code")])),
        text("\n(define (third-of n) (* n "),
        format!("2           0 0 {fraction} 0\n"),
        text("))\n(define dot "),
        format!(
            "3           0 0 {} 2 -1.0 -1.0 0.0 0.0 0           1 {} 0\n",
            counted(b"", false),
            counted(PNG, true)
        ),
        text(")\n"),
    ];
    format!("#reader(lib\"read.ss\"\"wxme\")WXME0108 ## \n 4 {classes} 0\n{}", editor("0 1", &snips))
}

#[test]
fn saved_by_drracket() {
    if !have("racket") {
        return;
    }
    let teachpacks = "(lib \"image.rkt\" \"teachpack\" \"2htdp\") (lib \"universe.rkt\" \"teachpack\" \"2htdp\") \
                      (lib \"course.rkt\" \"installed-teachpacks\") (lib \"gone.rkt\" \"installed-teachpacks\") \
                      (lib \"draw.rkt\" \"teachpack\" \"htdp\")";
    let world = "(require 2htdp/universe)\n(define (draw n) (circle (scaled n) \"solid\" \"red\"))\n\
                 (define (press n key) (if (key=? key \"up\") (add1 n) n))\n(big-bang 1 [to-draw draw] [on-key press])";
    let student = dir(&[
        ("a.rkt", &wxme()),
        ("world.rkt", &(header("beginner", teachpacks) + world)),
        (
            "any-case.rkt",
            &(header("beginner", "").replace("sensitive #t", "sensitive #f") + "(define (F X) x)"),
        ),
        ("exports.rkt", &(header("beginner", "") + "(require racket/base)\n(provide f)\n(define (f x) x)")),
        ("window.rkt", "#lang racket/gui"),
    ]);
    let suite = suite("scheme/module").with(&[
        ("provided/course.rkt", "#lang racket/base\n(provide scaled)\n(define (scaled n) (* 10 n))"),
        ("in/world/options.ss", "(loadcode world.rkt)"),
    ]);
    #[rustfmt::skip]
    check(suite, &student, &[
        ("fraction", "(result (third-of 1.5)) (expected 0.5)", "passed", ""),
        ("forbidden", "(forbid *) (result (third-of 3)) (expected 1)", "forbidden", "a.rkt"),
        ("comment-box", "(forbid not code) (result (third-of 3)) (expected 1)", "passed", ""),
        ("picture", "(result (image-width dot)) (expected 1)", "passed", ""),
        ("full-racket", "(result (map (lambda (n) (third-of n)) '(3 6))) (expected '(1 2))", "passed", ""),
        ("any-case", "(loadcode any-case.rkt) (result (f 1)) (expected 1)", "passed", ""),
        ("exports", "(loadcode exports.rkt) (result (f 1)) (expected 1)", "passed", ""),
        ("window", "(loadcode window.rkt) (result 1) (expected 1)", "compile-error", "needs a display"),
        ("world/key", "(result (press 1 \"up\")) (expected 2)", "passed", ""),
        ("world/same", "(result (draw 1)) (expected (circle 10 \"solid\" \"red\"))", "passed", ""),
        ("world/other", "(result (draw 1)) (expected (square 10 \"solid\" \"red\"))", "wrong-answer", "saw #<image>"),
    ]);
}

#[test]
fn saved_by_other_editors() {
    if !have("racket") {
        return;
    }
    let code = "(define s \"é\r\nb\")\r\n";
    let student = dir(&[
        ("a.rkt", &format!("\u{feff}#| mine |#\r\n#lang racket/base\r\n{code}")),
        ("bare.rkt", code),
        ("old.ss", &format!("(module old scheme {code})")),
        ("split.rkt", "#lang racket/base\n(require \"parts/one.rkt\")"),
        ("parts/one.rkt", &format!("#lang racket/base\n(provide s)\n{code}")),
        ("parts/compiled/one_rkt.zo", "stale"),
    ]);
    let wide = format!("\u{feff}#lang racket/base\r\n{code}");
    student.write("wide.rkt", wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let scripts = ["a.rkt", "bare.rkt", "old.ss", "split.rkt", "wide.rkt"].map(|file| {
        (&file[..file.find('.').unwrap()], format!("(loadcode {file}) (result s) (expected \"é\r\nb\")"))
    });
    let rows: Vec<_> = scripts.iter().map(|(id, script)| (*id, script.as_str(), "passed", "")).collect();
    check(suite("racket/module"), &student, &rows);
}

#[test]
fn a_marksheet_prints_wxme_as_text() {
    if !have("racket") {
        return;
    }
    let suite = suite("scheme/beginner").with(&[
        ("config.ss", "(print-submit-files true)"),
        ("computeMarks-postprocess", "#!/bin/sh\nprintFile a.rkt"),
        ("in/t/test.ss", "(result (third-of 3)) (expected 1)"),
    ]);
    let ran = runtests(&[&suite, &dir(&[("a.rkt", &wxme())]), &"--format=marksheet"]).exits(0);
    assert_eq!(ran.stdout.matches("(define (third-of n) (* n  1/3 ))").count(), 2, "{}", ran.stdout);
    ran.never_says(&["wxtext"]);
}

#[test]
fn one_file_pasted_into_another() {
    if !have("racket") {
        return;
    }
    let (header, code) = (header("beginner", ""), "(define (half n) (* n 0.5))\n");
    let files = [
        ("twice", format!("{header}{header}{code}")),
        ("lang", format!("{header}#lang racket\n{code}")),
        ("later", format!("{header}(define one 1)\n{header}{code}")),
    ];
    let (suite, submission) = (dir(&[]), dir(&[]));
    suite.write("in/options.ss", "(language scheme/beginner)");
    for (id, text) in &files {
        submission.write(&format!("{id}.rkt"), text);
        suite.write(
            &format!("in/{id}/test.ss"),
            format!("(loadcode {id}.rkt) (result (half 1)) (expected 1/2)"),
        );
    }
    crate::support::mark_paths(&suite, &submission).are(&files.map(|(id, _)| (id, "passed")));
}
