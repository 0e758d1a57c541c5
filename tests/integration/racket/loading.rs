//! What a student's top level does: failing, hanging, reading and leaving things behind.

use super::{check, header, notes, suite};
use crate::support::{dir, have, mark_paths};

const UNTIDY: &str = "#lang racket/base
(define before (/ 1 0))
(car '())
(no-such-function 1)
(check-expect (f) (no-such-value))
(exit 1)
(displayln \"loading\")
(define (f) 1)
(define (uses) (if before 1 2))
(define-values (q r) (quotient/remainder 7 2))
(define level (make-parameter 0))
(level 5)
(module+ test (require no/such/library))
(module+ main (let loop () (loop)))
";

#[test]
fn the_top_level_of_full_racket() {
    if !have("racket") {
        return;
    }
    let suite = suite("scheme/module").with(&[
        ("in/hang/options.ss", "(loadcode hang.rkt) (timeout 0.5)"),
        ("in/reads/options.ss", "(loadcode reads.rkt)"),
        ("in/reads/1/input", "1\n2\nquit\n"),
        ("in/reads/2/input", "5\nquit\n"),
        ("in/quiet/output", "1"),
        ("provided/data.txt", "one\ntwo\n"),
        ("provided/broken.rkt", "#lang racket/base\n(car 1)"),
        ("provided/grader.rkt", "#lang racket/base\n(require \"a.rkt\")\n(absent)"),
    ]);
    let student = dir(&[
        ("a.rkt", UNTIDY),
        ("hang.rkt", "#lang racket/base\n(define (f) 1)\n(let loop () (loop))"),
        ("unbound.rkt", "#lang racket/base\n(define (f) 1)\n(define (g) (h))"),
        ("unclosed.rkt", "#lang racket/base\n\n(define (f) 1"),
        (
            "reads.rkt",
            "#lang racket/base\n(define sum (let loop () (define n (read)) (if (number? n) (+ n (loop)) 0)))",
        ),
        ("port.rkt", "#lang racket/base\n(define in (open-input-file \"data.txt\"))"),
        ("writes.rkt", "#lang racket/base\n(with-output-to-file \"made\" (λ () (display 7)))"),
        ("uses.rkt", "#lang racket/base\n(require \"broken.rkt\")"),
        ("typed.rkt", "#lang r5rs\n(define (f) (car (list 1)))"),
    ]);
    #[rustfmt::skip]
    let marks = check(suite, &student, &[
        ("forgiving", "(result (list (f) q r (level))) (expected '(1 3 1 5))", "passed", ""),
        ("library", "(result (first (list (f)))) (expected 1)", "passed", ""),
        ("undefined", "(result (uses)) (expected 1)", "runtime-error", "before: undefined"),
        ("quiet", "(result (display (f)))", "passed", ""),
        ("strict", "(load strict) (result (f)) (expected 1)", "compile-error", "a.rkt:4:1: no-such-function"),
        ("hang/1", "(result (f)) (expected 1)", "timeout", "while loading hang.rkt:3"),
        ("hang/2", "(result (f)) (expected 1)", "timeout", ""),
        ("unbound", "(loadcode unbound.rkt) (result (f)) (expected 1)", "compile-error", "unbound.rkt:3:13: h: unbound"),
        ("unclosed", "(loadcode unclosed.rkt) (result (f)) (expected 1)", "compile-error", "unclosed.rkt:3:0"),
        ("absent", "(loadcode absent.rkt) (result (f)) (expected 1)", "missing-file", "absent.rkt"),
        ("reads/1", "(result sum) (expected 3)", "passed", ""),
        ("reads/2", "(result sum) (expected 5)", "passed", ""),
        ("port/1", "(loadcode port.rkt) (result (read-line in)) (expected \"one\")", "passed", ""),
        ("port/2", "(loadcode port.rkt) (result (read-line in)) (expected \"one\")", "passed", ""),
        ("port/3", "(loadcode port.rkt) (result (read-line in)) (expected \"one\")", "passed", ""),
        ("writes", "(loadcode writes.rkt) (result (file->value \"made\")) (expected 7)", "passed", ""),
        ("two", "(loadcode a.rkt port.rkt) (result (list (f) (port? in))) (expected '(1 #t))", "passed", ""),
        ("other", "(loadcode typed.rkt) (result (f)) (expected 1)", "passed", ""),
        ("z-broken", "(loadcode uses.rkt) (result 1) (expected 1)", "suite", "a provided module is broken"),
        ("z-grader", "(modules grader.rkt) (result 1) (expected 1)", "compile-error", "absent"),
        ("z-needs", "(needs no/such/library) (result 1) (expected 1)", "system", "no/such"),
    ]);
    let notes = notes(&marks, "forgiving");
    for phrase in ["division by zero (a.rkt:2)", "a.rkt:3", "no-such-function", "exit was called (a.rkt:6)"] {
        assert!(notes.contains(phrase), "{phrase:?} is not in {notes}");
    }
}

#[test]
fn the_top_level_of_a_teaching_language() {
    if !have("racket") {
        return;
    }
    let code = "(define bad (first empty))\n(check-expect (f 1))\n(check-within (g 1) 2 3)\n(/ 1 0)\n\
                (define (f x) x)\n(define (h x) bad)";
    let student = dir(&[
        ("a.rkt", &(header("advanced", "") + code)),
        (
            "signed.rkt",
            "(: f (Number -> Number))\n(define (f x) x)\n(define-struct p (x))\n(define one (make-p 1))",
        ),
        ("local.rkt", "#lang racket\n(provide f)\n(define (f n)\n (local [(define m n)] m))"),
    ]);
    #[rustfmt::skip]
    check(suite("scheme/beginner").with(&[("in/z/options.ss", "(language scheme/advanced)")]), &student, &[
        ("forgiving", "(result (f \"a\")) (expected \"a\")", "passed", ""),
        ("undefined", "(result (h 1)) (expected 1)", "runtime-error", "bad is used here before its definition"),
        ("strict", "(load strict) (result (f 1)) (expected 1)", "runtime-error", "first: expects a non-empty list"),
        ("z", "(loadcode signed.rkt) (load strict) (result (begin (set-p-x! one (f 'a)) one)) (expected (make-p 'a))", "passed", ""),
        ("level", "(loadcode local.rkt) (result (f 1)) (expected 1)", "compile-error", "local.rkt:4:"),
    ]);
}

#[test]
fn programs() {
    if !have("racket") {
        return;
    }
    let code = "#lang racket\n(define n (read))\n(* n 2)\n(module+ test (displayln \"tested\"))\n\
                (module+ main\n  (display (current-command-line-arguments))\n  (when (= n 3) (exit 4))\n  \
                (display (/ 1 n) (open-output-file \"out.txt\")))";
    let suite = suite("racket").with(&[
        ("in/right/options.ss", "(args -x \"b c\") (output-file out.txt half)"),
        ("in/right/half", "1/2"),
        ("in/right/input", "2"),
        ("in/right/output", "4\n#(-x b c)"),
        ("in/raises/input", "0"),
        ("in/raises/output", "0\n#()"),
        ("in/exits/options.ss", "(exit-code 4)"),
        ("in/exits/input", "3"),
        ("in/exits/output", "6\n#()"),
    ]);
    mark_paths(&suite, &dir(&[("a.rkt", code)]))
        .are(&[("right", "passed"), ("raises", "runtime-error"), ("exits", "passed")])
        .says("raises", &["division by zero (a.rkt:8)"]);
}
