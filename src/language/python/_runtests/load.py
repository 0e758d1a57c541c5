"""Loads a submission's files as modules, once for all the cases that are forked from here."""

from __future__ import annotations

import _ast
import _signal
import _thread
import builtins
import os
import sys
from _frozen_importlib_external import EXTENSION_SUFFIXES

from _runtests import BUILTINS, reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any, NoReturn
else:
    ModuleType = type(sys)

__builtins__ = BUILTINS

MAX_NOTES = 5
FUTURE_FLAGS = 0x1FE0000

# The top-level names of the student's files, and of staff's `modules`.
student: dict[str, Any] = {}
staff: dict[str, Any] = {}
# Why a file did not load at all, which is the likely cause of any name that is missing.
_unreadable: list[str] = []


def needs(*names: str) -> None:
    """Imports the libraries that the suite needs, before any student's file is in reach."""
    for name in names:
        try:
            __import__(name)
        except Exception as error:
            sys.exit(f"the suite needs the Python module {name}, which does not load: {error}")


def remove_rivals(*staffs: str) -> None:
    """Python would import a student's package or extension in place of staff's file of the same name."""
    for stem in (path[:-3] for path in staffs if path.endswith(".py")):
        packages = [f"{stem}/__init__{suffix}" for suffix in (".py", ".pyc", *EXTENSION_SUFFIXES)]
        for rival in [*packages, *(stem + suffix for suffix in EXTENSION_SUFFIXES)]:
            if rival not in staffs and os.path.isfile(reply.WORK + rival):
                os.remove(reply.WORK + rival)


def enter(path: str) -> ModuleType:
    """Makes Python look as it does when it runs `path`, and returns the new `__main__`."""
    sys.path[0] = os.path.dirname(reply.WORK + path)
    sys.path_importer_cache.pop(sys.path[0], None)
    sys.argv = [path]
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__builtins__=builtins, __annotations__={})
    return main


def parse(path: str) -> tuple[Any, CodeType]:
    with open(reply.WORK + path, "rb") as file:
        source = file.read()
    if source[:2] in (b"\xff\xfe", b"\xfe\xff"):
        source = source.decode("utf-16", "replace").encode()
    try:
        tree: Any = compile(source, path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        return tree, compile(tree, path, "exec", dont_inherit=True)
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error), (path, 1, 1, None)) from None


def modules(provided: list[str], paths: list[str], forgiving: bool) -> None:
    enter(paths[0])
    sys.path[1:1] = {os.path.dirname(reply.WORK + path): 0 for path in ["", *provided, *paths]}
    for path in provided:
        try:
            staff.update(_load(path, forgiving=False))
        except BaseException as error:
            # A module that imports the student's code fails when that does.
            theirs = any(reply.relative(code.co_filename) in paths for code, _ in reply.frames(error))
            named = getattr(error, "filename", None) or getattr(error, "path", None) or ""
            if theirs or reply.relative(named) in paths:
                reply.fail(error)
            reply.send("suite", f"the module {path} does not load: {reply.describe(error)}")
    for path in paths:
        try:
            student.update(_load(path, forgiving))
        except BaseException as error:
            if not isinstance(error, SyntaxError):
                reply.fail(error)
            _unreadable.append(reply.describe(error))
    if _unreadable and (len(_unreadable) == len(paths) or not forgiving):
        reply.send("syntax", _unreadable[0])
    sys.modules.setdefault("student", _namespace("student", student))


def _namespace(name: str, names: dict[str, Any]) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(names)
    return module


def _load(path: str, forgiving: bool) -> dict[str, Any]:
    folder, name = os.path.split(os.path.splitext(path)[0])
    module = sys.modules.get(name)
    # An earlier file may have imported this one already.
    if module is None or getattr(module, "__file__", None) != reply.WORK + path:
        tree, code = parse(path)
        name = "student" if name == "__main__" else name
        package = folder.replace("/", ".")
        module = _namespace(name, {**staff, "__file__": reply.WORK + path, "__builtins__": builtins})
        sys.modules.setdefault(name, module)
        if package:
            module.__package__ = package
            sys.modules.setdefault(f"{package}.{name}", module)
        if forgiving:
            _run_each(tree, code, vars(module))
        else:
            exec(code, vars(module))
    return {name: value for name, value in vars(module).items() if not name.startswith("__")}


def _run_each(tree: Any, whole: CodeType, names: dict[str, Any]) -> None:
    for index, statement in enumerate(tree.body):
        # By itself, any bare string would become the module's docstring.
        if index and isinstance(statement, _ast.Expr) and isinstance(statement.value, _ast.Constant):
            continue
        try:
            alone = _ast.Module([statement], [])
            exec(compile(alone, whole.co_filename, "exec", whole.co_flags & FUTURE_FLAGS, True), names)
        except BaseException as error:
            if len(reply.notes) < MAX_NOTES:
                where = f"{whole.co_filename}, line {statement.lineno}"
                what = reply.describe(error).split("\n")[0]
                reply.notes.append(f"{where} failed while loading, and was skipped: {what}")
    # `exit()` closes it, and the cases still have input to read.
    if getattr(sys.stdin, "closed", False):
        sys.stdin = open(0, encoding="utf-8", errors="surrogateescape", closefd=False)


def modules_unheard(provided: list[str], paths: list[str], forgiving: bool) -> None:
    """Loads inside a case, whose input and output are not the top-level code's."""
    saved = [os.dup(fd) for fd in (0, 1)]
    null = os.open(os.devnull, os.O_RDWR)
    for fd in (0, 1):
        os.dup2(null, fd)
    modules(provided, paths, forgiving)
    reply.flush()
    for fd, original in enumerate(saved):
        os.dup2(original, fd)


def check_forkable() -> None:
    """Forks would share an open file's position and shared memory, and would have none of the threads or timers."""
    listing_and_ours = 8
    with open("/proc/self/maps", "rb") as maps:
        shares_memory = b" rw-s " in maps.read()
    if (
        shares_memory
        or len(os.listdir("/proc/self/fd")) != listing_and_ours
        or _thread._count()
        or _signal.getsignal(_signal.SIGCHLD) != _signal.SIG_DFL
        or _signal.getitimer(_signal.ITIMER_REAL)[0]
    ):
        reply.send("unforkable", None)


def missing(message: str, token: str = "") -> NoReturn:
    if _unreadable:
        reply.send("syntax", _unreadable[0], token)
    defined = [name for name, value in student.items() if callable(value) and name not in staff]
    listed = f"the code defines {', '.join(defined[:12])}" if defined else "the code defines no functions"
    reply.send("missing", f"{message}; {listed}", token)
