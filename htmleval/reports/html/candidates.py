"""The report's list of candidates: each one's rules, source and preview."""

import html
import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from htmleval.artifact.source import Source
from htmleval.artifact.tree import Tree
from htmleval.errors import CandidateError
from htmleval.reports.html.overview import muted, text
from htmleval.runs.store import SOURCES, Results
from htmleval.verdict import Json

MOST_CANDIDATES = 500
_SOURCE_BUDGET = 12_000_000
_PREVIEW_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"

Shown = tuple[Json, Json | None]  # a result, and its exhibit


def chosen(results: Results, home: Path) -> list[Shown]:
    """The rows whose source was kept, then others while there is room."""
    exhibits = {item.get("row"): item for _, item in results.lines(SOURCES)}
    kept: list[Shown] = []
    spare: list[Shown] = []
    for result in results.verdicts():
        for key in ("transcript", "diff"):
            if isinstance(result.get(key), str):
                result[key] = quote(os.fsencode(os.path.relpath(results.folder / result[key], home)))
        if result["row"] in exhibits:
            kept.append((result, exhibits[result["row"]]))
        elif len(spare) < MOST_CANDIDATES:
            spare.append((result, None))
    return sorted([*kept, *spare][:MOST_CANDIDATES], key=lambda item: (item[0]["status"] == "pass", item[0]["row"]))


def candidate_list(shown: Sequence[Shown], total: int) -> str:
    shown = shown[:MOST_CANDIDATES]
    items, budget = [], _SOURCE_BUDGET
    for result, exhibit in shown:
        items.append(_candidate(result, exhibit if budget > 0 else None, is_open=total == 1))
        budget -= len(items[-1])
    capped = (
        f"<p>Details are capped: showing {len(shown):,} of {total:,} candidates, the first ones and some failures of "
        "each model and eval. The figures above count them all.</p>"
    )
    filters = _filters([result for result, _ in shown]) if total > 1 else ""
    body = capped * (total > len(shown)) + filters + "".join(items)
    return f'<section id="candidates"><h2>{"Verdict" if total == 1 else "Candidates"}</h2>{body}</section>'


def _filters(results: Sequence[Json]) -> str:
    controls = []
    for key in ("status", "model", "eval"):
        if values := sorted({str(result[key]) for result in results if result.get(key)}):
            options = "".join(f'<option value="{text(value)}">{text(value)}</option>' for value in values)
            select = f'<select id="filter-{key}" data-filter="{key}"><option value="">All</option>{options}</select>'
            controls.append(f'<div><label for="filter-{key}">{key.title()}</label>{select}</div>')
    search = '<div><label for="search">Name or failure</label><input id="search" type="search"></div>'
    return f'<div class="filters" role="search">{"".join(controls)}{search}<p id="count" role="status"></p></div>'


def _badge(status: str) -> str:
    return f'<span class="badge {text(status)}">{text(status)}</span>'


def _candidate(result: Json, exhibit: Json | None, *, is_open: bool) -> str:
    name = " · ".join(
        str(part) for part in (result.get("model"), result["eval"], result.get("id", result["candidate"])) if part
    )
    facts = [f"{result['score']:g} of {result['maxScore']:g}", result.get("band")]
    facts += [f"{group} {totals['score']:g}/{totals['maxScore']:g}" for group, totals in result["groups"].items()]
    if "expected" in result:
        facts.append(f"expected to {result['expected']}: {'as it should be' if result['ok'] else 'NOT MET'}")
    if "stopReason" in result:
        facts += [result["stopReason"], f"{result.get('seconds', 0):g} s", f"isolation: {result.get('isolation')}"]
        facts += [f"{count:,} {kind} tokens" for kind, count in (result.get("tokens") or {}).items()]
    summary = f"{_badge(result['status'])} <b>{text(name)}</b> {muted(', '.join(filter(None, facts)))}"
    links = [f'<a href="./{text(result[key])}">{key.title()}</a>' for key in ("transcript", "diff") if result.get(key)]
    body = [f"<p>{' · '.join(links)}</p>"] if links else []
    body += [f"<p>Note: {text(note)}</p>" for note in result["notes"]]
    body.append(_rules(result["rules"]))
    if exhibit:
        body += [_source(file, result) for file in exhibit["files"]]
        body.append(_preview(exhibit["page"], name, is_open) if "page" in exhibit else "")
    else:
        body.append('<p class="muted">Its source is not in this report.</p>')
    data = "".join(f' data-{key}="{text(result.get(key) or "")}"' for key in ("status", "model", "eval"))
    return (
        f'<details class="candidate"{data}{" open" * is_open}><summary>{summary}</summary>{"".join(body)}</details>\n'
    )


