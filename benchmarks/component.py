"""Time a warm React component from source to verdict, against the same page as plain HTML.

Usage: HTMLEVAL_FETCH=1 python benchmarks/component.py [--runs N]
"""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

import htmleval

RULES = {
    "rendered": [{"selector": "li", "count": 20, "rendered": True}],
    "axe": [{"axe": True}],
    "steps": [{"steps": [{"click": "button"}, {"expect": "output", "hasText": "1"}]}],
}
ITEMS = "".join(f"<li>Item {number}</li>" for number in range(20))
# Every run has another title, so that nothing but the libraries can come from a cache.
COMPONENT = """import { useState } from "react";
export default function App() {
  const [count, setCount] = useState(0);
  return (
    <main>
      <h1>TITLE</h1>
      <ul>{Array.from({ length: 20 }, (_, number) => <li key={number}>Item {number}</li>)}</ul>
      <button onClick={() => setCount(count + 1)}>Add</button> <output>{count}</output>
    </main>
  );
}"""
PAGE = f"""<!doctype html><html lang="en"><title>App</title><main><h1>TITLE</h1><ul>{ITEMS}</ul>
<button onclick="count.value++">Add</button> <output id="count">0</output></main>"""


def time_grading(suite: htmleval.Suite, eval_id: str, source: str, filename: str) -> float:
    start = time.perf_counter()
    verdict = suite.grade_text(eval_id, source.replace("TITLE", str(start)), filename)
    seconds = time.perf_counter() - start
    if not verdict.passed:
        raise SystemExit(f"{filename}: {verdict.rules[0].message}")
    return seconds


def time_both(suite: htmleval.Suite, eval_id: str) -> tuple[float, float]:
    return time_grading(suite, eval_id, COMPONENT, "App.tsx"), time_grading(suite, eval_id, PAGE, "page.html")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=9, help="pairs of gradings for each rule; the median is shown")
    runs = parser.parse_args().runs
    if runs < 1:
        parser.error("--runs must be at least 1")
    evals = [{"id": name, "prompt": "A list and a counter.", "rules": rules} for name, rules in RULES.items()]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "prompts.json").write_text(json.dumps({"schemaVersion": 1, "evals": evals}), encoding="utf-8")
        suite = htmleval.load_suite(folder)
        time_both(suite, "axe")  # starts the browser and bundles React
        print(f"{'rule':12}{'React, s':>10}{'HTML, s':>10}{'ratio':>8}  (the target is at most 2)")
        for name in RULES:
            pairs = [time_both(suite, name) for _ in range(runs)]
            component, page = (statistics.median(column) for column in zip(*pairs, strict=True))
            ratio = statistics.median(one / other for one, other in pairs)
            print(f"{name:12}{component:10.2f}{page:10.2f}{ratio:8.2f}", flush=True)


if __name__ == "__main__":
    main()
