"""Gives runtests and its peers the same work, checks every verdict, and prints a table of wall times."""

import argparse
import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from rows import ROWS
from work import Tool, Work, timed, write

# A row that has taken this long is steady enough not to repeat.
ENOUGH_SECONDS = 8


def checked(tool: Tool, work: Work, root: Path, cache: Path) -> float:
    seconds, printed = timed(["env", f"XDG_CACHE_HOME={cache}", *tool.command], root)
    if (found := tool.verdicts(printed)) != (work.passing, work.failing):
        sys.exit(f"{tool.name} passed and failed {found}, not {work.passing, work.failing}:\n{printed[-2000:]}")
    return seconds


def measure(make: Callable[[Path], Work], rounds: int, cache: Path) -> dict[str, float]:
    """Each tool's median time, over rounds that each have sources of their own. A round before
    those, which runtests has to itself, fills its empty cache of drivers."""
    times: dict[str, list[float]] = defaultdict(list)
    for number in range(rounds + 1):
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            work = make(root)
            write(root, work.files)
            times["runtests" if number else "first"].append(checked(work.ours, work, root, cache))
            for peer in work.peers:
                if number and sum(times[peer.name]) < ENOUGH_SECONDS:
                    times[peer.name].append(checked(peer, work, root, cache))
            if work.floor:
                times["floor"].append(timed(work.floor, root)[0])
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("words", nargs="*")
    arguments = parser.parse_args()
    print("| Work | runtests | Peer | Ratio | Goal | Floor | First run |\n|---|---|---|---|---|---|---|")
    for name, make, goal in ROWS:
        if not arguments.words or any(word in name for word in arguments.words):
            with tempfile.TemporaryDirectory() as cache:
                times = measure(make, arguments.rounds, Path(cache))
            ours, first, floor = times.pop("runtests"), times.pop("first"), times.pop("floor", None)
            peers = "; ".join(f"{peer} {seconds:.2f} s" for peer, seconds in times.items())
            ratio = min(times.values()) / ours
            bound = f"{floor:.3f} s" if floor else ""
            reach = f"{goal}x{', missed' * (ratio < goal)}"
            print(f"| {name} | {ours:.3f} s | {peers} | {ratio:.1f}x | {reach} | {bound} | {first:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
