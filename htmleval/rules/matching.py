"""What `selector` and `xpath` share: filtering the matches, counting them, and saying what came close."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from htmleval.artifact import Artifact
from htmleval.artifact.names import Names, is_hidden, is_visible
from htmleval.artifact.reader import fold, join_parts, text_parts
from htmleval.artifact.tree import Element, Tree, selector_problem
from htmleval.rules.base import Check, Context, Outcome, RuleError, Spec, failed, held, trees
from htmleval.rules.near_miss import misplaced, missing
from htmleval.verdict import Evidence

# Each option, with the noun and the phrase that messages use for it.
TEXT_FILTERS = {"hasText": ("text", "with text"), "hasName": ("name", "named"), "hasLabel": ("label", "labelled")}


class Match(NamedTuple):
    element: Element
    text: str | None = None  # where an XPath picked an attribute or a text node of the element


class Count(NamedTuple):
    least: int
    most: int | None

    @classmethod
    def of(cls, spec: Spec) -> "Count":
        count = spec.get("count", {"min": 1})
        result = cls(count.get("min", 0), count.get("max")) if isinstance(count, dict) else cls(count, count)
        if result.most is not None and result.least > result.most:
            raise RuleError("The count's min is above its max, so nothing can pass. Swap them.")
        return result

    def allows(self, found: int) -> bool:
        return self.least <= found and (self.most is None or found <= self.most)

    def __str__(self) -> str:
        if self.most is None:
            return f"at least {self.least}"
        if self.least == self.most:
            return f"exactly {self.most}" if self.most else "no"
        return f"{self.least} to {self.most}" if self.least else f"at most {self.most}"


def check_selector(selector: str) -> str:
    if problem := selector_problem(selector):
        raise RuleError(f"{problem}. Write a CSS selector with no pseudo-element or live state, such as :invalid.")
    return selector


def element_text(tree: Tree, element: Element, *, include_hidden: bool = False) -> str:
    if include_hidden:
        return join_parts(text_parts(element, ()))
    return "" if is_hidden(tree, element) else join_parts(text_parts(element, tree.hidden))


def build_check(spec: Spec, query: str, find: Callable[[Tree], list[Match]]) -> Check:
    count = Count.of(spec)
    subject = query + "".join(f' {phrase} "{spec[key]}"' for key, (_, phrase) in TEXT_FILTERS.items() if key in spec)
    if "visible" in spec:
        subject += " that is visible" if spec["visible"] else " that is hidden"

    def run(artifact: Artifact, context: Context) -> Outcome:
        kept: list[tuple[Tree, Element]] = []
        dropped: list[tuple[Tree, Element, str]] = []
        for tree in trees(artifact):
            names = tree.derived(Names)
            for match in find(tree):
                if objection := _objection(spec, tree, names, match):
                    dropped.append((tree, match.element, objection))
                else:
                    kept.append((tree, match.element))
        places = (tree.evidence(element) for tree, element in kept)
        if count.allows(len(kept)):
            return held(places)
        if kept:
            return failed(f"expected {count} {subject}, found {len(kept)}", places)
        amount = "" if count == (1, None) else f"{count} "
        return missing(f"missing element: {amount}{subject}", _closest(spec, artifact, dropped))

    return Check(run, f"has {count} {subject}", needs_markup=count.least > 0, reads="pages")


def _objection(spec: Spec, tree: Tree, names: Names, match: Match) -> str | None:
    """Why a match does not count."""
    for key, (noun, _) in TEXT_FILTERS.items():
        if key not in spec:
            continue
        if key == "hasName":
            whole = names.name(match.element)
        elif key == "hasLabel":
            whole = names.label(match.element)
        else:
            whole = element_text(tree, match.element, include_hidden=True) if match.text is None else fold(match.text)
        shown = element_text(tree, match.element) if key == "hasText" and match.text is None else whole
        found = whole if spec.get("visible") is False else "" if is_hidden(tree, match.element) else shown
        wanted = fold(spec[key])
        if wanted.casefold() not in found.casefold():
            if wanted.casefold() in whole.casefold():
                return f"that {noun} is hidden"
            gist = whole.strip()[:60]
            return f'found one whose {noun} is "{gist}"' if gist else f"found one with no {noun}"
        if wanted not in found and not spec.get("ignoreCase"):
            return f'the {noun} "{found.strip()[:60]}" differs in case'
    if "visible" in spec and is_visible(tree, match.element) != spec["visible"]:
        return "it is hidden" if spec["visible"] else "it is visible"
    return None


def _closest(spec: Spec, artifact: Artifact, dropped: list[tuple[Tree, Element, str]]) -> Iterator[Evidence]:
    """A match that nearly counts says most, then the wanted words in the wrong place, then any other match."""
    yield from (tree.evidence(element, note=why) for tree, element, why in dropped if not why.startswith("found one"))
    if written := next((spec[key] for key in TEXT_FILTERS if key in spec), None):
        readers = [reader for document in artifact.documents if fold(written) in (reader := document.reader()).text]
        if not readers:
            yield from misplaced(written, artifact)
        elif not dropped:
            yield readers[0].evidence(readers[0].text.find(fold(written)), "the words are here, but no element matches")
    yield from (tree.evidence(element, note=why) for tree, element, why in dropped)
