//! The same questions in every language.

use crate::support::{have, mark};

/// `code` defines four functions that return their argument, 1. `plain` only mentions `name`, in a
/// comment or a string. `uses` uses it, on line 3. `repeats` has a loop, and `recurs` calls itself.
fn check(tool: &str, language: &str, file: &str, name: &str, code: &str) {
    if !have(tool) {
        return;
    }
    let options = format!(
        "(language {language}) (loadcode {file}) (signature (int) int) (forbid {name} loops recursion)"
    );
    let allowed = format!("(function uses) (allow {name})");
    let suite = [
        ("in/options.ss", options.as_str()),
        ("in/cases.ss", "(case (1) 1)"),
        ("in/plain/options.ss", "(function plain)"),
        ("in/uses/options.ss", "(function uses)"),
        ("in/allowed/options.ss", &allowed),
        ("in/repeats/options.ss", "(function repeats)"),
        ("in/recurs/options.ss", "(function recurs)"),
    ];
    let wanted = [
        ("plain", "passed"),
        ("uses", "forbidden"),
        ("allowed", "passed"),
        ("repeats", "forbidden"),
        ("recurs", "forbidden"),
    ];
    mark(&suite, &[(file, code)])
        .are(&wanted)
        .says("uses", &[&format!("line 3 of {file}"), name])
        .says("repeats", &["loops"])
        .says("recurs", &["recursion"]);
}

#[test]
fn python() {
    let code = "from builtins import abs as size
def plain(n): return n  # abs(n)
def uses(n): return size(n)
def repeats(n): return [n for _ in 'x'][0]
def recurs(n): return n and 1 + recurs(n - 1)";
    check("python3", "python", "a.py", "abs", code);
}

#[test]
fn javascript() {
    let code = "'use strict';
function plain(n) { return n || 'Math.abs(n)'; }
const uses = (n) => Math.abs(n);
function repeats(n) { while (n > 1) n--; return n; }
function recurs(n) { return n && 1 + recurs(n - 1); }";
    check("node", "javascript", "a.js", "Math.abs", code);
}

#[test]
fn java() {
    let code = "class A {
    static int plain(int n) { return n; /* Math.abs(n) */ }
    static int uses(int n) { return Math.abs(n); }
    static int repeats(int n) { while (n > 1) n--; return n; }
    static int recurs(int n) { return n == 0 ? 0 : 1 + recurs(n - 1); }
}";
    check("javac", "java", "A.java", "Math.abs", code);
}

#[test]
fn racket() {
    let code = "#lang racket
(define (plain n) (if 'abs n \"(abs n)\"))
(define (uses n) (abs n))
(define (repeats n) (for/sum ([i n]) 1))
(define (recurs n) (if (zero? n) 0 (add1 (recurs (sub1 n)))))";
    check("racket", "racket", "a.rkt", "abs", code);
}

const C: &str = "#include <stdlib.h>
int plain(int n) { return n; /* abs(n) */ }
int uses(int n) { return abs(n); }
int repeats(int n) { while (n > 1) n--; return n; }
int recurs(int n) { return n ? 1 + recurs(n - 1) : 0; }
";

#[test]
fn c() {
    check("gcc", "c", "a.c", "abs", C);
}

#[test]
fn cpp() {
    check("g++", "cpp", "a.cpp", "abs", &C.replace("stdlib.h", "cstdlib").replace("abs", "std::abs"));
}

#[test]
fn go() {
    let code = "package main; import m \"math\"
func plain(n int) int { return n } // math.Abs(n)
func uses(n int) int { return int(m.Abs(float64(n))) }
func repeats(n int) int { for n > 1 { n-- }; return n }
func recurs(n int) int { if n == 0 { return 0 }; return 1 + recurs(n-1) }
";
    check("go", "go", "a.go", "math.Abs", code);
}

#[test]
fn haskell() {
    let code = "plain, uses, repeats, recurs :: Int -> Int
plain n = n -- abs n
uses = abs
repeats n = sum [1 | _ <- [1 .. n]]
recurs n = if n == 0 then 0 else 1 + recurs (n - 1)
";
    check("ghc", "haskell", "a.hs", "abs", code);
}

#[test]
fn rust() {
    let code = "// n.abs()
fn plain(n: i32) -> i32 { n }
fn uses(n: i32) -> i32 { n.abs() }
fn repeats(n: i32) -> i32 { loop { return n; } }
fn recurs(n: i32) -> i32 { if n == 0 { 0 } else { 1 + recurs(n - 1) } }
";
    check("rustc", "rust", "a.rs", "abs", code);
}

#[test]
fn literate_haskell() {
    let code = "Prose may say abs.

> uses n = abs n :: Int
> plain n = n :: Int
> repeats n = sum [1 | _ <- [1 .. n :: Int]] :: Int
> recurs n = if n == (0 :: Int) then 0 else 1 + recurs (n - 1) :: Int
";
    check("ghc", "haskell", "A.lhs", "abs", code);
}
