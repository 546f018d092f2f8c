"""The values of a candidate's expressions, spelled as TypeScript. What only run time can tell is of any type."""

import json
import re
from typing import TYPE_CHECKING

from htmleval.artifact.script.linking import Linker
from htmleval.artifact.script.script import Term
from htmleval.artifact.script.values import HOLE, entries, spelled, strings
from htmleval.kits.typescript import UNKNOWN

if TYPE_CHECKING:
    from tree_sitter import Node

IDENTIFIER = r"[A-Za-z_$][\w$]*"
_MOST_DEPTH = 5
_MOST_VALUES = 12


def literals(term: Term, linker: Linker, depth: int = 0) -> list[str]:
    """Each value that the expression can have."""
    found = (code for source in linker.sources(term) if source for code in _codes(source, linker, depth))
    return list(dict.fromkeys(found))[:_MOST_VALUES] or [UNKNOWN]


def sole_literal(term: Term, linker: Linker, depth: int = 0) -> str:
    codes = literals(term, linker, depth)
    return codes[0] if len(codes) == 1 else UNKNOWN


def string_literal(text: str) -> str:
    return UNKNOWN if HOLE in text else json.dumps(text)


def _codes(term: Term, linker: Linker, depth: int) -> list[str]:
    script, node = term

    def inner(part: Node) -> str:
        return sole_literal(Term(script, part), linker, depth + 1)

    if node.type in ("true", "false") or re.fullmatch(r"-?(?:0|[1-9]\d*)(?:\.\d+)?", script.text(node)):
        return [script.text(node)]
    if node.type in ("string", "template_string"):
        return [string_literal(spelled(text)) for text in strings(script, node)]
    if node.type == "array" and depth < _MOST_DEPTH and node.named_child_count <= _MOST_VALUES:
        return [f"[{', '.join(map(inner, node.named_children))}]"]
    # TypeScript lets an object have more keys than are asked for, unless it is written in place.
    if node.type == "object" and depth < _MOST_DEPTH and _is_in_place(node):
        pairs = {key: inner(value) for (key, _), value in entries(script, node)}
        if len(pairs) == node.named_child_count and not any(HOLE in key for key in pairs):
            return ["{" + ", ".join(f"{_key(key)}: {code}" for key, code in pairs.items()) + "}"]
    return [UNKNOWN]


def _is_in_place(node: Node) -> bool:
    holder = node.parent
    while holder and holder.type in ("pair", "object", "array", "ternary_expression", "parenthesized_expression"):
        holder = holder.parent
    return holder is not None and holder.type in ("jsx_expression", "arguments")


def _key(name: str) -> str:
    """The compiler suggests a near name only for a key with no quotes."""
    return name if re.fullmatch(IDENTIFIER, name) else json.dumps(name)
