//! Function cases in C.

use super::{functions, json};
use crate::support::{dir, have, mark, mark_paths, refused};

const ONE: &str = "(case (1) 1)";

#[test]
fn ordinary_source_passes() {
    if !have("gcc") {
        return;
    }
    let strict = "(flags -std=c89 -Wall -Wextra -Werror -pedantic -Wconversion -O2 -lm) (case (1) 1)";
    #[rustfmt::skip]
    functions("c", &[
        ("bare", "bool f(char *s) { return strlen(s) > 1 && atof(s) == sqrt(6.25); }",
            r#"(signature (string) bool) (case ("2.5") #t)"#, "passed"),
        ("undeclared", "double f(char *s) { return atof(s); }", r#"(signature (string) float) (case ("2.5") 2.5)"#, "passed"),
        ("silenced", "int f(int n) { return atof(\"1\"); }", "(flags -w) (case (1) 1)", "passed"),
        ("classic-mac", "// f\rint f(int n) {\r  return n;\r}\r", ONE, "passed"),
        ("own-names", "typedef enum { false, true } bool;\nint y1;\nint round(int n) { return n; }\n\
            bool f(int n) { return round(n) == (int)strlen(\"a\") && INT_MAX; }", "(signature (int) bool) (case (1) #t)", "passed"),
        ("void-main", "static int f(int n) { return n; }\nvoid main() { puts(\"no\"); }", ONE, "passed"),
        ("untyped-main", "main() { return f(2); }\nint f(int n) { return n; }", ONE, "passed"),
        ("unfinished-main", "int g(int);\nint f(int n) { return n; }\nint main(int c, char **v) { return g(c); }", ONE, "passed"),
        ("inline", "inline int f(int n) { return n; }", ONE, "passed"),
        ("old-style", "int f(n) int n; { return n; }", ONE, "passed"),
        ("no-type", "f(int n) { return n; }", ONE, "passed"),
        ("macro", "#define SAME(name) int name(int n) { return n; }\nSAME(f)\n", ONE, "passed"),
        ("disabled", "#if 0\nint f(char *s) { return 0; }\n#else\nint f(const int n) { return n; }\n#endif\n", ONE, "passed"),
        ("windows", "\u{feff}#include <stdio.h>\r\nint f(int n) {\r\n  return \\\r\n n;\r\n} // end", ONE, "passed"),
        ("strict", "static int f(int n) { return n; }\n", strict, "passed"),
        ("typedefs", "#include <stddef.h>\ntypedef char *string;\nstruct box { size_t n; };\n\
            size_t f(const string words[], size_t n) { struct box b = {n}; return b.n + (words[1][0] == 'b'); }",
            r#"(signature ((list string)) int) (case (("a" "b")) 3)"#, "passed"),
        ("sized", "long f(int n, const int xs[n], unsigned m) { return xs[m - 1] + n; }",
            "(signature (int (list int)) long) (case (2 (0 5)) 7)", "passed"),
        ("letter", "int f(int c) { return toupper(c); }", r"(signature (char) char) (case (#\a) #\A)", "passed"),
        ("single", "float f(float x) { return x; }", "(signature (float) float) (case (0.1) 0.1)", "passed"),
        ("nothing", "void f(void) {}", "(signature () void) (case () null)", "passed"),
        ("raises", "int f(int n) { assert(n); if (n == 1) abort(); return n; }",
            "(case (0) (raises)) (case (1) (raises)) (case (2) 2)", "passed"),
    ]);
}

#[test]
fn arrays_and_in_place() {
    if !have("gcc") {
        return;
    }
    let swap = "void f(int *xs, int n) { int t = xs[0]; xs[0] = xs[n - 1]; xs[n - 1] = t; }";
    let array = [("int*", "[1, 0, 2]"), ("int", "3")];
    let grid = [("int**", "[[1], [2, 3]]")];
    #[rustfmt::skip]
    functions("c", &[
        ("list", swap, "(signature ((list int)) void) (in-place #t) (case ((1 0 2)) (2 0 1))", "passed"),
        ("text", "void f(char s[]) { s[1] = 0; }", r#"(signature (string) void) (in-place #t) (case ("ab") "a")"#, "passed"),
        ("scalar", "void f(int *n) { ++*n; }", "(signature (int) void) (in-place #t) (case (1) 2)", "passed"),
        ("empty", "int *f(int n, int *length) { *length = 0; return 0; }", "(signature (int) (list int)) (case (1) ())", "passed"),
        ("negative", "int *f(int n, int *length) { *length = -1; return 0; }", "(signature (int) (list int)) (case (1) ())", "wrong-answer"),
        ("json-1", swap, &json(&array, ("int*", "[2, 0, 1]"), 1), "passed"),
        ("json-2-void", swap, &json(&array, ("int*", "[2, 0, 1]"), 2), "passed"),
        ("json-2-value", "int *f(int *xs, int n) { return xs + 1; }", &json(&array, ("int*", "[0, 2]"), 2), "passed"),
        ("json-null", "int *f(int *xs, int n) { return 0; }", &json(&array, ("int*", "[1]"), 0), "wrong-answer"),
        ("json-grid", "int **f(int **g) { g[1][1]++; return g; }", &json(&grid, ("int**", "[[1], [2, 4]]"), 0), "passed"),
        ("json-text", "char *f(char s[]) { return s; }", &json(&[("char[]", "\"hi\"")], ("string", "\"hi\""), 0), "passed"),
    ]);
}

#[test]
fn wrong_code_fails_for_its_own_reason() {
    if !have("gcc") {
        return;
    }
    let list = "(signature ((list int)) int) (case ((1)) 1)";
    #[rustfmt::skip]
    functions("c", &[
        ("absent", "/* f */ int g(int n) { return n; }", ONE, "missing-function"),
        ("prototype", "#include <stdlib.h>\nint abs(int);\nint main(void) { return abs(0); }", "(function abs) (case (-1) 1)", "missing-function"),
        ("mentioned", "#include <stdlib.h>\nint (*op)(int) = abs;\nint g(int abs) { return abs; }", "(function abs) (case (-1) 1)", "missing-function"),
        ("builtin", "int abs(int n) { return n; }", "(function abs) (case (-1) 1)", "wrong-answer"),
        ("arity", "\nint f(int a, int b) { return a; }", ONE, "missing-function"),
        ("pointer", "int f(char *s) { return 1; }", ONE, "missing-function"),
        ("result", "char *f(int n) { return \"1\"; }", ONE, "missing-function"),
        ("void", "void f(int n) { printf(\"1\"); }", ONE, "missing-function"),
        ("struct", "struct s { int n; };\nstruct s f(int n) { return (struct s){n}; }", ONE, "missing-function"),
        ("truncates", "int f(int n) { return n; }", "(signature (float) int) (case (1.5) 1)", "missing-function"),
        ("no-length", "int f(int *xs) { return xs[0]; }", list, "missing-function"),
        ("order", "int f(int n, int *xs) { return 1; }", list, "missing-function"),
        ("old-style", "int f(xs, n) char *xs; int n; { return 1; }\n", "(signature (int int) int) (case (1 1) 1)", "missing-function"),
        ("syntax", "int f(int n) {\n  bool b = true;\n  return n +;\n}\n", ONE, "compile-error"),
        ("unclosed", "int f(int n) {\n  return n;\n", ONE, "compile-error"),
        ("unlinked", "int helper(int);\nint f(int n) { return helper(n); }", ONE, "compile-error"),
        ("divides", "int f(int n) { return 7 / (n - 1); }", "(case (1) (raises))", "runtime-error"),
        ("recurses", "int f(int n) { return f(n + 1) + 1; }", ONE, "runtime-error"),
    ])
    .says("absent", &["`f` is missing", "int f(int arg1)"])
    .says("arity", &["expected `int f(int arg1)`", "found `int f(int a, int b)` (arity.c:2)"])
    .says("no-length", &["int f(int *arg1, int arg1_length)"])
    .says("syntax", &["syntax.c:3:"])
    .says("unclosed", &["unclosed.c:2:"])
    .says("unlinked", &["unlinked.c", "undefined reference", "helper"])
    .says("recurses", &["SIGSEGV"]);
}

#[test]
fn one_bad_function_or_file_costs_only_its_own_tests() {
    if !have("gcc") {
        return;
    }
    let verdicts = [
        ("good", "passed"),
        ("helped", "passed"),
        ("inlined", "passed"),
        ("absent", "missing-function"),
        ("misfit", "missing-function"),
        ("broken", "compile-error"),
        ("needy", "compile-error"),
    ];
    let suite = dir(&[
        ("in/options.ss", "(language c) (loadcode *.c *.h) (signature (int) int)"),
        ("in/cases.ss", ONE),
    ]);
    for (id, _) in verdicts {
        suite.write(&format!("in/{id}/options.ss"), format!("(function {id})"));
    }
    let submission = dir(&[
        (
            "a.h",
            "#pragma once\nint same(int);\nint broken(int);\nstatic inline int inlined(int n) { return n; }\n",
        ),
        (
            "a.c",
            "#include \"a.h\"\nint good(int n) { return n; }\nint helped(int n) { return same(n); }\n\
             void misfit(int n) {}\nint needy(int n) { return broken(n); }\nint main() {}\n",
        ),
        ("b.c", "int same(int n) { return n; }\nint main() {}\n"),
        ("c.c", "int broken(int n) { return n }\n"),
    ]);
    mark_paths(&suite, &submission).are(&verdicts).says("needy", &["c.c:1:"]);
}

#[test]
fn files_may_reuse_a_name() {
    if have("gcc") {
        let suite =
            [("in/options.ss", "(language c) (function f) (signature (int) int)"), ("in/t/cases.ss", ONE)];
        let own = "int helper(int n) { return n; }\nint f(int n) { return helper(n); }\n";
        mark(&suite, &[("q1.c", "int helper(int n) { return 0; }\n"), ("q2.c", own)]).are(&[("t", "passed")]);
    }
}

#[test]
fn what_c_cannot_hold_is_a_suite_error() {
    for (options, case, phrase) in [
        ("(signature ((map int int)) int)", "(case ((map)) 1)", "no maps"),
        ("(signature ((list (list int))) int)", "(case (()) 1)", "no lengths"),
        ("(signature (char) int)", r"(case (#\λ) 1)", "a char cannot hold"),
        ("(signature (string) int)", r#"(case ("a\0") 1)"#, "zero byte"),
        ("(language python) (memcheck asan)", ONE, "`memcheck` is for C and C++"),
    ] {
        let top = ("in/options.ss", "(language c) (loadcode a.c)");
        refused(&[top, ("in/t/options.ss", options), ("in/t/cases.ss", case)], &[phrase]);
    }
}

#[test]
fn own_names_do_not_reach_the_driver() {
    if !have("gcc") {
        return;
    }
    #[rustfmt::skip]
    functions("c", &[
        ("variables", "int syscall = 1, fflush, *stdout;\nint f(int n) { return n * syscall; }", ONE, "passed"),
        ("functions", "void *realloc(void *p, unsigned long n) { return 0; }\nint snprintf(void) { return 1; }\n\
            float f(float x) { return realloc(0, 1) ? 0 : x * snprintf(); }", "(signature (float) float) (case (0.5) 0.5)", "passed"),
        ("tested", "double strtod(char *s) { return 7; }", r#"(function strtod) (signature (string) float) (case ("1") 7)"#, "passed"),
        ("prototype", "void *realloc(void *, unsigned long);\nint f(int n) { return !!realloc(0, n); }", ONE, "passed"),
        ("macro", "#define int long long\nint f(int n) { return n; }", ONE, "passed"),
    ]);
}

#[test]
fn a_result_needs_a_return() {
    if !have("gcc") {
        return;
    }
    let recursive = "int f(int n) { if (n == 1) return n; f(n - 1); }";
    let strict = "(flags -Wall -Wextra -Werror) (case (1) 1) (case (0) 0)";
    #[rustfmt::skip]
    functions("c", &[
        ("none", "int f(int n) { int same = n; }", ONE, "runtime-error"),
        ("dropped", recursive, "(case (2) 1)", "runtime-error"),
        ("in-helper", "int g(int n) { if (n == 1) return n; g(n - 1); }\nint f(int n) { return g(n); }", "(case (2) 1)", "runtime-error"),
        ("unreached", recursive, ONE, "passed"),
        ("branches", "int f(int n) {\n  if (n) return 1;\n  else return 0; }", strict, "passed"),
        ("unchecked", "int f(int *n) { ++*n; }", "(in-place #t) (case (1) 2)", "passed"),
        ("helper", "int say(int n) { n++; }\nint f(int n) { say(n); return n; }", ONE, "passed"),
    ])
    .says("none", &["without returning a value"]);
}

#[test]
fn grids_pointers_and_growing_strings() {
    if !have("gcc") {
        return;
    }
    let grid = ("int[][2]", "[[1, 2], [3, 4]]");
    let (two, four) = (("int", "2"), ("int", "4"));
    let long = "y".repeat(5000);
    let joined = format!(r#"(signature (string string) void) (in-place #t) (case ("x" "{long}") "x{long}")"#);
    #[rustfmt::skip]
    functions("c", &[
        ("wide", "#define MAX 9\nint f(const int g[MAX][MAX]) { return g[1][1]; }", &json(&[grid], four, 0), "passed"),
        ("narrow", "int f(int g[][1]) { return 4; }", &json(&[grid], four, 0), "missing-function"),
        ("sized", "int f(int n, int g[n][n]) { return g[1][1]; }", &json(&[two, grid], four, 0), "passed"),
        ("changed", "void f(int (*g)[2]) { g[1][0] = 0; }", &json(&[grid], (grid.0, "[[1, 2], [0, 4]]"), 1), "passed"),
        ("words", "int f(char w[][8], int n) { return strlen(w[n - 1]); }",
            r#"(signature ((list string)) int) (case (("a" "bc")) 2)"#, "passed"),
        ("swap", "void f(int *a, int *b) { int t = *a; *a = *b; *b = t; }", &json(&[("int*", "1"), ("int*", "2")], two, 1), "passed"),
        ("null", "int f(char *s) { return s ? 0 : 2; }", &json(&[("char*", "null")], two, 0), "passed"),
        ("grows", "void f(char *s, char *t) { strcat(s, t); }", &joined, "passed"),
    ]);
}
