"""The props of JSX and of object literals, and the attributes that they give an element."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from htmleval.artifact.script.linking import Linker
from htmleval.artifact.script.script import Script, Term
from htmleval.artifact.script.values import HOLE, entries, sole_object, sources, spread_operand
from htmleval.artifact.source import Piece, View
from htmleval.artifact.templates.tags import Attribute, Prop, bound_values, escaped

if TYPE_CHECKING:
    from tree_sitter import Node

_NAME = r"[\w:-]+"
_RENAMED = {
    "className": "class",
    "htmlFor": "for",
    "defaultValue": "value",
    "defaultChecked": "checked",
    "xlinkHref": "xlink:href",
}
GIVES_CONTENT = ("children", "dangerouslySetInnerHTML", "innerHTML")
MAKE_NO_ATTRIBUTE = ("key", "ref", *GIVES_CONTENT)
_HYPHENATED = r"(?:stroke|fill|stop|flood|font|text|dominant|marker|http|accept)[A-Z]\w*|clipPath|clipRule"


def written_props(script: Script, given: list[Node]) -> tuple[Prop, ...]:
    """Of the attributes and spreads of a JSX tag, or of the objects that a call such as `createElement` gets."""
    return tuple(_prop(script, node) for node in given)


def _prop(script: Script, node: Node) -> Prop:
    if node.type == "jsx_attribute":
        value = Term(script, node.named_children[-1]) if node.named_child_count > 1 else None
        return Prop(script.text(node.children[0]), script.view, script.start(node), value)
    return Prop("", script.view, script.start(node), Term(script, spread_operand(node)))


def spread_out(props: Iterable[Prop], linker: Linker) -> dict[str, Prop]:
    """By name, with the members of each constant that is spread. A later prop replaces an earlier one."""
    found: dict[str, Prop] = {}
    for prop in props:
        if prop.name:
            found[prop.name] = prop
        elif isinstance(prop.value, Term):
            members = linker.members(prop.value).items()
            found |= {name: Prop(name, value.script.view, offset, value) for name, (offset, value) in members}
    return found


def linked_attributes(props: tuple[Prop, ...], linker: Linker) -> Iterator[tuple[View, Attribute]]:
    """Those that a tag's own script cannot tell, each with the view that its offset is in."""
    own = {prop.value.script for prop in props if isinstance(prop.value, Term)}
    for written, view, offset, value in spread_out(props, linker).values():
        if isinstance(value, Term) and written not in MAKE_NO_ATTRIBUTE and re.fullmatch(_NAME, written):
            terms = list(filter(None, linker.sources(value)))
            if not own.issuperset(term.script for term in (value, *terms)):
                values = [text for term in terms for text in bound_values(_name(written), *term)]
                yield view, Attribute(written, _name(written), offset, values)


def jsx_attributes(script: Script, given: list[Node]) -> list[Attribute]:
    """Of what `written_props` takes. A later prop replaces an earlier one."""
    found: list[Attribute] = []
    for part in given:
        found += [_attribute(script, part)] if part.type == "jsx_attribute" else _object_attributes(script, part)
    return list({attribute.written: attribute for attribute in found}.values())


def _object_attributes(script: Script, node: Node) -> list[Attribute]:
    """There are none unless the expression, or the spread, stands for one object literal."""
    literal = sole_object(script, node)
    if literal is None:
        return []
    found: list[Attribute] = []
    by_member = {
        value if value.parent == literal else value.parent: (key, value) for key, value in entries(script, literal)
    }
    for member in literal.named_children:
        if member.type == "spread_element":
            objects = (near for near in sources(script, spread_operand(member)) if near and near.type == "object")
            found += _united(script, [entry for near in objects for entry in _last_of_each(script, near)])
        elif member in by_member:
            found += _united(script, [by_member[member]])
    return found


def _last_of_each(script: Script, literal: Node) -> Iterable[tuple[Piece, Node]]:
    return {key[0]: (key, value) for key, value in entries(script, literal)}.values()


def _united(script: Script, alternatives: list[tuple[Piece, Node]]) -> Iterable[Attribute]:
    """A spread of each item of a list gives an attribute the values of them all."""
    found: dict[str, Attribute] = {}
    for (written, offset), value in alternatives:
        if re.fullmatch(_NAME, written):
            attribute = found.setdefault(written, Attribute(written, _name(written), offset, []))
            attribute.values.extend(bound_values(attribute.name, script, value))
    return found.values()


def is_written_out(script: Script, props: Node) -> bool:
    """Whether the expression can hold no prop but those that it shows."""
    if props.type != "object":
        return props.type in ("null", "undefined")
    return all(HOLE not in key for (key, _), _ in entries(script, props))


def _name(written: str) -> str:
    name = _RENAMED.get(written, written)
    if re.fullmatch(_HYPHENATED, name):
        return re.sub("[A-Z]", lambda found: "-" + found[0].lower(), name)
    return name


def _attribute(script: Script, node: Node) -> Attribute:
    written, offset = script.text(node.children[0]), script.start(node)
    name = _name(written)
    if node.named_child_count == 1:
        return Attribute(written, name, offset, [(("true" if name.startswith(("aria-", "data-")) else "", offset),)])
    value = node.named_children[-1]
    if value.type == "string":  # it has HTML's character references, and no backslash escapes
        text = ((script.text(value)[1:-1], script.start(value) + 1),)
        return Attribute(written, name, offset, [escaped(text, '"')])
    return Attribute(written, name, offset, bound_values(name, script, value))
