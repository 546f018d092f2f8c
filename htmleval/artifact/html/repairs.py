"""What the parser had to repair. It reports only faults inside tags, so the rest come from comparing tags and tree."""

import re
from collections.abc import Iterator
from itertools import pairwise

import turbohtml
from turbohtml import Element, Token, TokenType

from htmleval.artifact.html.tree import OPTIONAL_END, VOID, check_tag_count, parse_markup, words
from htmleval.artifact.source import Source, View
from htmleval.verdict import Evidence

Repair = tuple[int, str]  # an offset, and what is wrong there

_TAG_FAULTS = {
    "eof-in-tag": "the file ends inside a tag",
    "eof-in-comment": "a comment is never closed",
    "incorrectly-closed-comment": "a comment is closed wrongly",
    "duplicate-attribute": "an attribute is given twice",
    "unexpected-character-in-attribute-name": "a tag lacks its > or a quote",
    "missing-whitespace-between-attributes": "a tag lacks a quote, or a space between attributes",
    "missing-attribute-value": "an attribute has an = but no value",
    "unexpected-equals-sign-before-attribute-name": "a tag has a stray =",
    "end-tag-with-attributes": "an end tag has attributes, or lacks its >",
    "missing-end-tag-name": "an end tag has no name",
}
_OPTIONAL_START = words("html head body tbody colgroup")
_STARTS_BEFORE_A_CELL = words("table thead tbody tfoot tr")
_ENDS_BEFORE_A_CELL = words("thead tbody tfoot tr td th")


def repairs(markup: View, name: str) -> list[Evidence]:
    """In the order of the source."""
    check_tag_count(markup, name)
    root = parse_markup(markup.text)
    elements = [element for element in root.select("*") if element.source_location]
    tokens = [(markup.line_starts[token.line - 1] + token.col, token) for token in turbohtml.tokenize(markup.text)]
    found = [
        *_inside_tags(markup, root),
        *_unclosed(elements, markup.text),
        *_moved(elements),
        *_ignored_tags(root, elements, tokens),
        *_misplaced_content(tokens, markup),
        *_late_doctypes(tokens),
    ]
    first_at = dict(reversed(found))
    return [markup.evidence(offset, first_at[offset]) for offset in sorted(first_at)[:100]]


def _inside_tags(markup: View, root: turbohtml.Node) -> Iterator[Repair]:
    document = root if isinstance(root, turbohtml.Document) else turbohtml.parse(markup.text)
    for error in document.errors:
        if fault := _TAG_FAULTS.get(error.code):
            offset = markup.line_starts[error.line - 1] + error.col
            yield max(markup.text.rfind("<", 0, offset), 0), fault


def _tags(element: Element) -> tuple[int, int, int | None]:
    """Where the start tag starts and ends, and where the end tag starts."""
    location = element.source_location
    assert location
    end_tag = location.end_tag.start_offset if location.end_tag else None
    return location.start_tag.start_offset, location.start_tag.end_offset, end_tag


def _unclosed(elements: list[Element], text: str) -> Iterator[Repair]:
    for element in elements:
        start, end, end_tag = _tags(element)
        closes_itself = text.endswith("/>", 0, end)
        needs_none = element.tag in VOID | OPTIONAL_END if element.namespace.value == "html" else closes_itself
        if end_tag is None and not needs_none:
            yield start, f"<{element.tag}> is never closed" + ("; /> closes no HTML element" if closes_itself else "")


def _moved(elements: list[Element]) -> Iterator[Repair]:
    """What is misnested, or stands in a table outside its cells, ends up somewhere else in the tree."""
    for before, element in pairwise(elements):
        if _tags(element)[0] < _tags(before)[0]:
            top = next((near for near in (before, *before.ancestors) if near.parent == element.parent), before)
            moved = top if isinstance(top, Element) and top.source_location else before
            yield _tags(moved)[0], f"<{moved.tag}> is moved out of the <{element.tag}> that it is written in"
    for element in elements:
        parent = element.parent
        if isinstance(parent, Element) and parent.source_location and (parent_end := _tags(parent)[2]) is not None:
            start, _, end_tag = _tags(element)
            if start < parent_end < (end_tag or 0):
                yield parent_end, f"</{parent.tag}> comes while a <{element.tag}> inside it is open"


def _ignored_tags(root: turbohtml.Node, elements: list[Element], tokens: list[tuple[int, Token]]) -> Iterator[Repair]:
    starts = {_tags(element)[0] for element in elements}
    ends = {_tags(element)[2]: element.tag.lower() for element in elements}
    # An end tag may stand for an element whose start tag is left out.
    implied = [element.tag for element in root.select(", ".join(_OPTIONAL_START)) if not _has_end_tag(element)]
    for offset, token in tokens:
        if token.type == TokenType.START_TAG and offset not in starts:
            yield offset, f"<{token.tag}> cannot stand here, and is ignored"
        elif token.type == TokenType.END_TAG and ends.get(offset) != token.tag:
            if token.tag in implied:
                implied.remove(token.tag)
            else:
                yield offset, f"</{token.tag}> has no open element to close"


def _has_end_tag(element: Element) -> bool:
    return bool(element.source_location and element.source_location.end_tag)


def _misplaced_content(tokens: list[tuple[int, Token]], markup: View) -> Iterator[Repair]:
    """Text in a table outside its cells, and anything after the page's end."""
    tags_and_text = list(_tags_and_text(tokens))
    # A reply may add to its page in a later fence.
    is_one_piece = isinstance(markup, Source) or sum(bool(text) for text, _ in markup.pieces) < 2
    for (_, before), (offset, token) in pairwise(tags_and_text):
        is_end = before.type == TokenType.END_TAG
        if token.type == TokenType.TEXT and before.tag in (_ENDS_BEFORE_A_CELL if is_end else _STARTS_BEFORE_A_CELL):
            yield offset, "text stands in a table outside its cells"
        if is_end and before.tag in ("body", "html") and token.type != TokenType.END_TAG and is_one_piece:
            yield offset, f"this comes after </{before.tag}>"


def _late_doctypes(tokens: list[tuple[int, Token]]) -> Iterator[Repair]:
    """Only comments and white space may come before a doctype."""
    doctypes = [offset for offset, token in tokens if token.type == TokenType.DOCTYPE]
    first_content = next((offset for offset, _ in _tags_and_text(tokens)), None)
    for offset in doctypes:
        if offset > doctypes[0] or (first_content is not None and offset > first_content):
            yield offset, "this doctype does not come first, and is ignored"


def _tags_and_text(tokens: list[tuple[int, Token]]) -> Iterator[tuple[int, Token]]:
    """A text is placed at its first word."""
    for offset, token in tokens:
        if token.tag:
            yield offset, token
        elif token.type == TokenType.TEXT and (first := re.search(r"[^ \t\n\f]", token.data or "")):
            yield offset + first.start(), token
