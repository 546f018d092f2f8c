"""GitHub Actions annotations."""

from collections.abc import Iterable, Iterator

from htmleval.reports import Style
from htmleval.reports.cases import case_of
from htmleval.reports.escaping import one_line
from htmleval.reports.text import header
from htmleval.verdict import Record


def render(records: Iterable[Record], style: Style) -> Iterator[str]:
    for case in (case_of(record, style) for record in records):
        yield header(case.status, case.group, case.name, Style()) + "\n"
        for rule, _, message, place, *_ in case.complaints:
            given = {"file": place.file, "line": place.line, "col": place.column, "title": f"{case.group}: {rule}"}
            properties = ",".join(f"{name}={_property(str(value))}" for name, value in given.items() if value)
            text = "%0A".join(_data(part) for part in (message, place.excerpt) if part)
            yield f"::{'warning' if case.status == 'pass' else 'error'} {properties}::{text}\n"


def _data(text: str) -> str:
    return one_line(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
