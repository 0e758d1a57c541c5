//! Custom languages, whose definitions run in real Racket.

use std::process::Command;

use crate::support::{dir, finish, have, mark_paths, refused, repository, runtests};

/// `(do EXPR)` makes EXPR the test, and `(now EXPR)` evaluates it at once; both see `table`.
const DEFINITIONS: &str = r#"#lang racket/base
(require hierarchy-runner/common racket/file racket/system "../shared.rkt")
(provide initialize parse-option interpret-file run-test)
(define-namespace-anchor anchor)
(define (procedure-of body) (eval `(lambda (table) ,body) (namespace-anchor->namespace anchor)))
(define seen (box '()))
(define (initialize table) (cond-print 2 "starting ~~\n") (hash-set! table 'tags (box '())))
(define (parse-option table key . values)
  (define tags (hash-ref table 'tags))
  (case key
    [(do) (hash-set! table 'test (procedure-of (car values))) handled-marker]
    [(now) ((procedure-of (car values)) table)]
    [(tag) (cond [(or (member values (unbox tags)) (member values (unbox seen))) bad-value-marker]
                 [else (set-box! tags (cons values (unbox tags))) (set-box! seen (unbox tags)) handled-marker])]
    [else unhandled-marker]))
(define (interpret-file table file)
  (cond [(regexp-match? #rx"[.]key$" file) (hash-set! table 'key file) handled-marker]
        [else unhandled-marker]))
(define (run-test table) ((hash-ref table 'test) table))
"#;

const SHARED: (&str, &str) =
    ("languages/shared.rkt", "#lang racket/base (provide greeting) (define greeting \"hi\")");

#[test]
fn run_test_gives_the_mark() {
    if !have("racket") {
        return;
    }
    let canary = dir(&[("secret", "x")]);
    let outside = format!(
        "(do (values (with-handlers ([exn:fail? (λ (_) 100)]) (file->string {:?}) 0) \"\"))",
        canary.join("secret")
    );
    let tags = "(do (values 100 (format \"~s\" (unbox (hash-ref table 'tags)))))";
    let keys = "(value 3/2) (desc \"d\") (memory 99) (do (values 100 (format \"~s\" (for/list ([key (list current-value \
                current-desc current-timeout current-memory current-verbosity)]) (hash-ref table key)))))";
    let peek = "(do (let ([cat (λ (prefix) (system (format \"~a cat '~a' >/dev/null\" prefix (hash-ref table 'key))))]) \
                (values (if (and (cat \"\") (not (cat \"run-student\"))) 100 0) \"\")))";
    let rows = [
        ("share", "(do (values 200/3 greeting))", "66.667", "hi"),
        ("float", "(do (values 12.5 \"\"))", "12.5", ""),
        ("tags/a", &format!("(tag 1) {tags}"), "passed", "((1))"),
        ("tags/b", &format!("(tag 2) (tag 1) {tags}"), "passed", "((1) (2))"),
        ("keys", keys, "passed", "(3/2 \"d\" 1 99 1)"),
        (
            "worth",
            "(now (begin (hash-set! table current-value 5) 'handled)) (do (values 100 \"\"))",
            "passed",
            "",
        ),
        ("file", "(do (values 100 (file->string (hash-ref table 'key))))", "passed", "top"),
        ("deeper", "(do (values 100 (file->string (hash-ref table 'key))))", "passed", "leaf"),
        (
            "student",
            "(do (values 100 (file->string (build-path (hash-ref table submission-directory) \"essay\"))))",
            "passed",
            "words",
        ),
        ("hidden", peek, "passed", ""),
        ("outside", &outside, "passed", ""),
        ("defer", "(do (values 'defer \"look at it\"))", "deferred", "look at it"),
        (
            "output",
            "(do (begin (cond-print 0 \"aside\") (display (read-line)) (values 'defer \"\")))",
            "passed",
            "",
        ),
        ("spin", "(do (let loop () (loop)))", "timeout", ""),
        ("range", "(do (values 101 \"\"))", "suite", "definitions.ss: run-test returned 101"),
        ("nan", "(do (values +nan.0 \"\"))", "suite", "definitions.ss"),
        ("one", "(do 100)", "suite", "1 value"),
        ("status", "(do (values 100 'good))", "suite", "not a string"),
        ("raises", "(do (car 0))", "suite", "definitions.ss: run-test raised an exception: car"),
        ("exits", "(do (exit 0))", "suite", "definitions.ss"),
    ];
    let suite = dir(&[
        ("languages/Lab/definitions.ss", DEFINITIONS),
        SHARED,
        ("in/options.ss", "(language lab) (timeout 1)"),
        ("in/a.key", "top"),
        ("in/deeper/a.key", "leaf"),
        ("in/output/input", "echo\n"),
        ("in/output/output", "echo"),
    ]);
    rows.iter().for_each(|(id, options, ..)| suite.write(&format!("in/{id}/options.ss"), options));
    let marks = mark_paths(&suite, &dir(&[("essay", "words")])).are(&rows.map(|(id, _, want, _)| (id, want)));
    assert_eq!(marks.test("worth")["value"], 5);
    let marks = rows.iter().fold(marks, |marks, (id, _, _, phrase)| marks.says(id, &[phrase]));
    marks.ran.exits(3).says(&["aside"]).never_says(&["starting"]);
}

#[test]
fn the_walks_faults_are_suite_errors() {
    if !have("racket") {
        return;
    }
    let languages = dir(&[("lab/definitions.rkt", DEFINITIONS), ("shared.rkt", SHARED.1)]);
    let suite = dir(&[
        ("in/options.ss", "(language lab)"),
        ("in/a/options.ss", "(tag 1)\n(tag 1)"),
        ("in/b/options.ss", "(now (error \"my own words\"))"),
        ("in/c/options.ss", "(now #t)"),
        ("in/d/options.ss", "(tga 1)"),
        ("in/e/options.ss", "(build-timeout 2) (now (sleep 600))"),
    ]);
    runtests(&[&suite, &suite, &"--languages", &languages, &"-v"]).exits(2).says(&[
        "starting ~~",
        "a/options.ss:2",
        "bad value for `tag`",
        "definitions.rkt raised an exception: my own words",
        "returned #t",
        "unknown option `tga`",
        "did not finish",
    ]);
}

#[test]
fn broken_definitions_are_named() {
    if !have("racket") {
        return;
    }
    for (definitions, phrase) in [
        (
            "#lang scheme\n(provide initialize)\n(define (initialize t) t)",
            "parse-option, interpret-file, run-test",
        ),
        ("#lang racket/base\n(define (f)", "definitions.ss:2"),
        ("#lang racket/base\n(exit 0)", "exit"),
    ] {
        let suite = [("languages/x/definitions.ss", definitions), ("in/t/options.ss", "(language x)")];
        refused(&suite, &["definitions.ss", phrase]);
    }
}

#[test]
fn raco_installs_the_common_module() {
    if !have("raco") {
        return;
    }
    let scheme = repository("schemes/custom/languages/dfa");
    let home = dir(&[]);
    let run = |program: &str, args: &[&str]| {
        finish(Command::new(program).args(args).env("PLTUSERHOME", home.path()).current_dir(repository("")))
    };
    let definitions = scheme.join("definitions.ss");
    let check = || run("racket", &[definitions.to_str().unwrap()]);
    check().exits(1).says(&["hierarchy-runner"]);
    run("raco", &["pkg", "install", "--no-setup", "--link", "./hierarchy-runner"]).exits(0);
    check().exits(0);
}
