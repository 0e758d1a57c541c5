"""Stands in for the student's modules while tests are listed, so that no student affects the list."""

from __future__ import annotations

import builtins
import sys
from fnmatch import fnmatch
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

from _runtests import reply

IMPORT_MACHINERY = ("importlib", "_frozen_importlib", "_runtests.unit.imports")
# Names that the frameworks look for, and must not find.
RESERVED = ("_", "pytest", "load_tests", "setup", "teardown", "setUp", "tearDown")
# Where `loadcode` would match any module, these are still libraries, whose absence is our error.
LIBRARIES = (
    "gradescope_utils hypothesis matplotlib mock networkx nose numpy pandas parameterized "
    "pytest requests scipy sklearn sympy timeout_decorator torch"
).split()


class Stub:
    """Takes what a test file does to a student's name on being imported, and gives nothing back.
    It cannot be iterated, since a list of tests that is made from it would be empty."""

    def __init__(self, name: str) -> None:
        self._name = name
        # pytest names a parameter by this, which a function has and its result does not.
        if name:
            self.__name__ = name

    def __getattr__(self, name: str) -> Stub:
        if name.startswith(RESERVED):
            raise AttributeError(name)
        return Stub(name)

    def __repr__(self) -> str:
        return self._name

    def __call__(self, *arguments: object, **_options: object) -> object:
        decorates = len(arguments) == 1 and getattr(arguments[0], "__name__", "").lower().startswith("test")
        return arguments[0] if decorates else Stub("")

    def __mro_entries__(self, _bases: object) -> tuple[type]:
        return (type(self._name, (), {}),)

    def __iter__(self) -> Any:
        raise TypeError(f"the list of tests must not depend on the student's {self._name or 'code'}")

    def _itself(self, *_operands: object) -> Stub:
        return self

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _itself
    __floordiv__ = __mod__ = __pow__ = __neg__ = __or__ = __ror__ = __getitem__ = __setitem__ = _itself


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def attribute(name: str) -> object:
    """A stand-in module's `__getattr__`. To `import *` it offers each name that the importer lacks."""
    if name != "__all__":
        return getattr(Stub(""), name)
    importer = sys._getframe(1)
    while not importer.f_code.co_filename.startswith(reply.WORK) and importer.f_back:
        importer = importer.f_back
    lacking = _names(importer.f_code) - set(importer.f_globals) - set(vars(builtins))
    return [name for name in lacking if not name.startswith((*RESERVED, "test", "Test"))]


class _Finder:
    def __init__(self, patterns: list[str]) -> None:
        self.patterns = patterns

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        importer = sys._getframe(1)
        while importer.f_globals.get("__name__", "").startswith(IMPORT_MACHINERY) and importer.f_back:
            importer = importer.f_back
        wanted = top not in LIBRARIES and any(fnmatch(top, pattern) for pattern in self.patterns)
        if wanted and importer.f_code.co_filename.startswith(reply.WORK):
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, _spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = attribute


def install(patterns: list[str]) -> None:
    """Makes up any module that staff's files cannot find, if it fits a pattern and is no library."""
    sys.meta_path.append(_Finder(patterns))
