"""Runs a file in a fork, as `python FILE` would."""

from __future__ import annotations

import _ast
import _thread
import gc
import sys
from _frozen_importlib_external import SourceFileLoader
from posix import _exit, closerange, listdir

from _runtests import BUILTINS, load, reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, NoReturn

__builtins__ = BUILTINS

# Importing these prints or opens something, which is the program's own to do.
NOISY = {"this", "antigravity", "__hello__", "__phello__"}
# Our own frames, which must not come out of the program's allowance.
OUR_DEPTH = 4

_code: CodeType


def prepare(path: str) -> None:
    """Does what every case would do alike: compiling, and importing libraries."""
    global _code
    try:
        tree, _code = load.parse(path)
    except SyntaxError as error:
        reply.send("syntax", reply.describe(error.with_traceback(None)))
    main = load.enter(path)
    own = {name.partition(".")[0] for name in listdir(sys.path[0])}
    # A file named like a standard module may be imported by any library, and is the student's code.
    if own.isdisjoint(getattr(sys, "stdlib_module_names", own)):
        for name in _leading_imports(tree):
            if name.partition(".")[0] in own | NOISY:
                break
            try:
                __import__(name)
            except Exception:
                break
    file = reply.WORK + path
    vars(main).update(__file__=file, __cached__=None, __loader__=SourceFileLoader("__main__", file))
    sys.setrecursionlimit(sys.getrecursionlimit() + OUR_DEPTH)


def _leading_imports(tree: Any) -> list[str]:
    names: list[str] = []
    for statement in tree.body:
        if isinstance(statement, _ast.Import):
            names += (alias.name for alias in statement.names)
        elif isinstance(statement, _ast.ImportFrom) and statement.module and not statement.level:
            names.append(statement.module)
        elif not (isinstance(statement, _ast.Expr) and isinstance(statement.value, _ast.Constant)):
            break
    return names


def run(*arguments: str) -> None:
    closerange(3, 6)
    sys.argv[1:] = arguments
    try:
        exec(_code, vars(sys.modules["__main__"]))
    except SystemExit as leaving:
        leave(leaving.code)
    except BaseException as error:
        trace = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        leave(1)
    leave(0)


def leave(code: Any) -> NoReturn:
    """Exits. Python's own shutdown takes longer than most programs, so it is skipped when it would
    have nothing to do: no thread to join, no exit handler, and no file or object to finalise."""
    exit_handlers = getattr(sys.modules.get("atexit"), "_ncallbacks", int)
    if (
        (code is None or type(code) is int)
        and not _thread._count()
        and not exit_handlers()
        and "ctypes" not in sys.modules
        and not any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects())))
    ):
        reply.flush()
        _exit((code or 0) & 255)
    gc.unfreeze()
    raise SystemExit(code)
