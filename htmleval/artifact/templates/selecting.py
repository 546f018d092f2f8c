"""CSS selectors on a template, where a test can be true, false, or known only at run time.

The engine knows nothing of that. So each test is widened to the elements that carry a mark, for one query.
"""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any

import tinycss2

from htmleval.artifact.css.declarations import Token, significant
from htmleval.artifact.html.tree import Element
from htmleval.artifact.script.values import HOLE, spelled
from htmleval.artifact.templates.run_time import RunTime
from htmleval.artifact.templates.tree import TemplateTree

_MARK = "data-htmleval-maybe-"
_COMBINATORS = (">", "+", "~")
_POSITIONS = r"(?:first|last|only|nth(?:-last)?)-(?:child|of-type)"
_STATE_ATTRIBUTES = {"checked": "checked", "disabled": "disabled", "required": "required", "any-link": "href"}


class Reach(Enum):
    CERTAIN = "what the code shows, in one of its branches at least"
    LIKELY = "also what is unknown, where a string of the code has the value that is looked for"
    POSSIBLE = "also what else is unknown, but for a class, which the code would have to spell out"
    CONCEIVABLE = "also any class. A negation is certain only where not even this can match."


_WIDE = (Reach.POSSIBLE, Reach.CONCEIVABLE)


def select(run_time: RunTime, tree: TemplateTree, selector: str, reach: Reach) -> list[Element]:
    query = _Query(run_time, tree)
    try:
        return tree.select(query.alternatives(tinycss2.parse_component_value_list(selector), reach))
    finally:
        for element, mark in query.marks:
            del element.attrs[mark]


def _everywhere(run_time: RunTime, selector: str, reach: Reach) -> set[Element]:
    """The matches in all the trees. The query of each tree asks for them, so they are kept."""
    if (selector, reach) not in run_time.matches:
        found = {element for tree in run_time.trees for element in select(run_time, tree, selector, reach)}
        run_time.matches[selector, reach] = found
    return run_time.matches[selector, reach]


