"""Finds and runs tests with pytest.

`pytest.main` cannot stop between collecting and running, which is where each case is forked. So
this takes its steps one by one, through names that pytest has kept since version 6.
"""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Generator
from contextlib import redirect_stdout
from typing import Any

import pytest
from _pytest.config import _prepareconfig
from _pytest.fixtures import FixtureLookupError
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

from _runtests import BUILTINS, reply
from _runtests.unit import rewritten
from _runtests.unit.with_unittest import Failure, Test, is_excused

__builtins__ = BUILTINS

JUDGES = (pytest,)
SKIPS = (pytest.skip.Exception, pytest.xfail.Exception)
FAILURES = (pytest.fail.Exception,)
MISTAKES = (FixtureLookupError,)

HERE = os.path.dirname(__file__)
# Each of these keeps a file open, reorders tests or starts other processes.
UNWANTED = ("faulthandler", "randomly", "xdist.looponfail")
OPTIONS = ["--quiet", "--capture=no", "--tb=native", "--color=no", *(f"-pno:{plugin}" for plugin in UNWANTED)]


class _Watcher:
    def __init__(self) -> None:
        self.enter: Callable[[], None] = lambda: None
        self.items: list[pytest.Item] = []
        self.selected: set[int] = set()
        self.failure: Failure | None = None
        self.error: BaseException | None = None
        self.succeeded = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        # Installed plugins have been found by now, so no student's file can pose as one.
        self.enter()

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self.items.append(item)

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        self._note(call)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[Any]) -> Generator[None, None, None]:
        yield
        self._note(call)

    def _note(self, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo and not self.error:
            self.error = call.excinfo.value

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed and not self.failure:
            said = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
            otherwise = pytest.skip.Exception(said) if report.skipped else RuntimeError(said)
            self.failure = Failure(self.error or otherwise)

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.succeeded |= report.when == "call" and report.passed
        self.pytest_collectreport(report)


_watcher = _Watcher()
# A session that was started before any student's code was in reach, and serves them all.
_started: pytest.Session | None = None


def preload(start_ahead: bool) -> None:
    """Loads the plugins once, for every student."""
    global _started
    rewritten.install()
    if start_ahead:
        _started = _start(HERE, "")
    else:
        _configure([f"--rootdir={HERE}", "--noconftest"], "", _Watcher())._ensure_unconfigure()


def _configure(arguments: list[str], config_file: str, watcher: _Watcher) -> pytest.Config:
    config_file = reply.WORK + config_file if config_file else f"{HERE}/pytest.ini"
    config = _prepareconfig([*OPTIONS, "-c", config_file, *arguments], [watcher])
    # The terminal reporter keeps the stream that it starts with.
    with redirect_stdout(io.StringIO()):
        config._do_configure()
    log_file = getattr(config.pluginmanager.get_plugin("logging-plugin"), "log_file_handler", None)
    if log_file:
        log_file.setStream(io.StringIO()).close()
    return config


def _start(target: str, config_file: str) -> pytest.Session:
    config = _configure([f"--rootdir={reply.WORK}", f"--confcutdir={reply.WORK}", target], config_file, _watcher)
    session = pytest.Session.from_config(config)
    config.hook.pytest_sessionstart(session=session)
    return session


def _aim(session: pytest.Session, target: str) -> pytest.Session:
    """Takes the steps of starting that depend on the working directory."""
    config = session.config
    config.args = config.known_args_namespace.file_or_dir = [target]
    _watcher.enter()
    # pytest 7 has already noted that the working directory has no conftest.py.
    config.pluginmanager._dirpath2confmods.clear()
    config.pytest_load_initial_conftests(config)
    return session


def collect(path: str, config_file: str, enter: Callable[[], None]) -> list[Test]:
    _watcher.enter = enter
    try:
        session = _aim(_started, reply.WORK + path) if _started else _start(reply.WORK + path, config_file)
        session.config.hook.pytest_collection(session=session)
    except Exception as error:
        _watcher.failure = _watcher.failure or Failure(error)
    if _watcher.failure:
        problem = _watcher.failure.error
        # pytest wraps an import's error in one of its own.
        wrapped = type(problem).__name__ in ("CollectError", "ConftestImportFailure")
        raise (problem.__cause__ or problem) if wrapped else problem
    _watcher.selected = set(map(id, session.items))
    for item in session.items:
        # pytest keeps this once it is worked out, which costs many times more in a fork.
        _ = item.location
    names = (item.nodeid.partition("::")[2] for item in _watcher.items)
    return [Test(name, name.partition("[")[0], _watcher.items[at]) for at, name in enumerate(names)]


def counts(item: pytest.Item) -> bool:
    marked = evaluate_skip_marks(item) or evaluate_xfail_marks(item)
    decorated = is_excused(getattr(item, "cls", None), getattr(item, "obj", None))
    return id(item) in _watcher.selected and not marked and not decorated


def run(item: pytest.Item) -> Failure | None:
    # We word a failure ourselves, and pytest's traceback takes longer to make than most tests to run.
    vars(item)["repr_failure"] = str
    item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
    return _watcher.failure or (None if _watcher.succeeded else Failure(RuntimeError("the test did not finish")))
