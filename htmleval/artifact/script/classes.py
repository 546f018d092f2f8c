"""The classes and custom tags that a script spells out."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from htmleval.artifact.script.script import Script, arguments, returned
from htmleval.artifact.script.values import HOLE, Text, entries, literal, sources, spelled, strings
from htmleval.artifact.source import Piece, View

if TYPE_CHECKING:
    from tree_sitter import Node

_JOINERS = frozenset({"clsx", "cn", "cx", "classNames", "classnames", "twMerge", "twJoin", "addClass"})
_RECIPES = ("cva", "tv")
_CLASS_LIST_METHODS = {"add": slice(None), "toggle": slice(1), "replace": slice(1, 2)}
_HOLDS_CLASSES = r"className|[a-z]\w*ClassName"
_MOST_DEPTH = 12


def class_lists(script: Script, node: Node, depth: int = 0) -> Iterator[Text]:
    """The lists of classes that a value can give: a string, an array, an object of conditions or a call of `clsx`."""
    for source in filter(None, sources(script, node)):
        parts = _joined(script, source) if depth < _MOST_DEPTH else None
        if parts is not None:
            for part in parts:
                yield from class_lists(script, part, depth + 1)
        elif source.type == "object":
            yield from ((key,) for key, _ in entries(script, source))
        elif source.type not in ("true", "false", "number"):
            yield from strings(script, source)


def _joined(script: Script, node: Node) -> list[Node] | None:
    """The parts of a list of classes that is written as an array, a function or a call."""
    if node.type == "array":
        return node.named_children
    if node.type == "arrow_function":  # as in className={({isActive}) => ...}
        return list(filter(None, returned(node)))
    function = node.child_by_field_name("function")
    if node.type != "call_expression" or function is None:
        return None
    if script.callee(node) in ("join", "trim") and (owner := function.child_by_field_name("object")):
        return [owner]
    return arguments(node) if script.callee(node) in _JOINERS else None


def classes_in(script: Script) -> Iterator[Piece]:
    """Each class with its offset, but for those in a template's class attributes, which its tree has."""
    for text in _class_texts(script):
        yield from words_of(script.view, text)
    for view in string_views(script):
        for found in re.finditer(r"""\sclass=(?:"([^"<]*)|'([^'<]*))""", view.text):
            start = found.start(found.lastindex or 0)
            yield from ((word[0], view.origin(start + word.start())) for word in _words(found[1] or found[2] or ""))


def words_of(base: View, text: Text) -> Iterator[Piece]:
    view = View(base, list(text))
    return ((word[0], view.origin(word.start())) for word in _words(view.text))


def _words(text: str) -> Iterator[re.Match[str]]:
    """A name that is put together at run time cannot be judged."""
    return (word for word in re.finditer(r"\S+", text) if HOLE not in word[0] and not word[0].endswith(("-", "_")))


def _class_texts(script: Script) -> Iterator[Text]:
    for call in script.nodes("call_expression"):
        name, given = script.callee(call), arguments(call)
        if name in _RECIPES:
            yield from _recipe(script, given)
        elif name in _JOINERS:
            yield from class_lists(script, call)
        elif name in _CLASS_LIST_METHODS and script.field(call, "function").endswith(f"classList.{name}"):
            yield from (text for node in given[_CLASS_LIST_METHODS[name]] for text in class_lists(script, node))
        elif name == "setAttribute" and len(given) == 2 and script.text(given[0])[1:-1] == "class":
            yield from strings(script, given[1])
    for name, value in named_values(script):
        if re.fullmatch(_HOLDS_CLASSES, name):
            yield from class_lists(script, value)
        elif name == "classNames":
            yield from _values(script, value, 1)


def _recipe(script: Script, given: list[Node]) -> Iterator[Text]:
    """In `cva` and `tv`, the names of variants and the values that choose among them are no classes."""
    for source in (source for node in given for source in sources(script, node) if source):
        if source.type != "object":
            yield from class_lists(script, source)
            continue
        for (key, _), value in entries(script, source):
            if key in ("base", "slots", "variants"):
                yield from _values(script, value, 3)
            elif key.startswith("compound"):
                for variant in value.named_children:
                    chosen = (node for (name, _), node in entries(script, variant) if name in ("class", "className"))
                    yield from (text for node in chosen for text in _values(script, node, 1))


def _values(script: Script, node: Node, levels: int) -> Iterator[Text]:
    """The classes in the values of objects that nest this many levels at most."""
    for source in filter(None, sources(script, node)):
        if source.type == "object" and levels:
            yield from (text for _, value in entries(script, source) for text in _values(script, value, levels - 1))
        else:
            yield from class_lists(script, source)


def named_values(script: Script) -> Iterator[tuple[str, Node]]:
    """Each value that is given to a property, by `a.name = value`, `{name: value}` or `<A name={value}>`."""
    for node in script.nodes("assignment_expression", "augmented_assignment_expression", "pair", "jsx_attribute"):
        if len(parts := node.named_children) == 2 and (node.type == "jsx_attribute" or parts[0].type != "identifier"):
            yield script.last_name(parts[0]).strip("\"'"), parts[1]


def string_views(script: Script, *, tagged: bool = True) -> Iterator[View]:
    """Every string and template of the script, each as a text of its own."""
    for node in script.nodes("string", "template_string"):
        if tagged or not (node.parent and node.parent.type == "call_expression"):
            yield View(script.view, list(literal(script, node)))


def tags_in(script: Script) -> Iterator[Piece]:
    """Custom elements that are made by `createElement`, or from markup in a string."""
    for view in string_views(script):
        for found in re.finditer(r"<([a-z]\w*-[\w-]*\w)(?=[\s/>])", view.text):
            yield found[1], view.origin(found.start())
    for call in script.nodes("call_expression"):
        for node in arguments(call)[:1] if script.callee(call) == "createElement" else ():
            names = (text for text in strings(script, node) if re.fullmatch(r"[a-z]\w*-[\w-]*\w", spelled(text)))
            yield from ((spelled(text), text[0][1]) for text in names)
