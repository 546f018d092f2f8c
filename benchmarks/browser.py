"""Time a warm axe check of each built-in HTML reference, against Playwright only opening the same page.

Usage: python benchmarks/browser.py [--runs N]
"""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

from playwright.async_api import Browser

import htmleval
from htmleval.engines.browser.chromium import with_browser

REFERENCES = Path(__file__).resolve().parent.parent / "reference"
SUITE = {"schemaVersion": 1, "evals": [{"id": "axe", "prompt": "Any page.", "rules": [{"axe": True}]}]}


def time_check(suite: htmleval.Suite, path: Path) -> float:
    start = time.perf_counter()
    verdict = suite.grade("axe", path)
    seconds = time.perf_counter() - start
    if not verdict.passed:
        raise SystemExit(f"{path.name}: {verdict.rules[0].message}")
    return seconds


def time_opening(path: Path) -> float:
    """In the grader's own browser, so that both sides have the same program and flags."""

    async def open_page(browser: Browser) -> None:
        async with await browser.new_context() as context:
            page = await context.new_page()
            await page.goto(path.as_uri())

    start = time.perf_counter()
    with_browser(open_page)
    return time.perf_counter() - start


def show(name: str, check: float, opening: float) -> None:
    print(f"{name:32}{check:9.2f}{opening:9.2f}{check / opening:8.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=5, help="runs for each page; the median is shown")
    runs = parser.parse_args().runs
    if runs < 1:
        parser.error("--runs must be at least 1")
    paths = sorted(REFERENCES.glob("*.html"))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "prompts.json").write_text(json.dumps(SUITE), encoding="utf-8")
        suite = htmleval.load_suite(folder)
        time_check(suite, paths[0])  # starts the browser
        print(f"{'page':32}{'axe, s':>9}{'open, s':>9}{'ratio':>8}")
        medians = []
        for path in paths:
            pairs = [(time_check(suite, path), time_opening(path)) for _ in range(runs)]
            medians.append([statistics.median(column) for column in zip(*pairs, strict=True)])
            show(path.name, *medians[-1])
        show("median", *(statistics.median(column) for column in zip(*medians, strict=True)))


if __name__ == "__main__":
    main()
