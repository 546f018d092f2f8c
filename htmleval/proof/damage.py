"""References with something taken out. Where no rule notices, that part is unguarded."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from htmleval.artifact import Document, Page
from htmleval.artifact.names import Names
from htmleval.artifact.reply import fenced
from htmleval.artifact.tree import VOID, Element, Tree
from htmleval.proof.cheats import cut_off
from htmleval.proof.variant import Variant

_CONTROLS = "button, input:not([type=hidden]), select, textarea"
_PARTS = f"{_CONTROLS}, a[href], summary, h1, h2, h3, h4, h5, h6, label"


class Deletion(NamedTuple):
    element: Element
    variant: Variant


def parts(tree: Tree) -> list[Element]:
    """The controls, links, headings and labels."""
    return [element for element in tree.select(_PARTS) if element.source_location]


def deletions(page: Page) -> Iterator[Deletion]:
    tree, text = page.tree, page.content.text
    for element in parts(tree):
        start, end = _span(element)
        # Deleting a label must leave the field that it wraps, or the test is of the field.
        kept = (
            "".join(text[slice(*_span(field))] for field in element.select(_CONTROLS)) if element.tag == "label" else ""
        )
        place, name = tree.evidence(element), tree.derived(Names).name(element)
        description = f"the <{element.tag}>" + (f' "{name[:40]}"' if name else "") + f" at {place.place}"
        damaged = text[:start] + kept + text[end:]
        yield Deletion(
            element, _variant(page, f"delete-{element.tag}-{place.line}-{place.column}", description, damaged)
        )


def _variant(page: Page, name: str, description: str, markup: str) -> Variant:
    if not page.attached:
        return Variant.of(name, description, "html", markup)
    fences = [("html", markup), *((code.language, code.content.text) for code in page.attached)]
    return Variant.of(name, description, "md", "".join(fenced(code, label) + "\n" for label, code in fences))


def _span(element: Element) -> tuple[int, int]:
    location = element.source_location
    assert location is not None
    tags = [location.end_tag or location.start_tag]
    if not location.end_tag and element.tag not in VOID:
        tags += [inner.end_tag or inner.start_tag for e in element.iter_elements() if (inner := e.source_location)]
    return location.start_tag.start_offset, max(tag.end_offset for tag in tags)


def wreckage(reference: Document, ending: str) -> Iterator[Variant]:
    """Heavier damage, to see whether a rule can fail at all."""
    text = reference.content.text
    yield Variant.of("emptied", "emptied", ending, "<p>.</p>" if isinstance(reference, Page) else ".")
    if isinstance(reference, Page):
        yield cut_off(reference)
        unnamed = re.sub(r"(?i)\s(alt|aria-label|aria-labelledby|title|for|placeholder)\s*=", r" data-was-\1=", text)
        yield Variant.of(
            "unnamed", "without its names", "html", re.sub(r">[^<]+</(a|button|label)>", r"></\1>", unnamed)
        )
    else:
        yield Variant.of("unfinished", "cut off inside a fence", ending, f"{text}\n\n```\nx")
