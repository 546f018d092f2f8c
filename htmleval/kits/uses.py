"""What an artifact spells out, wherever it does so: its elements, classes, stylesheets and custom properties."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from htmleval.artifact import Document
from htmleval.artifact.css.declarations import Sheet, parse_sheet
from htmleval.artifact.html.tree import Element, Tree, attributes
from htmleval.artifact.script.classes import class_lists, classes_in, string_views, tags_in, words_of
from htmleval.artifact.script.script import Script
from htmleval.artifact.script.styles import declarations, sheets_in
from htmleval.artifact.script.values import HOLE
from htmleval.artifact.source import Source, View
from htmleval.artifact.templates.tree import TemplateTree
from htmleval.verdict import Evidence

_BOUND_CLASS = (":class", "class:list")  # as Alpine and Vue bind it in a plain page
_VARIABLE = r"var\(\s*(--[\w-]*+)\s*([,)])"


class Use(NamedTuple):
    name: str
    place: Callable[[str], Evidence]  # given a note
    has_fallback: bool = False


def with_restated(documents: list[Document]) -> list[Document]:
    """With one more for each component whose template takes values from its script."""
    templates = [part for document in documents for part in document.parts if isinstance(part.tree, TemplateTree)]
    if not templates:
        return documents
    from htmleval.artifact.templates.restated import restated

    return [*documents, *filter(None, map(restated, templates))]


def elements(document: Document) -> Iterator[tuple[Tree, Element]]:
    """Those in a `<template>` too, since scripts copy them into the page."""
    for tree in filter(None, (part.tree for part in document.parts)):
        stamped = (node.iter_elements(include_self=True) for node in tree.stamps)
        yield from ((tree, element) for element in chain(tree.elements(), *stamped))


def sheets(document: Document) -> Iterator[Sheet]:
    """The same CSS may come twice, from a template and from its script."""
    views = [view for part in document.parts for view in part.sheets()]
    views += [view for script in document.parsed_scripts for view in sheets_in(script)]
    return map(parse_sheet, [*views, *_bound_styles(document)])


def _bound_styles(document: Document) -> Iterator[View]:
    """As Alpine and Vue write them in a plain page."""
    for tree in (part.tree for part in document.parts):
        if tree is None or tree.is_template or ":style" not in tree.markup.text:
            continue
        for element in tree.elements():
            for name, value in attributes(element).items():
                start = tree.markup.text.find(value, tree.offset(element, name)) if name.endswith(":style") else -1
                if start >= 0:
                    script = Script(tree.markup, (start, start + len(value)))
                    yield from (View(tree.markup, list(text)) for text in declarations(script, script.expression))


def tags(document: Document) -> Iterator[Use]:
    for tree, element in elements(document):
        if HOLE not in element.tag:
            yield Use(element.tag, partial(tree.evidence, element, None))
    for script in document.parsed_scripts:
        yield from (Use(name, partial(script.view.evidence, offset)) for name, offset in tags_in(script))


def classes(document: Document, parsed: list[Sheet]) -> Iterator[Use]:
    for tree, element in elements(document):
        if isinstance(tree, TemplateTree) and (tag := tree.written(element)):
            base = tree.markup.base
            texts = (text for attribute in tag.attributes if attribute.name == "class" for text in attribute.values)
            words = (word for text in texts for word in words_of(base, text))
            yield from (Use(name.replace("&amp;", "&"), partial(base.evidence, offset)) for name, offset in words)
            continue
        for attribute, value in attributes(element).items():
            place = partial(tree.evidence, element, attribute)
            yield from (Use(name, place) for name in _classes_in_attribute(attribute, value))
    for script in document.parsed_scripts:
        yield from (Use(name, partial(script.view.evidence, offset)) for name, offset in classes_in(script))
    for view in (sheet.view for sheet in parsed if "@apply" in sheet.view.text):
        for rule in re.finditer(r"@apply\s([^;}]*)", view.text):
            applied = words_of(view, ((rule[1].replace("!important", ""), rule.start(1)),))
            yield from (Use(name, partial(view.evidence, offset)) for name, offset in applied)


def _classes_in_attribute(attribute: str, value: str) -> Iterator[str]:
    if attribute.endswith(_BOUND_CLASS) or (attribute == "class" and re.fullmatch(r"\{[^{%].*\}", value)):
        code = Source("", value)
        script = Script(code, (1, len(value) - 1) if attribute == "class" else (0, len(value)))
        yield from (name for text in class_lists(script, script.expression) for name, _ in words_of(code, text))
    elif attribute == "class":
        # A server's template can complete a word, which then cannot be judged.
        written = re.sub(r"\{\{.*?\}\}|\{%.*?%\}|<[?%].*?[?%]>|\{\?\}", HOLE, value)
        yield from (word for word in written.split() if HOLE not in word and not word.endswith(("-", "_")))
    elif attribute.startswith("class:"):
        yield attribute.removeprefix("class:")


def variables(document: Document, parsed: list[Sheet], class_uses: list[Use]) -> Iterator[Use]:
    """Each `var()`: in CSS, in an attribute such as `fill`, in a script's string, or in a Tailwind class."""
    for sheet in parsed:
        for token, has_fallback in sheet.variables():
            if HOLE not in token.value:
                yield Use(token.value, partial(sheet.evidence, token), has_fallback)
    for tree, element in elements(document):
        if isinstance(tree, TemplateTree) and (tag := tree.written(element)):
            given = (attribute for attribute in tag.attributes if attribute.name not in ("class", "style"))
            for text in (text for attribute in given for text in attribute.values):
                yield from _variables_in(View(tree.markup.base, list(text)))
            continue
        for attribute, value in attributes(element).items():
            if attribute not in ("class", "style") and "var(" in value:
                place = partial(tree.evidence, element, attribute)
                yield from (Use(name, place, end == ",") for name, end in re.findall(_VARIABLE, value))
    for view in (view for script in document.parsed_scripts for view in string_views(script)):
        if re.fullmatch(r"[^\[{;<]*", view.text):  # other strings are CSS, markup or classes, which are read as such
            yield from _variables_in(view)
    for use in class_uses:
        named = re.findall(r"(?:var\(|-\((?:[a-z-]+:)?)(--[\w-]+)([,)])", use.name)
        yield from (Use(name, use.place, end == ",") for name, end in named)


def _variables_in(view: View) -> Iterator[Use]:
    for found in re.finditer(_VARIABLE, view.text):
        yield Use(found[1], partial(view.evidence, found.start(1)), found[2] == ",")


def defined_variables(document: Document, parsed: list[Sheet], class_uses: list[Use]) -> set[str]:
    """A script may set any property that it names outside a `var()`."""
    names = {name for sheet in parsed for name in sheet.defined_variables()}
    names.update(name for use in class_uses for name in re.findall(r"\[(--[\w-]+):", use.name))
    for view in (view for script in document.parsed_scripts for view in string_views(script)):
        names.update(re.findall(rf"(?:^|[\s;{{\"'])(--[\w{HOLE}-]+)\s*:", view.text))
    for script in document.scripts():
        names.update(re.findall(r"""\b(?:name|variable)\s*:\s*["'`](--[\w-]+)""", script.text))  # registerProperty
    for _, element in elements(document):
        names.update(name for name in element.attrs if name.startswith("--"))  # as Svelte gives one to a component
    return names
