"""Mutants of what a reference shows and says."""

import re
from collections.abc import Iterator
from itertools import pairwise

from htmleval.artifact import Document, Page
from htmleval.artifact.html.tree import Element, css_string
from htmleval.artifact.html.visibility import is_visible
from htmleval.artifact.source import View
from htmleval.audit.damage import describe, parts, span_of
from htmleval.audit.drafting import guard, phrase
from htmleval.audit.mutant import TRACE_ATTRIBUTE, Edit, Mutant, Operator
from htmleval.audit.sampling import sample
from htmleval.audit.variant import is_plain_page
from htmleval.rules.locating.finder import Finder
from htmleval.verdict import Json

_MARK = "data-mutant"
_MOST_PLACED = 40  # finding a word's place in the source takes time in proportion to the page
_NUMBER = r"(?<![\w.])\d+(?:[.,:/-]\d+)*"  # a date or a time is one number
_VERBS = "is|are|was|were|can|will|does|did|should|must|has|have"
_VERB_PHRASE = rf"\b(?:cannot|(?:{_VERBS})(?: not)?)\b(?![^.!?\n]*\?)"
_MARKDOWN_ROWS = r"(?m)^[ |:-]*\|[ |:-]*-[ |:-]*\n(.*\|.*)\n(.*\|.*)$"


def content_mutants(document: Document, asked: str) -> Iterator[Mutant]:
    """`asked` is the prompt with its inputs."""
    if is_plain_page(document):
        yield from _hidden(document)
        yield from _dropped_names(document)
        yield from _swapped_rows(document)
    elif document.kind == "prose":
        yield from _swapped_markdown_rows(document)
    if document.kind != "code":
        yield from _changed_words(document, asked)


def _edit(view: View, start: int, end: int, text: str) -> Edit:
    first = view.source_offset(start)
    return Edit(first, view.source_offset(end - 1) + 1 if end > start else first, text)


def _after_name(element: Element) -> int:
    assert element.source_location
    return element.source_location.start_tag.start_offset + 1 + len(element.tag)


def _stylesheet(page: Page, rules: str) -> Edit:
    """In the head, where it is no part of what selectors count."""
    located = [location for element in page.tree.select("html, head") if (location := element.source_location)]
    doctype = re.match(r"(?i)\s*<!doctype[^>]*>", page.content.text)
    offset = located[-1].start_tag.end_offset if located else doctype.end() if doctype else 0
    return _edit(page.content, offset, offset, f"<style>{rules}</style>")


def _hidden(page: Page) -> Iterator[Mutant]:
    """By a stylesheet, which only a browser applies."""
    tree, source = page.tree, page.source
    for how, style in (("transparent", "opacity: 0"), ("not displayed", "display: none")):
        edits = (_stylesheet(page, f"body {{ {style} !important }}"),)
        yield Mutant("hidden-body", source, f"the whole page is {how}", edits, suggestions=({"healthy": True},))
    hiding = _stylesheet(page, f"[{_MARK}] {{ display: none !important }}")
    for element in sample([part for part in parts(tree) if is_visible(tree, part)], _MOST_PLACED):
        mark = _edit(page.content, _after_name(element), _after_name(element), f" {_MARK}")
        drawn = guard(tree, element) | {"visible": True, "rendered": True}
        yield Mutant("hidden-part", source, f"{describe(tree, element)} is hidden", (mark, hiding), (), (drawn,))


def _dropped_names(page: Page) -> Iterator[Mutant]:
    """A field with no name is not submitted, and radio buttons and <details> with none form no group."""
    tree = page.tree
    submitted = ":is(input, select, textarea):is(form *, [form], [type=radio i])"
    for element in sample(tree.select(f":is({submitted}, details)[name]"), _MOST_PLACED):
        if element.source_location and (span := element.source_location.attrs.get("name")):
            edits = (_edit(page.content, span.start_offset, span.end_offset, ""),)
            traced = (_edit(page.content, span.start_offset, span.end_offset, TRACE_ATTRIBUTE),)
            selector = f"{element.tag}[name={css_string(element.attr('name') or '')}]"
            rule = {"selector": selector, "count": {"min": len(tree.select(selector))}}
            yield Mutant("dropped-name", page.source, f"{describe(tree, element)} has no name", edits, traced, (rule,))


def _swapped_rows(page: Page) -> Iterator[Mutant]:
    tree, view, text = page.tree, page.content, page.content.text
    for body in sample(tree.select("tbody"), _MOST_PLACED):
        rows = [row for row in body.children if isinstance(row, Element) and row.source_location and row.select("td")]
        for first, second in pairwise(rows[:2]):
            if tree.derived(Finder).text(first) != tree.derived(Finder).text(second):
                upper, lower = span_of(first, text), span_of(second, text)
                edits = (_edit(view, *upper, text[slice(*lower)]), _edit(view, *lower, text[slice(*upper)]))
                rule = {"selector": "tbody > tr:first-child", "hasText": phrase(tree.derived(Finder).text(first))}
                yield Mutant("swapped-rows", page.source, "two rows are swapped", edits, (), (rule,))


def _swapped_markdown_rows(document: Document) -> Iterator[Mutant]:
    view = document.content
    for found in re.finditer(_MARKDOWN_ROWS, view.text):
        if found[1] != found[2]:
            edits = (_edit(view, *found.span(1), found[2]), _edit(view, *found.span(2), found[1]))
            yield Mutant("swapped-rows", document.source, "two rows are swapped", edits)


def _changed_words(document: Document, asked: str) -> Iterator[Mutant]:
    reader = document.reader()
    numbers = list(re.finditer(_NUMBER, reader.text))
    # Where the prompt gives some of the numbers, the others are likely the author's own, which no rule may demand.
    given = set(re.findall(_NUMBER, asked))
    for found in sample([number for number in numbers if number[0] in given] or numbers, _MOST_PLACED):
        next_digit = int(found[0][0]) % 9 + 1  # never 0, since it leads the number
        yield from _reworded("changed-number", document, found, f"{next_digit}{found[0][1:]}")
    for found in sample(list(re.finditer(_VERB_PHRASE, reader.text)), _MOST_PLACED):
        opposite = found[0].removesuffix("not").rstrip() if found[0].endswith("not") else f"{found[0]} not"
        yield from _reworded("negated-sentence", document, found, opposite)


def _reworded(operator: Operator, document: Document, found: re.Match[str], words: str) -> Iterator[Mutant]:
    """`found` is in the reader text. Words that the source spells in another way are passed over."""
    source, place = document.source, document.reader().evidence(found.start())
    start = source.line_starts[(place.line or 1) - 1] + (place.column or 1) - 1
    if source.text.startswith(found[0], start):
        rule: Json = {"text": _with_neighbours(found)}
        edits = (Edit(start, start + len(found[0]), words),)
        yield Mutant(operator, source, f'"{found[0]}" reads "{words}"', edits, (), (rule,))


def _with_neighbours(found: re.Match[str]) -> str:
    """The words with one more on either side, so that they name this place alone."""
    before = re.search(r"(?:\S+ )?\S*\Z", found.string[max(0, found.start() - 40) : found.start()])
    after = re.compile(r"\S*(?: \S+)?").match(found.string, found.end())
    return f"{before[0] if before else ''}{found[0]}{after[0] if after else ''}"
