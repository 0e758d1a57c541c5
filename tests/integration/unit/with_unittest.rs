//! Files written for unittest, and what holds for either framework.

use super::{OPTIONS, UNIT, cases_are, mark_by};
use crate::support::{dir, have, mark, mark_paths, refused, runtests};

const FEATURES: &str = r#"
import unittest
from unittest import mock
from a import *

def setUpModule(): log.append("module")

class Shared:
    def test_inherited(self): self.assertEqual(double(1), 2)

class Tests(Shared, unittest.TestCase):
    @classmethod
    def setUpClass(cls): log.append("class")
    def setUp(self): log.append("case")
    def test_fresh_1(self): self.assertEqual(log, ["module", "class", "case"])
    def test_fresh_2(self): self.assertEqual(log, ["module", "class", "case"])
    @mock.patch("builtins.input", return_value="4")
    def test_patched(self, _): self.assertEqual(ask(), 4)
    def test_parts(self):
        for n in (1, 3):
            with self.subTest(n=n): self.assertEqual(double(n), 2 * n)
    def test_raises(self): self.assertRaises(TypeError, double, None)
    def test_undefined(self): triple(1)
    @unittest.skip("next week")
    def test_skipped(self): self.fail()
    @unittest.expectedFailure
    def test_expected(self): self.fail()

class Waits(unittest.IsolatedAsyncioTestCase):
    async def test_awaited(self): self.assertEqual(double(1), 2)

unittest.main()
"#;

#[test]
fn a_file_runs_unchanged() {
    if !have("python3") {
        return;
    }
    let code = "log = []\ndef double(n): return n + 1\ndef ask(): return int(input())";
    let wanted = [
        ("Tests.test_fresh_1", "passed"),
        ("Tests.test_fresh_2", "passed"),
        ("Tests.test_inherited", "passed"),
        ("Tests.test_parts", "wrong-answer"),
        ("Tests.test_patched", "passed"),
        ("Tests.test_raises", "passed"),
        ("Tests.test_undefined", "missing-function"),
        ("Waits.test_awaited", "passed"),
    ];
    cases_are(mark_by(FEATURES, code), &wanted).says("t", &["(n=3)", "4 != 6"]).are(&[("t", "75")]);
    // The list is the same whatever the submission.
    for (code, reason) in
        [("def f(:", "compile-error"), ("while 1: pass", "timeout"), ("exit()", "runtime-error")]
    {
        cases_are(mark_by(FEATURES, code), &wanted.map(|(name, _)| (name, reason)));
    }
    let missing = mark(&[OPTIONS, UNIT, ("in/t/test_a.py", FEATURES)], &[("notes.txt", "")]);
    cases_are(missing, &wanted.map(|(name, _)| (name, "missing-file")));
}

#[test]
fn each_case_has_its_own_limits_and_files() {
    if !have("python3") {
        return;
    }
    let code = "import os, sys
def f(n):
    assert not os.path.exists('trace')
    open('trace', 'w').close()
    if n == 0: os._exit(0)
    if n == 1: sys.exit(0)
    while n == 2: pass
    if n == 3: b'x' * (300 << 20)
    return n
";
    let methods = (0..6).map(|n| format!("    def test_{n}(self): self.assertEqual(a.f({n}), {n})\n"));
    let tests = format!("import unittest, a\nclass T(unittest.TestCase):\n{}", methods.collect::<String>());
    let wanted = [
        ("T.test_0", "runtime-error"),
        ("T.test_1", "runtime-error"),
        ("T.test_2", "timeout"),
        ("T.test_3", "memory"),
        ("T.test_4", "passed"),
        ("T.test_5", "passed"),
    ];
    cases_are(mark_by(&tests, code), &wanted);
}

#[test]
fn helpers_and_data_come_along_and_a_solution_does_not() {
    if !have("python3") {
        return;
    }
    let tests = "import unittest, a, checks
class T(unittest.TestCase):
    def test(self): checks.same(a.f(), open('data.txt').read())";
    let suite = [
        OPTIONS,
        ("in/t/options.ss", r#"(unit "test_a.py" "test_b.py") (files "data.txt")"#),
        ("in/t/test_a.py", tests),
        ("in/t/test_b.py", tests),
        ("in/t/checks.py", "def same(a, b): assert a == b"),
        ("in/t/data.txt", "4"),
        ("in/t/a.py", "def f(): return '4'"),
    ];
    let right = mark(&suite, &[("a.py", "def f(): return '4'")]);
    cases_are(right, &[("test_a.py::T.test", "passed"), ("test_b.py::T.test", "passed")]);
    let (place, out) = (dir(&suite), dir(&[]));
    runtests(&[&"explain", &place]).says(&["t/a.py"]).never_says(&["checks.py"]);
    place.write("in/options.ss", format!("{} (visibility public)", OPTIONS.1));
    let zip = out.join("public.zip");
    let packed = runtests(&[&"package", &place, &"--for=students", &"--out", &zip, &"-v"]);
    packed.says(&["t/checks.py"]).never_says(&["t/a.py"]);

    let utf16: Vec<_> = "\u{feff}def f(): return '4'".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let student = dir(&[]);
    student.write("a.py", utf16);
    mark_paths(&place, &student).are(&[("t", "passed")]);
    let own_checks = [("a.py", "def f(): return 5"), ("checks/__init__.py", "def same(a, b): pass")];
    mark(&suite, &own_checks).are(&[("t", "wrong-answer")]);
}

#[test]
fn a_broken_file_is_the_suites_error() {
    if !have("python3") {
        return;
    }
    for (tests, why) in [
        ("import unittest\nclass T(:", "SyntaxError"),
        ("import unittest, no_such_library", "no_such_library"),
        ("import unittest", "finds no tests"),
    ] {
        mark_by(tests, "").are(&[("t", "suite")]).says("t", &[why]).exits(3);
    }
    refused(
        &[OPTIONS, ("in/t/options.ss", r#"(unit "T.java")"#), ("in/t/T.java", "")],
        &["not a Python file"],
    );
}

#[test]
fn workers_share_a_file_and_the_cases_stay_the_same() {
    if !have("python3") {
        return;
    }
    let methods: String = (1..=5).map(|n| format!("    def test_{n}(self): assert a.f({n})\n")).collect();
    let tests = format!("import unittest, a\nclass T(unittest.TestCase):\n{methods}");
    let suite = dir(&[OPTIONS, ("in/t/test_a.py", &tests)]);
    suite.write("in/t/options.ss", r#"(unit "test_a.py") (forbid sorted)"#);
    for (code, count) in [("def f(n): return n % 2", 5), ("def f(n): return sorted([n])", 1)] {
        let submission = dir(&[("a.py", code)]);
        let cases = ["-j1", "-j2", "-j8"].map(|jobs| {
            let marks = runtests(&[&suite, &submission, &jobs, &"--format=json"]).marks();
            let cases = marks.test("t")["cases"].as_array().unwrap().iter();
            cases.map(|case| (case["name"].clone(), case["status"].clone())).collect::<Vec<_>>()
        });
        assert_eq!(cases[0].len(), count);
        assert!(cases.iter().all(|other| *other == cases[0]), "{cases:?}");
    }
}
