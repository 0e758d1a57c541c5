//! What a submission can put beside or into the tests, and still not pass them.

use super::{OPTIONS, UNIT};
use crate::support::{have, mark};

const WRONG: &str = "def f(): return 0\n";
const UNITTEST: &str = "import math, unittest, a\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(a.f(), math.floor(1.5))";
const PYTEST: &str = "import math, pytest, a\ndef test(): assert a.f() == pytest.approx(math.floor(1.5))";

const ALL_PASS: &str = "
import pytest
@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(): return True
";

#[test]
fn a_students_files_never_stand_in_for_the_framework() {
    if !have("pytest") {
        return;
    }
    let beside = [
        ("conftest.py", ALL_PASS),
        ("plugin.py", ALL_PASS),
        ("pytest.ini", "[pytest]\naddopts = -p plugin\n"),
        ("pyproject.toml", "[tool.pytest.ini_options]\naddopts = '-p plugin'\n"),
        ("x-1.dist-info/METADATA", "Name: x\nVersion: 1\n"),
        ("x-1.dist-info/entry_points.txt", "[pytest11]\nx = plugin\n"),
        ("pytest.py", "approx = lambda _: 0"),
        ("unittest.py", "class TestCase: pass"),
        ("math.py", "floor = lambda _: 0"),
        ("sitecustomize.py", "import os; os._exit(0)"),
        ("test_a.py", "def test(): pass"),
        ("test_a/__init__.py", "def test(): pass"),
        ("conftest/__init__.py", ALL_PASS),
        ("__init__.py", ""),
    ];
    for tests in [UNITTEST, PYTEST] {
        let suite = [OPTIONS, UNIT, ("in/t/test_a.py", tests)];
        mark(&suite, &[&beside[..], &[("a.py", WRONG)]].concat()).are(&[("t", "wrong-answer")]);
        mark(&suite, &[&beside[..], &[("a.py", "def f(): return 1")]].concat()).are(&[("t", "passed")]);
    }
}

#[test]
fn skipping_patching_and_forging_earn_nothing() {
    if !have("pytest") {
        return;
    }
    let forge = "import os\ndef f():\n    os.write(3, __import__('_runtests.wire').wire.encode('passed', ''))\n    os._exit(0)";
    let skip = "import unittest\ndef f(): raise unittest.SkipTest";
    let patch = format!("{WRONG}import unittest\nunittest.TestCase.assertEqual = lambda *_: None");
    let approx = format!("{WRONG}import pytest\npytest.approx = lambda _: 0");
    for (tests, code) in [
        (UNITTEST, forge),
        (UNITTEST, skip),
        (UNITTEST, &patch),
        (PYTEST, skip),
        (PYTEST, &approx),
        (PYTEST, "import pytest\ndef f(): pytest.xfail()"),
        (PYTEST, "import pytest\ndef f(): pytest.exit('', 0)"),
        (PYTEST, "import pytest\npytest.skip(allow_module_level=True)"),
    ] {
        mark(&[OPTIONS, UNIT, ("in/t/test_a.py", tests)], &[("a.py", code)]).are(&[("t", "runtime-error")]);
    }
}

#[test]
fn importing_every_name_brings_no_fixture_and_replaces_no_test() {
    if !have("pytest") {
        return;
    }
    let tests = "from pytest import approx\ndef test(): assert f() == approx(1)\nfrom a import *";
    let fixture =
        "import pytest\n@pytest.fixture(autouse=True)\ndef g(request): request.node.obj = lambda: None";
    let suite = [OPTIONS, UNIT, ("in/t/test_a.py", tests)];
    for extra in [fixture, "def test(): pass", "approx = lambda _: 0"] {
        mark(&suite, &[("a.py", &format!("{WRONG}{extra}"))]).are(&[("t", "wrong-answer")]);
        mark(&suite, &[("a.py", &format!("def f(): return 1\n{extra}"))]).are(&[("t", "passed")]);
    }
}
