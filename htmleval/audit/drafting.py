"""Rules that a good answer suggests: to close a hole, to guard a part, or to draft an eval."""

import re
from collections.abc import Iterator

from htmleval.artifact import Document, Page
from htmleval.artifact.folding import fold
from htmleval.artifact.html.roles import input_type, role_of
from htmleval.artifact.html.tree import Element, Text, Tree, css_name, css_string, words
from htmleval.artifact.html.visibility import is_visible
from htmleval.audit.damage import parts
from htmleval.options import parse
from htmleval.rules.locating.finder import Finder
from htmleval.rules.locating.locator import ByRole, BySelector
from htmleval.verdict import Json

_PHRASE_WORDS = 8
_DRAFTED_ROLES = words("button link heading checkbox radio switch tab textbox searchbox combobox slider spinbutton")


def phrase(text: str) -> str:
    return " ".join(text.strip().partition("\n")[0].split()[:_PHRASE_WORDS])


def guard(tree: Tree, element: Element) -> Json:
    """A locator that holds now and fails once the element is gone."""
    drafter = tree.derived(_Drafter)
    return drafter.by_role(element) or drafter.by_selector(element)


class _Drafter:
    """It reads each element's words once, since a large page has thousands of parts to tell apart."""

    def __init__(self, tree: Tree) -> None:
        self.finder = Finder(tree)
        self._words: dict[str, dict[Element, str]] = {}

    def by_role(self, element: Element) -> Json | None:
        """A role leaves the answer free to choose its markup. It cannot tell an email field from any other, though."""
        role = role_of(element)
        has_telling_type = element.tag == "input" and role == "textbox" and input_type(element) != "text"
        if role not in _DRAFTED_ROLES or has_telling_type:
            return None
        level = self.finder.accessibility.state(element, "level") if role == "heading" else None
        return self._worded({"role": role} | ({"level": level} if level else {}), "hasName", element)

    def by_selector(self, element: Element) -> Json:
        selector = "a[href]" if element.tag == "a" else css_name(element.tag)
        if element.tag == "input" and input_type(element) != "text":
            selector += f"[type={css_string(input_type(element))}]"
        locator: Json = {"selector": selector}
        is_field = element.tag in ("input", "select", "textarea")
        by_text = None if is_field else self._worded(locator, "hasText", element)
        return by_text or self._worded(locator, "hasName", element) or _counted(locator, len(self._find(locator)))

    def _worded(self, locator: Json, key: str, element: Element) -> Json | None:
        """The locator narrowed by the element's words. None if it has none, or is hidden."""
        if (which := repr([locator, key])) not in self._words:
            read = self.finder.text if key == "hasText" else self.finder.accessibility.name
            self._words[which] = {each: read(each) for each in self._find(locator) if not self.finder.is_hidden(each)}
        everyones = self._words[which]
        own = phrase(everyones.get(element, ""))
        return _counted(locator | {key: own}, sum(own in others for others in everyones.values())) if own else None

    def _find(self, locator: Json) -> list[Element]:
        return self.finder.find(parse(ByRole, locator) if "role" in locator else parse(BySelector, locator))


def _counted(locator: Json, count: int) -> Json:
    return locator | {"count": {"min": count}} if count > 1 else locator


def suggestions(reference: Document) -> Iterator[Json]:
    """Rules that the reference is likely to keep, the most telling first."""
    yield {"complete": True}
    if isinstance(reference, Page):
        tree = reference.tree
        # By selector, since a cheat can give one empty element a role and a name.
        yield from map(tree.derived(_Drafter).by_selector, sorted(parts(tree), key=lambda e: e.tag != "button"))
        shown = [e for e in tree.select("body *, tr *") if is_visible(tree, e)]
        for element in shown[:20] + shown[-20:]:
            own = phrase(fold("".join(node.data for node in element.children[:1] if isinstance(node, Text))))
            selector = css_name(element.tag) + (":not(:empty)" if own else "")
            yield {"selector": selector, **({"hasText": own} if own else {}), "visible": True}
    sentences = [phrase(sentence) for sentence in re.split(r"[.!?]\s|\n", reference.reader().text)]
    yield from ({"text": start} for start in sentences[:20] + sentences[-5:] if start)
    if first_line := reference.reader().text.partition("\n")[0]:
        yield {"text": " ".join(first_line.split()[-3:])}
