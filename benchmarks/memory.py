"""Peak resident memory of each process of `batch` and `report`, at two sizes of input. Linux only.

    python benchmarks/memory.py [--rows 10000 100000] [--jobs 2] [--keep-page report.html]

Exits 1 if a process reaches 300 MB or grows more than 1.5 times. It needs about 1.3 GB of temporary disk space.
"""

import argparse
import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pages

MOST_MEGABYTES = 300
MOST_GROWTH = 1.5


def peaks(folder: Path, *arguments: str) -> list[float]:
    """In MB: the command's own process, then its workers from the largest down."""
    process = subprocess.Popen([sys.executable, "-m", "htmleval", *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    kibibytes = {process.pid: 0}
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        for pid in (process.pid, *_children(process.pid)):
            kibibytes[pid] = max(kibibytes.get(pid, 0), _high_water_mark(pid))
        time.sleep(0.05)
    process.returncode = os.waitstatus_to_exitcode(ended[1])
    if process.returncode:
        sys.exit(f"htmleval {' '.join(arguments)} exited {process.returncode}")
    # Polling can miss a last spike. The kernel's figure cannot, but does not say which process it belongs to.
    largest = max(kibibytes, key=kibibytes.__getitem__)
    kibibytes[largest] = max(kibibytes[largest], ended[2].ru_maxrss)
    return [size * 1024 / 1e6 for size in (kibibytes.pop(process.pid), *sorted(kibibytes.values(), reverse=True))]


def _children(pid: int) -> list[int]:
    children = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):
            if int(path.read_bytes().rpartition(b")")[2].split()[1]) == pid:
                children.append(int(path.parent.name))
    return children


def _high_water_mark(pid: int) -> int:
    with contextlib.suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            return int(found[1])
    return 0


def measure(rows: int, jobs: int, keep_page: Path | None) -> dict[str, float]:
    with tempfile.TemporaryDirectory(prefix="htmleval-memory-") as scratch:
        folder = Path(scratch)
        pages.write_suite(folder / "prompts.json")
        pages.write_rows(folder / "rows.jsonl", rows)
        main, *workers = peaks(folder, "batch", "rows.jsonl", "--results", "out", "--jobs", str(jobs))
        with open(folder / "out/results.jsonl", "rb") as file:
            right = sum(r["status"] == ("fail" if pages.fails(r["id"]) else "pass") for r in map(json.loads, file))
        if right != rows:
            sys.exit(f"only {right:,} of {rows:,} verdicts are the expected ones")
        found = {"batch": main, **{f"batch, worker {n}": size for n, size in enumerate(workers, 1)}}
        for name in ("text", "html"):
            found[f"report, {name}"] = peaks(folder, "report", "out", "--format", name, "--output", f"report.{name}")[0]
        print(f"{rows:,} rows: the HTML report is {(folder / 'report.html').stat().st_size / 1e6:.1f} MB", flush=True)
        if keep_page:
            shutil.copyfile(folder / "report.html", keep_page)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, nargs=2, default=(10_000, 100_000), metavar=("FEW", "MANY"))
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--keep-page", type=Path, metavar="FILE", help="save the larger run's HTML report here")
    options = parser.parse_args()
    few, many = (measure(rows, options.jobs, options.keep_page) for rows in options.rows)
    print(f"{'peak MB':<18}{options.rows[0]:>10,}{options.rows[1]:>10,}{'ratio':>8}")
    missed = False
    for name, before in few.items():
        after = many[name]
        is_over = max(before, after) >= MOST_MEGABYTES or after > MOST_GROWTH * before
        missed |= is_over
        print(f"{name:<18}{before:>10.1f}{after:>10.1f}{after / before:>8.2f}{'  over the target' * is_over}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
