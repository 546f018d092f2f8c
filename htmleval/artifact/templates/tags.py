"""A start tag as a template writes it, and the HTML that stands for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from htmleval.artifact.script.classes import class_lists
from htmleval.artifact.script.script import Script, Term
from htmleval.artifact.script.styles import declarations
from htmleval.artifact.script.syntax import walk
from htmleval.artifact.script.values import HOLE, Text, sources, spelled, strings
from htmleval.artifact.source import Piece, Span, View
from htmleval.artifact.templates.identity import PLAIN, Identity

if TYPE_CHECKING:
    from tree_sitter import Node

_FALSE_IS_A_VALUE = r"(?i)aria-.*|data-.*|draggable|contenteditable|spellcheck|value"
_HIDING_STYLE = r"(?i)\s*(?:display|visibility)\s*:"
_CHOICES = ("ternary_expression", "&&", "||", "??", "subscript_expression", "call_expression")
_CHOOSES_THE_TAG = {"component": ("is",), "svelte:element": ("this",)}
_REFERENCES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


class Attribute(NamedTuple):
    written: str  # such as className, :class or ?open
    name: str  # what the element gets
    offset: int
    values: list[Text]  # each that it can have, as HTML. One with no pieces means that the attribute is left out.

    @property
    def is_certain(self) -> bool:
        return len(self.values) == 1 and HOLE not in spelled(self.values[0])


class Prop(NamedTuple):
    """What the code gives a tag, before any of it is evaluated."""

    name: str  # empty for a spread
    view: View
    offset: int
    value: Term | str | None  # an expression, a template's plain text, or None where it is bare


class Binding(NamedTuple):
    """An attribute of a Vue, Svelte or Astro tag that has code in its value."""

    name: str  # as `style:color` or `class`; empty for a spread
    view: View
    offset: int
    parts: list[tuple[Span, bool]]  # each stretch of the value, and whether it is code


class Setting(NamedTuple):
    """What the code around a tag does with it."""

    branch: tuple[int, ...] = ()  # the offset of each part around it that is shown only on some condition
    is_repeated: bool = False
    component: str | None = None  # the name of the component that returns it; "" where other code places it

    def inside(self, offset: int, *, is_optional: bool, is_repeated: bool) -> Setting:
        branch = (*self.branch, offset) if is_optional else self.branch
        return Setting(branch, self.is_repeated or is_repeated, self.component)


@dataclass(frozen=True)
class Tag:
    name: str
    offset: int
    attributes: list[Attribute]
    setting: Setting
    has_spread: bool = False
    reference: Node | None = None  # in JSX, the name as an expression
    identity: Identity = PLAIN
    props: tuple[Prop, ...] = ()  # in their order. Lit has none.
    bindings: tuple[Binding, ...] = ()

    @property
    def is_component(self) -> bool:
        return is_component(self.name)

    @property
    def element(self) -> str:
        """Its name in the markup that is written out."""
        return self.identity.element or element_name(self.name)

    def may_be(self, name: str, *, by_a_prop: bool) -> bool:
        """Whether it is that element or component under another name. A library need not obey a prop such as `as`."""
        if self.identity.element and name == self.name:
            return True
        choosers = _CHOOSES_THE_TAG.get(self.name, ("as", "component") if by_a_prop and self.is_component else ())
        if not choosers:
            return name in self.identity.other_names
        chosen = (spelled(text) for given in self.attributes if given.name in choosers for text in given.values)
        return name in self.identity.other_names or name in chosen


def is_component(name: str) -> bool:
    return name[:1].isupper() or "." in name or HOLE in name or name in ("component", "svelte:component")


def element_name(name: str) -> str:
    """The hole keeps `<Button>` from being taken for `<button>`."""
    if not is_component(name):
        return name
    return ("" if name[0].isascii() and name[0].isalpha() else "x") + name + HOLE


def bound_values(name: str, script: Script, node: Node) -> list[Text]:
    """What an expression can give the attribute of that name."""
    if name == "class":
        return [escaped(text, '&"') for text in class_lists(script, node)]
    if name == "style":
        return list(_styles(script, node))
    is_flag = not re.fullmatch(_FALSE_IS_A_VALUE, name)
    falses = [(("false", script.start(end)),) for end in sources(script, node) if end and end.type == "false"]
    return [() if is_flag and text in falses else escaped(text, '&"') for text in strings(script, node)] or [()]


def _styles(script: Script, node: Node) -> Iterator[Text]:
    is_conditional = any(part.type in _CHOICES for part in walk(node))
    for text in declarations(script, node):
        if is_conditional and re.match(_HIDING_STYLE, spelled(text)):
            yield ((spelled(text).partition(":")[0] + f": {HOLE}", text[0][1]),)
        else:
            yield tuple((piece.replace('"', "'"), offset) for piece, offset in text)


def escaped(text: Text, characters: str) -> Text:
    """Split at each character reference, so that what follows it keeps its place."""
    return tuple(
        (_REFERENCES[found[0]] if found[0] and found[0] in characters else found[0], offset + found.start())
        for piece, offset in text
        for found in re.finditer(f"[{characters}]|[^{characters}]+|^$", piece)
    )


def start_tag(tag: Tag) -> Iterator[Piece]:
    yield f"<{tag.element}", tag.offset
    by_name: dict[str, list[Attribute]] = {}
    for attribute in tag.attributes:
        by_name.setdefault(attribute.name, []).append(attribute)
    for name, attributes in by_name.items():
        if value := _value(name, attributes):
            offset = attributes[0].offset
            yield from ((" ", offset), (name, offset), ('="', offset), *value, ('"', offset))
    yield ">", tag.offset


def _value(name: str, attributes: list[Attribute]) -> Text:
    """An element has every class and style that it can have. What may not be so never hides it."""
    last = attributes[-1]
    if name in ("class", "style"):
        texts = [text for attribute in attributes for text in attribute.values if text]
        separator = (" " if name == "class" else "; ", last.offset)
        return tuple(piece for text in texts for piece in (separator, *text))[1:]
    if len(last.values) == 1 and (last.is_certain or name not in ("hidden", "inert")):
        return last.values[0]
    return () if name in ("hidden", "inert") else ((HOLE, last.offset),)
