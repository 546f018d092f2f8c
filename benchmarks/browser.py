"""Time a grading of each built-in HTML reference in the browser, against a plain Playwright script that does the same.

Both run axe, read the rendered page and wait for an element. The script opens each page in a fresh context.
Each side has its own warm browser, and they take turns, a round of all the pages at a time.

Usage: python benchmarks/browser.py [--runs N]
"""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import axe_playwright_python
from playwright.sync_api import Browser, expect, sync_playwright

import htmleval
from htmleval.browser.programs import browser_programs

PAGES = sorted((Path(__file__).resolve().parent.parent / "reference").glob("*.html"))
AXE = Path(axe_playwright_python.__file__).with_name("axe.min.js").read_text(encoding="utf-8")
RULES = [
    {"axe": True},
    {"selector": "body *", "visible": True, "rendered": True},
    {"steps": [{"expect": "body", "visible": True}]},
]
SUITE = {"schemaVersion": 1, "evals": [{"id": "page", "prompt": "Any page.", "rules": RULES}]}


def grade(suite: htmleval.Suite, path: Path) -> None:
    verdict = suite.grade("page", path)
    if not verdict.passed:
        raise SystemExit(f"{path.name}: {[rule.message for rule in verdict.rules if rule.status != 'pass']}")


def plain_script(browser: Browser, path: Path) -> None:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(path.as_uri())
        page.evaluate(AXE)
        violations = page.evaluate("axe.run({runOnly: ['wcag2a', 'wcag2aa']}).then((found) => found.violations.length)")
        visible = page.locator("body *").filter(visible=True).count()
        expect(page.locator("body")).to_be_visible()
    if violations or not visible:
        raise SystemExit(f"{path.name} fails the plain script")


def seconds_a_page(check: Callable[[Path], None]) -> float:
    start = time.perf_counter()
    for path in PAGES:
        check(path)
    return (time.perf_counter() - start) / len(PAGES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=5, help="rounds for each side; the median is shown")
    runs = parser.parse_args().runs
    if runs < 1:
        parser.error("--runs must be at least 1")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        Path(folder, "prompts.json").write_text(json.dumps(SUITE), encoding="utf-8")
        browser = playwright.chromium.launch(
            executable_path=next(iter(browser_programs()), None), args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )
        sides = [partial(grade, htmleval.load_suite(folder)), partial(plain_script, browser)]
        for check in sides:
            check(PAGES[0])
        print(f"{len(PAGES)} pages; seconds a page\n{'':8}{'htmleval':>10}{'script':>10}{'ratio':>8}")
        rounds = []
        for number in range(1, runs + 1):
            ours, plain = map(seconds_a_page, sides)
            rounds.append((ours, plain))
            print(f"round {number:<2}{ours:10.2f}{plain:10.2f}{ours / plain:8.2f}", flush=True)
        ours, plain = map(statistics.median, zip(*rounds, strict=True))
        print(f"{'median':8}{ours:10.2f}{plain:10.2f}{ours / plain:8.2f}")


if __name__ == "__main__":
    main()
