"""One JSON object a line."""

import json
from collections.abc import Iterable, Iterator

from htmleval.reports import Style
from htmleval.verdict import Json, Record


def line(data: Json) -> str:
    return json.dumps(data) + "\n"


def render(records: Iterable[Record], style: Style) -> Iterator[str]:
    return (line(record.to_dict()) for record in records)
