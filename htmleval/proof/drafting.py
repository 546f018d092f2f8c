"""Rules that a good answer suggests: to close a hole, to guard a part, or to draft an eval."""

import re
from collections.abc import Iterator

from htmleval.artifact import Document, Page
from htmleval.artifact.names import Names, is_hidden, is_visible
from htmleval.artifact.reader import fold
from htmleval.artifact.tree import Element, Text, Tree, css_name, css_string
from htmleval.proof.damage import parts
from htmleval.rules.matching import element_text
from htmleval.verdict import Json

_PHRASE_WORDS = 8


def _phrase(text: str) -> str:
    return " ".join(text.strip().partition("\n")[0].split()[:_PHRASE_WORDS])


def guard(tree: Tree, element: Element) -> Json:
    """A rule that holds now and fails once the element is gone."""
    selector, kind = css_name(element.tag), (element.attr("type") or "").lower()
    if element.tag == "a":
        selector = "a[href]"
    elif element.tag == "input" and kind not in ("", "text"):
        selector += f"[type={css_string(kind)}]"
    if is_hidden(tree, element):
        return _counted({"selector": selector}, len(tree.select(selector)))
    is_field = element.tag in ("input", "select", "textarea")
    if not is_field and (text := _phrase(element_text(tree, element))):
        alike = sum(text in element_text(tree, other) for other in tree.select(selector))
        return _counted({"selector": selector, "hasText": text}, alike)
    names = tree.derived(Names)
    if name := _phrase(names.name(element)):
        alike = sum(name in names.name(other) and not is_hidden(tree, other) for other in tree.select(selector))
        return _counted({"selector": selector, "hasName": name}, alike)
    return _counted({"selector": selector}, len(tree.select(selector)))


def _counted(rule: Json, count: int) -> Json:
    return rule | {"count": {"min": count}} if count > 1 else rule


def suggestions(reference: Document) -> Iterator[Json]:
    """Rules that the reference is likely to keep, the most telling first."""
    yield {"complete": True}
    if isinstance(reference, Page):
        tree = reference.tree
        yield from (guard(tree, element) for element in sorted(parts(tree), key=lambda e: e.tag != "button"))
        shown = [e for e in tree.select("body *, tr *") if is_visible(tree, e)]
        for element in shown[:20] + shown[-20:]:
            own = _phrase(fold("".join(node.data for node in element.children[:1] if isinstance(node, Text))))
            selector = css_name(element.tag) + (":not(:empty)" if own else "")
            yield {"selector": selector, **({"hasText": own} if own else {}), "visible": True}
    sentences = [_phrase(sentence) for sentence in re.split(r"[.!?]\s|\n", reference.reader().text)]
    yield from ({"text": phrase} for phrase in sentences[:20] + sentences[-5:] if phrase)
    yield from ({"text": " ".join(phrase.split()[-3:])} for phrase in reference.reader().text.split("\n")[:1] if phrase)
