//! What is particular to Racket's function cases.

use super::{header, suite};
use crate::support::{dir, have, mark_paths};

#[test]
fn values_and_conventions() {
    if !have("racket") {
        return;
    }
    let code = "#lang racket\n(define (same x) x)\n(define (find-it x items) (index-of items x))\n\
                (define (zero-first! v) (vector-set! v 0 0))\n(define (split n) (quotient/remainder n 10))\n\
                (define (boom x) (error 'boom \"no\"))\n(define seven 7)\n\
                (define (buried n) (for/fold ([x (cons (void) (range n))]) ([_ 300]) (list x)))";
    let beginner = header("beginner", "") + "(define (half? x) (equal? x 0.5))\n(define (same x) x)";
    let suite = suite("racket");
    let rows = [
        (
            "same",
            "(function same)",
            "(case (1/3) 1/3) (case (#\\λ) #\\λ) (case ((symbol a)) (symbol a)) (case (null) null) (case ((map (1 (2.5)))) (map (1 (2.5))))",
            "passed",
        ),
        (
            "option",
            "(function find_it) (signature (int (list int)) (option int))",
            "(case (2 (1 2)) 1) (case (3 ()) null)",
            "passed",
        ),
        ("in-place", "(function zero-first!) (in-place #t)", "(case ((1 2)) (0 2))", "passed"),
        ("values", "(function split)", "(case (42) (4 2))", "passed"),
        ("raises", "(function boom)", "(case (1) (raises))", "passed"),
        ("wrong", "(function same)", "(case ((1 (symbol a))) (1 \"a\"))", "wrong-answer"),
        ("buried", "(function buried)", "(case (100000) 1)", "wrong-answer"),
        ("builtin", "(function reverse)", "(case ((1 2)) (2 1))", "missing-function"),
        ("arity", "(function same)", "(case (1 2) (raises))", "missing-function"),
        ("constant", "(function seven)", "(case () (raises))", "missing-function"),
        (
            "b-exact",
            "(language racket/beginner) (loadcode b.rkt) (function half?)",
            "(case (0.5) #t)",
            "passed",
        ),
        (
            "b-wrong",
            "(language racket/beginner) (loadcode b.rkt) (function same)",
            "(case ((#t)) ())",
            "wrong-answer",
        ),
        (
            "b-arity",
            "(language racket/beginner) (loadcode b.rkt) (function same)",
            "(case (1 2) (raises))",
            "missing-function",
        ),
    ];
    for (id, options, cases, _) in rows {
        suite.write(&format!("in/{id}/options.ss"), options);
        suite.write(&format!("in/{id}/cases.ss"), cases);
    }
    mark_paths(&suite, &dir(&[("a.rkt", code), ("b.rkt", &beginner)]))
        .are(&rows.map(|(id, _, _, want)| (id, want)))
        .says("wrong", &["(same '(1 a)): expected '(1 \"a\"), saw '(1 a)"])
        .says("buried", &["saw (list (list"])
        .says("b-wrong", &["expected '(), saw (cons #true '())"])
        .says("arity", &["to take 2 arguments, found that it takes 1 argument"]);
}
