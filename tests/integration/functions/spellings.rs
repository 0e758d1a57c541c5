//! Types in `cases.json` that `cases.ss` has no word for: sets, nulls and mixed lists.

use crate::support::{have, mark};

/// Marks `f` on one case. The argument and the result are each a type and a value.
#[track_caller]
fn check(language: &str, file: &str, code: &str, given: (&str, &str), result: (&str, &str), verdict: &str) {
    let options = format!("(language {language}) (loadcode {file}) (function f)");
    let cases = format!(
        r#"[{{"parameters": [{}], "parameter_types": ["{}"], "expected": {}, "expected_type": "{}"}}]"#,
        given.1, given.0, result.1, result.0
    );
    mark(&[("in/options.ss", &options), ("in/t/cases.json", &cases)], &[(file, code)]).are(&[("t", verdict)]);
}

#[test]
fn a_set_has_no_order() {
    #[rustfmt::skip]
    let rows = [
        ("python3", "python", "a.py", "Set[int]", "def f(s): return s | {3}"),
        ("racket", "racket", "a.rkt", "set", "#lang racket\n(define (f s) (set-union s (set 3)))"),
        ("node", "js", "a.js", "Set<number>", "const f = s => s.add(3)"),
        ("javac", "java", "A.java", "Set<Integer>", "Set<Integer> f(Set<Integer> s) { s.add(3); return s; }"),
        ("g++", "cpp", "a.cpp", "std::set<int>", "#include <set>\nauto f(std::set<int> s) { s.insert(3); return s; }"),
    ];
    for (_, language, file, ty, code) in rows.into_iter().filter(|row| have(row.0)) {
        check(language, file, code, (ty, "[1, 2]"), (ty, "[3, 1, 2]"), "passed");
        check(language, file, code, (ty, "[1, 2]"), (ty, "[4, 1, 2]"), "wrong-answer");
    }
}

#[test]
fn nulls_and_mixed_lists() {
    let mixed = r#"[1, "a", [2.5, true], null]"#;
    if have("python3") {
        check(
            "python",
            "a.py",
            "def f(t): return {(1, 2): 3}[t]",
            ("tuple", "[1, 2]"),
            ("int", "3"),
            "passed",
        );
    }
    if have("javac") {
        check(
            "java",
            "A.java",
            "Integer f(Integer n) { return n; }",
            ("Integer", "null"),
            ("Integer", "null"),
            "passed",
        );
        check(
            "java",
            "A.java",
            "boolean f(String s) { return s == null; }",
            ("String", "null"),
            ("boolean", "true"),
            "passed",
        );
        let code = "Object[] f(Object[] all) { all[0] = (Integer) all[0]; return all; }";
        check("java", "A.java", code, ("Object[]", mixed), ("Object[]", mixed), "passed");
    }
    if have("go") {
        check(
            "go",
            "a.go",
            "func f(n int) (int, error) { return n, nil }",
            ("int", "1"),
            ("(int, error)", "1"),
            "passed",
        );
        let (code, ty) = (
            "func f(all []interface{}) []interface{} { all[0] = all[0].(int); return all }",
            "[]interface{}",
        );
        check("go", "a.go", code, (ty, mixed), (ty, mixed), "passed");
        check("go", "a.go", code, (ty, mixed), (ty, "[1]"), "wrong-answer");
    }
}
