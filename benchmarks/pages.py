"""Pages and rules shared by the benchmarks.

`page(n)` is a dashboard of about 6 KB. It depends only on its arguments, and its markup, style sheet and script differ
from every other page's, so no cache can flatter a benchmark. `suite()` has one eval of 25 rules, which about a quarter
of the pages fail. Both take a `scale`: 10 gives ten times the bytes, or ten times the rules, with the same verdicts.
"""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

EVAL = "dashboard"

_COMPONENTS = ("nav", "card", "field", "button", "alert", "table", "badge", "tabs", "switch")
_ATTRIBUTES = ('type="email"', 'method="post"', "novalidate", "aria-label", 'scope="col"', 'role="tablist"')
_TEXTS = ("Email address", "Save changes", "Recent invoices")
_FORBIDDEN = (
    "#[0-9a-fA-F]{6}",
    "display: flex",
    "tailwind",
    "<div[^>]*onclick",
    r"var\(--blue-",
    r"window\.confirm\(",
    r"z-index: \d{3,}",
)
# Each breaks one rule, wherever the first string occurs.
_FAULTS = (
    ("kit-alert", "notice"),
    ("kit-badge", "pill"),
    (" novalidate", ""),
    (' scope="col"', ""),
    ("Save changes", "Submit"),
    ("var(--kit-text)", "#1a2b3c"),
    ("display: grid", "display: flex"),
    ("<div ", '<div onclick="track()" '),
    ("form.reportValidity()", 'window.confirm("Save?")'),
)
_PROSE = (
    "account annual balance billing budget client contract credit delivery design draft export hosting invoice licence "
    "member monthly order payment plan project quarter receipt refund renewal report review seat storage support team "
    "transfer upgrade usage workshop workspace"
)
_WORDS = _PROSE.split()
_LENGTHS = ("margin-top", "padding", "gap", "border-radius", "min-height", "margin-inline", "font-size")
_TOKENS = ("surface", "border", "accent", "muted", "raised")


def suite(scale: int = 1, match: str | None = None) -> dict[str, Any]:
    """25 distinct rules for each unit of `scale`. Grade pages made with the same `rule_scale`."""
    extra = range(1, scale)
    return {
        "name": "benchmark",
        **({"match": match} if match else {}),
        "evals": [
            {
                "id": EVAL,
                "prompt": "Build an account dashboard with a settings form and a table of recent invoices.",
                "expectedComponents": [f"kit-{name}" for name in _COMPONENTS]
                + [f"kit-{name}-v{n}" for n in extra for name in _COMPONENTS],
                "expectedAttributes": [*_ATTRIBUTES, *(f'data-{word}-{n}="on"' for n in extra for word in _WORDS[:6])],
                "expectedText": [*_TEXTS, *(f"{text} ({n})" for n in extra for text in _TEXTS)],
                "forbiddenPatterns": [*_FORBIDDEN, *(rf"old-{word}-{n}\b" for n in extra for word in _WORDS[:7])],
            }
        ],
    }


def fails(number: int, seed: int = 0) -> bool:
    """The verdict that the page is built to get, for checking a benchmark's answers."""
    return random.Random(f"{seed} {number} verdict").random() < 0.25


