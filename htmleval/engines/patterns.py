"""Running a JavaScript regular expression under a time limit."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from htmleval.artifact.source import Span, View
from htmleval.engines.dialect import DialectError, Translation, translate
from htmleval.errors import PATTERN_SECONDS, CheckError
from htmleval.lazy import cached_property

if TYPE_CHECKING:
    import regex

_CHARACTERS_PER_EXTRA_SECOND = 2_000_000


class Pattern:
    """Compiled on first use: most forbidden patterns are ruled out by a substring test and never need it."""

    def __init__(self, source: str, flags: str) -> None:
        self.source = source
        self.flags = flags

    @cached_property
    def _translation(self) -> Translation:
        return translate(self.source, self.flags)

    @cached_property
    def _compiled(self) -> "regex.Pattern[str]":
        import regex

        try:
            return regex.compile(self._translation.pattern, regex.VERSION0)
        except regex.error as error:
            raise DialectError(str(error).partition(" at position")[0]) from None

    @cached_property
    def _straight(self) -> re.Pattern[str] | None:
        """A pattern that cannot run away needs no time limit, so `re` serves, and `regex` need not be imported."""
        return re.compile(self._translation.pattern) if self._translation.is_straight else None

    def validate(self) -> None:
        """Raise DialectError if this cannot be run."""
        _ = self._compiled

    def spans(self, view: View) -> Iterator[Span]:
        translation = self._translation
        for required in translation.required:
            if required not in view.ascii_lowered:
                return
        text = _as_code_units(view.text) if translation.code_units else view.text
        limit = PATTERN_SECONDS + len(text) / _CHARACTERS_PER_EXTRA_SECOND
        try:
            matches = self._straight.finditer(text) if self._straight else self._compiled.finditer(text, timeout=limit)
            for found in matches:
                start, end = found.span()
                yield (start, end) if len(text) == len(view.text) else (_points(text[:start]), _points(text[:end]))
        except (TimeoutError, MemoryError):
            raise CheckError(
                f"the pattern {self.source} ran past its time limit of {limit:.0f} s. "
                "Simplify it: nested repeats such as (a+)+ are the usual cause"
            ) from None


def _as_code_units(text: str) -> str:
    def pair(found: re.Match[str]) -> str:
        high, low = divmod(ord(found[0]) - 0x10000, 0x400)
        return chr(0xD800 + high) + chr(0xDC00 + low)

    return re.sub("[\U00010000-\U0010ffff]", pair, text)


def _points(units: str) -> int:
    return len(units) - len(re.findall("[\ud800-\udbff]", units))
