"""When nothing matches: the element that came nearest, and what is wrong with it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from htmleval.artifact.folding import fold
from htmleval.artifact.html.roles import PRESENTATIONAL
from htmleval.artifact.html.tree import Element, Text
from htmleval.artifact.html.visibility import lineage
from htmleval.rules.locating.finder import Distance, Finder, Match, Objection, quoted
from htmleval.rules.locating.locator import ByRole, BySelector, Filters

_MOST_CANDIDATES = 500
_MOST_OBJECTIONS = 2
_LONGEST_CAPTION = 40


@dataclass(frozen=True, eq=False, repr=False)
class Remark:
    """Something said of an element."""

    finder: Finder
    element: Element
    predicate: str
    distance: int = 0

    def __str__(self) -> str:
        """Such as: button "Sign in", line 40, is outside the form."""
        line = self.finder.tree.evidence(self.element).line
        return f"{self._subject}{f', line {line},' if line else ''} {self.predicate}"

    @property
    def _subject(self) -> str:
        noun, caption = _noun(self.finder, self.element), _caption(self.finder, self.element)
        return noun if caption in self.predicate else f"{noun} {caption}"


def element_in_words(finder: Finder, element: Element) -> str:
    return f"{_noun(finder, element)} {_caption(finder, element)}".strip()


def _noun(finder: Finder, element: Element) -> str:
    role = finder.accessibility.role(element)
    return role if role and role != PRESENTATIONAL else f"<{element.tag}>"


def _caption(finder: Finder, element: Element) -> str:
    words = finder.accessibility.name(element) or finder.text(element, include_hidden=True).partition("\n")[0]
    return quoted(words) if 0 < len(words) <= _LONGEST_CAPTION else ""


def nearest(finder: Finder, filters: Filters, candidates: Sequence[Match]) -> Remark | None:
    """`candidates` all failed the filters. Elements that were not even candidates may have come nearer."""
    remarks = [
        _remark(finder, match.element, finder.objections(filters, match)) for match in candidates[:_MOST_CANDIDATES]
    ]
    tried = {match.element for match in candidates}
    others = (found for found in _others(finder, filters) if found[0] not in tried)
    remarks += [_remark(finder, element, objections) for element, objections in islice(others, _MOST_CANDIDATES)]
    least = min((remark.distance for remark in remarks), default=0)
    tied = [remark for remark in remarks if remark.distance == least]
    if len(tied) == 1:
        return tied[0]
    return max(tied, key=lambda remark: _shared_words(finder, filters, remark.element), default=None)


def _remark(finder: Finder, element: Element, objections: Iterable[Objection]) -> Remark:
    distinct = list(dict.fromkeys(objections))
    predicate = " and ".join(objection.predicate for objection in distinct[:_MOST_OBJECTIONS])
    return Remark(finder, element, predicate, sum(objection.distance for objection in distinct))


def _shared_words(finder: Finder, filters: Filters, element: Element) -> int:
    wanted = {word for wording in filters.wordings for word in wording.words.casefold().split()}
    return len(wanted.intersection(_caption(finder, element).strip('"').casefold().split())) if wanted else 0


def _others(finder: Finder, filters: Filters) -> Iterator[tuple[Element, list[Objection]]]:
    if isinstance(filters, ByRole):
        yield from _with_another_role(finder, filters)
        return
    # A grading in which nothing is missing need not import these.
    from htmleval.rules.locating.selector_misses import partial_matches
    from htmleval.rules.locating.xpath_misses import xpath_matches

    matches = partial_matches if isinstance(filters, BySelector) else xpath_matches
    for element, objections in matches(finder.tree, filters.query):
        if objections:
            yield element, [*objections, *finder.objections(filters, Match(element))]


def _with_another_role(finder: Finder, locator: ByRole) -> Iterator[tuple[Element, list[Objection]]]:
    """What has the wanted words, such as a `div` that is dressed as a button."""
    for wording in locator.wordings[:1]:
        wanted = fold(wording.words).casefold()
        for element in finder.tree.root.select("body *:not(script, style)"):
            own_text = " ".join(child.data for child in element.children if isinstance(child, Text))
            is_control = element.matches("input, select, textarea, img, [aria-label], [aria-labelledby]")
            if wanted in fold(finder.accessibility.name(element) if is_control else own_text).casefold():
                yield from _wrong_role(finder, locator, element)


def _wrong_role(finder: Finder, locator: ByRole, element: Element) -> Iterator[tuple[Element, list[Objection]]]:
    roles = [finder.accessibility.role(near) for near in lineage(element)]
    if not set(roles).isdisjoint(locator.roles):
        return  # the words are inside a candidate, which has its own remark
    # A page's title often repeats the words of its button or field, and a label is meant to.
    is_likely = roles[0] not in ("heading", "paragraph") and not element.closest("label")
    distance = Distance.KIND if is_likely else Distance.WORDS + 1
    yield (
        element,
        [Objection(f"does not have the role {locator.query}", distance), *finder.wrong_place(locator, element)],
    )
