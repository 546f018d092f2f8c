"""The CSS that a script spells out: style objects, tagged templates, and styles that it sets on elements."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from htmleval.artifact.comments import without_comments
from htmleval.artifact.script.classes import named_values, string_views
from htmleval.artifact.script.script import Script, arguments, returned, tagged_template
from htmleval.artifact.script.values import HOLE, Text, entries, literal, sources, spelled, strings
from htmleval.artifact.source import Piece, View

if TYPE_CHECKING:
    from tree_sitter import Node

# The functions and template tags of styled-components, Emotion, Lit, vanilla-extract, JSS and StyleX.
_MAKES_CSS = (
    r"(?:css|keyframes|createGlobalStyle|injectGlobal|globalStyle|makeStyles|createStyles|createUseStyles|style"
    r"|stylex\.create|styled[.(<][\s\S]*)"
)
_TAKES_CSS = ("replaceSync", "insertRule", "unsafeCSS")
_HOLDS_CSS = r"styles?|sx|css|cssText|[a-z]\w*Style"
# A bare number in a style object is in pixels, but for these.
_UNITLESS = (
    r"--.*|.*(?:opacity|-count|-index|-weight|-ratio|-order|-grow|-shrink|-clamp|-slice|-span)|line-height|order|flex"
    r"|zoom|scale|columns|orphans|widows|tab-size|grid-(?:row|column|area).*|stroke-.*"
)
_MOST_DEPTH = 8


def declarations(script: Script, node: Node, depth: int = 0, *, unit: str = "px") -> Iterator[Text]:
    """The CSS that a value can give: a string, a style object, a list of them, or a function that returns one."""
    for source in filter(None, sources(script, node)) if depth < _MOST_DEPTH else ():
        if source.type in ("array", "arrow_function"):
            for part in filter(None, source.named_children if source.type == "array" else returned(source)):
                yield from declarations(script, part, depth + 1, unit=unit)
        elif source.type == "object":
            for key, value in entries(script, source):
                yield from _entry(script, key, value, depth, unit)
        else:
            yield from strings(script, source)


def _entry(script: Script, key: Piece, value: Node, depth: int, unit: str) -> Iterator[Text]:
    name = css_property(key[0])
    for source in filter(None, sources(script, value)):
        if source.type in ("object", "array"):  # a nested rule, or one part of a component
            yield from declarations(script, source, depth + 1, unit=unit)
            continue
        for text in filter(None, strings(script, source)):
            is_number = source.type in ("number", "unary_expression") and spelled(text) != HOLE
            suffix = unit if is_number and not re.fullmatch(_UNITLESS, name) else ""
            yield ((f"{name}: ", key[1]), *text, (suffix, text[-1][1]))


def css_property(name: str) -> str:
    """`background-color` for `backgroundColor`."""
    return name if name.startswith("--") else re.sub("[A-Z]", lambda found: "-" + found[0].lower(), name)


def sheets_in(script: Script) -> Iterator[View]:
    for text in _css_texts(script):
        yield without_comments(View(script.view, list(text)), "scss")
    for view in string_views(script):
        for found in re.finditer(r"""<style[^<>]*>([^<]*)|\sstyle=(?:"([^"]*)|'([^']*))""", view.text):
            yield without_comments(view.slice(*found.span(found.lastindex or 0)), "css")


def _css_texts(script: Script) -> Iterator[Text]:
    for call in script.nodes("call_expression"):
        yield from _css_in_call(script, call)
    for name, value in named_values(script):
        holder = value.parent
        target = holder.child_by_field_name("left") if holder else None
        if target and script.last_name(target.child_by_field_name("object")) == "style" and name != "cssText":
            yield from _entry(script, (name, script.start(target)), value, 0, "")
        elif re.fullmatch(_HOLDS_CSS, name):
            yield from declarations(script, value, unit="" if name == "sx" else "px")  # sx counts in the theme's steps
        elif target and name in ("textContent", "innerHTML") and "style" in script.field(target, "object").lower():
            yield from strings(script, value)
    for element in script.nodes("jsx_element"):
        if script.field(element.children[0], "name") == "style":
            contents = (child for child in element.named_children if child.type == "jsx_expression")
            yield from (text for child in contents for text in strings(script, child))


def _from_props(script: Script, template: Node) -> Iterator[Text]:
    """What the functions in a styled template give, as in `color: ${(props) => (props.on ? "red" : "blue")}`."""
    for hole in (part for part in template.named_children if part.type == "template_substitution"):
        if (function := hole.named_child(0) if hole.named_child_count else None) and function.type == "arrow_function":
            before = script.view.text[max(script.start(template), script.start(hole) - 200) : script.start(hole)]
            name = re.search(r"([\w-]+\s*:)[^;{}]*\Z", before)
            for text in filter(None, declarations(script, function)):
                yield ((name[1], text[0][1]), *text) if name else text


def _css_in_call(script: Script, call: Node) -> Iterator[Text]:
    name, given, function = script.callee(call), arguments(call), script.field(call, "function")
    if re.fullmatch(_MAKES_CSS, function) or name in _TAKES_CSS:
        if template := tagged_template(call):
            yield literal(script, template)
            yield from strings(script, template)
            yield from _from_props(script, template)
        yield from (text for node in given for text in declarations(script, node))
    elif name == "setProperty" and len(given) > 1:
        for key in filter(None, strings(script, given[0])):
            yield from _entry(script, (spelled(key), key[0][1]), given[1], 0, "")
    elif len(given) > 1 and (
        (name == "setAttribute" and script.text(given[0])[1:-1] == "style")
        or (function == "Object.assign" and script.last_name(given[0]) == "style")
    ):
        yield from declarations(script, given[1], unit="")
