"""Finds and runs tests with the standard library's unittest."""

from __future__ import annotations

import os
import sys
import unittest
from collections.abc import Callable, Iterator
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any, NamedTuple

from _runtests import BUILTINS, reply

__builtins__ = BUILTINS

JUDGES = SKIPS = FAILURES = MISTAKES = ()


class Test(NamedTuple):
    name: str
    # The name less its parameters, whose printed form may depend on the student's code.
    family: str
    item: Any


class Failure(NamedTuple):
    error: BaseException
    # Which subtest it was.
    context: str = ""


def preload(_start_ahead: bool) -> None:
    """There is nothing more to import."""


def collect(path: str, _config: str, enter: Callable[[], None]) -> list[Test]:
    enter()
    name = os.path.splitext(os.path.basename(path))[0]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = reply.WORK + path
    # Not imported by name, which a student's package of that name would answer to.
    SourceFileLoader(name, module.__file__).exec_module(module)
    loader = unittest.TestLoader()
    suite = loader.loadTestsFromModule(module)
    if loader.errors:
        raise RuntimeError(loader.errors[0])
    named = ((_after(name + ".", test.id()), test) for test in _flatten(suite))
    return [Test(title, title, test) for title, test in named]


def _after(prefix: str, text: str) -> str:
    return text[len(prefix) :] if text.startswith(prefix) else text


def _flatten(suite: Any) -> Iterator[unittest.TestCase]:
    if isinstance(suite, unittest.TestCase):
        yield suite
    else:
        for part in suite:
            yield from _flatten(part)


def is_excused(*parts: object) -> bool:
    """Whether a test's class or method is decorated to be skipped, or to fail."""
    flags = ("__unittest_skip__", "__unittest_expecting_failure__")
    return any(getattr(part, flag, False) for part in parts for flag in flags)


def counts(test: unittest.TestCase) -> bool:
    return not is_excused(test, getattr(test, test._testMethodName, None))


class _Result(unittest.TestResult):
    """Keeps the first thing that went wrong. Only a plain success is a pass."""

    failure: Failure | None = None
    succeeded = False

    def _keep(self, error: BaseException, context: str = "") -> None:
        self.failure = self.failure or Failure(error, context)

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.succeeded = True

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self._keep(err[1])

    addFailure = addExpectedFailure = addError

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self._keep(unittest.SkipTest(reason))

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self._keep(err[1], _after(test.id(), subtest.id()).strip()[:200])


def run(test: unittest.TestCase) -> Failure | None:
    result = _Result()
    # A suite, even of one, does the set-up of its class and module.
    unittest.TestSuite([test]).run(result)
    return result.failure or (None if result.succeeded else Failure(RuntimeError("the test did not finish")))
