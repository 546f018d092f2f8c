"""A batch's or run's statistics, as tables in text or Markdown, or as JSON lines."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from htmleval.reports import markdown, wording
from htmleval.reports.escaping import one_line
from htmleval.reports.json_lines import line
from htmleval.reports.tables import percent, table
from htmleval.results.agreement import Agreement
from htmleval.results.comparison import Comparison
from htmleval.results.findings import Findings
from htmleval.results.ranking import Ranking, rank
from htmleval.results.tally import Cell, Tally

MOST_CHANGES = 200
_DEFAULT_K = 3


class Section(NamedTuple):
    title: str
    text: str = ""
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    labels: int = 1  # how many of the first columns are words, not numbers


def rates(tally: Tally, ks: Sequence[int]) -> Section:
    ks = ks or [max(1, min(_DEFAULT_K, max(cell.n for cell in tally.cells.values())))]
    has_errors = tally.total.errors > 0
    headings = ["model", "eval", "passed", "rate", "95% interval", *(f"pass{sign}{k}" for k in ks for sign in "@^")]
    headings += ["mean score", *_error_headings(has_errors)]

    def row(model: str | None, eval_id: str | None, cell: Cell) -> list[str]:
        # pass@k is about tries at one task, so a pool of different evals has none.
        at_k = [percent(estimate if eval_id else None) for k in ks for estimate in cell.at_k(k)]
        shown = [model or "-", eval_id or "(all)", f"{cell.passed}/{cell.n}", percent(cell.rate)]
        shown += [wording.interval(cell), *at_k, percent(cell.mean_score)]
        return shown + _error_cells(cell, has_errors)

    rows = [row(*item) for item in tally.ordered()]
    if len(tally.by_eval()) > 1:
        rows += [row(model, None, cell) for model, cell in tally.by_model().items()]
    return Section("Pass rates", "", headings, rows, labels=2)


def _error_headings(has_errors: bool) -> list[str]:
    return ["errors", "rate, errors as failures"] if has_errors else ["errors"]


def _error_cells(cell: Cell, has_errors: bool) -> list[str]:
    return [str(cell.errors), percent(cell.rate_with_errors)] if has_errors else [str(cell.errors)]


def _sections(findings: Findings, ks: Sequence[int]) -> Iterator[Section]:
    tally = findings.tally
    if findings.ranking.is_informative:
        yield _models(findings.ranking)
    if findings.ranking.differences:
        yield _differences(findings.ranking)
    yield rates(tally, ks)
    if worst := tally.worst_rules():
        rows = [[eval_id, wording.shortened(rule, 80), f"{failures}/{n}"] for eval_id, rule, failures, n in worst]
        yield Section("Rules that fail most", "", ["eval", "rule", "failed"], rows, labels=2)
    if errors := tally.commonest_errors():
        rows = [[wording.shortened(message, 400), str(count)] for message, count in errors]
        yield Section("Commonest errors", "", ["error", "rows"], rows)
    if suspects := tally.suspect_evals():
        yield Section("Evals that every model fails", f"{', '.join(suspects)}. {wording.SUSPECT_ADVICE}")
    if findings.comparison:
        yield _changes(findings.comparison)
    if findings.agreements:
        yield from _agreement(findings.agreements)
    if findings.without_browser:
        yield Section("Without a browser", wording.without_browser(findings.without_browser))
    if tally.caveats:
        yield Section("Caveats", "; ".join(tally.caveats) + ".")


def _models(ranking: Ranking) -> Section:
    usage = wording.usage_columns(ranking)
    has_errors = any(standing.total.errors for standing in ranking.standings)
    headings = ["rank", "model", "passed", "rate", *_error_headings(has_errors), "evals"]
    rows = []
    for index, standing in enumerate(ranking.standings):
        total = standing.total
        row = [str(standing.rank), standing.model or "-", f"{total.passed}/{total.n}", percent(total.rate)]
        row += [*_error_cells(total, has_errors), str(len(standing.evals))]
        rows.append([*row, *(column[index] for column in usage.values())])
    return Section("Models", wording.answer(ranking), [*headings, *usage], rows, labels=2)


def _differences(ranking: Ranking) -> Section:
    rows = []
    for gap in ranking.differences:
        value, low, high = map(wording.signed_points, gap.estimate)
        words = [gap.model or "-", gap.other or "-", wording.reading(gap)]
        rows.append([*words, value, f"{low} to {high}", str(len(gap.evals))])
    headings = ["model", "against", "reading", "points", "95% interval", "evals"]
    return Section("Differences, paired by eval", "", headings, rows, labels=3)


def _changes(comparison: Comparison) -> Section:
    text = f"Regressions: {comparison.regressions}. Fixes: {comparison.fixes}. {wording.change_in_rate(comparison)}"
    rows = [
        [change.kind, change.model or "-", change.eval, change.id, wording.shortened(", ".join(change.rules), 100)]
        for change in comparison.changes[:MOST_CHANGES]
    ]
    headings = ["change", "model", "eval", "id", "failing rules"]
    return Section("Against the baseline", text + _cap_note(len(comparison.changes)), headings, rows, labels=5)


def _agreement(agreements: Sequence[Agreement]) -> Iterator[Section]:
    rows = [[a.eval, a.rule, f"{a.agreed}/{a.n}", percent(a.share), wording.kappa(a)] for a in agreements]
    yield Section(
        "The judge against people", "", ["eval", "rule", "same level", "share", "Cohen's kappa"], rows, labels=2
    )
    rows = [
        [a.eval, a.rule, d.model or "-", d.id, wording.level(d.judge), f"{wording.level(d.person)} by {d.person.by}"]
        for a in agreements
        for d in a.disagreements
    ]
    if rows:
        headings = ["eval", "rule", "model", "id", "judge", "person"]
        yield Section("Disagreements", _cap_note(len(rows)).strip(), headings, rows[:MOST_CHANGES], labels=6)


def _cap_note(count: int) -> str:
    return f" The first {MOST_CHANGES} are shown; --format json lists all." if count > MOST_CHANGES else ""


def render(format_name: str, tally: Tally) -> Iterator[str]:
    """What a batch or a run prints as it ends."""
    if format_name == "json":
        yield from map(line, tally.json_lines())
    elif tally.cells:
        yield from render_findings(format_name, Findings(tally, rank(tally, {})))


def render_findings(format_name: str, findings: Findings, ks: Sequence[int] = ()) -> Iterator[str]:
    if format_name == "json":
        yield from map(line, findings.json_lines(ks))
    else:
        yield from map(_as_markdown if format_name == "markdown" else _as_text, _sections(findings, ks))


def _as_markdown(section: Section) -> str:
    text = f"## {section.title}\n\n"
    if section.text:
        text += f"{markdown.plain(section.text)}\n\n"
    if section.rows:
        text += markdown.table(section.headings, ([*map(markdown.plain, row)] for row in section.rows))
    return text


def _as_text(section: Section) -> str:
    text = f"{section.title}\n"
    if section.text:
        text += f"Note: {one_line(section.text)}\n"  # a name that began the line could pose as a CI command
    if section.rows:
        text += table(section.headings, section.rows, range(section.labels)) + "\n"
    return text + "\n"