class _Query:
    def __init__(self, run_time: RunTime, tree: TemplateTree) -> None:
        self.run_time, self.tree = run_time, tree
        self.marks: list[tuple[Element, str]] = []

    def _or(self, test: str, elements: Iterable[Element]) -> str:
        mark = f"{_MARK}{id(self)}-{len(self.marks)}"  # queries nest
        marked = {element for element in elements if self.run_time.tree_of.get(element) is self.tree}
        for element in marked:
            element.attrs[mark] = ""
            self.marks.append((element, mark))
        return f":is({test}, [{mark}])" if marked else test

    def alternatives(self, tokens: list[Token], reach: Reach) -> str:
        return ", ".join(self._complex(part, reach) for part in _split(tokens))

    def _complex(self, tokens: list[Token], reach: Reach) -> str:
        before, combinator, last = _last_compound(tokens)
        subject = self._compound(last, reach)
        if not combinator:
            return subject
        whole = f"{self._complex(before, reach) if before else ''} {combinator} {subject}"
        if not before:  # relative, as in :has(> p)
            return whole
        # The rest of the selector may match in another component, which has this one's elements inside it.
        run_time, rest = self.run_time, tinycss2.serialize(before)
        anchors = _everywhere(run_time, rest, reach)
        if combinator != " " and reach is Reach.CERTAIN:
            nested = {near for anchor in anchors for near in run_time.children(anchor)} if combinator == ">" else set()
        else:
            holders = anchors if combinator in " >" else [a.parent for a in anchors if isinstance(a.parent, Element)]
            nested = {near for holder in holders for near in run_time.inside(holder)}
            if combinator != " ":
                nested = {near for near in nested if near.parent == run_time.tree_of[near].root}
        return self._or(whole, nested.intersection(self.tree.select(subject)) if nested else ())

    def _compound(self, tokens: list[Token], reach: Reach) -> str:
        parts, pending = [], tokens[::-1]
        while pending:
            token = pending.pop()
            if token in (".", ":") and pending:
                follower = pending.pop()
                test = token.serialize() + follower.serialize()
                is_class = token == "."
                parts.append(
                    self._test(test, "class", follower.value, reach) if is_class else self._pseudo(follower, reach)
                )
            elif token.type == "hash":
                parts.append(self._test(token.serialize(), "id", token.value, reach))
            elif token.type == "[] block" and (inside := significant(token.content)):
                value = str(getattr(inside[2], "value", "")) if len(inside) > 2 else ""
                parts.append(self._test(token.serialize(), str(inside[0].value).lower(), value, reach))
            elif token.type == "ident":
                parts.append(self._or(token.serialize(), self._renamed(token.value, reach)))
            else:
                parts.append(token.serialize())
        return "".join(parts)

    def _renamed(self, name: str, reach: Reach) -> Iterator[Element]:
        for element, tag in self.tree.tags.items():
            if tag.may_be(name, by_a_prop=reach is not Reach.CERTAIN):
                yield element

    def _pseudo(self, token: Token, reach: Reach) -> str:
        name = token.lower_name if token.type == "function" else getattr(token, "lower_value", "")
        test = f":{token.serialize()}"
        if name in ("is", "where"):
            return f":is({self.alternatives(token.arguments, reach)})"
        if name == "not":
            opposite = Reach.CERTAIN if reach in _WIDE else Reach.CONCEIVABLE
            return f":not({self.alternatives(token.arguments, opposite)})"
        if name == "has":
            return self._or(f":has({self.alternatives(token.arguments, reach)})", self._holders(token.arguments, reach))
        if name in _STATE_ATTRIBUTES:
            return self._test(test, _STATE_ATTRIBUTES[name], "", reach)
        if re.fullmatch(_POSITIONS, name) and reach in _WIDE:
            return self._or(test, (near for near in self.tree.elements() if self.run_time.may_repeat(near)))
        return test

    def _holders(self, wanted: list[Token], reach: Reach) -> Iterator[Element]:
        """The elements that have a match inside them by way of a component, or that may have."""
        run_time = self.run_time
        plain = [part for part in _split(wanted) if part[0] not in _COMBINATORS]
        selectors = [tinycss2.serialize(part) for part in plain]
        matches = {near for selector in selectors for near in _everywhere(run_time, selector, reach)}
        for element in self.tree.elements():
            inside = run_time.inside(element)
            may_have = reach in _WIDE and (element in run_time.gaps or not run_time.gaps.isdisjoint(inside))
            if may_have or not matches.isdisjoint(inside):
                yield element

    def _test(self, test: str, name: str, value: str, reach: Reach) -> str:
        undecided = self.tree.leaving_open(name)
        return self._or(test, (near for near in undecided if self._can_pass(near, test, name, value, reach)))

    def _can_pass(self, element: Element, test: str, name: str, value: str, reach: Reach) -> bool:
        if (tag := self.tree.written(element)) is None:
            return False
        given = (attribute for attribute in tag.attributes if attribute.name.lower() == name)
        values = [spelled(text) for attribute in given for text in attribute.values if text]
        if any(HOLE not in one and _passes(test, name, one) for one in values):
            return True
        if reach is Reach.CERTAIN:
            return False
        unknowns = [part for one in values for part in (one.split() if name == "class" else [one]) if HOLE in part]
        if any(part != HOLE and _could_be(part, value) for part in unknowns):
            return True
        tests_a_part = name != "class" and not re.search(r"[\w\s]=|^#", test)  # as [href^=http] and [hidden] do
        if values and HOLE not in unknowns and not (unknowns and tests_a_part):
            return False
        if value and self.run_time.string_with(value):
            return True
        return reach is Reach.CONCEIVABLE or (reach is Reach.POSSIBLE and name != "class")


def _passes(test: str, name: str, value: str) -> bool:
    attributes: Any = {name: value}
    return Element("p", attributes).matches(test)


def _could_be(partly_known: str, value: str) -> bool:
    return (
        re.fullmatch(".*".join(map(re.escape, re.sub(f"{HOLE}.*{HOLE}", HOLE, partly_known).split(HOLE))), value)
        is not None
    )


def _split(tokens: list[Token]) -> list[list[Token]]:
    """At each comma, without the white space around it."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token == ",":
            parts.append([])
        elif parts[-1] or token.type != "whitespace":
            parts[-1].append(token)
    return [part[:-1] if part[-1].type == "whitespace" else part for part in parts if part]


def _last_compound(tokens: list[Token]) -> tuple[list[Token], str, list[Token]]:
    """What precedes the last combinator, that combinator if there is one, and what follows it."""
    end = len(tokens)
    while end and not _is_combinator(tokens[end - 1]):
        end -= 1
    start = end
    while start and _is_combinator(tokens[start - 1]):
        start -= 1
    marks = [token.value for token in significant(tokens[start:end])]
    return tokens[:start], marks[0] if marks else " " * (start < end), tokens[end:]


def _is_combinator(token: Token) -> bool:
    return bool(token.type == "whitespace" or token in _COMBINATORS)
