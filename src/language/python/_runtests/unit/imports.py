"""Puts the working directory on the import path, without letting it stand in for a library."""

from __future__ import annotations

import builtins
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from types import ModuleType
from typing import Any

from _runtests import BUILTINS, load, reply

__builtins__ = BUILTINS

FRAMEWORK = {"unittest", "pytest", "_pytest", "pluggy", "py", "iniconfig", "_runtests"}
HOOKS = {"load_tests", "setUpModule", "tearDownModule"}
HOOKS |= {f"{step}_{scope}" for step in ("setup", "teardown") for scope in ("module", "function")}
LIBRARY = list(sys.path)

_staff: set[str] = set()
# Staff's files as the framework compiled them when the tests were listed, marshalled and in hexadecimal.
compiled: dict[str, str] = {}
# The student's other files that are named like a library, and those of them that are loaded.
_namesakes: dict[str, str] = {}
_loaded: dict[str, ModuleType] = {}
_import = builtins.__import__


def is_staffs(function_or_code: object) -> bool:
    code = getattr(function_or_code, "__code__", function_or_code)
    return reply.relative(getattr(code, "co_filename", "")) in _staff


def _top_name(path: str) -> str:
    return path.split("/")[0].partition(".")[0]


def enter(test_file: str, staff: list[str], under_test: list[str]) -> None:
    """Staff's files and the files under test hide a library of their name, as they usually do.
    Any other file of the student's hides it only from the student's own code."""
    _staff.update(staff)
    load.remove_rivals(*staff)
    for path in under_test:
        if path.endswith(".py") and os.path.isfile(reply.WORK + path):
            _recode(reply.WORK + path)
    load.enter(test_file)
    sys.path[:1] = dict.fromkeys(os.path.dirname(reply.WORK + path) for path in [test_file, "", *under_test])
    named = {_top_name(path) for path in [*staff, *under_test]}
    named = (named | {_top_name(os.path.basename(path)) for path in under_test}) - FRAMEWORK
    for folder in sys.path:
        if (folder + "/").startswith(reply.WORK) and os.path.isdir(folder):
            sys.path_importer_cache.pop(folder, None)
            for entry in os.listdir(folder):
                _place(os.path.join(folder, entry), named)
    if _namesakes:
        sys.meta_path.insert(0, _LibraryFirst())
    vars(builtins)["__import__"] = _guarded_import


def _recode(path: str) -> None:
    """Some Windows tools save UTF-16, which the other kinds of test accept and `import` does not."""
    with open(path, "rb") as file:
        source = file.read()
    if source[:2] in (b"\xff\xfe", b"\xfe\xff"):
        with open(path, "wb") as file:
            file.write(source.decode("utf-16", "replace").encode())


def _place(path: str, named: set[str]) -> None:
    name = os.path.basename(path).partition(".")[0]
    if os.path.isdir(path):
        path += "/__init__.py"
    if not path.endswith((".py", ".pyc", ".so")) or not os.path.exists(path) or name in sys.builtin_module_names:
        return
    if name in named:
        sys.modules.pop(name, None)
    elif name.isidentifier() and PathFinder.find_spec(name, LIBRARY):
        _namesakes[name] = path


class _LibraryFirst:
    def find_spec(self, name: str, _path: object = None, _target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, LIBRARY) if name in _namesakes else None


def _guarded_import(name: str, *arguments: Any, **options: Any) -> ModuleType:
    importer = sys._getframe(1)
    by_staff = is_staffs(importer.f_code)
    if name in _namesakes and name not in FRAMEWORK:
        if importer.f_code.co_filename.startswith(reply.WORK) and not by_staff:
            return _loaded.get(name) or _load_namesake(name)
    module = _import(name, *arguments, **options)
    if by_staff and arguments[2:3] == (("*",),) and _is_students(module):
        offered = getattr(module, "__all__", [name for name in vars(module) if not name.startswith("_")])
        values = {name: getattr(module, name) for name in offered}
        module = ModuleType(name)
        vars(module).update(item for item in values.items() if not _steers_tests(*item, importer.f_globals))
    return module


def _is_students(module: ModuleType) -> bool:
    path = reply.relative(getattr(module, "__file__", None) or "/")
    return not path.startswith("/") and path not in _staff


def _steers_tests(name: str, value: object, existing: dict[str, Any]) -> bool:
    """Whether `import *` of this would give the tests a fixture or a hook, or replace a test or its tools."""
    is_fixture = type(value).__module__.startswith("_pytest") or "_pytestfixturefunction" in dir(value)
    old = existing.get(name)
    origin = old.__name__ if isinstance(old, ModuleType) else getattr(old, "__module__", "")
    is_tool = str(origin).partition(".")[0] in FRAMEWORK
    is_test = name in existing and name.lower().startswith("test")
    return is_fixture or is_tool or is_test or name in HOOKS or name.startswith("pytest")


def _load_namesake(name: str) -> ModuleType:
    spec = spec_from_file_location(f"student_{name}", _namesakes[name])
    if not spec or not spec.loader:
        raise ImportError(name)
    module = _loaded[name] = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
