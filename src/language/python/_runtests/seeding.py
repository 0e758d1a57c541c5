"""Seeds the random generators, without importing any that the code does not use."""

from __future__ import annotations

import sys
from _frozen_importlib_external import PathFinder
from _random import Random

from _runtests import BUILTINS, reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__builtins__ = BUILTINS

GENERATORS = ("random", "numpy.random")
_seed = 0


def seed(value: int) -> None:
    global _seed
    _seed = value
    for name in GENERATORS:
        if name in sys.modules:
            _seed_module(sys.modules[name])


def _seed_module(module: Any) -> None:
    if getattr(module, "__file__", reply.WORK).startswith(reply.WORK):
        return
    if module.__name__ == "random":
        module.seed(_seed)
    else:
        module.seed(_seed % 2**32)
        # This is where `default_rng()` gets its entropy.
        sys.modules["numpy.random.bit_generator"].randbits = Random(_seed).getrandbits  # type: ignore[attr-defined]


class SeedOnImport:
    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = PathFinder.find_spec(name, path, target) if name in GENERATORS else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_seed(module: Any) -> None:
                execute(module)
                _seed_module(module)

            spec.loader.exec_module = execute_and_seed
        return spec


sys.meta_path.insert(sys.meta_path.index(PathFinder), SeedOnImport)
