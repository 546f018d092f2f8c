"""JSX, calls such as `createElement`, and Lit's `html` templates, written out as the markup that they make."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from htmleval.artifact.html.tree import VOID
from htmleval.artifact.script.dead_code import is_ruled_out, unused_components
from htmleval.artifact.script.script import FUNCTIONS, Lookup, Script, ancestors, returned, tagged_template
from htmleval.artifact.script.values import HOLE, entries, literal, sources, spelled, strings
from htmleval.artifact.source import Piece
from htmleval.artifact.templates.factories import is_factory_call, made_by
from htmleval.artifact.templates.html_like import Expression, write_html
from htmleval.artifact.templates.identity import PLAIN, identity, tag_name
from htmleval.artifact.templates.props import (
    GIVES_CONTENT,
    MAKE_NO_ATTRIBUTE,
    is_written_out,
    jsx_attributes,
    written_props,
)
from htmleval.artifact.templates.tags import (
    Attribute,
    Setting,
    Tag,
    escaped,
    is_component,
    start_tag,
)

if TYPE_CHECKING:
    from tree_sitter import Node

# A start tag stands alone only in code that is broken or cut off, where a ban must still see it.
_ELEMENTS = ("jsx_element", "jsx_self_closing_element", "jsx_opening_element")
_FRAGMENTS = ("", "Fragment", "React.Fragment")
_HOLD_NO_MARKUP = ("style", "script", "template")
_CHOICES = ("ternary_expression", "binary_expression", "if_statement", "switch_statement")
_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
_REPEATERS = ("map", "flatMap", "forEach", "from", "repeat", "times")


class Writer:
    """Collects markup, in pieces that point into the code, and each start tag by its offset."""

    def __init__(self, outer: Lookup | None = None) -> None:
        self.outer = outer  # for the expressions of a component's template
        self.pieces: list[Piece] = []
        self.tags: dict[int, Tag] = {}
        self.expressions: list[Script] = []  # those that stand alone, outside any script
        self.has_dead_markup = False

    def script(self, script: Script) -> None:
        unused = unused_components(script)
        for root in _outermost_markup(script, script.root):
            if unused.isdisjoint(ancestors(root)):
                self._markup(script, root, _root_setting(script, root))
                self.pieces.append((" ", script.start(root)))
            else:
                self.has_dead_markup = True

    def open(self, tag: Tag) -> None:
        self.tags[tag.offset] = tag
        self.pieces += start_tag(tag)

    def content(self, script: Script, node: Node, setting: Setting) -> None:
        """An expression among an element's children: the markup in it, and the words that it can give."""
        self._inner_markup(script, node, setting)
        found = [source for source in sources(script, node) if source and source.type not in ("true", "false")]
        live = (source for source in found if not is_ruled_out(script, source))
        wordy = (source for source in live if not _gives_markup_of(script, source, node))
        texts = dict.fromkeys(text for source in wordy for text in strings(script, source))
        for index, text in enumerate(texts):
            self.pieces += [(" " * (index > 0), script.start(node)), *escaped(text, "&<>")]

    def _inner_markup(self, script: Script, node: Node, setting: Setting) -> None:
        for inner in _outermost_markup(script, node):
            between = _up_to(inner, node)
            is_optional = any(near.type in (*_CHOICES, *FUNCTIONS, "call_expression") for near in between)
            is_repeated = _repeats(script, between)
            around = setting.inside(script.start(inner), is_optional=is_optional, is_repeated=is_repeated)
            self._markup(script, inner, around)

    def _markup(self, script: Script, node: Node, setting: Setting) -> None:
        if is_ruled_out(script, node):
            self.has_dead_markup = True
        elif node.type in _ELEMENTS:
            self._element(script, node, setting)
        elif template := tagged_template(node):
            holes = (part for part in template.named_children if part.type == "template_substitution")
            expressions = [Expression(script.start(hole), script.end(hole), script, hole) for hole in holes]
            span = script.start(template) + 1, script.end(template) - 1
            write_html(self, script.view, span, expressions, "lit", setting)
        else:
            self._made_element(script, node, setting)

    def _made_element(self, script: Script, call: Node, setting: Setting) -> None:
        name, reference, props, children = made_by(script, call)
        if name in _FRAGMENTS:
            for child in children:
                self.content(script, child, setting)
            return
        attributes = [found for found in jsx_attributes(script, props) if not children or found.name != "children"]
        has_spread = not all(is_written_out(script, part) for part in props)
        written = Tag(tag_name(name), script.start(call), attributes, setting, has_spread, reference)
        tag = _tag(script, written, props)
        self.open(tag)
        if tag.element in VOID:
            return
        if name not in _HOLD_NO_MARKUP:
            for part in _other_props(props, children):
                self._inner_markup(script, part, setting)
            if _is_filled(attributes) or (has_spread and not children):
                self.pieces.append((HOLE, tag.offset))
            for child in children:
                self.content(script, child, setting)
        self.pieces.append((f"</{tag.element}>", script.end(call) - 1))

    def _element(self, script: Script, node: Node, setting: Setting) -> None:
        opening = node.children[0] if node.type == "jsx_element" else node
        written, start = script.field(opening, "name"), script.start(node)
        name = tag_name(written)
        if name in _FRAGMENTS:
            self._children(script, node, setting)
            return
        given = opening.children_by_field_name("attribute")
        attributes = jsx_attributes(script, given)
        has_spread = any(part.type != "jsx_attribute" for part in given)
        reference = opening.child_by_field_name("name") if is_component(written) else None
        tag = _tag(script, Tag(name, start, attributes, setting, has_spread, reference), given)
        self.open(tag)
        if tag.element in VOID:
            return
        if name not in _HOLD_NO_MARKUP:
            for part in given:
                self._inner_markup(script, part, setting)
                self.pieces += _inner_html(script, part)
            # A spread can hold the children.
            if _is_filled(attributes) or node.type == "jsx_opening_element" or (has_spread and node is opening):
                self.pieces.append((HOLE, start))
            self._children(script, node, setting)
        self.pieces.append((f"</{tag.element}>", script.end(node) - 1))

    def _children(self, script: Script, node: Node, setting: Setting) -> None:
        position = script.end(node.children[0])
        for child in node.children[1:] if node.type == "jsx_element" else ():
            if child.type not in (*_ELEMENTS, "jsx_expression", "jsx_closing_element"):
                continue
            self.pieces += escaped(tuple(_jsx_text(script.view.text[position : script.start(child)], position)), "<>")
            position = script.end(child)
            if child.type == "jsx_expression":
                self.content(script, child, setting)
            elif child.type in _ELEMENTS:
                self._element(script, child, setting)