def _rules(rules: Sequence[Json]) -> str:
    items = "".join(map(_rule, sorted(rules, key=lambda rule: rule["status"] == "pass")))
    return f'<ul class="rules">{items}</ul>' if items else ""


def _rule(rule: Json) -> str:
    """A hint is written for people, so it leads, and the exact cause follows in small print."""
    title = f"{_badge(rule['status'])} <b>{text(rule['id'])}</b>"
    if rule["maxPoints"] > 1 or rule.get("charged"):
        title += " " + muted(f"{rule['points'] - rule.get('charged', 0):g} of {rule['maxPoints']:g}")
    if rule["status"] == "pass":
        lines = [f"{title} {muted(rule['message'])}"]
    elif rule["status"] == "fail" and rule.get("hint"):
        lines = [f"{title} {text(rule['hint'])}", muted(rule["message"])]
    else:
        lines = [f"{title} {text(rule['message'])}"]
    for place in rule["evidence"]:
        where = (
            f"{place['file']}:{place['line']}:{place['column']}"
            if place["line"]
            else place.get("selector", place["file"])
        )
        lines.append(muted(f"{where} {place.get('note', '')}") + f" <code>{text(place['excerpt'])}</code>")
    # The first rating is the one that counts, and the message gives it.
    lines += [muted(f"Also rated {r['level']} by {r['by']}. {r['note']}") for r in rule.get("ratings", ())[1:]]
    return f'<li class="rule-{text(rule["status"])}">{"<br>".join(lines)}</li>'


def _source(file: Json, result: Json) -> str:
    failures = [rule for rule in result["rules"] if rule["status"] != "pass"]
    marked = {place["line"] for rule in failures for place in rule["evidence"] if place["file"] == file["name"]}
    lines = []
    for number, line in enumerate(file["text"].removesuffix("\n").split("\n"), 1):
        lines.append(f"{number:>4}  " + (f"<mark>{text(line)}</mark>" if number in marked else text(line)))
    cut = '<p class="muted">The rest of this long file is not shown.</p>' if file["cut"] else ""
    name, listing = text(file["name"]), "\n".join(lines)
    return f'<h3>Source of {name}</h3><pre tabindex="0" role="group" aria-label="Source of {name}">{listing}</pre>{cut}'


def _preview(markup: str, name: str, is_open: bool) -> str:
    try:
        root = Tree(Source(name, markup), name).root
    except CandidateError:
        return ""
    # The sandbox and the policy stop scripts and loads; these would still look up hosts or log refusals.
    root.remove("script, noscript, link, meta, base, iframe, frame, object, embed")
    for element in root.select("[href], [src], [srcset], [poster], [background], [autofocus]"):
        for attribute in ("href", "src", "srcset", "poster", "background", "autofocus"):
            if not (element.attr(attribute, "#") or "").startswith(("#", "data:image/")):
                del element.attrs[attribute]
    page = f'<!doctype html><meta http-equiv="Content-Security-Policy" content="{_PREVIEW_POLICY}">{root.inner_html}'
    frame = f'<iframe sandbox="" title="Preview of {text(name)}" srcdoc="{html.escape(page)}"></iframe>'
    return "<h3>Preview, with no scripts or files</h3>" + (frame if is_open else f"<template>{frame}</template>")
