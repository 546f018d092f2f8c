"""Which part of a CSS selector an element fails, in words."""

import re
from collections.abc import Iterator

from htmleval.artifact.html.tree import Element, Tree, selector_problem
from htmleval.rules.locating.finder import Distance, Objection, quoted
from htmleval.rules.locating.selector_parts import (
    ATTRIBUTE,
    RELATIONS,
    Chain,
    as_css,
    chains,
    feature_in_words,
    in_words,
)

_LIVE_STATE = r":(?:checked|indeterminate|placeholder-shown|scope|focus|hover|active|target|open)\b"
_STATES = {
    ":focus": "focused",
    ":focus-visible": "visibly focused",
    ":focus-within": "around the focus",
    ":hover": "hovered",
    ":modal": "a modal dialog",
    ":popover-open": "an open popover",
    ":placeholder-shown": "showing its placeholder",
    ":link": "a link",
    ":any-link": "a link",
}


def partial_matches(tree: Tree, selector: str) -> Iterator[tuple[Element, list[Objection]]]:
    """The elements that match the start of a last compound, such as `input` in `form input[required]`."""
    misses = _Misses(tree)
    return (found for chain in chains(selector) for found in misses.of(chain))


class _Misses:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._matches: dict[str, set[Element] | None] = {}

    def of(self, chain: Chain) -> Iterator[tuple[Element, list[Objection]]]:
        first, *rest = chain[-1].parts
        if first == "*" and rest:
            first, *rest = rest
        if (first.startswith(":") and not first.startswith((":is(", ":where("))) or self._selected(first) is None:
            return
        for element in self.tree.select(first):
            objections = [
                Objection(self._fact(element, part, holds=False)) for part in rest if self._fails(element, part)
            ]
            objections += self._wrong_place(element, chain)
            yield element, objections or self._by_elimination(element, chain)

    def _selected(self, selector: str) -> set[Element] | None:
        """None where it may depend on a state that only the browser knows."""
        if selector not in self._matches:
            is_live = selector_problem(selector) or (
                self.tree.invisible is not None and re.search(_LIVE_STATE, selector)
            )
            self._matches[selector] = None if is_live else set(self.tree.select(selector))
        return self._matches[selector]

    def _fails(self, element: Element, selector: str) -> bool:
        return (selected := self._selected(selector)) is not None and element not in selected

    def _by_elimination(self, element: Element, chain: Chain) -> list[Objection]:
        """Where the tree shows no fault, a live state of the element is to blame, unless one around it may be."""
        if len(chain) > 1 and self._selected(as_css(chain[:-1])) is None:
            return []
        facts = [self._fact(element, part, holds=False) for part in chain[-1].parts if self._selected(part) is None]
        return [Objection(" or ".join(facts))] if facts else []

    def _wrong_place(self, element: Element, chain: Chain) -> Iterator[Objection]:
        around, combinator = as_css(chain[:-1]), chain[-1].combinator
        if around and self._fails(element, f"{around}{combinator}*"):
            relation = "is outside" if combinator == " " else f"is not {RELATIONS[combinator]}"
            noun = in_words(around)
            yield Objection(f"{relation} {f'the {noun}' if noun else around}", Distance.DETAIL + 1)

    def _fact(self, element: Element, part: str, *, holds: bool) -> str:
        """What is so of an element of which a simple selector holds, or does not."""
        name, _, argument = part.removesuffix(")").partition("(")
        if found := re.fullmatch(ATTRIBUTE, part, re.DOTALL):
            return _attribute_fact(element, found["name"], tests_its_value=bool(found["operator"]))
        if part[0] in ".#":
            return f"{'has' if holds else 'does not have'} {feature_in_words(part)}"
        if name in (":not", ":is", ":where"):
            return self._list_fact(element, argument, holds=holds != (name == ":not"))
        if name == ":has":
            return _relative_fact(argument, holds=holds)
        return f"is{'' if holds else ' not'} {_quality(name, argument)}"

    def _list_fact(self, element: Element, selector: str, *, holds: bool) -> str:
        """Of a list that holds, one match is to blame. Of one that does not, each miss is."""
        listed = [chain for chain in chains(selector) if not (holds and self._fails(element, as_css(chain)))]
        simple = [chain[0].parts[0] for chain in listed if len(chain) == len(chain[0].parts) == 1]
        if listed and len(simple) == len(listed):
            return " and ".join(dict.fromkeys(self._fact(element, part, holds=holds) for part in simple))
        noun = in_words(", ".join(map(as_css, listed)))
        if noun is None:
            return f"{'matches' if holds else 'does not match'} {selector}"
        return f"is the {noun}" if holds else f"is no {noun}"


def _attribute_fact(element: Element, name: str, *, tests_its_value: bool) -> str:
    value = element.attr(name)
    if value is None:
        return f"has no {name} attribute"
    return f"has {name}={quoted(value)}" if tests_its_value else f"has the attribute {name}"


def _relative_fact(selector: str, *, holds: bool) -> str:
    combinator = selector.strip()[:1]
    place = f"{RELATIONS.get(combinator, 'inside')} it"
    return f"has {'the' if holds else 'no'} {in_words(selector) or selector} {place}"


def _quality(name: str, argument: str) -> str:
    """Of a tag or a pseudo-class, to follow "is"."""
    if not name.startswith(":"):
        return f"a <{name}>"
    if found := re.fullmatch(r":(first|last|only|nth|nth-last)-(child|of-type)", name):
        noun = "child" if found[2] == "child" else "child of its type"
        end = ", counted from the end" if found[1] == "nth-last" else ""
        return f"{noun} number {argument}{end}" if argument else f"the {found[1]} {noun}"
    return _STATES.get(name) or f"{name[1:]} {argument}".strip()
