//! Reading `cases.ss` and `cases.json`.

use crate::support::{have, mark, refused, runtests};

const PYTHON: (&str, &str) = ("in/options.ss", "(language python) (loadcode \"a.py\") (function f)");

#[test]
fn both_files_say_all_that_they_can() {
    if !have("python3") {
        return;
    }
    let code = "def f(b, a): return b - a\ndef solution(): pass\ndef same(x): return x\n\
                def order(xs): xs.sort()\ndef copy(xs): return sorted(xs)\ndef count(): return {1: 2}\n\
                def spin():\n    while True: pass\ndef echo(): print(input())\n";
    let json = "\u{feff}[\r\n\
        {\"parameters\": {\"b\": 100000000000000000001, \"a\": 1}, \"expected\": 100000000000000000000},\r\n\
        {\"parameters\": {\"xs\": [2, 1]}, \"expected\": [1, 2], \"function_name\": \"order\", \"inplace\": \"1\"},\
        {\"parameters\": {\"xs\": [2, 1]}, \"expected\": [1, 2], \"function_name\": \"order\", \"inplace\": \"2\"},\
        {\"parameters\": {\"xs\": [2, 1]}, \"expected\": [1, 2], \"function_name\": \"copy\", \"inplace\": 2},\
        {\"parameters\": {}, \"expected\": {\"1\": 2}, \"function_name\": \"count\", \"author\": \"ta\"}]";
    let marks = mark(
        &[
            PYTHON,
            ("in/json/cases.json", json),
            (
                "in/slow/cases.json",
                r#"[{"parameters": {}, "expected": 1, "function_name": "spin", "timeout": 0.2}]"#,
            ),
            (
                "in/ss/cases.ss",
                "(case (1/2 .25) 1/4) (case (1 \"a\") (raises)) (case (#\\a) \"a\" (function same))\n\
                 (case ((map (1 null) (2 (#t false)))) (map (2 (true #f)) (1 null)) (function same))\n\
                 (case ((map ((1 2) (set (3))))) (map ((1 2) (set (3)))) (function same))\n\
                 (case ((2 1)) (1 2) (function order) (in-place #t))",
            ),
            ("in/keys/cases.ss", "(case () (map (\"1\" 2)) (function count))"),
            ("in/half/cases.ss", "(case (2 1) 1) (case (2 1) (raises) (desc \"must raise\"))"),
            ("in/prints/cases.ss", "(case () null (function echo))"),
            ("in/prints/input", "hello\n"),
            ("in/prints/output", "goodbye\n"),
        ],
        &[("a.py", code)],
    )
    .are(&[
        ("json", "passed"),
        ("slow", "timeout"),
        ("ss", "passed"),
        ("keys", "wrong-answer"),
        ("half", "50"),
        ("prints", "wrong-answer"),
    ])
    .says("half", &["f(2, 1): expected an error, saw 1"]);
    assert_eq!(marks.test("half")["cases"][1]["name"], "must raise");
}

#[test]
fn the_difference_in_a_long_value_is_pointed_out() {
    if !have("python3") {
        return;
    }
    let numbers: String = (0..500).map(|n| format!(" {n}")).collect();
    let case = |arguments: &str| format!("(case ({arguments}) (map (\"k\" ({numbers}))))");
    let code = "def f(size, odd): return {'k': [float(n + (n == odd)) for n in range(size)]}";
    mark(
        &[PYTHON, ("in/item/cases.ss", &case("500 321")), ("in/size/cases.ss", &case("499 -1"))],
        &[("a.py", code)],
    )
    .says("item", &["[321]: expected 321, saw 322.0"])
    .says("size", &["expected 500 items, saw 499"]);
}

