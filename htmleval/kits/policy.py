"""Holding an artifact's CSS and classes to a token policy."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import tinycss2

from htmleval.artifact import Document
from htmleval.artifact.css.declarations import Sheet, Token, flatten
from htmleval.artifact.templates.tree import TemplateTree
from htmleval.kits import uses
from htmleval.kits.findings import Finding
from htmleval.kits.literals import literal_colours, literal_lengths, spelling
from htmleval.kits.style_props import colour_props, length_props
from htmleval.kits.tailwind import arbitrary_declaration
from htmleval.system.globs import match_name
from htmleval.verdict import Evidence

_PAINTS = ("fill", "stroke", "stop-color", "flood-color")  # attributes of SVG that are CSS declarations
_ONLY_A_TOKEN = r"(?:var|theme)\([^(),]*\)|--[\w-]+"
_SHORTHANDS = {"font": ("font-size", "line-height"), "border": ("border-width",), "grid-gap": ("gap",)}


class _Declaration(NamedTuple):
    name: str
    value: list[Token]
    place: Callable[[Token, str], Evidence]


class Breaches:
    """Each method gives those of one part of the policy."""

    def __init__(self, documents: list[Document]) -> None:
        self.documents = documents = uses.with_restated(documents)
        self.sheets = [list(uses.sheets(document)) for document in documents]
        self.classes = [list(uses.classes(*pair)) for pair in zip(documents, self.sheets, strict=True)]

    def colours(self) -> Iterator[Finding]:
        for name, value, place in [*self._declarations(), *self._mixin_arguments(), *self._colour_attributes()]:
            # In a class, text-[red] and text-[13px] set different properties.
            for token in literal_colours("color" if name == "font-size" else name, value):
                yield Finding(spelling(token), place(token, f"literal colour {spelling(token)}"))

    def lengths(self, properties: tuple[str, ...]) -> Iterator[Finding]:
        """A custom property of the artifact's own counts as the property that it is used for."""
        declarations = [*self._declarations(), *self._length_props()]
        pending = [found for found in declarations if _is_among(found.name, properties)]
        followed: set[str] = set()
        for name, value, place in pending:
            for token in literal_lengths(value):
                yield Finding(spelling(token), place(token, f"literal length {spelling(token)} for {name}"))
            used = {token.value for token in flatten(value) if token.type == "ident" and token.value.startswith("--")}
            if new := used - followed:
                pending += [found for found in declarations if found.name in new]
                followed |= new

    def arbitrary_values(self) -> Iterator[Finding]:
        for use in (use for found in self.classes for use in found):
            declaration = arbitrary_declaration(use.name)
            if declaration and not re.fullmatch(_ONLY_A_TOKEN, declaration[1]):
                yield Finding(use.name, use.place(f"arbitrary value {use.name}"))

    def forbidden_tokens(self, patterns: tuple[str, ...]) -> Iterator[Finding]:
        for parts in zip(self.documents, self.sheets, self.classes, strict=True):
            for use in uses.variables(*parts):
                if any(match_name(pattern, use.name) for pattern in patterns):
                    yield Finding(use.name, use.place(f"forbidden token {use.name}"))

    def _all_sheets(self) -> Iterator[Sheet]:
        return (sheet for found in self.sheets for sheet in found)

    def _declarations(self) -> Iterator[_Declaration]:
        for sheet in self._all_sheets():
            for name, value in sheet.declarations:
                yield _Declaration(
                    name.value if name.value.startswith("--") else name.lower_value, value, sheet.evidence
                )
        for use in (use for found in self.classes for use in found):
            if declaration := arbitrary_declaration(use.name):
                yield _written(*declaration, use.place)

    def _mixin_arguments(self) -> Iterator[_Declaration]:
        for sheet in self._all_sheets():
            yield from (_Declaration("", call, sheet.evidence) for call in sheet.mixin_calls)

    def _length_props(self) -> Iterator[_Declaration]:
        for tree, element in (found for document in self.documents for found in uses.elements(document)):
            if isinstance(tree, TemplateTree) and (tag := tree.written(element)) and tag.is_component:
                yield from (_written(*given) for given in length_props(tag, tree.markup.base))

    def _colour_attributes(self) -> Iterator[_Declaration]:
        for tree, element in (found for document in self.documents for found in uses.elements(document)):
            if isinstance(tree, TemplateTree) and (tag := tree.written(element)) and tag.is_component:
                # As in <Text c="#f00">. A word there, such as "red", names a colour of the theme.
                yield from (_written("", value, place) for _, value, place in colour_props(tag, tree.markup.base))
                continue
            for name in _PAINTS:
                # In a mask, black and white say what shows.
                if (paint := element.attr(name)) and not element.matches("mask *"):
                    yield _written(name, paint, partial(tree.evidence, element, name))


def _written(name: str, value: str, place: Callable[[str], Evidence]) -> _Declaration:
    return _Declaration(name, tinycss2.parse_component_value_list(value), lambda _, note: place(note))


def _is_among(name: str, properties: tuple[str, ...]) -> bool:
    return any(match_name(pattern, each) for pattern in properties for each in (name, *_SHORTHANDS.get(name, ())))
