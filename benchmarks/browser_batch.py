"""Pages a second of a batch with browser rules, by one job and by two. It uses the pages and rules of browser.py."""

import json
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from browser import PAGES, SUITE
from speed import HTMLEVAL, output_of, show, timed

ROWS = 60


def batch(folder: Path, jobs: int) -> Callable[[int], None]:
    def run(_: int) -> None:
        results = folder / "results"
        shutil.rmtree(results, ignore_errors=True)
        output_of(HTMLEVAL, "batch", folder / "rows.jsonl", "--suite", folder, "--results", results, "--jobs", jobs)

    return run


def main(folder: Path) -> None:
    (folder / "prompts.json").write_text(json.dumps(SUITE), encoding="utf-8")
    rows = [{"eval": "page", "id": str(number), "file": str(PAGES[number % len(PAGES)])} for number in range(ROWS)]
    (folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    one, two = timed(3, batch(folder, 1), batch(folder, 2))
    rates = f"{ROWS / median(one):.1f} and {ROWS / median(two):.1f} pages/s"
    show("two jobs / one job, in speed", one, two, "", rates)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