#[test]
fn a_bad_case_is_a_suite_error_with_its_place() {
    let c = |signature: &str| format!("(language c) (loadcode \"a.c\") {signature}");
    for (options, file, text, phrases) in [
        (c(""), "cases.ss", "(case (1) 1)", ["signature", "cases.ss"]),
        (c("(signature (int) int)"), "cases.ss", "\n(case (5000000000) 1)", ["32 bits", "cases.ss:2:8"]),
        (c("(signature (int) int)"), "cases.ss", "(case (1) \"a\")", ["does not fit", "cases.ss:1:11"]),
        (c("(signature (int) int)"), "cases.ss", "(case (1 2) 1)", ["2 argument", "has 1"]),
        (c("(signature (itn) int)"), "cases.ss", "(case (1) 1)", ["`itn` is not a type", "options.ss"]),
        (
            c("(signature ((map int int)) int)"),
            "cases.ss",
            "(case ((map)) 1)",
            ["(map int int)", "options.ss"],
        ),
        (c("(signature () int) (function a-b)"), "cases.ss", "(case () 1)", ["`a-b`", "options.ss"]),
        (c(""), "cases.json", r#"[{"parameters": {}, "expected": 1}]"#, ["expected_type", "cases.json:1:2"]),
        (PYTHON.1.into(), "cases.ss", "(case (hello) 1)", ["`hello` is not a value", "cases.ss:1:8"]),
        (PYTHON.1.into(), "cases.ss", "(case ((symbol a)) 1)", ["no symbols", "cases.ss"]),
        (PYTHON.1.into(), "cases.ss", "; none yet", ["no cases", "cases.ss"]),
        (PYTHON.1.into(), "cases.json", "[\n{\"parameters\": {},}]", ["must be a string", "cases.json:2"]),
        (PYTHON.1.into(), "cases.json", r#"[{"parameters": {}, "expectd": 1}]"#, ["expectd", "`expected`"]),
    ] {
        refused(&[("in/options.ss", &options), (&format!("in/t/{file}"), text)], &phrases);
    }
    let deep = format!("[{{\"parameters\": {{}}, \"expected\": {}{}}}]", "[".repeat(9999), "]".repeat(9999));
    refused(&[PYTHON, ("in/t/cases.json", &deep)], &["nested more than 100"]);
    let json = r#"[{"parameters": {}, "expected": 1}]"#;
    refused(&[PYTHON, ("in/t/cases.json", json), ("in/t/cases.ss", "(case () 1)")], &["two files of cases"]);
}

#[test]
fn languages_lists_aliases_and_what_to_install() {
    runtests(&[&"languages"]).exits(0).says(&["python", "py, python3", "golang", "prose/rust", "external"]);
    let empty = crate::support::dir(&[]);
    let mut bare = crate::support::command(&[&"languages"]);
    crate::support::finish(bare.env("PATH", &empty)).exits(0).says(&["install"]);
}

#[test]
fn an_absent_library_is_our_error() {
    #[rustfmt::skip]
    let rows = [
        ("go", "go", "a.go", "package main\nfunc main() {}", "strings"),
        ("ghc", "haskell", "a.hs", "main = return ()", "Data.List"),
        ("rustc", "rust", "a.rs", "fn main() {}", "core"),
    ];
    for (_, language, file, code, present) in rows.into_iter().filter(|row| crate::support::have(row.0)) {
        let (options, needs) =
            (format!("(language {language}) (loadcode {file})"), format!("(needs {present})"));
        let suite = [
            ("in/options.ss", options.as_str()),
            ("in/output", ""),
            ("in/absent/options.ss", "(needs Absent)"),
            ("in/present/options.ss", &needs),
        ];
        crate::support::mark(&suite, &[(file, code)])
            .are(&[("absent", "error"), ("present", "passed")])
            .says("absent", &["needs Absent"]);
    }
}

#[test]
fn an_endless_recursion_has_not_raised() {
    for (language, program, file, code) in [
        ("python", "python3", "a.py", "def f(n): return n * f(n - 1)"),
        ("java", "javac", "A.java", "int f(int n) { return n * f(n - 1); }"),
        ("javascript", "node", "a.js", "const f = n => n * f(n - 1);"),
    ] {
        if crate::support::have(program) {
            let options =
                format!("(language {language}) (loadcode {file}) (function f) (signature (int) int)");
            let suite = [("in/options.ss", options.as_str()), ("in/t/cases.ss", "(case (-1) (raises))")];
            crate::support::mark(&suite, &[(file, code)]).are(&[("t", "runtime-error")]);
        }
    }
}
