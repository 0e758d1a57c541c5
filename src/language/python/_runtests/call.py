"""Calls one of the student's functions."""

from __future__ import annotations

from _runtests import BUILTINS, load, reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__builtins__ = BUILTINS

RESULT, ARGUMENT, EITHER = range(3)


def function(name: str, checked: int, arguments: list[Any]) -> None:
    target = load.student.get(name)
    if target is None or not callable(target):
        load.missing(f"there is no function `{name}`")
    try:
        result = finished(target(*arguments))
    except BaseException as error:
        if isinstance(error, TypeError):
            _check_parameters(target, name, arguments)
        reply.fail(error)
    if checked == ARGUMENT or (checked == EITHER and result is None and arguments):
        result = arguments[0]
    reply.send("value", result)


def finished(result: Any) -> Any:
    """Awaits a coroutine."""
    if type(result).__name__ != "coroutine":
        return result
    import asyncio

    return asyncio.run(result)


def _check_parameters(target: Any, name: str, arguments: list[Any]) -> None:
    """A call that could not be made has not raised, even where the case wants an error."""
    code = getattr(target, "__code__", None)
    if code is None or type(target) is not type(function):
        return
    takes_any_number = code.co_flags & 4
    required = code.co_argcount - len(target.__defaults__ or ())
    if len(arguments) < required or (len(arguments) > code.co_argcount and not takes_any_number):
        found = f"{name}({', '.join(code.co_varnames[: code.co_argcount])})"
        count = f"{len(arguments)} argument{'s' * (len(arguments) != 1)}"
        reply.send("missing", f"expected a function `{name}` that takes {count}, found `{found}`")
