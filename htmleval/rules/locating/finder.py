"""Matching a locator against a tree, and saying why an element does not match."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from htmleval.artifact.folding import fold
from htmleval.artifact.html.accessibility import Accessibility
from htmleval.artifact.html.reader import join_parts, text_parts, with_seams
from htmleval.artifact.html.tables import column_headers
from htmleval.artifact.html.tree import Element, Tree
from htmleval.artifact.html.visibility import is_hidden, is_visible, shown_lineage
from htmleval.artifact.phrases import has_phrase
from htmleval.rules.locating.locator import ByRole, Filters, Locator, Wording, state_in_words

_LONGEST_QUOTE = 60


class Match(NamedTuple):
    element: Element
    text: str | None = None  # where an XPath picked an attribute or a text node of the element


class Distance(IntEnum):
    """How unlikely a fault makes it that the element is the one meant."""

    DETAIL = 1  # such as its state or its place
    KIND = 3  # it has the words, but is another kind of element
    WORDS = 4


class Objection(NamedTuple):
    predicate: str  # such as "is disabled"
    distance: int = Distance.DETAIL


def quoted(text: str) -> str:
    text = " ".join(text.split()).replace("\ufffc", "{…}")  # a template's hole
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}…"'


class Finder:
    """It sees what a screen reader does. Steps use a subclass, which sees what the eye does."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.accessibility = tree.derived(Accessibility)
        self._containers: dict[tuple[Locator, bool], set[Element]] = {}

    def select(self, selector: str) -> list[Element]:
        return self.tree.select(selector)

    def admits(self, values: list[str]) -> bool:
        """Whether to count an element that matches only if run time gives its attributes these values."""
        return False

    def is_visible(self, element: Element) -> bool:
        return is_visible(self.tree, element)

    def is_hidden(self, element: Element) -> bool:
        """Whether none of its words count."""
        return is_hidden(self.tree, element)

    def text(self, element: Element, *, include_hidden: bool = False) -> str:
        if include_hidden:
            return join_parts(text_parts(element, ()))
        return "" if self.is_hidden(element) else join_parts(text_parts(element, self.tree.hidden))

    def candidates(self, locator: Locator) -> list[Element]:
        """Before any filter."""
        if isinstance(locator, ByRole):
            return self.accessibility.with_role(locator.roles)
        return self.select(locator.selector)

    def find(self, locator: Locator, *, even_unexposed: bool = False) -> list[Element]:
        """In document order. A role is normally found only where a screen reader would find it."""
        return [
            element
            for element in self.candidates(locator)
            if not any(self.objections(locator, Match(element), even_unexposed=even_unexposed))
        ]

    def objections(self, filters: Filters, match: Match, *, even_unexposed: bool = False) -> Iterator[Objection]:
        """Each condition that a candidate fails."""
        element = match.element
        even_unexposed = even_unexposed or filters.visible is False or filters.exposed is False
        yield from self._wrong_visibility(filters, element, even_unexposed)
        for wording in filters.wordings:
            yield from self._wrong_words(filters, match, wording)
        for state, wanted in filters.states.items():
            yield from self._wrong_state(element, state, wanted)
        yield from self.wrong_place(filters, element, even_unexposed=even_unexposed)

    def wrong_place(self, filters: Filters, element: Element, *, even_unexposed: bool = False) -> Iterator[Objection]:
        if filters.column:
            yield from self._wrong_column(filters, filters.column, element)
        if filters.container:
            yield from self._outside(filters.container, element, even_unexposed)

    def _wrong_visibility(self, filters: Filters, element: Element, even_unexposed: bool) -> Iterator[Objection]:
        must_be_exposed = filters.exposed or (isinstance(filters, ByRole) and not even_unexposed)
        if must_be_exposed and (absence := self._absence(element)):
            yield Objection(f"is {absence}")
        elif filters.visible is not None and self.is_visible(element) != filters.visible:
            yield Objection("is hidden" if filters.visible else "is visible")
        if filters.exposed is False and not self._unexposed_because(element):
            yield Objection("is still exposed to screen readers")

    def _wrong_state(self, element: Element, state: str, wanted: object) -> Iterator[Objection]:
        found = self.accessibility.state(element, state)
        if found != wanted and not (state == "current" and wanted is True and found):
            yield Objection(f"is {state_in_words(state, found)}")

    def _absence(self, element: Element) -> str | None:
        return self._unexposed_because(element) or ("hidden" if self.is_hidden(element) else None)

    def _unexposed_because(self, element: Element) -> str | None:
        if not is_visible(self.tree, element):
            return "hidden"
        if self.accessibility.is_behind_a_modal(element):
            return "behind a modal dialog"
        return self.accessibility.obstacle(element)

    def _wrong_words(self, filters: Filters, match: Match, wording: Wording) -> Iterator[Objection]:
        wanted, noun = fold(wording.words), wording.noun
        found = self._words(match, wording, include_hidden=filters.visible is False)
        if has_words(found, wanted, exact=filters.exact, ignore_case=filters.ignore_case):
            return
        is_inside = wanted.casefold() in found.casefold() if filters.ignore_case else wanted in found
        if is_inside and not filters.exact and self._has_at_a_seam(filters, match, wanted):
            return
        whole = self._words(match, wording, include_hidden=True)
        if has_words(found, wanted, exact=filters.exact, ignore_case=True):
            yield Objection(f"has the {noun} {quoted(found)}, which differs in case")
        elif has_words(found, wanted, exact=False, ignore_case=True):
            yield Objection(f"has more than that in its {noun}, {quoted(found)}")
        elif has_words(whole, wanted, exact=False, ignore_case=True):
            yield Objection("is hidden" if self.is_hidden(match.element) else f"has that {noun}, but hidden")
        else:
            # In a container that is singled out by its own words, such as one row, the place says which is meant.
            is_known_by_place = noun == "text" and filters.container and filters.container.wordings
            predicate = f"has the {noun} {quoted(found.strip() or whole)}" if whole.strip() else f"has no {noun}"
            yield Objection(predicate, Distance.DETAIL if is_known_by_place else Distance.WORDS)

    def _has_at_a_seam(self, filters: Filters, match: Match, wanted: str) -> bool:
        parts = text_parts(match.element, () if filters.visible is False else self.tree.hidden)
        return has_phrase(join_parts(with_seams(parts)), wanted, ignore_case=filters.ignore_case)

    def _words(self, match: Match, wording: Wording, *, include_hidden: bool) -> str:
        element = match.element
        if wording.noun == "text" and match.text is None:
            return self.text(element, include_hidden=include_hidden)
        if not include_hidden and self.is_hidden(element):
            return ""
        if wording.noun == "text":
            return fold(match.text or "")
        if wording.noun == "name":
            return self.accessibility.name(element)
        return self.accessibility.names.label_text(element)

    def _wrong_column(self, filters: Filters, column: str, element: Element) -> Iterator[Objection]:
        cells = self.tree.derived(column_headers)
        headers = next((cells[near] for near in shown_lineage(self.tree, element) if near in cells), [])
        titles = [self.text(header, include_hidden=True) for header in headers]
        if not any(has_words(title, fold(column), exact=False, ignore_case=filters.ignore_case) for title in titles):
            place = f"in the column {quoted(titles[-1])}" if titles else "under no column header"
            yield Objection(f"is {place}", Distance.KIND)

    def _outside(self, container: Locator, element: Element, even_unexposed: bool) -> Iterator[Objection]:
        key = (container, even_unexposed)
        if key not in self._containers:
            self._containers[key] = set(self.find(container, even_unexposed=even_unexposed))
        if self._containers[key].isdisjoint(shown_lineage(self.tree, element)[1:]):
            remark = "" if self._containers[key] else ", which is missing"
            yield Objection(f"is outside {container.as_a_place}{remark}", Distance.DETAIL + 1)


def has_words(found: str, wanted: str, *, exact: bool, ignore_case: bool) -> bool:
    """Reader text has the words of each attribute, such as `title`, on a line of their own."""
    if ignore_case:
        found, wanted = found.casefold(), wanted.casefold()
    return wanted in found.split("\n") if exact else has_phrase(found, wanted)
