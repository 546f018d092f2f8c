"""The report's chart, matrix and tables."""

import html

from htmleval.reports.escaping import many_lines
from htmleval.reports.summary import Section, interval
from htmleval.reports.tables import percent
from htmleval.runs.tally import Cell, Tally

_MOST_MODELS = 30
_MOST_ROWS = 300


def text(value: object) -> str:
    return html.escape(many_lines(str(value)))


def muted(value: object) -> str:
    return f'<span class="muted">{text(value)}</span>'


def _section(title: str, body: str) -> str:
    return f"<section><h2>{text(title)}</h2>{body}</section>\n"


def _scrolling(title: str, head: str, body: str) -> str:
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div class="scroll" tabindex="0" role="group" aria-label="{text(title)}">{table}</div>'


def _capped(shown: int, total: int, what: str) -> str:
    return f'<p class="muted">The first {shown:,} of {total:,} {what} are shown; --format json has them all.</p>' * (
        total > shown
    )


def section_of(section: Section) -> str:
    def cells(tag: str, values: list[str], scope: str = "") -> str:
        kinds = ["" if index < section.labels else ' class="number"' for index in range(len(values))]
        return "".join(f"<{tag}{scope}{kind}>{text(value)}</{tag}>" for kind, value in zip(kinds, values, strict=True))

    body = f"<p>{text(section.text)}</p>" if section.text else ""
    if section.rows:
        rows = "".join(f"<tr>{cells('td', list(row))}</tr>" for row in section.rows[:_MOST_ROWS])
        body += _scrolling(section.title, cells("th", list(section.headings), ' scope="col"'), rows)
    return _section(section.title, body + _capped(_MOST_ROWS, len(section.rows), "rows"))


def _bar(cell: Cell) -> str:
    if cell.interval is None:
        return '<span class="track" aria-hidden="true"></span>'
    low, high = cell.interval
    whisker = f'<span class="whisker" style="left:{low:.2%};width:{high - low:.2%}"></span>'
    bar = f'<span class="bar" style="width:{cell.rate:.2%}"></span>'
    return f'<span class="track" aria-hidden="true">{bar}{whisker}</span>'


def chart(tally: Tally) -> str:
    by_model = len(tally.by_model()) > 1
    groups = tally.by_model() if by_model else tally.by_eval()
    rows = "".join(
        f"<li><span>{text(name or '(no model)')}</span>{_bar(cell)}<span><b>{percent(cell.rate)}</b> "
        f'<span class="muted">{interval(cell)}, n = {cell.n:,}</span></span></li>'
        for name, cell in list(groups.items())[:_MOST_MODELS]
    )
    legend = '<p class="muted">Bars run from 0% to 100%. Each whisker is a 95% Wilson interval.</p>'
    body = f'<ul class="chart">{rows}</ul>{legend}{_capped(_MOST_MODELS, len(groups), "bars")}'
    return _section(f"Pass rate by {'model' if by_model else 'eval'}", body)


def matrix(tally: Tally) -> str:
    models, evals = list(tally.by_model()), list(tally.by_eval())

    def entry(cell: Cell | None) -> str:
        if cell is None:
            return "<td>-</td>"
        errors = f", {cell.errors:,} with no verdict" if cell.errors else ""
        return f"<td><b>{percent(cell.rate)}</b> {muted(f'{cell.passed:,}/{cell.n:,}{errors}')}{_bar(cell)}</td>"

    head = "".join(f'<th scope="col">{text(name or "(no model)")}</th>' for name in ["eval", *models[:_MOST_MODELS]])
    rows = "".join(
        f'<tr><th scope="row">{text(name)}</th>'
        + "".join(entry(tally.cells.get((model, str(name)))) for model in models[:_MOST_MODELS])
        + "</tr>"
        for name in evals[:_MOST_ROWS]
    )
    notes = _capped(_MOST_MODELS, len(models), "models") + _capped(_MOST_ROWS, len(evals), "evals")
    return _section("Model by eval", _scrolling("Model by eval", head, rows) + notes)
