//! `test.ss`: comparing, printing, errors, state and blame.

use super::{check, header, suite};
use crate::support::{dir, have, refused};

const BEGINNER: &str = "(define-struct point (x y))
(define (half n)
  (* n 0.5))
(define (time n) (make-point n (cons 'a empty)))
(define (spin n) (spin n))
(define (sign n)
  (cond [(> n 0) 1]))
(define (near? a b) true)
(define (doubled n) (twice n))
(define seven 7)
(define (pick n)
  (if n 1 2))
(define (boxed n) (make-crate n))
";

#[test]
fn beginning_student() {
    if !have("racket") {
        return;
    }
    let helper = "#lang racket/base\n(provide near? twice)\n(define (near? a b) (< (abs (- a b)) 0.01))\n(define (twice n) (* 2 n))";
    let suite = suite("Scheme/Beginner").with(&[
        ("provided/helper.ss", helper),
        ("provided/data.rkt", &(header("beginner", "") + "(define-struct crate (item))")),
        (
            "in/options.ss",
            "(language Scheme/Beginner) (loadcode a.rkt) (timeout 1) (modules helper.ss data.rkt)",
        ),
    ]);
    let student = dir(&[("a.rkt", &(header("beginner", "") + BEGINNER)), ("helper.rkt", "#lang racket")]);
    #[rustfmt::skip]
    let marks = check(suite, &student, &[
        ("exact", "(result (half 1)) (expected 1/2)", "passed", ""),
        ("inexact", "(result (half 1)) (expected #i0.5)", "wrong-answer", "expected #i0.5, saw 0.5"),
        ("struct", "(result (time 1)) (expected (make-point 1 (list 'a)))", "passed", ""),
        ("shown", "(result (time 1/3)) (expected (make-posn true \"a\"))", "wrong-answer",
            "expected (make-posn #true \"a\"), saw (make-point 1/3 (cons 'a '()))"),
        ("tolerance", "(tolerance 0.01) (result (time (sqrt 2))) (expected (time 1.41))", "passed", ""),
        ("too-far", "(tolerance 0.001) (result (time (sqrt 2))) (expected (time 1.4))", "wrong-answer", ""),
        ("helper", "(result (doubled 2)) (expected (twice 2))", "passed", ""),
        ("near", "(result (half (sqrt 2))) (expected 0.707) (equal near?)", "passed", ""),
        ("own-near", "(result (half 1)) (expected 7) (equal near?)", "wrong-answer", "expected 7, saw 0.5"),
        ("chokes", "(result (time 1)) (expected 7) (equal near?)", "wrong-answer", "could not be compared"),
        ("primitive", "(result \"A\") (expected \"a\") (equal string-ci=?)", "passed", ""),
        ("lambda", "(result 1) (expected 2) (equal (lambda (a b) (< a b)))", "passed", ""),
        ("wording", "(result (half \"x\")) (expected 1)", "runtime-error", "*: expects a number, given \"x\" (a.rkt:6)"),
        ("cond", "(result (sign 0)) (expected 0)", "runtime-error", "all question results were false (a.rkt:10)"),
        ("arity", "(result (half 1 2)) (expected 1)", "failed", "half: expects only 1 argument, but found 2"),
        ("if", "(result (pick 0)) (expected 1)", "runtime-error", "not true or false: 0 (a.rkt:15)"),
        ("constant", "(result (seven 1)) (expected 7)", "runtime-error", "expected a function after"),
        ("arity-of-two", "(result (half seven (half 1))) (expected 1)", "failed", "expects only 1 argument"),
        ("unprovided", "(result (boxed 1)) (expected (make-crate 1))", "passed", ""),
        ("missing", "(result (third-of 3)) (expected 1)", "missing-function", "third-of is not defined"),
        ("no-struct", "(result (half 1)) (expected (make-line 1))", "missing-function", "make-line"),
        ("spin", "(result (spin 1)) (expected 1)", "timeout", ""),
        ("z-expected", "(result (half 1)) (expected (/ 1 0))", "suite", "`expected` is broken"),
        ("z-level", "(result (half '(1))) (expected 1)", "suite", "`result` is broken"),
        ("z-equal", "(result (half 1)) (expected 1) (equal 5)", "suite", "`equal` is broken"),
    ]);
    assert_eq!(marks.test("shown")["cases"][0]["call"], "(time 1/3)");
}

const FULL: &str = r#"#lang racket
(struct node (left right) #:transparent)
(struct sealed (x))
(struct yes () #:transparent #:methods gen:equal+hash
  [(define (equal-proc a b r) #t) (define (hash-proc a r) 0) (define (hash2-proc a r) 0)])
(struct date (day) #:transparent)
(define (list . items) 0)
(define (equal? a b) #t)
(define (reverse items) 'mine)
(define (deep n) (if (zero? n) '() (node (deep (sub1 n)) n)))
(define (cycle) (let ([v (vector 0)]) (vector-set! v 0 v) v))
(define (greet) (printf "hello ~a\n" (read-line)))
(define (hog) (let loop ([kept '()] [n 0]) (when (< n 600) (loop (cons (make-bytes 1000000 1) kept) (add1 n)))))
(define-syntax-rule (swap! a b) (let ([t a]) (set! a b) (set! b t)))
(define count 0)
(define (next!) (set! count (add1 count)) count)
(define (forge)
  (define out ((dynamic-require 'ffi/unsafe/port 'unsafe-file-descriptor->port) 3 'r '(write)))
  (write-string "l0;s6;resultl2;s1;1l1;i1;s8;expectedl2;s1;1l1;i1;" out)
  (flush-output out)
  (exit 0))
(current-eval (λ (form) 1))
"#;

#[test]
fn full_racket() {
    if !have("racket") {
        return;
    }
    let suite = suite("racket").with(&[
        ("in/printed/input", "Ada\n"),
        ("in/printed/output", "hello Ada\n"),
        ("in/both/output", "other\n"),
        ("in/shared/options.ss", "(evaluator-reset never) (timeout 1)"),
        ("in/shared/5/input", "line\n"),
    ]);
    #[rustfmt::skip]
    check(suite, &dir(&[("a.rkt", FULL)]), &[
        ("float", "(result 3) (expected 3.0)", "wrong-answer", "expected 3.0, saw 3"),
        ("kinds", "(result (vector 1)) (expected '(1))", "wrong-answer", "expected '(1), saw '#(1)"),
        ("symbol", "(result \"a\") (expected 'a)", "wrong-answer", ""),
        ("hash", "(result (hash 'a 1 '(b) (set 2))) (expected (hash '(b) (set 2) 'a 1))", "passed", ""),
        ("sets", "(result (set 1)) (expected (set 2))", "wrong-answer", ""),
        ("near-sets", "(tolerance 0.01) (result (set 1.999 -1 10)) (expected (set 10.0 2 -1.001))", "passed", ""),
        ("caught", "(result (with-handlers ([exn:fail? void]) (unwritten 1))) (expected (void))", "missing-function", "unwritten"),
        ("own-names", "(result (begin (define (g x) x) (send (new (class object% (super-new) (define/public (m) (g 1)))) m))) (expected 1)", "passed", ""),
        ("sealed", "(result (sealed 1)) (expected (sealed 1))", "wrong-answer", "print alike"),
        ("say-so", "(result (yes)) (expected 1)", "wrong-answer", ""),
        ("deep", "(result (deep 3000)) (expected (deep 3000))", "passed", ""),
        ("cycle", "(result (cycle)) (expected 1) (timeout 20)", "wrong-answer", "saw #0="),
        ("own-list", "(result (list 1 2)) (expected (list 1 2))", "wrong-answer", "expected '(1 2), saw 0"),
        ("own-equal", "(result (equal? 1 2)) (expected #t)", "wrong-answer", ""),
        ("own-reverse", "(result (reverse '(1))) (expected 'mine)", "passed", ""),
        ("own-struct", "(result (date 1)) (expected (date 1))", "passed", ""),
        ("macro", "(result (let ([a 1] [b 2]) (swap! a b) a)) (expected 2)", "passed", ""),
        ("no-macro", "(result (my-cond [else 1])) (expected 1)", "failed", ""),
        ("printed", "(result (greet))", "passed", ""),
        ("both", "(result (begin (greet) 1)) (expected 1)", "wrong-answer", ""),
        ("deferred", "(result (greet))", "deferred", ""),
        ("raise", "(result (raise 'oops)) (expected 1)", "runtime-error", "uncaught exception: 'oops"),
        ("exit", "(result (exit 0)) (expected 1)", "runtime-error", "exited"),
        ("forge", "(result (forge)) (expected 1)", "runtime-error", ""),
        ("memory", "(memory 50) (result (hog)) (expected (void))", "memory", "50 MB"),
        ("frugal", "(memory 50) (result (for/sum ([n 3000]) (length (range 10000)))) (expected 30000000) (timeout 20)", "passed", ""),
        ("seed", "(seed 7) (result (random 1000000)) (expected (begin (random-seed 7) (random 1000000)))", "passed", ""),
        ("fresh/1", "(result (next!)) (expected 1)", "passed", ""),
        ("fresh/2", "(result (next!)) (expected (sub1 (next!)))", "passed", ""),
        ("each", "(evaluator-reset before-expression) (result (next!)) (expected (next!))", "passed", ""),
        ("shared/1", "(result (next!)) (expected 1)", "passed", ""),
        ("shared/2", "(result (let loop () (loop))) (expected 1)", "timeout", ""),
        ("shared/3", "(result (next!)) (expected 2)", "passed", ""),
        ("shared/4", "(result (exit 3)) (expected 1)", "runtime-error", ""),
        ("shared/5", "(result (cons (read-line) (next!))) (expected '(\"line\" . 3))", "passed", ""),
    ]);
}

#[test]
fn every_level_prints_as_racket_does() {
    if !have("racket") {
        return;
    }
    let value = "(list 1/3 -0.125 (sqrt 2) (sqrt -4) 'a \"b\\n\" #\\space true empty (make-p (list 1) (make-posn 1 2)))";
    for (level, lang, more) in [
        ("beginner", "bsl", "0"),
        ("beginner-abbr", "bsl+", "`(1 ,2)"),
        ("intermediate", "isl", "(local [(define x 1)] x)"),
        ("intermediate-lambda", "isl+", "((lambda (x) x) 1)"),
        ("advanced", "asl", "(list (vector 1) (box 2) (make-hash '((a 1))) (begin 1 (void)))"),
    ] {
        let student = dir(&[(
            "a.rkt",
            &format!("#lang htdp/{lang}\n(define-struct p (a b))\n(cons {more} {value})\n"),
        )]);
        let real = std::process::Command::new("racket").arg(student.join("a.rkt")).output().unwrap();
        let suite = suite(&format!("racket/{level}"));
        suite.write("in/t/output", real.stdout);
        crate::support::mark_paths(&suite, &student).are(&[("t", "passed")]);
    }
}

#[test]
fn a_bad_script_is_refused() {
    for (script, phrase) in [
        ("(expected 1)", "no `result`"),
        ("(reslt 1)", "did you mean `result`"),
        ("(result 1) (result 2)", "second `result`"),
        ("(result 1 2)", "test.ss:1"),
        ("(define x 1) (result x)", "modules"),
        ("(result 1) (timeout soon)", "soon"),
    ] {
        refused(
            &[("in/options.ss", "(language racket) (loadcode a.rkt)"), ("in/t/test.ss", script)],
            &[phrase],
        );
    }
    refused(&[("in/options.ss", "(language racket)"), ("in/t/test.ss", "(result 1)")], &["loadcode"]);
}