def _tag(script: Script, written: Tag, given: list[Node]) -> Tag:
    """With what its name stands for, and without the props that make no attribute."""
    kept = [given for given in written.attributes if given.name not in MAKE_NO_ATTRIBUTE]
    known_as = identity(script, written.reference) if written.reference else PLAIN
    if any(given.name == "as" for given in kept):
        known_as = known_as._replace(element=None)
    has_spread = written.has_spread or known_as.adds_props
    return replace(
        written, attributes=kept, identity=known_as, has_spread=has_spread, props=written_props(script, given)
    )


def _other_props(props: list[Node], children: list[Node]) -> Iterator[Node]:
    """The parts of a call's props, but for the one that has its children."""
    parts = (part for node in props for part in (node.named_children if node.type == "object" else [node]))
    return (part for part in parts if not (children and part.start_byte <= children[0].start_byte < part.end_byte))


def _is_filled(attributes: list[Attribute]) -> bool:
    return any(attribute.name in GIVES_CONTENT for attribute in attributes)


def _inner_html(script: Script, attribute: Node) -> Iterator[Piece]:
    """The markup that `dangerouslySetInnerHTML` spells out."""
    if script.text(attribute.children[0]) == "dangerouslySetInnerHTML":
        objects = (node for node in sources(script, attribute.children[-1]) if node and node.type == "object")
        for _, value in (entry for node in objects for entry in entries(script, node)):
            yield from (piece for text in strings(script, value) for piece in text)


def _jsx_text(text: str, offset: int) -> Iterator[Piece]:
    """JSX drops white space that has a line break in it, at either end of a text."""
    start = len(text) - len(text.lstrip())
    start = start if "\n" in text[:start] else 0
    end = len(text.rstrip())
    end = end if "\n" in text[end:] else len(text)
    if start < end:
        yield text[start:end], offset + start


def _is_markup(script: Script, node: Node) -> bool:
    if node.type != "call_expression":
        return node.type in _ELEMENTS
    return script.callee(node) in ("html", "svg") if tagged_template(node) else is_factory_call(script, node)


def _outermost_markup(script: Script, root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if _is_markup(script, node):
            yield node
        else:
            pending += reversed(node.named_children)


def _gives_markup_of(script: Script, source: Node, expression: Node) -> bool:
    """Whether the value is markup that is written in the expression itself, and so leaves no hole."""
    is_inside = expression.start_byte <= source.start_byte < expression.end_byte
    return is_inside and any(True for _ in _outermost_markup(script, source))


def _up_to(node: Node, top: Node) -> list[Node]:
    """The ancestors of a node as far as `top`, with it."""
    found: list[Node] = []
    for near in ancestors(node) if node != top else ():
        found.append(near)
        if near == top:
            break
    return found


def _repeats(script: Script, nodes: list[Node]) -> bool:
    calls = (near for near in nodes if near.type == "call_expression")
    return any(near.type in _LOOPS for near in nodes) or any(script.callee(call) in _REPEATERS for call in calls)


def _root_setting(script: Script, root: Node) -> Setting:
    around = list(ancestors(root))
    function = next((near for near in around if near.type in FUNCTIONS), None)
    if function is None:
        return Setting(component="" if any(near.type == "variable_declarator" for near in around) else None)
    results = [source for node in returned(function) for source in (sources(script, node) if node else [None])]
    name = _component_name(script, function) if root in results else ""
    return Setting((script.start(root),) if len(results) > 1 or not name else (), _repeats(script, around), name)


def _component_name(script: Script, function: Node) -> str:
    """The name that JSX or HTML would use the function by, or nothing for a helper."""
    name = script.field(function, "name")
    for near in ancestors(function):
        if name == "render" and near.type in ("class_declaration", "class"):
            return _defined_tag(script, near) or script.field(near, "name") or "default"
        if not name and near.type in ("variable_declarator", "export_statement"):
            name = script.field(near, "name") or "Default"
        elif not name and near.type in FUNCTIONS:
            break
    return name if name[:1].isupper() else ""


def _defined_tag(script: Script, declaration: Node) -> str | None:
    """As `@customElement("a-b")` or `customElements.define("a-b", Name)` gives it."""
    for call in script.nodes("call_expression"):
        given = call.named_children[-1].named_children
        if script.callee(call) in ("customElement", "define") and given and given[0].type == "string":
            is_decorator = declaration.parent in list(ancestors(call))[:3] and len(given) == 1
            if is_decorator or script.text(given[-1]) == script.field(declaration, "name"):
                return spelled(literal(script, given[0]))
    return None
