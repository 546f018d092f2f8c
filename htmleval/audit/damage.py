"""References with something taken out. Where no rule notices, that part is unguarded."""

import re
from collections.abc import Iterator

from htmleval.artifact import Document, Page
from htmleval.artifact.html.names import Names
from htmleval.artifact.html.tree import VOID, Element, Tree
from htmleval.artifact.reply.fences import fenced
from htmleval.audit.cheats import cut_off
from htmleval.audit.variant import Variant

_CONTROLS = "button, input:not([type=hidden]), select, textarea"
_PARTS = f"{_CONTROLS}, a[href], summary, h1, h2, h3, h4, h5, h6, label"


def parts(tree: Tree) -> list[Element]:
    """The controls, links, headings and labels."""
    return [element for element in tree.select(_PARTS) if element.source_location]


def describe(tree: Tree, element: Element) -> str:
    name = tree.derived(Names).name(element)
    return f"the <{element.tag}>" + (f' "{name[:40]}"' if name else "")


def deletion(page: Page, element: Element) -> Variant:
    text, place = page.content.text, page.tree.evidence(element)
    start, end = span_of(element, text)
    # Deleting a label must leave the field that it wraps, or the test is of the field.
    fields = element.select(_CONTROLS) if element.tag == "label" else []
    damaged = text[:start] + "".join(text[slice(*span_of(field, text))] for field in fields) + text[end:]
    name = f"delete-{element.tag}-{place.line}-{place.column}"
    return _variant(page, name, f"{describe(page.tree, element)} at {place.place}", damaged)


def _variant(page: Page, name: str, description: str, markup: str) -> Variant:
    if not page.attached:
        return Variant.of(name, description, "html", markup)
    fences = [("html", markup), *((code.language, code.content.text) for code in page.attached)]
    return Variant.of(name, description, "md", "".join(fenced(code, label) + "\n" for label, code in fences))


def span_of(element: Element, text: str) -> tuple[int, int]:
    """`text` is the page's markup."""
    location = element.source_location
    assert location is not None
    start = location.start_tag.start_offset
    if location.end_tag or element.tag in VOID:
        return start, (location.end_tag or location.start_tag).end_offset
    # With no end tag, it ends with the words that follow the last tag inside it.
    inside = filter(None, (each.source_location for each in element.iter_elements()))
    end = max((each.end_tag or each.start_tag).end_offset for each in (location, *inside))
    return start, end + len(text[end:].partition("<")[0].rstrip())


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
