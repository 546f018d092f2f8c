"""Syntax trees of JavaScript, TypeScript and JSX, from tree-sitter, which is imported on first use."""

import re
import time
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from htmleval.artifact.filetypes import WITHOUT_JSX
from htmleval.errors import CandidateError
from htmleval.limits import PARSE_SECONDS

if TYPE_CHECKING:
    from tree_sitter import Language, Node

_CHUNK = 4096
_LONE_AMPERSAND = r"&(?<!&&)(?!&|#?\w+;)"


def parse(code: str, language: str) -> Node:
    """The root node. `start_byte` and `end_byte` are offsets of `code`: slice that, and never read `Node.text`."""
    from tree_sitter import Parser

    data, deadline = _stand_in(code), time.thread_time() + PARSE_SECONDS

    def read(offset: int, _: object) -> bytes:
        # Recovering from errors can take quadratic time. An early end of the input stops it.
        return data[offset : offset + _CHUNK] if time.thread_time() < deadline else b""

    root = Parser(_grammar(jsx=language not in WITHOUT_JSX)).parse(read).root_node
    if time.thread_time() >= deadline:
        raise CandidateError(f"a script of {len(code):,} characters took over {PARSE_SECONDS} s to parse. Trim it.")
    return root


def walk(root: Node) -> Iterator[Node]:
    """Every node in source order. It is iterative, since code can nest deeply."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(node.children)


def is_cut_off(code: str, language: str) -> bool:
    """Whether the code, without its comments, stops in mid-construct."""
    code = code.rstrip()
    root = parse(code, language)
    if not root.has_error:
        return False
    # The grammar can lack some syntax, and then fails up to the end. So code that ends as whole files do is trusted.
    last_line = code.rpartition("\n")[2]
    if not last_line[0].isspace() and last_line.endswith(("}", ")", ";")):
        return False
    return _ends_in_error(root) or _leaves_a_bracket_open(root)


def _ends_in_error(node: Node) -> bool:
    while not (node.is_error or node.is_missing):
        if not node.child_count:
            return False
        node = node.children[-1]
    return True


def _leaves_a_bracket_open(root: Node) -> bool:
    tokens = [node.type for node in walk(root) if not node.is_missing]
    return sum(map(tokens.count, ("(", "[", "{", "${"))) > sum(map(tokens.count, (")", "]", "}")))


@cache
def _grammar(*, jsx: bool) -> Language:
    import tree_sitter_typescript as grammars
    from tree_sitter import Language

    return Language(grammars.language_tsx() if jsx else grammars.language_typescript())


def _stand_in(code: str) -> bytes:
    """The same syntax in one byte a character. The grammar rejects a lone & in JSX text; | fits wherever & does."""
    if not code.isascii():
        code = re.sub(r"[^\0-\x7f]", _ascii_like, code)
    return re.sub(_LONE_AMPERSAND, "|", code).encode()


def _ascii_like(found: re.Match[str]) -> str:
    if found[0] in "\u2028\u2029":
        return "\n"
    return " " if found[0].isspace() or found[0] == "\ufeff" else "_"
