"""A ticked checklist as text."""

from collections.abc import Iterator, Sequence

from htmleval.authoring.checklist import Item
from htmleval.reports import Style
from htmleval.reports.escaping import one_line
from htmleval.reports.text import paint, rule_lines

_BOXES = {"pass": "[x]", "fail": "[ ]", "error": "[?]", "pending": "[?]"}


def text_lines(items: Sequence[Item], style: Style) -> Iterator[str]:
    for item in items:
        if result := item.result:
            yield f"{paint(_BOXES[result.status], result.status, style)} {one_line(item.text)}"
            if result.status != "pass":
                yield from rule_lines(result)
    if manual := [item for item in items if not item.result]:
        yield "\nYours to confirm:"
        yield from (f"[ ] {one_line(item.text)}" for item in manual)
