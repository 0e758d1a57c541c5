"""Runs a `test.py` against the student's names."""

from __future__ import annotations

import _ast
import sys

from _runtests import BUILTINS, call, load, program, reply, wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

__builtins__ = BUILTINS

FILE = "<test.py>"

_names: dict[str, Any] = {}


def prepare() -> None:
    """Gathers what every script starts with. Neither a builtin nor the verdict is the student's."""
    _names.update((name, value) for name, value in load.student.items() if name not in BUILTINS)
    _names.update(load.staff, __builtins__=dict(BUILTINS), __name__="__main__")
    _names.pop("result", None)
    _names.pop("expected", None)


def run(token: str, source: str, equal: str | None) -> None:
    try:
        code = compile(source, FILE, "exec", dont_inherit=True)
        same = equal and compile(equal.strip(), "<equal>", "eval", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        reply.send("suite", reply.describe(error), token)
    compares = "expected" in code.co_names
    if compares and "result" not in code.co_names:
        reply.send("suite", "test.py sets `expected`, but never `result`", token)
    try:
        exec(code, _names)
        if not compares:
            reply.send("printed", None, token)
        for name in ("result", "expected"):
            if name not in _names:
                reply.send("raised", f"the test ended without reaching its `{name}`", token)
        result, expected = call.finished(_names["result"]), _names["expected"]
        pair = (True, bool(eval(same, _names)(result, expected))) if same else _plain(expected, result)
    except BaseException as error:
        if isinstance(error, SystemExit) and not compares:
            program.leave(error.code)
        _explain(error, source, token)
    # Printed forms are slow to make, and are wanted only where the data cannot stand in for them.
    as_they_are = pair[0] is expected and pair[1] is result and not same
    reply.send("compared", [*pair] if as_they_are else [*pair, wire.show(expected), wire.show(result)], token)


def _plain(expected: Any, result: Any) -> tuple[Any, Any]:
    """Two values for comparing outside. Only an expected object is compared here, and on its own
    terms: the result's `__eq__` is never asked."""
    if wire.Encoder().add(expected).all_plain:
        return expected, result
    sequences = (list, tuple)
    if type(expected) in sequences and type(result) in sequences and len(expected) == len(result):
        pairs = list(map(_plain, expected, result))
    elif type(expected) is type(result) is dict and expected.keys() == result.keys():
        pairs = [_plain(value, result[key]) for key, value in expected.items()]
    else:
        kind: Any = type(expected)
        is_table = kind.__module__.startswith("pandas")
        same = expected is result or (kind.equals if is_table else kind.__eq__)(expected, result)
        return True, same is not NotImplemented and bool(same)
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def _explain(error: BaseException, source: str, token: str) -> NoReturn:
    """Says whose fault an error is: the student's, unless it comes from `expected` alone."""
    if not reply.frames(error):
        if type(error) is NameError:
            name = str(error).split("'")[1] if "'" in str(error) else str(error)
            load.missing(f"the test uses `{name}`, which is not defined", token)
        if type(error) is ImportError and (error.path or "").startswith(reply.WORK):
            load.missing(str(error).partition(" (")[0], token)
        trace = error.__traceback__ and error.__traceback__.tb_next
        if trace and trace.tb_frame.f_code.co_filename == FILE and _is_staffs(error, source, trace.tb_lineno):
            reply.send("suite", f"test.py, line {trace.tb_lineno}: {reply.describe(error)}", token)
    reply.fail(error, token)


def _is_staffs(error: BaseException, source: str, line: int) -> bool:
    """Whether the line sets `expected` from nothing but builtins and libraries."""
    tree: Any = compile(source, FILE, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    statement = next((found for found in tree.body if found.lineno <= line <= found.end_lineno), None)
    if not isinstance(statement, _ast.Assign) or isinstance(error, (OSError, EOFError, MemoryError)):
        return False
    if [getattr(target, "id", None) for target in statement.targets] != ["expected"]:
        return False
    for name in compile(_ast.Expression(statement.value), FILE, "eval", dont_inherit=True).co_names:
        value = _names.get(name, sys)
        if type(value) is not type(sys) or getattr(value, "__file__", "").startswith(reply.WORK):
            return False
    return True
