"""One self-contained page, for a results folder or for a single grading."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from htmleval.reports import Style
from htmleval.reports.cases import case_of
from htmleval.reports.html.candidates import candidate_list, chosen
from htmleval.reports.html.overview import chart, matrix, section_of, text
from htmleval.reports.summary import Section, findings, rates
from htmleval.runs.comparison import Comparison
from htmleval.runs.store import Results
from htmleval.runs.tally import Gist, Tally
from htmleval.verdict import Expectation, Json, Record, Verdict


def render(records: Iterable[Record], style: Style) -> Iterator[str]:
    shown: list[tuple[Json, Json | None]] = []
    others, tally = [], Tally()
    for record in records:
        if isinstance(record, Verdict | Expectation):
            result = record.to_dict()
            shown.append((result, style.exhibit(result)))
            tally.add(Gist.of(result))
        else:
            case = case_of(record, style)
            others.append([case.status, case.group, case.name, case.summary])
    is_proof = any("expected" in result for result, _ in shown)
    parts = [chart(tally), matrix(tally)] if len(shown) > 1 and not is_proof else []
    if others:
        parts.append(section_of(Section("Other checks", "", ["result", "check", "file", "cause"], others, 4)))
    title = f"{shown[0][0]['eval']}: {shown[0][0]['candidate']}" if len(shown) == 1 else "Verdicts"
    subtitle = f"Suite {shown[0][0]['suite'].get('name')}" if shown else ""
    yield _page(title, subtitle, [*parts, candidate_list(shown, len(shown))])


def results_page(results: Results, tally: Tally, comparison: Comparison | None, ks: Sequence[int], home: Path) -> str:
    """`home` is the folder that the page will be saved in, for its links to transcripts."""
    total = tally.total
    subtitle = f"{total.passed:,} of {total.n:,} passed" + (
        f", and {total.errors:,} have no verdict" if total.errors else ""
    )
    sections = map(section_of, [*findings(tally, comparison), rates(tally, ks)])
    details = candidate_list(chosen(results, home), total.n + total.errors)
    title = f"Results of {results.manifest.get('suite', {}).get('name', 'a suite')}"
    return _page(title, subtitle, [chart(tally), matrix(tally), *sections, details])


def _page(title: str, subtitle: str, parts: Sequence[str]) -> str:
    style, script = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("report.css", "report.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    # Previews inherit this policy, on top of their sandbox.
    policy = (
        f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{digest}'; base-uri 'none'"
    )
    skip = '<a href="#candidates">Skip to the candidates</a>' * (len(parts) > 1)
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{text(title)} - htmleval</title>
<style>{style}</style>
</head>
<body>
<header><h1>{text(title)}</h1><p>{text(subtitle)}</p>{skip}</header>
<main>
{"".join(parts)}
</main>
<script>{script}</script>
</body>
</html>
"""
