"""`batch --jobs 1` on a real suite's own references, beside the Beautiful Soup script.

python benchmarks/references.py path/to/prompts.json
"""

import json
import shutil
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from speed import HERE, HTMLEVAL, output_of, show, timed

from htmleval.suite import read_suite

ROWS = 4000


def numbered(reference: str, number: int) -> str:
    """No two rows are alike, so that nothing could be remembered from one to the next."""
    if "<body" in reference:
        return reference.replace("<body", f'<body data-n="{number}"', 1)
    return f"{reference}\nAnswer {number}.\n"


def main(suite: Path, folder: Path) -> None:
    evals = read_suite(suite).evals.values()
    pages = [(eval_.id, path.read_text("utf-8")) for eval_ in evals for path in eval_.references]
    rows = folder / "rows.jsonl"
    with open(rows, "w", encoding="utf-8") as file:
        for number, (eval_id, page) in enumerate(islice(cycle(pages), ROWS)):
            print(json.dumps({"eval": eval_id, "output": numbered(page, number)}), file=file)

    def batch(_: int) -> None:
        shutil.rmtree(folder / "results", ignore_errors=True)
        output_of(HTMLEVAL, "batch", rows, "--suite", suite, "--results", folder / "results", "--jobs", 1)

    ours, soup = timed(11, batch, lambda _: output_of(sys.executable, HERE / "soup_grader.py", suite, rows))
    rates = f"{ROWS / median(ours):.0f} and {ROWS / median(soup):.0f} pages/s, of {len(pages)} references"
    show("one job / Beautiful Soup, in speed", soup, ours, "at least 5", rates)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
