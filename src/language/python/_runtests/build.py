"""Compiles this package to bytecode, since compiling it at each start costs more than Python's own start."""

import compileall
import py_compile
import sys

# The cache is keyed by the sources, and does not keep their times.
UNCHECKED = py_compile.PycInvalidationMode.UNCHECKED_HASH

# A name in angle brackets keeps its frames out of what students are shown.
py_compile.compile("_runtests/__main__.py", "_runtests/start.pyc", "<runtests>", doraise=True)
sys.exit(not compileall.compile_dir("_runtests", quiet=1, invalidation_mode=UNCHECKED))
