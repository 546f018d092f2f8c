"""Code that can never run. Where there is any doubt, code counts as live."""

from collections import defaultdict
from typing import TYPE_CHECKING

from htmleval.artifact.script.script import FUNCTIONS, Script, ancestors

if TYPE_CHECKING:
    from tree_sitter import Node

_LITERALS = {"true": True, "1": True, "false": False, "0": False, "null": False, "undefined": False}
_WRAP_A_COMPONENT = ("memo", "forwardRef")
_ONLY_TYPES = ("type_alias_declaration", "interface_declaration")
_MOST_DEPTH = 8


def is_dead(script: Script, node: Node) -> bool:
    return is_ruled_out(script, node) or not unused_components(script).isdisjoint(ancestors(node))


def is_ruled_out(script: Script, node: Node) -> bool:
    """Whether it is in a branch that a constant condition never takes, as in `false && node`."""
    for holder in ancestors(node):
        if node == _branch_not_taken(script, holder):
            return True
        node = holder
    return False


def _branch_not_taken(script: Script, choice: Node) -> Node | None:
    field = choice.child_by_field_name
    if choice.type in ("ternary_expression", "if_statement"):
        holds = truth(script, field("condition"))
        return None if holds is None else field("alternative" if holds else "consequence")
    if choice.type == "binary_expression" and (operator := script.field(choice, "operator")) in ("&&", "||"):
        return field("right") if truth(script, field("left")) is (operator == "||") else None
    return None


def truth(script: Script, node: Node | None, depth: int = 0) -> bool | None:
    """None where only run time can tell. An object's members can change, so they are not followed."""
    if node is None or node.has_error or depth > _MOST_DEPTH:
        return None
    field = node.child_by_field_name
    match node.type, script.field(node, "operator"):
        case "parenthesized_expression" | "as_expression" | "satisfies_expression", _:
            return truth(script, node.named_children[0], depth + 1)
        case "unary_expression", "!":
            holds = truth(script, field("argument"), depth + 1)
            return None if holds is None else not holds
        case "binary_expression", "&&" | "||" as operator:
            sides = {truth(script, field(side), depth + 1) for side in ("left", "right")}
            decisive = operator == "||"
            return decisive if decisive in sides else None if None in sides else not decisive
        case "identifier", _:
            home, name = script.outer_declaration(node) or (script, node)
            return truth(home, home.constant_value(name), depth + 1)
        case "string", _:
            return node.named_child_count > 0
    return _LITERALS.get(script.text(node))


def unused_components(script: Script) -> set[Node]:
    """The declarations of those that are not exported, and that no live code names.

    A script that exports and renders nothing has none: any of its components may be the one that is meant.
    """
    if not _has_an_entry(script):
        return set()
    declarations = script.nodes("function_declaration", "class_declaration", "variable_declarator")
    local = {node: script.field(node, "name") for node in declarations if _is_local_component(script, node)}
    names = set(local.values())
    named_by: dict[str | None, set[str]] = defaultdict(set)  # None is for the code outside them all
    for use in script.nodes("identifier", "shorthand_property_identifier"):
        if script.text(use) in names and use.parent not in local and not is_ruled_out(script, use):
            named_by[next((local[near] for near in ancestors(use) if near in local), None)].add(script.text(use))
    used, pending = set[str](), list(named_by[None])
    while pending:
        used.add(name := pending.pop())
        pending += named_by.pop(name, ())
    return {node for node, name in local.items() if name not in used}


def _has_an_entry(script: Script) -> bool:
    exports = (node.named_children[-1] for node in script.nodes("export_statement") if node.named_child_count)
    if any(exported.type not in _ONLY_TYPES for exported in exports):
        return True
    renders = (call for call in script.nodes("call_expression") if script.callee(call) == "render")
    return any(all(near.type not in FUNCTIONS for near in ancestors(call)) for call in renders)


def _is_local_component(script: Script, declaration: Node) -> bool:
    statement: Node | None = declaration
    if declaration.type == "variable_declarator":
        statement, value = declaration.parent, declaration.child_by_field_name("value")
        if value is None or not (value.type in FUNCTIONS or script.callee(value) in _WRAP_A_COMPONENT):
            return False
    is_exported = statement is not None and statement.parent is not None and statement.parent.type == "export_statement"
    is_registered = declaration.child_by_field_name("decorator") is not None
    return script.field(declaration, "name")[:1].isupper() and not is_exported and not is_registered
