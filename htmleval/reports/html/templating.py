"""The template engine. It escapes every value, so a candidate's text stays text."""

import base64
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from htmleval.reports import scores, summary, wording
from htmleval.reports.escaping import many_lines
from htmleval.reports.html.candidates import CandidateList
from htmleval.reports.html.listing import listing_of
from htmleval.reports.html.rubric import rubric_of
from htmleval.reports.tables import percent

_HERE = Path(__file__).parent
_CAPS = {"MOST_MODELS": 30, "MOST_TABLE_ROWS": 300, "MOST_CHANGES": summary.MOST_CHANGES, "MOST_BRIEF_RULES": 5}


def render_page(template: str, listed: CandidateList, **values: object) -> Iterator[str]:
    """In pieces, as a whole page can be tens of megabytes."""
    style, script = ((_HERE / name).read_text(encoding="utf-8") for name in ("report.css", "report.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = _environment().get_template(template)
    return page.generate(listed=listed, style=style, script=script, script_digest=digest, **values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_without_controls,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": percent, "number": scores.number, "grouped": "{:,}".format}
    environment.filters |= {"model_name": wording.model_name, "counted": wording.counted, "printable": many_lines}
    environment.globals |= {"wording": wording, "link": link, "listing_of": listing_of, "rubric_of": rubric_of, **_CAPS}
    return environment


def _without_controls(value: object) -> object:
    """Markup that a template made is a subclass of str, and its values have been through here."""
    return many_lines(value) if type(value) is str else value


def link(**filters: str | None) -> str:
    """The address of the rows that these filters leave. report.js reads it."""
    return "#" + urlencode({name: many_lines(value) for name, value in filters.items() if value is not None})
