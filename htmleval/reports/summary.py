"""A batch's or run's statistics, as tables for text, Markdown and HTML to lay out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from htmleval.reports import markdown
from htmleval.reports.escaping import one_line
from htmleval.reports.json_lines import line
from htmleval.reports.tables import percent, table
from htmleval.runs.comparison import Comparison
from htmleval.runs.tally import Cell, Tally

_CHANGES_SHOWN = 200
_DEFAULT_K = 3


class Section(NamedTuple):
    title: str
    text: str = ""
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    labels: int = 1  # how many of the first columns are words, not numbers


def interval(cell: Cell) -> str:
    return "-" if cell.interval is None else " to ".join(map(percent, cell.interval))


def rates(tally: Tally, ks: Sequence[int]) -> Section:
    ks = ks or [max(1, min(_DEFAULT_K, max(cell.n for cell in tally.cells.values())))]
    has_errors = tally.total.errors > 0
    headings = ["model", "eval", "passed", "rate", "95% interval", *(f"pass{sign}{k}" for k in ks for sign in "@^")]
    headings += ["mean score", "errors", *["rate, errors as failures"] * has_errors]

    def row(model: str | None, eval_id: str | None, cell: Cell) -> list[str]:
        # pass@k is about tries at one task, so a pool of different evals has none.
        at_k = [percent(estimate if eval_id else None) for k in ks for estimate in cell.at_k(k)]
        shown = [model or "-", eval_id or "(all)", f"{cell.passed}/{cell.n}", percent(cell.rate), interval(cell), *at_k]
        return [*shown, percent(cell.mean_score), str(cell.errors), *[percent(cell.rate_with_errors)] * has_errors]

    rows = [row(*item) for item in tally.ordered()]
    if len(tally.by_eval()) > 1:
        rows += [row(model, None, cell) for model, cell in tally.by_model().items()]
    return Section("Pass rates", "", headings, rows, 2)


def findings(tally: Tally, comparison: Comparison | None) -> Iterator[Section]:
    if worst := tally.worst_rules():
        rows = [[eval_id, rule[:80], f"{failures}/{n}"] for eval_id, rule, failures, n in worst]
        yield Section("Rules that fail most", "", ["eval", "rule", "failed"], rows, 2)
    if suspects := tally.suspect_evals():
        advice = "The fault may be the eval's: read its failures, and check its prompt against its rules."
        yield Section("Evals that every model fails", f"{', '.join(suspects)}. {advice}")
    if comparison:
        yield _changes(comparison)
    if tally.caveats:
        yield Section("Caveats", "; ".join(tally.caveats) + ".")


def _changes(comparison: Comparison) -> Section:
    low, high = comparison.interval
    reading = "a clear drop" if high < 0 else "a clear gain" if low > 0 else "within chance"
    text = (
        f"Regressions: {comparison.regressions}. Fixes: {comparison.fixes}. Over {comparison.pairs} paired rows "
        f"the pass rate moved by {100 * comparison.difference:+.1f} points "
        f"(95% interval {100 * low:+.1f} to {100 * high:+.1f}): {reading}."
    )
    if comparison.lost or comparison.added:
        text += f" Unpaired: {comparison.lost} with a verdict only in the baseline, {comparison.added} only here."
    if len(comparison.changes) > _CHANGES_SHOWN:
        text += f" The first {_CHANGES_SHOWN} are shown; --format json lists all."
    rows = [
        [c.kind, c.model or "-", c.eval, c.id, ", ".join(c.rules)[:100]] for c in comparison.changes[:_CHANGES_SHOWN]
    ]
    return Section("Against the baseline", text, ["change", "model", "eval", "id", "failing rules"], rows, 5)


def render(
    format_name: str, tally: Tally, comparison: Comparison | None = None, ks: Sequence[int] = ()
) -> Iterator[str]:
    if format_name == "json":
        yield from map(line, tally.json_lines(ks))
        yield from (line(item.to_dict()) for item in ([comparison, *comparison.changes] if comparison else []))  # type: ignore[attr-defined,unused-ignore]
        return
    for section in [rates(tally, ks), *findings(tally, comparison)] if tally.cells else []:
        if format_name == "markdown":
            yield f"## {section.title}\n\n" + (f"{markdown.plain(section.text)}\n\n" if section.text else "")
            yield (
                markdown.table(section.headings, ([*map(markdown.plain, r)] for r in section.rows))
                if section.rows
                else ""
            )
        else:
            yield section.title + "\n" + (f"Note: {one_line(section.text)}\n" if section.text else "")
            yield (table(section.headings, section.rows, range(section.labels)) + "\n" if section.rows else "") + "\n"
