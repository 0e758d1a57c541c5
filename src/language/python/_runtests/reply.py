"""Answering on the result channel, and wording errors without our own frames."""

from __future__ import annotations

import sys
from _io import _IOBase
from gc import get_objects
from posix import _exit, getcwd, getpid, write

from _runtests import BUILTINS, wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import NoReturn

__builtins__ = BUILTINS

RESULT = 3
WORK = getcwd() + "/"
MAX_FRAMES = 6

# Remarks from loading the code, which go with every reply.
notes: list[str] = []
_job_process = 0


def relative(path: str) -> str:
    return path[len(WORK) :] if path.startswith(WORK) else path


def begin() -> None:
    global _job_process
    _job_process = getpid()


def flush() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        _flush(stream)


def _flush(stream: object) -> None:
    try:
        stream.flush()  # type: ignore[attr-defined]
    except Exception:
        # A student may have closed it, or replaced it with anything.
        return


def send(tag: str, value: object, token: str = "") -> NoReturn:
    """Replies and ends the job. A fork that the student made and let return does not answer too."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 4 * wire.MAX_DEPTH))
    data = memoryview(token.encode() + wire.encode(tag, value, *notes))
    flush()
    for file in get_objects():
        if issubclass(type(file), _IOBase):
            _flush(file)
    while data and getpid() == _job_process:
        data = data[write(RESULT, data) :]
    _exit(0)


def fail(error: BaseException, token: str = "") -> NoReturn:
    if isinstance(error, MemoryError):
        send("memory", "the code asked for more memory than there is", token)
    if isinstance(error, SystemExit):
        send("failed", describe(error), token)
    send("raised", describe(error), token)


def frames(error: BaseException) -> list[tuple[CodeType, int]]:
    """Where it was raised, outermost first, in the working directory's files only."""
    found, trace = [], error.__traceback__
    while trace:
        code = trace.tb_frame.f_code
        if not relative(code.co_filename).startswith(("/", "<")):
            found.append((code, trace.tb_lineno))
        trace = trace.tb_next
    return found


def describe(error: BaseException) -> str:
    """The error on a line of its own, and then the student's lines that led to it."""
    try:
        said = str(error)
    except Exception:
        said = ""
    lines = [f"{type(error).__name__}: {said[:2000]}" if said else type(error).__name__]
    if isinstance(error, SystemExit):
        lines = [f"the code exited, with {wire.show(error.code or 0)[:200]}"]
    elif isinstance(error, SyntaxError) and error.filename:
        file = relative(error.filename)
        lines = [f"{file}, line {error.lineno}: {type(error).__name__}: {error.msg}"]
        if error.text:
            text = error.text.rstrip().split("\n")[0]
            indent = len(text) - len(text.lstrip())
            lines += ["    " + text[indent:][:200], "    " + "^".rjust(min((error.offset or 1) - indent, 200))]
    # A runaway recursion repeats a few lines a thousand times.
    for code, line in list(dict.fromkeys(frames(error)))[-MAX_FRAMES:]:
        file = relative(code.co_filename)
        inside = "" if code.co_name == "<module>" else f", in {code.co_name}"
        lines.append(f"  {file}, line {line}{inside}: {_source_line(file, line)}")
    return "\n".join(lines)


def _source_line(file: str, number: int) -> str:
    try:
        with open(WORK + file, encoding="utf-8-sig", errors="replace") as source:
            return source.read().split("\n")[number - 1].strip()[:200]
    except (OSError, IndexError, TypeError):
        return ""
