"""What a benchmark row is made of, and running a command against the clock."""

import json
import os
import random
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

RUNTESTS = os.environ.get("RUNTESTS", "runtests")
JOBS = 2


@dataclass
class Tool:
    """A command, and how to read from what it printed the number of tests that passed and failed."""

    name: str
    command: list[str]
    verdicts: Callable[[str], tuple[int, int]]


@dataclass
class Work:
    """The same tests, laid out for runtests and for each peer."""

    files: dict[str, str]
    passing: int
    failing: int
    ours: Tool
    peers: list[Tool] = field(default_factory=list)
    # The least that any tool could do: one build or start-up, and a bare spawn or fork for each case.
    floor: list[str] | None = None


def write(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        if text.startswith("#!"):
            path.chmod(0o755)


def timed(command: list[str], root: Path) -> tuple[float, str]:
    """Wall time and output. Python may cache its bytecode, as it does for its users."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    started = time.perf_counter()
    done = subprocess.run(
        command, cwd=root, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
    return time.perf_counter() - started, done.stdout or done.stderr


def fresh_constant() -> int:
    """Goes into every source, so that no build cache has seen it."""
    return random.randrange(1000, 1_000_000)


def is_wrong(case: int) -> bool:
    """One case in ten expects what the code does not give, so a tool that passes everything is caught."""
    return case % 10 == 9


def wanted(case: int, constant: int) -> int:
    return 2 * case + constant + is_wrong(case)


def split(cases: int) -> tuple[int, int]:
    failing = sum(map(is_wrong, range(cases)))
    return cases - failing, failing


def count(statuses: list[bool]) -> tuple[int, int]:
    return statuses.count(True), statuses.count(False)


def count_lines(printed: str) -> tuple[int, int]:
    lines = printed.split()
    return lines.count("PASS"), lines.count("FAIL")


def ours_alone() -> Tool:
    def verdicts(printed: str) -> tuple[int, int]:
        cases = [case for test in json.loads(printed)["tests"] for case in test["cases"]]
        return count([case["status"] == "passed" for case in cases if case["status"] != "error"])

    return Tool("runtests", [RUNTESTS, "suite", "student", f"-j{JOBS}", "--format=json"], verdicts)


def ours_for_class(root: Path) -> Tool:
    def verdicts(_printed: str) -> tuple[int, int]:
        records = [json.loads(path.read_text()) for path in root.glob("results/*/record.json")]
        cases = [case for record in records for test in record["tests"] for case in test["cases"]]
        return count([case["status"] == "passed" for case in cases if case["status"] != "error"])

    return Tool("runtests", [RUNTESTS, "class", "suite", "students", "--out", "results", f"-j{JOBS}"], verdicts)