def page(number: int, scale: int = 1, rule_scale: int = 1, seed: int = 0) -> str:
    """About 6 KB for each unit of `scale`, plus 0.4 KB for each further unit of `rule_scale`."""
    rng = random.Random(f"{seed} {number}")
    names = [f"{rng.choice(_WORDS)}-{rng.randrange(10_000)}" for _ in range(10 * scale)]
    sections = "".join(_invoices(rng, names) + _notes(rng, names) for _ in range(scale + scale // 2))
    text = f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_phrase(rng, 3)} {number}</title>
<link rel="stylesheet" href="/assets/kit.css">
<style>
main {{ display: grid; max-width: {rng.randrange(50, 90)}rem; color: var(--kit-text); }}
{"".join(_style(rng, name) for name in names)}</style>
</head>
<body>
<nav class="kit-nav" aria-label="Main">
{"".join(f'  <a href="/{word}">{word.title()}</a>' for word in rng.sample(_WORDS, rng.randint(3, 6)))}
</nav>
<main>
<h1>{_phrase(rng, 3)}</h1>
{_settings(rng, names)}{sections}{"".join(_widget(n) for n in range(1, rule_scale))}</main>
<script>
const form = document.querySelector("form");
form.addEventListener("submit", (event) => {{ if (!form.reportValidity()) event.preventDefault(); }});
{"".join(_script(rng, name) for name in names[: 2 * scale])}</script>
</body>
</html>
"""
    if fails(number, seed):
        for old, new in rng.sample(_FAULTS, rng.randint(1, 2)):
            text = text.replace(old, new)
    return text


def pages(count: int, scale: int = 1, rule_scale: int = 1, seed: int = 0) -> Iterator[str]:
    return (page(number, scale, rule_scale, seed) for number in range(count))


def write_suite(path: Path, scale: int = 1, match: str | None = None) -> Path:
    path.write_text(json.dumps(suite(scale, match), indent=2), encoding="utf-8")
    return path


def write_rows(path: Path, count: int, scale: int = 1, rule_scale: int = 1, seed: int = 0) -> Path:
    """JSON Lines for `htmleval batch`, spread over four models."""
    with path.open("w", encoding="utf-8") as file:
        for number, output in enumerate(pages(count, scale, rule_scale, seed)):
            row = {"id": number, "model": f"model-{'abcd'[number % 4]}", "eval": EVAL, "output": output}
            file.write(json.dumps(row) + "\n")
    return path


def _phrase(rng: random.Random, words: int) -> str:
    return " ".join(rng.choices(_WORDS, k=words)).capitalize()


def _style(rng: random.Random, name: str) -> str:
    lengths = "".join(f"{key}: {rng.randrange(2, 48)}px; " for key in rng.sample(_LENGTHS, rng.randint(1, 3)))
    return f".{name} {{ {lengths}background: var(--kit-{rng.choice(_TOKENS)}); }}\n"


def _script(rng: random.Random, name: str) -> str:
    return f"""// {_phrase(rng, 5)}
for (const item of document.querySelectorAll(".{name}")) {{
  item.addEventListener("{rng.choice(("click", "focusin", "change"))}", () => {{
    setTimeout(() => item.classList.toggle("is-{rng.choice(_WORDS)}"), {rng.randrange(1000)});
  }});
}}
"""


def _settings(rng: random.Random, names: list[str]) -> str:
    first, second = rng.sample(_WORDS, 2)
    return f"""<div class="kit-tabs" role="tablist">
  <button role="tab" aria-selected="true" aria-controls="{first}">{first.title()}</button>
  <button role="tab" aria-selected="false" aria-controls="{second}">{second.title()}</button>
</div>
<form id="{first}" class="kit-card {rng.choice(names)}" method="post" action="/{rng.choice(names)}" novalidate>
  <div class="kit-alert" role="alert">{_phrase(rng, 8)}.</div>
  <div class="kit-field">
    <label for="email">Email address</label>
    <input id="email" name="email" type="email" value="{rng.choice(names)}@example.com" required>
  </div>
  <label><input class="kit-switch" type="checkbox" name="{second}"> {_phrase(rng, 3)}</label>
  <button class="kit-button" type="submit">Save changes</button>
</form>
"""


def _invoices(rng: random.Random, names: list[str]) -> str:
    rows = "".join(
        f"""    <tr>
      <td><a href="/invoices/{rng.randrange(100_000)}">{_phrase(rng, 2)}</a></td>
      <td>&euro;{rng.randrange(2000)}.{rng.randrange(100):02}</td>
      <td><span class="kit-badge">{rng.choice(("Paid", "Due", "Overdue"))}</span></td>
    </tr>
"""
        for _ in range(rng.randint(10, 14))
    )
    return f"""<table class="kit-table {rng.choice(names)}">
  <caption>Recent invoices</caption>
  <thead><tr><th scope="col">Item</th><th scope="col">Amount</th><th scope="col">Status</th></tr></thead>
  <tbody>
{rows}  </tbody>
</table>
"""


def _notes(rng: random.Random, names: list[str]) -> str:
    return "".join(
        f"""<!-- {_phrase(rng, 3)} -->
<section class="kit-card {rng.choice(names)}">
  <h2>{_phrase(rng, 3)}</h2>
  <p>{_phrase(rng, rng.randint(8, 18))}, <strong>{rng.choice(_WORDS)}</strong>. {_phrase(rng, 6)}.</p>
</section>
"""
        for _ in range(rng.randint(3, 4))
    )


def _widget(n: int) -> str:
    """What the `n`th further set of 25 rules asks for."""
    classes = " ".join(f"kit-{name}-v{n}" for name in _COMPONENTS)
    attributes = " ".join(f'data-{word}-{n}="on"' for word in _WORDS[:6])
    return f'<aside class="{classes}" {attributes}>{"".join(f"<p>{text} ({n})</p>" for text in _TEXTS)}</aside>\n'
