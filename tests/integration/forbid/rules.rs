//! What counts in each kind of test, and what becomes of code that cannot be judged.

use crate::support::{dir, have, mark, mark_paths, refused};

const CODE: &str = "import math
def clean(xs): return len(xs)  # sum(xs)
def dirty(xs): return helper(xs)
def helper(xs):
    return sum(xs)
def root(xs): return math.sqrt(xs[0])
";

#[test]
fn only_function_and_script_tests_go_by_what_they_reach() {
    if !have("python3") {
        return;
    }
    let unit = "import unittest\nclass T(unittest.TestCase):\n    def test(self): pass";
    let suite = [
        ("in/options.ss", r#"(language python) (loadcode "a.py") (forbid sum)"#),
        ("in/call/cases.ss", "(case ((1)) 1)"),
        ("in/call/clean/options.ss", "(function clean)"),
        ("in/call/dirty/options.ss", "(function dirty)"),
        ("in/call/allowed/options.ss", "(function dirty) (allow sum)"),
        ("in/call/added/options.ss", "(function clean) (forbid len)"),
        ("in/call/module/options.ss", "(function root) (forbid math)"),
        ("in/call/excepted/options.ss", "(function root) (forbid math) (allow math.sqrt)"),
        ("in/script/clean/test.py", "result = clean([1])\nexpected = sum([1])"),
        ("in/script/dirty/test.py", "result = dirty([1])\nexpected = 1"),
        ("in/program/output", ""),
        ("in/unit/options.ss", r#"(unit "test_a.py")"#),
        ("in/unit/test_a.py", unit),
    ];
    let wanted = [
        ("call/clean", "passed"),
        ("call/dirty", "forbidden"),
        ("call/allowed", "passed"),
        ("call/added", "forbidden"),
        ("call/module", "forbidden"),
        ("call/excepted", "passed"),
        ("script/clean", "passed"),
        ("script/dirty", "forbidden"),
        ("program", "forbidden"),
        ("unit", "forbidden"),
    ];
    let suite = dir(&suite);
    for saved in [CODE.into(), format!("\u{feff}{}", CODE.replace('\n', "\r\n")), CODE.replace('\n', "\r")] {
        let marks = mark_paths(&suite, &dir(&[("a.py", &saved)]));
        marks.are(&wanted).says("call/dirty", &["line 5 of a.py", "`sum`", "return sum(xs)"]);
    }
}

#[test]
fn staffs_code_is_not_judged_but_what_it_imports_is() {
    if !have("python3") {
        return;
    }
    let suite = [
        ("in/options.ss", r#"(language python) (loadcode "main.py") (forbid sum)"#),
        ("in/t/output", "1"),
        ("provided/main.py", "import a\nprint(sum([a.N]))"),
    ];
    mark(&suite, &[("a.py", "N = 1")]).are(&[("t", "passed")]);
    mark(&suite, &[("a.py", "N = sum([1])")]).are(&[("t", "forbidden")]);
}

#[test]
fn code_that_only_the_toolchain_can_parse_is_deferred() {
    if !have("gcc") {
        return;
    }
    let suite = [("in/options.ss", r#"(language c) (loadcode "a.c") (forbid loops)"#), ("in/t/output", "")];
    let odd = |code| format!("#define BEGIN {{\n#define END }}\nint main(void) BEGIN return {code}; END\n");
    mark(&suite, &[("a.c", &odd(0))]).are(&[("t", "deferred")]).says("t", &["a.c", "line 3"]);
    mark(&suite, &[("a.c", &odd(1))]).are(&[("t", "runtime-error")]);
    mark(&suite, &[("a.c", "int main(void) {")]).are(&[("t", "compile-error")]);
}

#[test]
fn a_language_without_a_grammar_refuses_it() {
    let options = "(language command) (run true) (forbid loops)";
    refused(&[("in/options.ss", options), ("in/t/output", "")], &["`forbid` cannot be checked"]);
}

#[test]
fn valid_code_that_a_grammar_rejects_is_still_checked() {
    #[rustfmt::skip]
    let rows = [
        ("gcc", "c", "a.c", "static g(a) int a; { return a; }\nmain()\n{\n  SPOT;\n  return g(0);\n}\n", "while (0)"),
        ("python3", "python", "a.py", "def f(x):\n    y = (x +  # (\n  len(')'))\n    SPOT\nf(1)\n", "while 0: pass"),
    ];
    for (_, language, file, code, looping) in rows.into_iter().filter(|row| have(row.0)) {
        let options = format!("(language {language}) (loadcode {file}) (forbid loops)");
        let suite = [("in/options.ss", options.as_str()), ("in/t/output", "")];
        mark(&suite, &[(file, &code.replace("SPOT", "0"))]).are(&[("t", "passed")]);
        mark(&suite, &[(file, &code.replace("SPOT", looping))])
            .are(&[("t", "forbidden")])
            .says("t", &["line 4"]);
    }
}
