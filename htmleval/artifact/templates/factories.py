"""Elements that are made by a call: `createElement("p", props, child)`, `h("p", child)` or `_jsx("p", {children})`."""

import re
from typing import TYPE_CHECKING, NamedTuple

from htmleval.artifact.script.imports import origin
from htmleval.artifact.script.script import Script, arguments
from htmleval.artifact.script.values import HOLE, entries, sources
from htmleval.artifact.templates.tags import is_component

if TYPE_CHECKING:
    from tree_sitter import Node

_FACTORY = r"(?:(?:React|[Pp]react|Vue)\.)?(?:createElement|h)"
# What compilers make of JSX. The children are a prop, and the arguments after the props are not shown.
_COMPILED = r"jsxs?|jsxDEV"
_RUNTIME_MODULE = r"\bjsx-(?:dev-)?runtime\b"
_MERGES_PROPS = ("assign", "__assign", "_extends", "_objectSpread", "__spreadValues", "__spreadProps")
_NEVER_PROPS = ("string", "template_string", "number", "array", "arrow_function")


class Made(NamedTuple):
    name: str
    reference: Node | None  # the name, where it is an expression
    props: list[Node]  # objects, of which a later one overrides an earlier
    children: list[Node]


def is_factory_call(script: Script, call: Node) -> bool:
    """A function that the script defines itself is none, whatever its name."""
    function = call.child_by_field_name("function")
    if function is None or not arguments(call):
        return False
    if (imported := origin(script, function)) and imported.path[-1:] in (("createElement",), ("h",)):
        return True
    meanings = sources(script, function) if function.type == "identifier" else [function]
    return any(re.fullmatch(_FACTORY, script.text(meaning)) for meaning in meanings) or _is_compiled(script, call)


def _is_compiled(script: Script, call: Node) -> bool:
    function = call.named_children[0]
    if (imported := origin(script, function)) and imported.path:
        return bool(re.search(_RUNTIME_MODULE, imported.module) and re.fullmatch(_COMPILED, imported.path[-1]))
    return bool(re.fullmatch(f"_(?:{_COMPILED})", script.text(function))) and not script.declaration(function)


def is_vues(script: Script, call: Node) -> bool:
    """Nuxt supplies `h` with no import, or from `#imports`."""
    function = call.named_children[0]
    if imported := origin(script, function):
        return "vue" in imported.module or imported.module == "#imports"
    return script.text(function) in ("h", "Vue.h") and not script.declaration(function)


def made_by(script: Script, call: Node) -> Made:
    kind, *rest = arguments(call)
    if _is_compiled(script, call):
        props, given = _merged(script, rest[:1]), []
    elif rest and (rest[0].type in _NEVER_PROPS or script.callee(rest[0]) == script.callee(call)):
        props, given = [], rest  # Vue lets the props be left out
    else:
        props, given = _merged(script, rest[:1]), rest[1:]
    given = given or _children_among(script, props)
    children = [child for one in given for child in (one.named_children if one.type == "array" else [one])]
    written = script.text(kind)
    if kind.type in ("string", "template_string") and (tag := re.fullmatch(r".([a-z][\w-]*).", written)):
        return Made(tag[1], None, props, children)
    if re.fullmatch(r"(?:[\w$]+\.|_)Fragment", written):
        return Made("Fragment", None, props, children)
    is_named = re.fullmatch(r"[\w.]+", written) and is_component(written)
    return Made(written if is_named else HOLE, kind, props, children)


def _merged(script: Script, props: list[Node]) -> list[Node]:
    """For an old browser, a compiler turns a spread into a call such as `Object.assign({}, a, b)`."""
    found = []
    for node in props:
        is_merge = node.type == "call_expression" and script.callee(node) in _MERGES_PROPS
        found += _merged(script, arguments(node)) if is_merge else [node]
    return found


def _children_among(script: Script, props: list[Node]) -> list[Node]:
    """Only those that are written in the call itself."""
    objects = (node for node in props if node.type == "object")
    pairs = ((node, key, value) for node in objects for (key, _), value in entries(script, node))
    return [value for node, key, value in pairs if key == "children" and value.parent in node.children][-1:]
