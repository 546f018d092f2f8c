"""What an expression can evaluate to, as far as the text of its script tells. Nothing is run."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from htmleval.artifact.script.script import FUNCTIONS, Script, arguments, returned
from htmleval.artifact.source import Piece

if TYPE_CHECKING:
    from tree_sitter import Node

HOLE = "\ufffc"  # stands for what only run time can tell; it is valid in a tag name, a class and a CSS name
Text = tuple[Piece, ...]  # a string, in pieces that know their places

_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_PASS_THROUGH = ("ifDefined", "live", "freeze", "unsafeCSS", "styleMap", "classMap")
_HOLD_STATE = r"ref|shallowRef|reactive|shallowReactive|readonly|\$state(?:\.raw)?|\$derived|\$bindable"
_DERIVE_STATE = r"computed|\$derived\.by"
_KEEP_ITEMS = ("filter", "slice", "sort", "toSorted", "reverse", "toReversed")
_VISIT_ITEMS = ("map", "flatMap", "forEach")
_ADDS_WORDS = r"""\A[\w$]+\s*\+=\s*["'`] """
_ESCAPES = {"n": "\n", "t": "\t", "r": "\n", "\n": ""}
# Names can refer to each other in circles, or double their values at each step.
_MOST_STEPS = 2000
_MOST_DEPTH = 60
_LONGEST_TEXT = 2000  # in pieces


def spelled(text: Text) -> str:
    return "".join(piece for piece, _ in text)


def sources(script: Script, node: Node) -> list[Node | None]:
    """The expressions that can give the node its value. None is for no value, as when the left of `a && b` is false."""
    return _Search(script).sources(node, 0)


def strings(script: Script, node: Node) -> list[Text]:
    """Each string that the node can be. One with no pieces stands for no value."""
    return _Search(script).strings(node, 0)


def entries(script: Script, node: Node) -> Iterator[tuple[Piece, Node]]:
    """The keys and values of an object literal. A key that is computed or spread from elsewhere is a hole."""
    return _Search(script).entries(node, 0)


def sole_object(script: Script, node: Node) -> Node | None:
    """The object literal that an expression, or a spread such as `{...props}`, always stands for."""
    found = sources(script, spread_operand(node))
    return found[0] if len(found) == 1 and found[0] and found[0].type == "object" else None


def spread_operand(node: Node) -> Node:
    """`props` in `{...props}`."""
    while node.type in ("jsx_expression", "spread_element") and node.named_child_count:
        node = node.named_children[0]
    return node


def literal(script: Script, node: Node) -> Text:
    """A string or a template as written, with a hole for each substitution."""
    pieces = tuple(
        (HOLE, script.start(part)) if part.type == "template_substitution" else _fragment(script, part)
        for part in node.named_children
    )
    return pieces or (("", script.start(node)),)


def joined(parts: list[list[Text]]) -> list[Text]:
    """Parts put end to end. Each alternative of each part appears once: every combination would be too many."""
    count = max(map(len, parts), default=1)
    return [tuple(piece for part in parts for piece in part[n % len(part)]) for n in range(count)]


def _fragment(script: Script, node: Node) -> Piece:
    text = script.text(node)
    if node.type == "escape_sequence":
        code = re.fullmatch(r"\\[ux]\{?([0-9a-fA-F]{2,5})\}?", text)
        text = chr(int(code[1], 16)).encode(errors="replace").decode() if code else _ESCAPES.get(text[1], text[1])
    return text, script.start(node)


class _Search:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.steps = 0

    def sources(self, node: Node, depth: int) -> list[Node | None]:
        self.steps += 1
        nearer = self._step(node, depth + 1) if depth < _MOST_DEPTH and self.steps < _MOST_STEPS else [node]
        found = (end for near in nearer for end in ([near] if near in (None, node) else self.sources(near, depth + 1)))
        return list(dict.fromkeys(found))

    def _step(self, node: Node, depth: int) -> list[Node | None]:
        """One step towards the literals. The node itself means that the trail ends there."""
        field, operator = node.child_by_field_name, node.child_by_field_name("operator")
        match node.type, operator and operator.type:
            case kind, _ if kind in (*_WRAPPERS, "jsx_expression", "template_substitution"):
                return [node.named_child(0) if node.named_child_count else None]
            case "ternary_expression", _:
                return [field("consequence"), field("alternative")]
            case "binary_expression", "&&":
                return [field("right"), None]
            case "binary_expression", "||" | "??":
                return [field("left"), field("right")]
            case "null" | "undefined", _:
                return [None]
            case "identifier", _ if self.script.text(node) == "nothing":  # Lit's
                return [None]
            case "identifier" | "shorthand_property_identifier", _:
                name = self.script.declaration(node)
                return self._bound(name, node, depth) if name else [node]
            case "member_expression", _ if self._reads_a_ref(node):
                return [field("object")]
            case "member_expression" | "subscript_expression", _:
                key = field("property")
                return self._members([field("object")], key and self.script.text(key), node, depth)
            case "call_expression", _:
                return self._called(node, depth)
        return [node]

    def _called(self, call: Node, depth: int) -> list[Node | None]:
        name, function = self.script.callee(call), call.child_by_field_name("function")
        if name in _PASS_THROUGH and arguments(call):
            return [arguments(call)[0]]
        if self._makes(_HOLD_STATE, call):
            return [*arguments(call)[:1], *self._stored(call)]
        if (name == "useMemo" or self._makes(_DERIVE_STATE, call)) and arguments(call):
            return returned(arguments(call)[0]) if arguments(call)[0].type in FUNCTIONS else [call]
        if function is None:
            return [call]
        if name in _KEEP_ITEMS and function.type == "member_expression":
            return [function.child_by_field_name("object")]
        found = self.sources(function, depth)
        return [end for near in found for end in (returned(near) if near and near.type in FUNCTIONS else [call])]

    def _makes(self, state: str, call: Node) -> bool:
        return self.script.reads_state and re.fullmatch(state, self.script.field(call, "function")) is not None

    def _reads_a_ref(self, member: Node) -> bool:
        if not self.script.reads_state or self.script.field(member, "property") != "value":
            return False
        made = self.script.constant_value(member.named_children[0])
        return made is not None and self._makes("ref|shallowRef|computed", made)

    def _stored(self, call: Node) -> list[Node | None]:
        """What a ref is given later, by `name.value =`."""
        name = self.script.field(call.parent, "name") if call.parent else ""
        writes = (node for _, node in self.script.assignments.get(f"{name}.value", ()))
        return [node.child_by_field_name("right") for node in writes if node.type == "assignment_expression"]

    def _bound(self, pattern: Node, unknown: Node, depth: int) -> list[Node | None]:
        """What a name, or a pattern around it, is given where it is declared."""
        holder = pattern.parent
        if holder is None or holder.parent is None or depth > _MOST_DEPTH:
            return [unknown]
        field = holder.child_by_field_name
        match holder.type:
            case "function_declaration":
                return [holder]
            case "variable_declarator":
                is_constant = self.script.text(holder.parent.children[0]) == "const"
                return [field("value")] if is_constant else [field("value"), *self._assigned(pattern), unknown]
            case "object_pattern":
                key = field("key") or pattern.child_by_field_name("key") or pattern.child_by_field_name("left")
                whole = self._bound(holder, unknown, depth + 1)
                return self._members(whole, self.script.text(key or pattern), unknown, depth)
            case "pair_pattern":
                return self._bound(holder, unknown, depth + 1)
            case "object_assignment_pattern" | "assignment_pattern":
                return [*self._bound(holder, unknown, depth + 1), field("right")]
            case "required_parameter" if holder.prev_named_sibling is None:
                return self._items(holder.parent.parent, unknown, depth)
            case "arrow_function":
                return self._items(holder, unknown, depth)
        return [unknown]

    def _assigned(self, declared: Node) -> list[Node | None]:
        """What a variable is given later, by `=`, or as more words by `+=`."""
        return [
            assignment.child_by_field_name("right")
            for target, assignment in self.script.assignments.get(self.script.text(declared), ())
            if self.script.declaration(target) == declared
            and (assignment.type == "assignment_expression" or re.search(_ADDS_WORDS, self.script.text(assignment)))
        ]

    def _items(self, callback: Node | None, unknown: Node, depth: int) -> list[Node | None]:
        """The first parameter of a callback such as `map`'s is each item of the list."""
        call = callback and callback.parent and callback.parent.parent
        method = call and call.child_by_field_name("function")
        if not call or not method or self.script.callee(call) not in _VISIT_ITEMS:
            return [unknown]
        return self._members([method.child_by_field_name("object")], None, unknown, depth)

    def _members(self, owners: list[Node | None], key: str | None, unknown: Node, depth: int) -> list[Node | None]:
        """With no key, every member."""
        found: list[Node | None] = []
        for near in owners:
            for owner in self.sources(near, depth) if near and near != unknown else [unknown]:
                if owner and owner.type == "object":
                    pairs = self.entries(owner, depth)
                    found += [value for (name, _), value in pairs if key in (None, name)] or [unknown]
                elif owner and owner.type == "array" and key is None:
                    found += owner.named_children or [unknown]
                else:
                    found.append(unknown)
        return found

    def entries(self, node: Node, depth: int) -> Iterator[tuple[Piece, Node]]:
        script = self.script
        for member in node.named_children:
            key, value = member.child_by_field_name("key"), member.child_by_field_name("value")
            if member.type == "shorthand_property_identifier":
                yield (script.text(member), script.start(member)), member
            elif member.type == "spread_element":
                for spread in filter(None, self.sources(member.named_children[0], depth + 1)):
                    can_enter = spread.type == "object" and depth < _MOST_DEPTH
                    yield from (
                        self.entries(spread, depth + 1) if can_enter else [((HOLE, script.start(member)), member)]
                    )
            elif key and value and key.type in ("string", "computed_property_name"):
                names = self.strings(key if key.type == "string" else key.named_children[0], depth + 1)
                yield from (((spelled(name), name[0][1]), value) for name in names if name)
            elif key and value:
                yield (script.text(key), script.start(key)), value

    def strings(self, node: Node, depth: int) -> list[Text]:
        found = (text for source in self.sources(node, depth) for text in self._written(source, depth + 1))
        return list(dict.fromkeys(found))

    def _written(self, node: Node | None, depth: int) -> list[Text]:
        if node is None:
            return [()]
        script, unknown = self.script, ((HOLE, self.script.start(node)),)
        operator = node.child_by_field_name("operator")
        if node.type == "string" or (node.type == "template_string" and not node.named_child_count):
            return [literal(script, node)]
        if node.type in ("true", "false") or re.fullmatch(r"-?[\d.]+", script.text(node)):
            return [((script.text(node), script.start(node)),)]
        is_sum = node.type == "binary_expression" and operator is not None and operator.type == "+"
        if depth >= _MOST_DEPTH or not (is_sum or node.type == "template_string"):
            return [unknown]
        parts: list[list[Text]] = [
            [(_fragment(script, part),)]
            if part.type in ("string_fragment", "escape_sequence")
            else self.strings(part, depth) or [unknown]
            for part in node.named_children
        ]
        if is_sum and all(re.fullmatch(rf"[-\d.{HOLE}]+", spelled(text)) for part in parts for text in part):
            return [unknown]  # it may be arithmetic
        return [text if len(text) < _LONGEST_TEXT else unknown for text in joined(parts)]
