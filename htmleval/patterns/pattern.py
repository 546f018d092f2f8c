"""Running a JavaScript regular expression under a time limit."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from htmleval.artifact.html.sieve import ANYTHING, Needs, TextSieve
from htmleval.artifact.source import Span, View
from htmleval.errors import CheckError
from htmleval.limits import CHARACTERS_PER_EXTRA_SECOND, PATTERN_SECONDS
from htmleval.patterns.dialect import DialectError, Translation, translate
from htmleval.patterns.folding import fold_pattern
from htmleval.patterns.needs import needs_of

if TYPE_CHECKING:
    import regex


class Pattern:
    """Compiled on first use: most forbidden patterns are ruled out by a substring test and never need it."""

    def __init__(self, source: str, flags: str) -> None:
        self.source = source
        self.flags = flags

    @cached_property
    def _translation(self) -> Translation:
        return translate(self.source, self.flags)

    @cached_property
    def _compiled(self) -> regex.Pattern[str]:
        import regex

        try:
            return regex.compile(self._translation.pattern, regex.VERSION0)
        except regex.error as error:
            raise DialectError(str(error).partition(" at position")[0]) from None

    @cached_property
    def _straight(self) -> re.Pattern[str] | None:
        """A pattern that cannot run away needs no time limit, so `re` serves, and `regex` need not be imported."""
        return re.compile(self._translation.pattern) if self._translation.is_straight else None

    @cached_property
    def folded(self) -> Pattern:
        """For a view that is folded."""
        source = fold_pattern(self.source)
        return self if source == self.source else Pattern(source, self.flags)

    @cached_property
    def needs(self) -> Needs:
        """Those of the pattern as written, and as folded."""
        # With both u and i, letters outside ASCII match some inside it.
        if "u" in self.flags:
            return ANYTHING
        return [needed for source in dict.fromkeys((self.source, self.folded.source)) for needed in needs_of(source)]

    def validate(self) -> None:
        """Raise DialectError if this cannot be run."""
        _ = self._compiled, self.folded._compiled

    def spans(self, view: View) -> Iterator[Span]:
        translation = self._translation
        for required in translation.required:
            if view.ascii_lowered.find(required) < 0:
                return
        if not translation.is_straight and not TextSieve(view.ascii_lowered).admits(self.needs):
            return
        text = _as_code_units(view.text) if translation.code_units else view.text
        limit = PATTERN_SECONDS + len(text) / CHARACTERS_PER_EXTRA_SECOND
        try:
            matches = self._straight.finditer(text) if self._straight else self._compiled.finditer(text, timeout=limit)
            for found in matches:
                start, end = found.span()
                yield (start, end) if len(text) == len(view.text) else (_points(text[:start]), _points(text[:end]))
        except TimeoutError, MemoryError:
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
