"""A parsed script: its nodes, their places, and where each of its names is declared."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from htmleval.artifact.script.syntax import parse, walk
from htmleval.artifact.source import Span, View

if TYPE_CHECKING:
    from tree_sitter import Node

FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_SCOPES = (*FUNCTIONS, "statement_block", "program", "for_statement", "for_in_statement", "catch_clause")
# For each kind of node that declares names, the field that holds them.
_DECLARING_FIELD = {
    "variable_declarator": "name",
    "function_declaration": "name",
    "class_declaration": "name",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
    "arrow_function": "parameter",
    "catch_clause": "parameter",
    "for_in_statement": "left",
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "import_specifier": "alias",
}
_LISTS_OF_NAMES = ("object_pattern", "array_pattern", "rest_pattern", "import_clause", "namespace_import")
_NAMES = ("identifier", "type_identifier", "shorthand_property_identifier_pattern")


class Term(NamedTuple):
    """A node, with the script that it is in."""

    script: Script
    node: Node


Lookup = Callable[[str], Term | None]


class Script:
    """A whole view, or with `expression` one expression in it. Offsets are those of the view either way."""

    reads_state = False  # whether `ref("a")` stands for "a", though it can come to hold anything

    def __init__(self, view: View, expression: Span | None = None, outer: Lookup | None = None) -> None:
        """`outer` finds where a component's script declares a name that an expression of its template uses."""
        self.outer = outer
        self.view, self.is_expression = view, expression is not None
        self._code = f"({view.text[slice(*expression)]})" if expression else view.text
        self._shift = expression[0] - 1 if expression else 0
        self.root = parse(self._code, "tsx")
        if self.root.has_error and not (without_jsx := parse(self._code, "ts")).has_error:
            self.root = without_jsx

    @property
    def expression(self) -> Node:
        """For a script that is one expression."""
        node = self.root
        while node.type in ("program", "expression_statement") and node.named_child_count:
            node = node.named_children[0]
        return node

    def start(self, node: Node) -> int:
        return node.start_byte + self._shift

    def end(self, node: Node) -> int:
        return node.end_byte + self._shift

    def text(self, node: Node | None) -> str:
        return self._code[node.start_byte : node.end_byte] if node else ""

    def field(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))

    def last_name(self, node: Node | None) -> str:
        """`c` for `a.b.c`."""
        return self.field(node, "property") if node and node.type == "member_expression" else self.text(node)

    def callee(self, call: Node) -> str:
        """The last name of the function that is called, or of the template's tag."""
        return self.last_name(call.child_by_field_name("function"))

    def nodes(self, *types: str) -> list[Node]:
        """In source order."""
        return sorted((node for kind in types for node in self._by_type.get(kind, ())), key=self.start)

    @cached_property
    def _by_type(self) -> dict[str, list[Node]]:
        found = defaultdict(list)
        for node in walk(self.root):
            if node.is_named:
                found[node.type].append(node)
        return found

    def declaration(self, name: Node) -> Node | None:
        """The name where it is declared, in the innermost scope around this use."""
        visible = [
            (scope.start_byte, declared)
            for scope, declared in self._declarations.get(self.text(name), ())
            if scope.start_byte <= name.start_byte < scope.end_byte
        ]
        return max(visible, key=lambda found: found[0])[1] if visible else None

    def constant_value(self, name: Node) -> Node | None:
        """What a name is given, if it is declared by `const`."""
        declared = self.declaration(name)
        declarator = declared.parent if declared else None
        if declarator and declarator.parent and self.field(declarator.parent, "kind") == "const":
            return declarator.child_by_field_name("value")
        return None

    def outer_declaration(self, name: Node) -> Term | None:
        is_free = name.type in ("identifier", "shorthand_property_identifier") and not self.declaration(name)
        return self.outer(self.text(name)) if self.outer and is_free else None

    @cached_property
    def assignments(self) -> dict[str, list[tuple[Node, Node]]]:
        """By the name of a variable or a member, each place where it is assigned to, with the whole assignment."""
        found = defaultdict(list)
        for node in self.nodes("assignment_expression", "augmented_assignment_expression"):
            if (target := node.named_children[0]).type in ("identifier", "member_expression"):
                found[self.text(target)].append((target, node))
        return found

    def top_level(self, name: str) -> Node | None:
        """Where the name is declared outside every function."""
        return next((declared for scope, declared in self._declarations.get(name, ()) if scope == self.root), None)

    @cached_property
    def _declarations(self) -> dict[str, list[tuple[Node, Node]]]:
        found = defaultdict(list)
        pending = [(self.root, self.root)]
        while pending:
            node, outer = pending.pop()
            inner = node if node.type in _SCOPES else outer
            for name in _declared_by(node):
                found[self.text(name)].append((outer if node.type == "function_declaration" else inner, name))
            pending += [(child, inner) for child in node.named_children]
        return found


def _declared_by(node: Node) -> list[Node]:
    if node.type in _LISTS_OF_NAMES:
        return [child for child in node.named_children if child.type in _NAMES]
    name = node.child_by_field_name(_DECLARING_FIELD[node.type]) if node.type in _DECLARING_FIELD else None
    if node.type == "import_specifier":
        name = name or node.child_by_field_name("name")
    return [name] if name and name.type in _NAMES else []


def arguments(call: Node) -> list[Node]:
    given = call.child_by_field_name("arguments")
    return given.named_children if given and given.type == "arguments" else []


def tagged_template(call: Node) -> Node | None:
    given = call.child_by_field_name("arguments")
    return given if given and given.type == "template_string" else None


def returned(function: Node) -> list[Node | None]:
    body = function.child_by_field_name("body")
    if body is None or body.type != "statement_block":
        return [body]
    found: list[Node | None] = []
    pending = [body]
    while pending:
        node = pending.pop()
        if node.type == "return_statement":
            found.append(node.named_child(0) if node.named_child_count else None)
        elif node.type not in FUNCTIONS:
            pending += reversed(node.named_children)
    return found or [None]


def ancestors(node: Node) -> Iterator[Node]:
    while (parent := node.parent) is not None:
        yield (node := parent)
