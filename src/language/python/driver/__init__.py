"""The part of runtests that runs inside Python."""

import builtins

# Taken before any student's code runs, so that ours and staff's use the real ones.
BUILTINS = dict(vars(builtins))
