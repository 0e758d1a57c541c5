//! Files written for pytest.

use std::process::Command;

use super::{OPTIONS, UNIT, cases_are, mark_by};
use crate::support::{dir, finish, have, mark};

const CONFTEST: &str = "
import pytest
from a import Stack

@pytest.fixture(params=[1, 2])
def filled(request): return Stack(range(request.param))
";

const FEATURES: &str = r#"
import unittest
import pytest
import a
from a import Stack, double

@pytest.fixture(scope="module")
def shared(): return []

@pytest.fixture
def checked():
    yield
    assert double(3) == 6

@pytest.mark.parametrize("n, twice", [(1, 2), (3, 6), pytest.param(0, 1, marks=pytest.mark.xfail)])
def test_double(n, twice): assert double(n) == twice

@pytest.mark.parametrize("stack", [Stack(), Stack([1])])
def test_made(stack): assert len(stack) < 2

def test_filled(filled): assert filled

@pytest.mark.parametrize("_", "xy")
def test_fresh(shared, _):
    shared.append(1)
    assert shared == [1]

def test_builtin_fixtures(capsys, monkeypatch, tmp_path, caplog):
    monkeypatch.setattr("builtins.input", lambda: "Ada")
    a.greet()
    (tmp_path / "f").write_text(capsys.readouterr().out)
    assert (tmp_path / "f").read_text() == "hello Ada\n"

def test_descriptors(capfd):
    print("x")
    assert capfd.readouterr().out == "x\n"

def test_teardown(checked): pass

def test_raises():
    with pytest.raises(ValueError): double(1)

def test_absent(): a.triple(1)

@pytest.mark.skipif(True, reason="next week")
def test_skipped(): assert False

class TestPlain:
    def setup_method(self): self.n = 1.0
    def test_near(self): assert double(self.n) == pytest.approx(2)

class Old(unittest.TestCase):
    def test_parts(self):
        for n in (3, 1):
            with self.subTest(n=n): self.assertEqual(double(n), 2 * n)
"#;

#[test]
fn a_file_runs_unchanged() {
    if !have("pytest") {
        return;
    }
    let code = "class Stack(list): pass\ndef double(n): return n + 1\ndef greet(): print('hello', input())";
    let suite = [OPTIONS, UNIT, ("in/conftest.py", CONFTEST), ("in/t/test_a.py", FEATURES)];
    let wanted = [
        ("test_double[1-2]", "passed"),
        ("test_double[3-6]", "wrong-answer"),
        ("test_made[stack0]", "passed"),
        ("test_made[stack1]", "passed"),
        ("test_filled[1]", "passed"),
        ("test_filled[2]", "passed"),
        ("test_fresh[x]", "passed"),
        ("test_fresh[y]", "passed"),
        ("test_builtin_fixtures", "passed"),
        ("test_descriptors", "passed"),
        ("test_teardown", "wrong-answer"),
        ("test_raises", "wrong-answer"),
        ("test_absent", "missing-function"),
        ("TestPlain::test_near", "passed"),
        ("Old::test_parts", "wrong-answer"),
    ];
    cases_are(mark(&suite, &[("a.py", code)]), &wanted).says("t", &["assert 4 == 6"]);
    cases_are(mark(&suite, &[("a.py", "def f(:")]), &wanted.map(|(name, _)| (name, "compile-error")));
}

#[test]
fn tests_made_from_the_students_data_are_listed_from_the_solution() {
    if !have("pytest") {
        return;
    }
    let tests = "import pytest, a\n@pytest.mark.parametrize('n', a.SIZES)\ndef test(n): assert n < 3";
    mark_by(tests, "SIZES = [1]").are(&[("t", "suite")]).says("t", &["solution/"]);
    let suite = [OPTIONS, UNIT, ("in/t/test_a.py", tests), ("solution/a.py", "SIZES = [1, 2]")];
    mark(&suite, &[("a.py", "SIZES = [1, 2]")]).are(&[("t", "passed")]);
    mark(&suite, &[("a.py", "SIZES = [1]")]).are(&[("t", "0")]);
}

#[test]
fn a_provided_folder_keeps_its_layout_and_settings() {
    if !have("pytest") {
        return;
    }
    let suite = [
        ("in/options.ss", r#"(language python) (loadcode "shapes/*.py")"#),
        ("in/t/options.ss", r#"(unit "../../provided/tests/test_area.py")"#),
        ("provided/pytest.ini", "[pytest]\npython_functions = check_*\naddopts = -m 'not slow'\n"),
        ("provided/tests/conftest.py", "import pytest\n@pytest.fixture\ndef side(): return 3"),
        (
            "provided/tests/test_area.py",
            "import pytest\nfrom shapes.square import area\ndef check_area(side): assert area(side) == 9\n\
             @pytest.mark.slow\ndef check_slow(): assert False",
        ),
    ];
    let code =
        [("shapes/__init__.py", ""), ("shapes/square.py", "def area(n): return n * n"), ("README", "")];
    cases_are(mark(&suite, &code), &[("check_area", "passed")]);
}

#[test]
fn a_conftest_has_its_hooks_called_from_the_start() {
    if !have("pytest") {
        return;
    }
    let hooks = "import os\ndef pytest_sessionstart(): os.environ['STARTED'] = 'yes'";
    let tests = ("in/t/test_a.py", "import os\ndef test(): assert os.environ['STARTED']");
    for conftest in [hooks, "pytest_plugins = ['hooks']", "from hooks import *"] {
        let suite = [OPTIONS, UNIT, tests, ("provided/conftest.py", conftest), ("provided/hooks.py", hooks)];
        cases_are(mark(&suite, &[("a.py", "")]), &[("test", "passed")]);
    }
}

#[test]
fn each_question_keeps_its_own_file_of_a_shared_name() {
    if !have("pytest") {
        return;
    }
    let suite = [
        OPTIONS,
        UNIT,
        ("in/t/test_a.py", "from a import n\ndef test(): assert n == 1"),
        ("in/u/options.ss", UNIT.1),
        ("in/u/test_a.py", "from a import n\ndef test(): assert n == 2"),
    ];
    mark(&suite, &[("a.py", "n = 1")])
        .are(&[("t", "passed"), ("u", "wrong-answer")])
        .says("u", &["assert 1 == 2", "test_a.py, line 2"]);
}

#[test]
fn a_missing_fixture_is_the_suites_error() {
    if have("pytest") {
        mark_by("def test(absent): pass", "").are(&[("t", "suite")]).says("t", &["absent"]);
    }
}

#[test]
fn a_missing_pytest_is_our_error() {
    if !have("python3") {
        return;
    }
    let home = dir(&[]);
    finish(Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(home.path())).exits(0);
    let options = format!("{} (toolchain {:?})", OPTIONS.1, home.join("bin/python"));
    let suite = [(OPTIONS.0, options.as_str()), UNIT, ("in/t/test_a.py", "def test(): pass")];
    mark(&suite, &[("a.py", ""), ("pytest.py", "")])
        .are(&[("t", "error")])
        .says("t", &["need pytest"])
        .exits(3);
}
