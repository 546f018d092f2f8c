"""The element tree that a browser builds. The parser's quirks stop here."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Any

import turbohtml
from turbohtml import Element, Node, Text

from htmleval.artifact.html.visibility import hidden_roots
from htmleval.artifact.source import View, find_again
from htmleval.errors import CandidateError
from htmleval.limits import MAX_NESTING, MAX_TAGS
from htmleval.verdict import Evidence

__all__ = ["Element", "Node", "Text"]  # the parser's types, which the rest of the package takes from here


def words(names: str) -> frozenset[str]:
    return frozenset(names.split())


VOID = words("area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr")
OPTIONAL_END = words("html head body p li dt dd option optgroup rt rp caption colgroup thead tbody tfoot tr td th")
_TABLE_PARTS = words("tr td th thead tbody tfoot caption colgroup col")
_HEAD_PARTS = words("style script link meta title base template")
_SHADOW_HOSTS = words("article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span")
_SHADOW_ROOT = "template:is([shadowrootmode=open i], [shadowrootmode=closed i])"
_MARK = "data-htmleval-mark-"
_SELECTOR_TRAPS = r"""(?i)"[^"]*"|'[^']*'|\\.|(?P<empty>:empty\b)|\[\s*(?P<name>[\w-]+)"""


def attributes(element: Element) -> dict[str, str]:
    """Values as written: the parser's own mapping splits `class` and `rel` into lists."""
    return {
        name: value if isinstance(value, str) else element.attr(name) or ""
        for name, value in element.attrs.copy().items()
    }


@contextmanager
def without(nodes: Iterable[Node]) -> Iterator[None]:
    """Take nodes out of their tree for a moment."""
    swaps = [(node, turbohtml.Comment("")) for node in nodes]
    for node, marker in swaps:
        node.replace_with(marker)
    try:
        yield
    finally:
        for node, marker in reversed(swaps):
            marker.replace_with(node)


def parse_attributes(text: str) -> list[tuple[str, str]] | None:
    """The attributes in `text`, read as if it stood in a start tag."""
    tokens = list(turbohtml.tokenize(f"<x {text} >"))
    return tokens[0].attrs if len(tokens) == 1 else None


@cache
def selector_problem(selector: str) -> str | None:
    try:
        turbohtml.parse("").select(selector)
    except ValueError as error:
        return str(error)
    return None


@cache
def _with_exact_case(selector: str) -> str:
    def spelled_out(found: re.Match[str]) -> str:
        return f"[{'class~' if found[1] == '.' else 'id'}={found[2]}]" if found[1] else found[0]

    escape = r"\\(?:[0-9a-fA-F]{1,6}\s?|.)"
    strings = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
    return re.sub(rf"{strings}|{escape}|([.#])((?:[\w-]|[^\0-\x7f]|{escape})+)", spelled_out, selector)


def css_string(text: str) -> str:
    return '"' + "".join(c if c.isalnum() or c in "-_ " else f"\\{ord(c):06x} " for c in text) + '"'


def css_name(text: str) -> str:
    return "".join(
        c if c.isalpha() or (i and (c in "-_" or c.isdigit())) else f"\\{ord(c):06x} " for i, c in enumerate(text)
    )


