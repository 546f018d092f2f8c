"""Whether a string of the code is shown to a reader, found by following its value towards the markup."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from htmleval.artifact.script.imports import origin
from htmleval.artifact.script.script import FUNCTIONS, Script, ancestors, arguments

if TYPE_CHECKING:
    from tree_sitter import Node


class Shown(IntEnum):
    NEVER = 0
    MAYBE = 1  # the value goes where it cannot be followed, such as into a library
    YES = 2


_WORDY_PROP = (
    r"(?i).*(?:label|title|text|message|description|placeholder|caption|heading|header|content|tooltip|html)"
    r"|alt|children|error|hint|legend|data|items|options|columns|rows"
)
_SILENT_PROP = (
    r"(?i)data-.*|class.*|.*(?:classname|style|color)|id|key|ref|type|role|href|to|src|target|rel|for|htmlfor|slot"
    r"|variant|size|as|sx|autocomplete|hidden|disabled|v-(?:if|else-if|show)"
)
_ATTRIBUTE_BEFORE = r"""\s[:.?@]?([\w-]+)=(?:"[^"<>]*|'[^'<>]*|\{)?\Z"""
_SILENT_CALL = r"(?:window\.)?(?:console\.\w+|(?:local|session)Storage\.\w+|fetch|require|import)"
_TESTS = r"includes|startsWith|endsWith|indexOf|has|test|some|every|findIndex|length|querySelector\w*|getElement\w+"
_GIVES_BACK = r"use(?:State|Memo|Callback|Ref)|ref|reactive|computed|signal|\$state|\$derived|freeze|values|entries"
_LISTS_KEYS = r"Object\.(?:keys|entries)\("
_SETS_TEXT = ("textContent", "innerText", "innerHTML")
_CARRIERS = (
    *("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "await_expression"),
    *("array", "object", "spread_element", "template_string", "ternary_expression", "binary_expression"),
)
_DEAD_ENDS = ("expression_statement", "literal_type", "import_statement", "unary_expression")
_DECIDING_FIELDS = ("condition", "key", "index", "source")
_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_MOST_STEPS = 2000


class _Value(NamedTuple):
    """An expression that holds the string. `keys` are those of the objects that the string was put in."""

    script: Script
    node: Node
    keys: frozenset[str] = frozenset()

    def at(self, node: Node, *keys: str) -> _Value:
        return _Value(self.script, node, self.keys.union(keys))


Steps = Iterator[_Value | Shown]


def shown_as_prop(name: str) -> Shown:
    if re.fullmatch(_SILENT_PROP, name):
        return Shown.NEVER
    return Shown.YES if re.fullmatch(_WORDY_PROP, name) else Shown.MAYBE


def shown(script: Script, string: Node, scripts: Sequence[Script]) -> Shown:
    """`scripts` are all those of the artifact, which an export or a template can take the value to."""
    best, pending, seen = Shown.NEVER, [_Value(script, string)], set[_Value]()
    while pending and best is not Shown.YES:
        if len(seen) > _MOST_STEPS:
            return Shown.MAYBE
        for step in _next_steps(pending.pop(), scripts):
            if isinstance(step, Shown):
                best = max(best, step)
            elif step not in seen:
                seen.add(step)
                pending.append(step)
    return best


def _next_steps(value: _Value, scripts: Sequence[Script]) -> Steps:
    script, node, holder = value.script, value.node, value.node.parent
    if script.is_expression and node == script.expression:
        yield _in_template(script, script.start(node) + 1)  # past the bracket that the parser was given
    elif holder and node == holder.child_by_field_name("key") and re.search(_LISTS_KEYS, script.view.text):
        yield Shown.MAYBE
    elif holder is None or holder.type in _DEAD_ENDS or _only_decides(script, node, holder):
        return
    elif holder.type in _CARRIERS:
        yield value.at(holder)
    elif holder.type == "import_specifier":
        yield from _uses(value.at(holder.named_children[-1]), [script])
    elif holder.type == "pair":
        yield value.at(holder, script.field(holder, "key").strip("\"'"))
    elif holder.type in ("jsx_expression", "jsx_attribute", "jsx_element", "template_substitution"):
        yield from _in_markup(value, holder, scripts)
    elif holder.type in ("member_expression", "subscript_expression", "call_expression"):
        yield from _read_from(value, holder, scripts)
    elif holder.type == "arguments" and holder.parent:
        yield from _passed(value, holder.parent, scripts)
    elif holder.type in ("return_statement", "arrow_function"):
        function = next((near for near in ancestors(node) if near.type in FUNCTIONS), holder)
        name = function.child_by_field_name("name")
        yield from _given_to(value.at(name), scripts) if name else [value.at(function)]
    elif re.search("declarator|assignment|field_definition|parameter$", holder.type):
        target = next(filter(None, map(holder.child_by_field_name, ("name", "left", "pattern"))), node)
        yield from _given_to(value.at(target), scripts) if target != node else ()
    else:
        yield Shown.MAYBE


def _only_decides(script: Script, node: Node, holder: Node) -> bool:
    """As a condition, a key or one side of a comparison does."""
    if holder.type == "binary_expression":
        operator = script.field(holder, "operator")
        return operator not in ("+", "||", "??") and (operator, node) != ("&&", holder.child_by_field_name("right"))
    return holder.type == "switch_case" or node in map(holder.child_by_field_name, _DECIDING_FIELDS)


def _in_template(script: Script, offset: int) -> Shown:
    """For an expression of Lit, Vue or Svelte, which stands in an attribute or else among the text."""
    attribute = re.search(_ATTRIBUTE_BEFORE, script.view.text[max(offset - 300, 0) : offset])
    return shown_as_prop(attribute[1]) if attribute else Shown.YES


def _in_markup(value: _Value, holder: Node, scripts: Sequence[Script]) -> Steps:
    script, outer = value.script, holder.parent
    if outer is None or outer.parent is None:
        yield Shown.MAYBE
    elif holder.type == "template_substitution":
        is_tagged = outer.parent.type == "call_expression" and script.callee(outer.parent) in ("html", "svg")
        yield _in_template(script, script.start(holder)) if is_tagged else value.at(outer)
    elif holder.type == "jsx_attribute":
        prop = script.text(holder.children[0])
        if component := _own_function(script, outer.child_by_field_name("name")):
            yield from (step for part in _parameters(component) for step in _given_to(value.at(part, prop), scripts))
        else:
            yield shown_as_prop(prop)
    elif outer.type == "jsx_attribute":
        yield value.at(holder)
    elif outer.type != "jsx_element":  # a spread of props
        yield max(map(shown_as_prop, value.keys), default=Shown.MAYBE)
    else:
        tags = (near.children[0] for near in ancestors(holder) if near.type == "jsx_element")
        is_hidden = any(script.text(part) == "hidden" for tag in tags for part in tag.named_children)
        yield Shown.NEVER if is_hidden else Shown.YES


def _read_from(value: _Value, holder: Node, scripts: Sequence[Script]) -> Steps:
    """A member of the value, or the result of calling it. A method such as `map` hands it to a callback too."""
    script, call = value.script, holder.parent
    name = script.field(holder, "property")
    if re.fullmatch(_TESTS, name):
        return
    if name and call and call.child_by_field_name("function") == holder:
        yield value.at(call)
        for callback in filter(None, (_own_function(script, given) for given in arguments(call))):
            yield from (step for part in _parameters(callback)[:1] for step in _given_to(value.at(part), scripts))
    elif not name or not value.keys or name in (*value.keys, "current", "value"):
        yield value.at(holder)


def _passed(value: _Value, call: Node, scripts: Sequence[Script]) -> Steps:
    script, function = value.script, call.child_by_field_name("function")
    name = script.callee(call)
    if re.fullmatch(_SILENT_CALL, script.text(function)) or re.fullmatch(_TESTS, name):
        return
    declared = script.declaration(function) if function and function.type == "identifier" else None
    if own := _own_function(script, function):
        for part in _parameters(own)[arguments(call).index(value.node) :][:1]:
            yield from _given_to(value.at(part), scripts)
    elif declared and declared.parent and declared.parent.type == "array_pattern":  # the setter of a state
        yield from _given_to(value.at(declared.parent.named_children[0]), scripts)
    elif re.fullmatch(_GIVES_BACK, name) or name in ("map", "flatMap", "concat"):
        yield value.at(call)
    else:
        yield Shown.MAYBE


def _given_to(target: _Value, scripts: Sequence[Script]) -> Steps:
    """Each use of the names in a pattern, or of the member that is assigned."""
    script, node = target.script, target.node
    if node.type in _NAMES:
        yield from _uses(target, scripts)
    elif node.type in ("member_expression", "property_identifier"):
        name = script.last_name(node)
        yield Shown.YES if name in _SETS_TEXT else Shown.MAYBE
        if (owner := node.child_by_field_name("object")) and owner.type == "identifier":
            is_ref = name in ("current", "value")
            yield from _uses(target.at(owner) if is_ref else target.at(owner, name), scripts)
        written = script.text(node) if node.type == "member_expression" else f"this.{name}"
        yield from (target.at(use) for use in script.nodes("member_expression") if script.text(use) == written)
    elif node.type == "object_pattern":
        for part in node.named_children:
            key = script.field(part, "key") or script.field(part, "left") or script.text(part)
            if not target.keys or key in target.keys or part.type == "rest_pattern":
                yield from _given_to(target.at(part.child_by_field_name("value") or part), scripts)
    elif node.type.endswith(("_pattern", "_parameter")):
        parts = node.named_children if node.type == "array_pattern" else node.named_children[:1]
        yield from (step for part in parts for step in _given_to(target.at(part), scripts))
    else:
        yield Shown.MAYBE


def _uses(target: _Value, scripts: Sequence[Script]) -> Steps:
    name, declared = target.script.text(target.node), target.script.declaration(target.node)
    is_top_level = declared == target.script.top_level(name)
    for script in scripts if is_top_level else [target.script]:
        for use in (node for node in script.nodes(*_NAMES[:2]) if script.text(node) == name):
            found = script.declaration(use)
            is_from_outside = found is None or any(near.type == "import_statement" for near in ancestors(found))
            if use != found and (found == declared if script is target.script else is_from_outside):
                yield _Value(script, use, target.keys | ({name} if use.type != "identifier" else set()))
        if script is not target.script:  # through `import * as`
            members = (node for node in script.nodes("member_expression") if script.last_name(node) == name)
            yield from (_Value(script, node, target.keys) for node in members if origin(script, node))
    # The loops of Vue and Svelte are not parsed as expressions.
    loop = rf"""(?:v-for="[^"]*\s(?:in|of)|\{{#each)\s+{re.escape(name)}\b"""
    templates = {script.view for script in scripts if script.is_expression}
    if is_top_level and any(re.search(loop, template.text) for template in templates):
        yield Shown.YES


def _own_function(script: Script, node: Node | None) -> Node | None:
    """The function that an expression is, or that it names in the same script."""
    if node and node.type == "identifier" and (declared := script.declaration(node)) and declared.parent:
        is_named_by_it = declared.parent.child_by_field_name("name") == declared
        node = declared.parent.child_by_field_name("value") or declared.parent if is_named_by_it else None
    return node if node and node.type in FUNCTIONS else None


def _parameters(function: Node) -> list[Node]:
    if listed := function.child_by_field_name("parameters"):
        return listed.named_children
    return [lone] if (lone := function.child_by_field_name("parameter")) else []
