"""One module a format. Each has `render(records, style)`, which yields text as the records arrive."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from htmleval.verdict import Record, Verdict

if TYPE_CHECKING:
    from htmleval.results.sources import CandidateSource

FORMATS = {
    "text": "text",
    "json": "json_lines",
    "junit": "junit",
    "sarif": "sarif",
    "github": "github",
    "markdown": "markdown",
    "html": "html",
}


class Style(NamedTuple):
    colour: bool = False
    explain: bool = False
    base: str = ""  # the folder that file names are relative to, seen from the working folder
    suite_file: str = "prompts.json"
    source_of: Callable[[Verdict], CandidateSource | None] = lambda _: None


def render(format_name: str, records: Iterable[Record], style: Style) -> Iterator[str]:
    yield from import_module(f"htmleval.reports.{FORMATS[format_name]}").render(records, style)
