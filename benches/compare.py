"""Gives runtests and its peers the same work, checks every verdict, and prints a table of wall times."""

import argparse
import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from rows import ROWS
from work import Work, timed, write

# A row that has taken this long is steady enough not to repeat.
ENOUGH_SECONDS = 8


def measure(make: Callable[[Path], Work], rounds: int) -> dict[str, float]:
    """Each tool's median time, over rounds that each have sources of their own."""
    times: dict[str, list[float]] = defaultdict(list)
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            work = make(root)
            write(root, work.files)
            for tool in [work.ours, *work.peers]:
                if sum(times[tool.name]) < ENOUGH_SECONDS:
                    seconds, printed = timed(tool.command, root)
                    if (found := tool.verdicts(printed)) != (work.passing, work.failing):
                        sys.exit(
                            f"{tool.name} passed and failed {found}, not {work.passing, work.failing}:\n{printed[-2000:]}"
                        )
                    times[tool.name].append(seconds)
            if work.floor:
                times["floor"].append(timed(work.floor, root)[0])
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("words", nargs="*")
    arguments = parser.parse_args()
    print("| Work | runtests | Peer | Ratio | Goal | Floor |\n|---|---|---|---|---|---|")
    for name, make, goal in ROWS:
        if not arguments.words or any(word in name for word in arguments.words):
            times = measure(make, arguments.rounds)
            ours, floor = times.pop("runtests"), times.pop("floor", None)
            peers = "; ".join(f"{peer} {seconds:.2f} s" for peer, seconds in times.items())
            ratio = min(times.values()) / ours
            bound = f"{floor:.3f} s" if floor else ""
            print(
                f"| {name} | {ours:.3f} s | {peers} | {ratio:.1f}x | {goal}x{', missed' * (ratio < goal)} | {bound} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
