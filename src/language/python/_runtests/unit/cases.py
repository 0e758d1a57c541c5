"""Lists the tests of one of staff's files, and runs them one at a time, in either framework."""

from __future__ import annotations

import sys
import unittest
from collections import Counter, defaultdict
from importlib import import_module
from typing import Any, NoReturn

from _runtests import BUILTINS, reply
from _runtests.unit import imports, stubs
from _runtests.unit.with_unittest import Failure, Test

__builtins__ = BUILTINS

_framework: Any = None
# Each test of the loaded file, with those that differ from it only in their parameters.
_families: dict[str, list[Test]] = defaultdict(list)
# What decides whether a test passes, as it was before any student's code ran.
_judges: list[tuple[object, str, object]] = []


def preload(framework: str, start_ahead: bool) -> None:
    global _framework
    try:
        _framework = import_module(f"_runtests.unit.with_{framework}")
    except ImportError as error:
        sys.exit(f"these tests need pytest, which does not load: {error}\ninstall it for {sys.executable}")
    sys.dont_write_bytecode = True
    # A file that ends by running itself would exit while it is being imported.
    vars(unittest)["main"] = lambda *_arguments, **_options: None
    _framework.preload(start_ahead)
    for owner in (unittest.TestCase, unittest.TestSuite, unittest.TestResult, *_framework.JUDGES):
        _judges.extend((owner, name, value) for name, value in vars(owner).items() if callable(value))


def listing(path: str, layout: list[Any], stand_ins: list[str]) -> NoReturn:
    """Replies with the tests that count, found with no student's code at hand."""
    stubs.install(stand_ins)
    try:
        _collect(path, layout)
        tests = [(test, _framework.counts(test.item)) for family in _families.values() for test in family]
    except BaseException as error:
        reply.send("failed", reply.describe(error))
    places: Counter[str] = Counter()
    listed = []
    for test, counts in tests:
        if counts:
            listed.append([test.name, [test.family, places[test.family], len(_families[test.family])]])
        places[test.family] += 1
    reply.send("tests", [listed, imports.compiled])


def load(path: str, layout: list[Any], compiled: dict[str, str]) -> None:
    imports.compiled.update(compiled)
    try:
        _collect(path, layout)
    except BaseException as error:
        reply.send(*_explain(error))


def _collect(path: str, layout: list[Any]) -> None:
    config, staff, under_test = layout
    for test in _framework.collect(path, config, lambda: imports.enter(path, staff, under_test)):
        _families[test.family].append(test)


def run(token: str, place: list[Any]) -> NoReturn:
    family, index, size = place
    if len(_families[family]) != size:
        reply.send("failed", "with this code loaded, the test file no longer has this test", token)
    try:
        failure = _framework.run(_families[family][index].item)
    except BaseException as error:
        failure = Failure(error)
    for owner, name, original in _judges:
        current = vars(owner).get(name)
        if current is not original and not imports.is_staffs(current):
            reply.send("failed", f"the code replaced `{name}`, which is part of the test framework", token)
    if failure is None:
        reply.send("passed", "", token)
    tag, message = _explain(failure.error)
    reply.send(tag, f"{failure.context} {message}".lstrip(), token)


def _explain(error: BaseException) -> tuple[str, str]:
    message = reply.describe(error)
    if isinstance(error, (unittest.SkipTest, *_framework.SKIPS)):
        return "failed", f"the test was skipped, and so earns nothing: {message}"
    if isinstance(error, (AssertionError, *_framework.FAILURES)):
        return "wrong", message
    if isinstance(error, SyntaxError):
        return "syntax", message
    if isinstance(error, MemoryError):
        return "memory", "the code asked for more memory than there is"
    # Only a name that the test itself asks for is a missing function. Any other is a slip in the code.
    frames = reply.frames(error)
    if isinstance(error, _framework.MISTAKES) and all(imports.is_staffs(code) for code, _ in frames):
        return "suite", message
    if frames and imports.is_staffs(frames[-1][0]):
        if isinstance(error, ModuleNotFoundError):
            return "suite" if error.name in stubs.LIBRARIES else "absent", message
        if isinstance(error, (ImportError, NameError)) or message.startswith("AttributeError: module"):
            return "missing", message
    return "failed", message
