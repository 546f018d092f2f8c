"""What the kinds that take a regular expression share."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from htmleval.artifact.source import View
from htmleval.errors import RuleError
from htmleval.options import Text, option, options
from htmleval.patterns.dialect import DialectError
from htmleval.patterns.pattern import Pattern
from htmleval.rules import Clues, Kind

_LONGEST_REFERENCE = 34


@options
class Searching(Kind):
    """A kind that tries an expression on the texts of each file."""

    can_be_rendered = True

    flags: Text | None = option(
        'JavaScript flags. The default is "i" for forbidden and none for pattern.', default=None
    )
    scope: Literal["css", "js", "text", "code", "raw"] | None = option(
        "Where the pattern is tried.", default=None, key="in"
    )

    @cached_property
    def expression(self) -> Pattern:
        raise NotImplementedError

    @property
    def shown(self) -> str:
        return self.expression.source + (f" (in {self.scope})" if self.scope else "")

    @property
    def clues(self) -> Clues:
        from htmleval.patterns.examples import examples

        likely = tuple(examples(self.expression.source))
        return Clues(literals=likely, phrases=likely[:1])

    def validate(self) -> None:
        if "\b" in self.expression.source:
            raise RuleError("In JSON, \\b is a backspace. For a word boundary write \\\\b.")

    def validate_once(self) -> None:
        try:
            self.expression.validate()
        except DialectError as error:
            raise RuleError(
                f"/{self.expression.source}/ is not a valid JavaScript regular expression: {error}. "
                "To match a special character itself, put \\\\ before it in the JSON."
            ) from None

    def matches(self, view: View) -> Iterator[int]:
        """Where each match starts. The digits of `&#123;` are no match for a colour."""
        expression = self.expression.folded if view.is_folded else self.expression
        skips_references = view.has_references and self.scope != "raw"
        for start, end in expression.spans(view):
            if view.counts(start, end) and not (skips_references and _inside_reference(view.text, start)):
                yield start


def _inside_reference(text: str, offset: int) -> bool:
    start = text.rfind("&", max(0, offset - _LONGEST_REFERENCE), offset)
    found = re.compile(r"&(?:#[0-9]+;?|#[xX][0-9a-fA-F]+;?|(\w+;))").match(text, start) if start >= 0 else None
    if not found or found.end() <= offset:
        return False
    from html.entities import html5

    return found[1] is None or found[1] in html5
