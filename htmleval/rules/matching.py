"""What `selector`, `role` and `xpath` share: filtering the matches, counting them, and saying what came close."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from htmleval.artifact import Artifact
from htmleval.artifact.folding import fold
from htmleval.artifact.html.tree import Element, Tree
from htmleval.count import Count, as_count
from htmleval.errors import RuleError
from htmleval.options import Natural, option, options
from htmleval.rules import Clues, Context, Kind, Need, Outcome, failed, passed, trees
from htmleval.rules.doubt import run_time_of
from htmleval.rules.locating.finder import Distance, Finder, Match
from htmleval.rules.locating.locator import Filters
from htmleval.rules.locating.nearest import nearest
from htmleval.rules.near_miss import misplaced, missing
from htmleval.verdict import Evidence

if TYPE_CHECKING:
    from htmleval.artifact.templates.selecting import Reach


@options
class Matching(Kind, Filters):
    """A kind that finds elements, filters them and counts them."""

    reads = "pages"
    can_be_rendered = True

    count: Natural | Count | None = option(
        "How many must match: a number, or min and max. The default is at least one.", default=None, minProperties=1
    )

    def candidates(self, finder: Finder) -> list[Match]:
        """Before any filter."""
        raise NotImplementedError

    @cached_property
    def bounds(self) -> Count:
        return as_count(self.count)

    @property
    def is_filtered(self) -> bool:
        return self.count is not None or self.description != self.query

    @property
    def needs(self) -> Need:
        markup = Need.MARKUP if self.bounds.min > 0 else Need.NOTHING
        return markup | (Need.ROLES if self.asks_for_roles else Need.NOTHING)

    @property
    def wants(self) -> str:
        return f"has {self.bounds} {self.description}"

    @property
    def clues(self) -> Clues:
        phrases = tuple(wording.words for wording in self.wordings)
        return Clues(literals=(self.has_text,) if self.has_text else (), phrases=phrases)

    def validate(self) -> None:
        self.check_locator()
        if not self.bounds.allows(self.bounds.min):
            raise RuleError("The count's min is above its max, so nothing can pass. Swap them.")

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        finders = list(map(Finder, trees(artifact)))
        if run_time := run_time_of(artifact):
            from htmleval.rules.locating import templates

            def find(reach: Reach) -> list[tuple[Tree, Element]]:
                return self._kept(self._candidates(templates.finders(run_time, list(trees(artifact)), reach)))

            if outcome := templates.counted(run_time, find, self.bounds, self.rule_id, self.wants, context):
                return outcome
            finders = templates.finders(run_time, list(trees(artifact)))
        candidates = self._candidates(finders)
        kept = self._kept(candidates)
        places = (tree.evidence(element) for tree, element in kept)
        if self.bounds.allows(len(kept)):
            return passed(places)
        if kept:
            message = f"expected {self.bounds} {self.description}, found {len(kept)}"
            return Outcome("fail", message, places, faults=self._faults(len(kept)))
        return self._none_matches(artifact, candidates)

    def _faults(self, found: int) -> int:
        """How many elements are lacking, or are too many."""
        return max(self.bounds.min - found, 0 if self.bounds.max is None else found - self.bounds.max)

    def _candidates(self, finders: list[Finder]) -> dict[Finder, list[Match]]:
        return {finder: self.candidates(finder) for finder in finders}

    def _kept(self, candidates: dict[Finder, list[Match]]) -> list[tuple[Tree, Element]]:
        return [
            (finder.tree, match.element)
            for finder, matches in candidates.items()
            for match in matches
            if not any(finder.objections(self, match))
        ]

    def _none_matches(self, artifact: Artifact, candidates: dict[Finder, list[Match]]) -> Outcome:
        """An element that has the wanted words says most, then those words where they do not count, then any other."""
        amount = "" if (self.bounds.min, self.bounds.max) == (1, None) else f"{self.bounds} "
        summary = f"missing element: {amount}{self.description}"
        remarks = filter(None, (nearest(finder, self, matches) for finder, matches in candidates.items()))
        remark = min(remarks, key=lambda remark: remark.distance, default=None)
        is_close = remark is not None and remark.distance < Distance.WORDS
        stray = [] if is_close else list(self._stray_words(artifact, even_in_text=remark is None))
        if remark is None or stray:
            return missing(summary, stray)
        note = str(remark)
        return failed(f"{summary} ({note})", [remark.finder.tree.evidence(remark.element, note=note)])

    def _stray_words(self, artifact: Artifact, *, even_in_text: bool) -> Iterator[Evidence]:
        for _, _, words in self.wordings[:1]:
            readers = [reader for document in artifact.documents if fold(words) in (reader := document.reader()).text]
            if not readers:
                yield from misplaced(words, artifact)
            elif even_in_text:
                offset = readers[0].text.find(fold(words))
                yield readers[0].evidence(offset, "the words are here, but no element matches")
