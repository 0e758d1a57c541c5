"""pytest's rewriting of the assertions in staff's files, done once for all students.

pytest's own cache is of no use here, since it is a file and each student has a new directory.
"""

from __future__ import annotations

import marshal
from _imp import _fix_co_filename  # type: ignore[attr-defined]
from pathlib import Path
from typing import Any

from _pytest.assertion import rewrite
from _pytest.assertion.rewrite import _read_pyc, _rewrite_test

from _runtests import BUILTINS, reply
from _runtests.unit import imports

__builtins__ = BUILTINS


def _recall(path: Path, *rest: Any) -> Any:
    kept = imports.compiled.get(reply.relative(str(path)))
    if not kept:
        return _read_pyc(path, *rest)
    code = marshal.loads(bytes.fromhex(kept))
    # It may have been made in another cell, whose working directory has another path.
    _fix_co_filename(code, str(path))
    return code


def _rewrite_and_keep(path: Path, *rest: Any) -> Any:
    stamp, code = _rewrite_test(path, *rest)
    if imports.is_staffs(code):
        imports.compiled[reply.relative(str(path))] = marshal.dumps(code).hex()
    return stamp, code


def install() -> None:
    vars(rewrite).update(_read_pyc=_recall, _rewrite_test=_rewrite_and_keep)
