"""The part of runtests that runs inside Python."""

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

if sys.hexversion < 0x030800F0:
    sys.exit("runtests needs Python 3.8 or later; name one with (toolchain PATH)")

# Taken before any student's code runs, so that ours and staff's use the real ones.
BUILTINS: "Any" = dict(vars(builtins))
