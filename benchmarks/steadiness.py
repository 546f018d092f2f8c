"""Grade the same fifty pages five times while every core is kept busy, and report each rule that changes its status.

The pages are the built-in references and fixtures, and a few that are made to depend on timing. Name a folder to take
its HTML files in their place. The exit code is 1 if any status changed.

Usage: python benchmarks/steadiness.py [FOLDER] [--pages N] [--runs N]
"""

import argparse
import json
import multiprocessing
import os
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import htmleval

ROOT = Path(__file__).resolve().parent.parent
RULES = [
    {"id": "axe", "axe": {"standard": "wcag22aa"}},
    {"id": "healthy", "healthy": True},
    {"id": "named", "named": "button, input", "rendered": True},
    {"id": "click", "steps": [{"click": "button"}, {"expect": "h1, h2, p", "visible": True}]},
]
SUITE = {"schemaVersion": 1, "evals": [{"id": "page", "prompt": "Any page.", "rules": RULES}]}
TIMED_PAGES = {
    "autoloader": """<kit-field></kit-field><script type=module>
        for (let n = 0; n < 40; n++) await import('./chunk.js?' + n);
        customElements.define('kit-field', class extends HTMLElement {
          connectedCallback() { this.attachShadow({mode: 'open'}).innerHTML = '<input>' } })</script>""",
    "fetched": """<script>fetch('chunk.js').then(() => document.body.innerHTML += '<p>Hi</p><button></button>')
        </script>""",
    "late-answer": """<button onclick="setTimeout(() => answer.hidden = false, 1000)">Save</button>
        <p id=answer hidden>Saved</p>""",
    "hard-work": """<button onclick="for (let n = 0; n < 3e8; n++); answer.hidden = false">Count</button>
        <p id=answer hidden>Counted</p>""",
    "fade-in": """<style>@keyframes in{from{opacity:0}}main{animation:in 1s}</style>
        <h1>Hello</h1><button>Start</button>""",
    "scroll-reveal": """<div style="height:3000px">Top</div><p style="opacity:0;color:#ccc">Prices</p><script>
        new IntersectionObserver(([seen]) => seen.target.style.opacity = +seen.isIntersecting)
          .observe(document.querySelector('p'))</script>""",
}


def own_pages(folder: Path) -> list[Path]:
    (folder / "chunk.js").write_text("export {}", encoding="utf-8")
    for name, body in TIMED_PAGES.items():
        html = f"<!doctype html><html lang=en><title>{name}</title><main>{body}</main>"
        (folder / f"{name}.html").write_text(html, encoding="utf-8")
    places = (folder, ROOT / "reference", ROOT / "fixtures", ROOT / "tests" / "corpus")
    return [path for place in places for path in sorted(place.rglob("*.html"))]


def spin() -> None:
    while (parent := multiprocessing.parent_process()) and parent.is_alive():
        sum(range(10**6))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--pages", type=int, default=50)
    parser.add_argument("--runs", type=int, default=5)
    given = parser.parse_args()
    for _ in range(os.cpu_count() or 1):
        multiprocessing.Process(target=spin, daemon=True).start()
    statuses = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "prompts.json").write_text(json.dumps(SUITE), encoding="utf-8")
        suite = htmleval.load_suite(folder)
        paths = (sorted(given.folder.rglob("*.html")) if given.folder else own_pages(Path(folder)))[: given.pages]
        for number in range(1, given.runs + 1):
            start = time.perf_counter()
            for path in paths:
                for rule in suite.grade("page", path).rules:
                    statuses[path, rule.id].append((rule.status, rule.message))
            counts = dict(Counter(results[-1][0] for results in statuses.values()))
            print(
                f"run {number}: {len(paths)} pages in {time.perf_counter() - start:.0f} s, rules {counts}", flush=True
            )
    changed = {key: results for key, results in statuses.items() if len({status for status, _ in results}) > 1}
    for (path, rule_id), results in changed.items():
        print(f"{path} [{rule_id}]", *(f"  {status}: {message}" for status, message in results), sep="\n")
    print(f"{len(changed)} of {len(statuses)} results changed")
    raise SystemExit(bool(changed))


if __name__ == "__main__":
    main()
