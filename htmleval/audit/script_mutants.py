"""Mutants of a page's scripts: it still looks right, and no longer works."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from htmleval.artifact import Document, Page
from htmleval.artifact.script.syntax import parse, walk
from htmleval.artifact.source import Source, Span, View
from htmleval.audit.mutant import TRACE, Edit, Mutant, Operator

if TYPE_CHECKING:
    from tree_sitter import Node

_HEALTHY = ({"healthy": True},)
_CALLABLES = ("arrow_function", "function_expression", "identifier")
_FUNCTIONS = ("function_declaration", "generator_function_declaration")


def script_mutants(document: Document) -> Iterator[Mutant]:
    source = document.source
    handlers = list(_handler_attributes(document)) if isinstance(document, Page) else []
    for name, (start, end) in handlers:
        edits, traced = (Edit(start, end, ""),), (Edit(start, end, f'{name}="{TRACE}"'),)
        yield Mutant("dead-listener", source, f"the {name} handler is gone", edits, traced)
    used = _names_used(document)
    for script in document.scripts():
        if not script.text.strip():
            continue
        start = script.source_offset(0)
        inside = list(_inner_mutants(source, script, used))
        if not any(first <= start < last for _, (first, last) in handlers):
            yield from _whole_script_mutants(source, script, has_listeners=bool(handlers or inside))
        yield from inside


def _handler_attributes(page: Page) -> Iterator[tuple[str, Span]]:
    for element in page.tree.elements():
        for name, span in element.source_location.attrs.items() if element.source_location else ():
            if name.startswith("on") and (element.attr(name) or "").strip():
                yield name, _in_source(page.content, span.start_offset, span.end_offset)


def _in_source(view: View, start: int, end: int) -> Span:
    return view.source_offset(start), view.source_offset(end - 1) + 1


def _whole_script_mutants(source: Source, script: View, *, has_listeners: bool) -> Iterator[Mutant]:
    code = script.text
    start, end = _in_source(script, len(code) - len(code.lstrip()), len(code.rstrip()))
    throw = Edit(start, start, 'throw new Error("a planted fault"); ')
    yield Mutant("script-throws", source, "the script throws as it starts", (throw,), suggestions=_HEALTHY)
    # A script with listeners may matter in ways that a tour of the page misses, so it is never taken for idle.
    traced = Edit(start, end, "" if has_listeners else TRACE)
    yield Mutant("script-empty", source, "the script is empty", (Edit(start, end, ""),), (traced,))


def _inner_mutants(source: Source, script: View, used: set[str]) -> Iterator[Mutant]:
    code = script.text
    unused_until = 0
    for node in walk(parse(code, "tsx")):
        if node.type in _FUNCTIONS and _text(node.child_by_field_name("name"), code) not in used:
            unused_until = max(unused_until, node.end_byte)  # nothing calls it, so a fault in it changes nothing
        if node.start_byte < unused_until:
            continue
        if handler := _handler(node, code):
            wordings = "() => {}", f"() => {{{TRACE}}}"
            yield from _replaced("dead-listener", "the listener does nothing", source, script, handler, wordings)
        elif node.type in ("if_statement", "ternary_expression") and (test := node.child_by_field_name("condition")):
            wordings = f"(!({_text(test, code)}))", f"({TRACE},!({_text(test, code)}))"
            yield from _replaced("flipped-condition", "the condition is flipped", source, script, test, wordings)


def _replaced(
    operator: Operator, description: str, source: Source, script: View, node: Node, wordings: tuple[str, str]
) -> Iterator[Mutant]:
    start, end = _in_source(script, node.start_byte, node.end_byte)
    written = source.text[start:end]
    # Character references in an attribute spell the code differently, and then its place is only a guess.
    if written[:1] == script.text[node.start_byte] and written[-1:] == script.text[node.end_byte - 1]:
        plain, traced = wordings
        yield Mutant(operator, source, description, (Edit(start, end, plain),), (Edit(start, end, traced),))


def _handler(node: Node, code: str) -> Node | None:
    """The function that this node registers: by addEventListener, as `element.onclick =`, or as JSX's onClick."""
    if node.type == "call_expression" and _text(node.child_by_field_name("function"), code).endswith(
        ("addEventListener", ".on")
    ):
        arguments = node.child_by_field_name("arguments")
        return arguments.named_children[1] if arguments and arguments.named_child_count > 1 else None
    if node.type == "assignment_expression" and (target := node.child_by_field_name("left")):
        is_handler = _text(target.child_by_field_name("property"), code).startswith("on")
        value = node.child_by_field_name("right")
        return value if is_handler and value and value.type in _CALLABLES else None
    if node.type == "jsx_attribute" and _text(node.children[0], code).startswith("on"):
        value = node.children[-1]
        return value.named_children[0] if value.type == "jsx_expression" and value.named_child_count else None
    return None


def _text(node: Node | None, code: str) -> str:
    return code[node.start_byte : node.end_byte] if node else ""


def _names_used(document: Document) -> set[str]:
    """The words that a page has more than once. A file of code may be called from elsewhere, so there all count."""
    counts = Counter(re.findall(r"[\w$]+", document.source.text))
    return {word for word, count in counts.items() if count > 1 or not isinstance(document, Page)}
