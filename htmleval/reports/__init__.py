"""One module a format. Each has `render(records, style)`, which yields text as the records arrive."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import NamedTuple

from htmleval.verdict import Json, Record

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
    exhibit: Callable[[Json], Json | None] = lambda _: None  # the source behind a verdict


def render(format_name: str, records: Iterable[Record], style: Style) -> Iterator[str]:
    yield from import_module(f"htmleval.reports.{FORMATS[format_name]}").render(records, style)
