"""Prints the CPU time and peak memory of large jobs at a quarter of their size and at all of it.

Usage: python3 scripts/scaling.py RUNTESTS [WORD], where WORD picks the jobs whose names have it.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Callable, Dict

Files = Dict[str, str]
CAT = "(language command) (run cat) (output-limit 64)"


def leaves(size: int) -> Files:
    files = {"in/options.ss": f"{CAT} (worth 100)"}
    for leaf in range(size):
        test = f"in/q{leaf % 4}/t{leaf}"
        files[f"{test}/options.ss"] = f"(value {leaf % 7 + 1})" + (" (requires q0)" if leaf % 4 else "")
        files[f"{test}/input"] = files[f"{test}/output"] = "1\n"
    return files


def wrong_answer(options: str, size: int) -> Files:
    """Only the last line is wrong, so that all must be compared. For any-order it is shuffled too."""
    lines = [f"row {line} {line / 7:.3f}\n" for line in range(size)]
    printed = lines[:-1] + ["row 0 1.5\n"]
    if "any-order" in options:
        printed = [printed[line * 7919 % size] for line in range(size)]
    expected = r"(row \d+ \d+\.\d{3}\n)+" if "regex" in options else "".join(lines)
    return {"in/t/options.ss": f"{CAT} {options}", "in/t/input": "".join(printed), "in/t/output": expected}


def argument(name: str, size: int) -> Files:
    numbers = [str(number) for number in range(size)]
    cases = {
        "cases.ss": f"(case (({' '.join(numbers)})) {size})",
        "cases.json": f'[{{"parameters": {{"xs": [{", ".join(numbers)}]}}, "expected": {size}}}]',
    }
    options = "(language python) (loadcode a.py)"
    return {"in/t/options.ss": options, f"in/t/{name}": cases[name], "solution/a.py": "solution = len\n"}


COMPARISONS = ["lines", "exact", "tokens", "regex", "lines ignore-case", "lines any-order", "tokens any-order"]
NEAR = ["lines", "lines any-order", "tokens any-order"]
OPTIONS = [f"(compare {it})" for it in COMPARISONS] + [f"(compare {it}) (tolerance 1e-6)" for it in NEAR]

# A name, the command, the exit code that it must give, the size and the files.
JOBS: list[tuple[str, list[str], int, int, Callable[[int], Files]]] = [
    ("explain leaves", ["explain"], 0, 10_000, leaves),
    *((f"wrong lines, {it}", [], 1, 400_000, partial(wrong_answer, it)) for it in OPTIONS),
    *((f"integers in {it}", [], 0, 1_000_000, partial(argument, it)) for it in ["cases.ss", "cases.json"]),
]


def measure(command: list[str], code: int, files: Files) -> str:
    with tempfile.TemporaryDirectory() as top:
        for name, text in {"solution/a.py": "", **files}.items():
            path = Path(top, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        # GNU time forks afresh. A child of ours would count this script's memory as its own.
        timed = ["time", "--format=%U %S %M", *command, top]
        ran = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if ran.returncode != code:
        sys.exit(ran.stderr)
    user, system, kilobytes = map(float, ran.stderr.split()[-3:])
    return f"{user + system:.2f} s, {kilobytes / 1024:.0f} MB"


for job, arguments, exit_code, full, make in JOBS:
    if "".join(sys.argv[2:]) in job:
        words = [os.path.abspath(sys.argv[1]), *arguments]
        figures = [measure(words, exit_code, make(size)) for size in (full // 4, full)]
        print(f"| {job} | {full:,} | {' | '.join(figures)} |", flush=True)
