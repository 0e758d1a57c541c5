"""Times each command and kind of test at two sizes, checks the result, and prints a table."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sizes import ROWS, Sized
from work import JOBS, RUNTESTS, write


def run(root: Path, command: str, says: str = "") -> tuple[float, int]:
    """Wall time, and the peak megabytes of the largest process that was waited for."""
    script = f'runtests() {{ "$0" "$@"; }}; {command.replace("JOBS", f"-j{JOBS}")}'
    started = time.perf_counter()
    done = subprocess.run(
        ["/usr/bin/time", "-qf%M", "-opeak", "sh", "-c", script, RUNTESTS], cwd=root, capture_output=True, check=False
    )
    seconds = time.perf_counter() - started
    if says.encode() not in done.stdout + done.stderr:
        sys.exit(f"`{command}` did not say {says!r}:\n{(done.stdout + done.stderr).decode()[-2000:]}")
    return seconds, int((root / "peak").read_text()) >> 10


def measure(sized: Sized) -> tuple[float, int]:
    """The quickest of a few runs, so that filling the cache of drivers is not counted."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        write(root, sized.files)
        runs: list[tuple[float, int]] = []
        while len(runs) < 3 and sum(seconds for seconds, _ in runs) < 4:
            run(root, sized.before)
            runs.append(run(root, sized.command, sized.says))
        return min(runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    words = parser.parse_args().words
    print("| Work | N | At N | At 10 N |\n|---|---|---|---|")
    for name, make, size in ROWS:
        if not words or any(word in name for word in words):
            cells = (f"{seconds:.3f} s, {peak} MB" for seconds, peak in (measure(make(n)) for n in (size, 10 * size)))
            print(f"| {name} | {size:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
