"""Markdown, for a job summary, a pull request or a finished assessment."""

import re
from collections.abc import Iterable, Iterator, Sequence

from htmleval.reports import Style
from htmleval.reports.cases import case_of
from htmleval.reports.escaping import one_line
from htmleval.reports.scores import grouped, headline, points
from htmleval.verdict import Evidence, Expectation, Record, RuleResult, Verdict


def plain(text: str) -> str:
    """Text that no Markdown reader takes for markup, a table cell's end, a link or a mention."""
    text = re.sub(r"[\\`*_\[\]|~$#!]", r"\\\g<0>", one_line(text.replace("\n", " ")))
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace("@", "@&#8203;").replace("://", "&#58;//").replace("www.", "www&#46;")


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already."""
    return "".join(f"| {' | '.join(row)} |\n" for row in [headings, ["---"] * len(headings), *rows]) + "\n"


def render(records: Iterable[Record], style: Style) -> Iterator[str]:
    cases = [(record, case_of(record, style)) for record in records]
    if len(cases) > 1:
        rows = ([case.status.upper(), plain(case.group), plain(case.name)] for _, case in cases)
        yield table(["Result", "Eval", "File"], rows)
    for record, case in cases:
        if case.status in ("pass", "skip") and not isinstance(record, Verdict) and len(cases) > 1:
            continue
        yield f"## {case.status.upper()}: {plain(case.group)} ({plain(case.name)})\n\n"
        verdict = record.verdict if isinstance(record, Expectation) and record.expected == "pass" else record
        if isinstance(verdict, Verdict):
            yield from _verdict(verdict)
        elif case.summary:
            yield f"Cause: {plain(case.summary)}\n\n"


def _verdict(verdict: Verdict) -> Iterator[str]:
    if verdict._is_scored:
        yield from _assessment(verdict)
    elif failures := [rule for rule in verdict.rules if rule.status != "pass"]:
        yield table(["Rule", "Result", "Details"], ([plain(r.id), r.status, _details(r)] for r in failures))
    else:
        yield f"All {len(verdict.rules)} rules hold.\n\n"
    yield from (f"Note: {plain(note)}\n\n" for note in verdict.notes)


def _assessment(verdict: Verdict) -> Iterator[str]:
    yield f"**Score: {plain(headline(verdict))}**\n\n"
    for name, subtotal, rules in grouped(verdict):
        if name:
            yield f"### {plain(name)}: {subtotal}\n\n"
        raters = ["self", "mentor", "judge"] if any(rule.ratings for rule in rules) else []
        rows = (
            [_title(rule), rule.status, points(rule), *(_rating(rule, by) for by in raters), _details(rule)]
            for rule in rules
        )
        yield table(["Rule", "Result", "Points", *map(str.title, raters), "Details"], rows)


def _title(rule: RuleResult) -> str:
    return plain(rule.id) + (f"<br>{plain(rule.description)}" if rule.description else "")


def _rating(rule: RuleResult, by: str) -> str:
    for rating in (rating for rating in rule.ratings if rating.by == by):
        level = f"**{rating.level}** {plain(rating.label or '')}".rstrip()
        return "<br>".join(
            [level, *filter(None, [plain(rating.note)]), *(f"Evidence: {plain(q)}" for q in rating.quotes)]
        )
    return ""


def _details(rule: RuleResult) -> str:
    hint = [f"Hint: {plain(rule.hint)}"] if rule.hint and rule.status != "pass" else []
    message = f"The {rule.ratings[0].by} rating counts" if rule.ratings else rule.message
    return "<br>".join([plain(message), *map(_place, rule.evidence), *hint])


def _place(place: Evidence) -> str:
    return plain(f"{place.place}: {place.excerpt}" if place.excerpt else place.place)