class Tree:
    """Live elements only: `template` content is set aside, and a declarative shadow root joins its host."""

    is_template = False  # whether parts of it are known only at run time

    def __init__(self, markup: View, name: str) -> None:
        self.markup = markup
        self.name = name
        self.unrendered: set[Node] = set()
        self.invisible: set[Node] | None = None  # known only for a page that a browser laid out
        self.slotted: dict[Node, list[Node]] = {}  # what each slot of a declarative shadow root shows
        self.shadow_hosts: dict[Node, Element] = {}  # by each node at the top of a declarative shadow root
        self.stamps: list[Node] = []  # the content of templates, which scripts copy into the page
        self._derived: dict[object, Any] = {}
        check_tag_count(markup, name)
        self.root = self.parse(markup.text)
        if templates := self.root.select("template"):
            shadow_roots = {template.parent: template for template in reversed(self.root.select(_SHADOW_ROOT))}
            # Joining a shadow root to its host removes two levels, which the parser has counted.
            self._refuse(root for root in reversed(shadow_roots.values()) if len([*root.ancestors]) > MAX_NESTING)
            for template in reversed(templates):
                self._settle(template, is_shadow_root=shadow_roots.get(template.parent) == template)
        if markup.text.count("<") > MAX_NESTING // 4:
            self._refuse(self._below(MAX_NESTING))

    def parse(self, markup: str) -> Node:
        return parse_markup(markup)

    def tag_name(self, element: Element) -> str:
        """As messages and XPath spell it."""
        return element.tag

    def leaves_open(self, element: Element, attribute: str) -> bool:
        """Whether only run time can tell the attribute's value."""
        return False

    def _refuse(self, too_deep: Iterable[Element]) -> None:
        for element in too_deep:
            raise CandidateError(
                f"{self.evidence(element).place}: elements nest over {MAX_NESTING} deep, "
                "where browsers stop building the tree as written. Close the open tags."
            )

    def _below(self, depth: int) -> Any:
        """The elements one level deeper than that. In steps, so that a shallow page is done at once."""
        level: Any = self.root.xpath("*")
        for _ in range(depth // 20):
            level = level and self.root.xpath("$level" + "/*" * 20, level=level)
        return level

    def _settle(self, template: Element, *, is_shadow_root: bool) -> None:
        host = template.parent
        if template.namespace.value != "html" or not template.children:
            return
        content = list(template.children[0].children)
        for node in content:
            node.extract()
        if not is_shadow_root or not isinstance(host, Element) or not ("-" in host.tag or host.tag in _SHADOW_HOSTS):
            self.stamps += content
            return
        light = [node for node in host.children if node != template]
        template.replace_with(*content)
        self.shadow_hosts |= dict.fromkeys(content, host)
        slots = [slot for node in content for slot in node.iter_elements("slot", include_self=True)]
        wanted = {node: (node.attr("slot") or "") if isinstance(node, Element) else "" for node in light}
        offered = {slot.attr("name") or "" for slot in slots}
        filled = {name for node, name in wanted.items() if isinstance(node, Element) or node.text.strip()}
        self.unrendered.update(node for node, name in wanted.items() if name not in offered)
        for name, slot in {slot.attr("name") or "": slot for slot in reversed(slots)}.items():
            if name in filled:
                self.slotted[slot] = [node for node in light if wanted[node] == name]
        self.unrendered.update(node for slot in slots if (slot.attr("name") or "") in filled for node in slot.children)

    def derived[T](self, make: Callable[[Tree], T]) -> T:
        """Something worked out from this tree once, however many rules ask for it."""
        if make not in self._derived:
            self._derived[make] = make(self)
        result: T = self._derived[make]
        return result

    def elements(self) -> Iterator[Element]:
        return self.root.iter_elements()

    @cached_property
    def by_id(self) -> dict[str, Element]:
        return {element.attr("id") or "": element for element in reversed(self.root.select("[id]"))}

    @cached_property
    def names(self) -> dict[str, Element]:
        """Each tag name and class token, with the first element that has it."""
        names: dict[str, Element] = {}
        for element in self.elements():
            for name in (element.tag, *(element.attrs.get("class") or ())):
                names.setdefault(name, element)
        return names

    def select(self, selector: str) -> list[Element]:
        """As `querySelectorAll`. The engine misses `[viewBox]` and takes white space for `:empty`.

        Both are put right by marking the elements for the length of the query. Classes and ids keep their case
        with no doctype too, since a fragment is meant for a page that has one.
        """
        marks: dict[str, list[tuple[Element, str]]] = {}

        def marked(found: re.Match[str]) -> str:
            name = (found["name"] or "").lower()
            if found["empty"]:
                marks[_MARK] = [(e, "") for e in self.elements() if not any(map(_is_content, e.children))]
                return f"[{_MARK}]"
            if name and name in self._mixed_case_names:
                marks[_MARK + name] = [(e, value) for e in self.elements() if (value := e.attr(name)) is not None]
                return f"[{_MARK}{name}"
            return found[0]

        if not self._has_standard_doctype:
            selector = _with_exact_case(selector)
        if ":empty" in selector.lower() or ("[" in selector and self._mixed_case_names):
            selector = re.sub(_SELECTOR_TRAPS, marked, selector)
        for mark, elements in marks.items():
            for element, value in elements:
                element.attrs[mark] = value
        try:
            return self.root.select(selector)
        finally:
            for mark, elements in marks.items():
                for element, _ in elements:
                    del element.attrs[mark]

    @cached_property
    def _has_standard_doctype(self) -> bool:
        return self.markup.text[:15].lower() == "<!doctype html>"

    @cached_property
    def _mixed_case_names(self) -> set[str]:
        foreign = self.root.select("svg, svg *, math, math *")
        return {name.lower() for element in foreign for name in element.attrs if name != name.lower()}

    @cached_property
    def hidden(self) -> set[Node]:
        """The roots of the hidden parts of the page."""
        return hidden_roots(self.root) | self.unrendered

    def offset(self, element: Element, attribute: str | None = None) -> int:
        """Where an element starts in the markup. An implied one, such as `tbody`, borrows a neighbour's place."""
        for near in (element, *element.children[:1], *element.ancestors):
            if location := near.source_location:
                span = location.attrs.get(attribute.lower()) if attribute and near == element else None
                return (span or location.start_tag).start_offset
        return 0

    def evidence(self, element: Element, attribute: str | None = None, note: str | None = None) -> Evidence:
        return self.markup.evidence(self.offset(element, attribute), note)

    def text_evidence(self, node: Node, attribute: str | None, text: str, inside: int, note: str | None) -> Evidence:
        """For the character at `inside` of a node's folded `text`. Text nodes have no position of their own."""
        element = node if isinstance(node, Element) else node.parent
        if not isinstance(element, Element):
            return self.markup.evidence(0, note)
        anchor = self.offset(element, attribute)
        if attribute is None:
            anchor = max(anchor, _end_of_what_precedes(node))
        return self.markup.evidence(find_again(self.markup.text, anchor, text, inside), note)


def _end_of_what_precedes(node: Node) -> int:
    for sibling in node.previous_siblings:
        if location := sibling.source_location:
            return (location.end_tag or location.start_tag).end_offset
    location = node.parent.source_location if node.parent else None
    return location.start_tag.end_offset if location else 0


def check_tag_count(markup: View, name: str) -> None:
    if len(markup.text) > MAX_TAGS and markup.text.count("<") - markup.text.count("</") > MAX_TAGS:
        raise CandidateError(f"{name}: over {MAX_TAGS:,} tags, more than fit in memory. Split it or trim it.")


def parse_markup(markup: str) -> Node:
    # A document drops a bare <tr>; inside a template it is kept, and gains no table that nobody wrote.
    if _starts_with_table_part(markup):
        return turbohtml.parse_fragment(markup, "template", source_locations=True, scripting=True)
    return turbohtml.parse(markup, source_locations=True, scripting=True, allow_declarative_shadow_roots=False)


def _starts_with_table_part(markup: str) -> bool:
    if markup[:9].lower() == "<!doctype":
        return False
    for token in turbohtml.tokenize(markup, capture_attributes=False):
        if token.type == turbohtml.TokenType.START_TAG and token.tag not in _HEAD_PARTS:
            return token.tag in _TABLE_PARTS
    return False


def _is_content(node: Node) -> bool:
    return isinstance(node, Element | Text)
