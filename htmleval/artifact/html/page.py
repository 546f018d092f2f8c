"""A page: a file of HTML, or the HTML, style and script fences of a reply."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import turbohtml

from htmleval.artifact.comments import find_comments
from htmleval.artifact.document import COMMENT, Code, Document, covers
from htmleval.artifact.html.reader import ReaderText, reader_characters
from htmleval.artifact.html.sieve import ANYTHING, MarkupSieve, Needs, TextSieve, folded_text_sieve
from htmleval.artifact.html.tree import OPTIONAL_END, VOID, Element, Node, Tree, check_tag_count, words
from htmleval.artifact.source import Source, Span, View
from htmleval.verdict import Evidence

if TYPE_CHECKING:
    from htmleval.artifact.html.markup import Markup
    from htmleval.artifact.reply.fences import Fence
    from htmleval.artifact.reply.reply import Reply

_RAW_TEXT = words("script style textarea title noscript iframe xmp")
_JSX_TYPE = re.compile("xt/(?<=text/)(?:babel|jsx|tsx)")  # `re` finds a rare first letter soonest
_COMMENT_OPENER = r"(?ai)<(?:!(?!doctype)|\?|/[^a-z])|/[*/]"
_ENDS_INSIDE = {"eof-in-comment": "a comment", "eof-in-tag": "a tag", "eof-before-tag-name": "a tag"}


class Page(Document):
    kind = "page"

    def __init__(self, source: Source, content: View | None = None, reply: Reply | None = None) -> None:
        self.source = source
        self.content = content or source
        self.reply = reply
        self.attached: list[Code] = []  # a reply's styles and scripts that count as being inside the page

    @property
    def contents(self) -> list[View]:
        return [self.content, *(code.content for code in self.attached)]

    @property
    def parts(self) -> list[Document]:
        return [self, *self._script_parts]

    @cached_property
    def _script_parts(self) -> list[Document]:
        # Scanning for scripts would slow every page, so only one that shows a sign of JSX or Lit is scanned.
        text = self.content.text
        has_sign = ("`" in text and "html`" in text) or _JSX_TYPE.search(text)
        return self.script_pages() if self.attached or has_sign else []

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.content, self.source.name)

    @cached_property
    def markup(self) -> Markup:
        check_tag_count(self.content, self.source.name)
        return _scanned(self.content)

    @cached_property
    def _reader(self) -> ReaderText:
        return ReaderText(self.tree, self.tree.hidden)

    def reader(self, *, include_hidden: bool = False) -> View:
        return ReaderText(self.tree, ()) if include_hidden and self.tree.hidden else self._reader

    def pattern_texts(self) -> Iterator[View]:
        yield self._escaped
        yield self._reader
        yield self._reader.unfolded

    @cached_property
    def _escaped(self) -> View:
        return self._reader.escaped()

    @cached_property
    def _sieve(self) -> MarkupSieve | None:
        """None where the views hold more than the markup, as those of a template or a reply do."""
        is_plain = type(self) is Page and not self._script_parts and not self.attached
        return MarkupSieve.of(self.content) if is_plain else None

    @cached_property
    def _reader_sieve(self) -> TextSieve | None:
        if "_reader" in vars(self):  # an earlier rule has paid for it
            return TextSieve(self._reader.ascii_lowered)
        characters = reader_characters(self.tree)
        return None if characters is None else folded_text_sieve(characters)

    def views(self, scope: str | None, needs: Needs = ANYTHING) -> Iterator[View]:
        if scope not in (None, "css", "js") or self._sieve is None:
            yield from super().views(scope)
            return
        if self._sieve.admits(needs):
            yield from super().views(scope) if scope else (self.markup.uncommented, self.markup.normal)
        if scope is None and (self._reader_sieve is None or self._reader_sieve.admits(needs)):
            yield self._escaped

    def default_views(self) -> Iterator[View]:
        yield self.markup.uncommented
        yield self.markup.normal
        yield self._escaped
        for code in self.attached:
            yield from code.default_views()

    def sheets(self) -> Iterator[View]:
        yield from self.markup.sheets
        yield from self.markup.attribute_code("css")
        for code in self.attached:
            yield from code.sheets()

    def scripts(self) -> Iterator[View]:
        yield from self.markup.scripts
        yield from self.markup.attribute_code("js")
        for code in self.attached:
            yield from code.scripts()

    def fenced_code(self) -> Iterator[View]:
        return fenced_code(self.source, self.reply) if self.reply else iter(())

    def describe_place(self, offset: int) -> str | None:
        if self.reply and covers(self.reply.reasoning, offset):
            return "a reasoning block"
        inside = self._offset_in_content(offset)
        if inside is None:
            return "a part of the reply that is not the page's markup"
        # Finding the comments takes a scan of the whole page.
        if re.search(_COMMENT_OPENER, self.content.text[: inside + 3]) and covers(self.markup.comments, inside):
            return COMMENT
        return _place_in_tree(self.tree, inside)

    def _offset_in_content(self, offset: int) -> int | None:
        if self.content is self.source:
            return offset
        position = 0
        for text, origin in self.content.pieces_in(self.source):
            if origin <= offset < origin + len(text):
                return position + offset - origin
            position += len(text)
        return None

    def broken_off(self) -> Evidence | None:
        text = self.content.text
        looks_whole = _ends_a_document(text)
        if not looks_whole or text.rfind("<!--") > text.rfind("-->"):
            root = self.tree.root
            for error in (root if isinstance(root, turbohtml.Document) else turbohtml.parse(text)).errors[-2:]:
                if inside := _ENDS_INSIDE.get(error.code):
                    start = text.rfind("<!--" if inside == "a comment" else "<")
                    return self.content.evidence(max(start, 0), f"inside {inside}")
        if re.fullmatch(r"<![^>]*", text[(start := text.rfind("<")) :]):
            return self.content.evidence(start, "inside a doctype or a comment")
        for element in list(self.tree.root.iter_elements(_RAW_TEXT))[-1:]:
            may_reach_the_end = not looks_whole or _ends_a_document(element.text)
            if may_reach_the_end and _lacks_end_tag(element) and element.namespace.value == "html":
                return self.tree.evidence(element, note=f"inside a <{element.tag}> that is never closed")
        return self.reply.cut_off_at if self.reply else None

    def left_open(self) -> Evidence | None:
        """The innermost element still open at the end of the file, unless HTML lets its end tag be left out."""
        node, culprit = self.tree.root, None
        text = self.content.text
        while node := next((child for child in reversed(node.children) if isinstance(child, Element)), None):  # type: ignore[assignment]
            assert isinstance(node, Element)
            location = node.source_location
            if location is None:
                continue
            if location.end_tag or node.tag in VOID:
                break
            if text.endswith("/>", 0, location.start_tag.end_offset):  # a browser may leave it open, but no cut did
                continue
            if node.tag not in OPTIONAL_END or self._closes_its_others(node):
                culprit = node
        if text.rstrip().lower().endswith(("</html>", "</body>")):
            return None
        if culprit := culprit or self._open_skeleton():
            return self.tree.evidence(culprit, note=f"with this <{culprit.tag}> still open")
        if re.fullmatch(r"(?i)\s*<!doctype[^>]*>\s*", text):
            return self.content.evidence(0, "straight after its doctype")
        return None

    def _open_skeleton(self) -> Element | None:
        """An open `html`, `head` or `body`, where the page has no content yet or omits no other end tag."""
        root = self.tree.root
        written = [element for element in root.select("html, head, body") if element.source_location]
        still_open = list(filter(_lacks_end_tag, written))
        closed = {element.tag for element in written if element not in still_open}
        if not still_open or closed - {"head"}:
            return None
        if not any(body.select_one("*") or body.text.strip() for body in root.select("body, frameset")):
            return still_open[-1]
        omissions = filter(_lacks_end_tag, root.select(", ".join(OPTIONAL_END - {"html", "head", "body"})))
        # One with nothing after it may be open only because of the cut.
        omits = any(isinstance(node, Element) for element in omissions for node in _later_siblings(element))
        return still_open[-1] if closed and not omits else None

    def _closes_its_others(self, element: Element) -> bool:
        others = [other for other in self.tree.root.select(element.tag) if other != element and other.source_location]
        return bool(others) and not any(map(_lacks_end_tag, others))


def _scanned(html: View) -> Markup:
    from htmleval.artifact.html.markup import Markup

    return Markup(html)


def fenced_code(source: Source, reply: Reply) -> Iterator[View]:
    for fence in reply.fences:
        if fence.is_markup:
            yield _scanned(fence.content).uncommented
        else:
            yield Code(source, fence.language, fence.content).uncommented


def fence_comments(fence: Fence, reply: Reply) -> Iterator[Span]:
    """As offsets of the answer."""
    code = fence.content
    for start, end in _scanned(code).comments if fence.is_markup else find_comments(code.text, fence.language):
        last = start + len(code.text[start:end].rstrip()) - 1  # the fence's closer must keep a line of its own
        yield code.offset_in(reply.answer, start), code.offset_in(reply.answer, last) + 1


def _ends_a_document(text: str) -> bool:
    return text[-20:].rstrip().lower().endswith("</html>")


def _later_siblings(element: Element) -> Iterator[Node]:
    for near in (element, *element.ancestors):
        yield from near.next_siblings


def _lacks_end_tag(element: Element) -> bool:
    return element.source_location is not None and element.source_location.end_tag is None


def _place_in_tree(tree: Tree, offset: int) -> str | None:
    last = None
    for element in tree.elements():
        location = element.source_location
        if location is None:
            continue
        if location.start_tag.start_offset > offset:
            break
        last = element
        if offset < location.start_tag.end_offset:
            for name, span in location.attrs.items():
                if span.start_offset + len(name) <= offset < span.end_offset:
                    is_url = name in ("src", "href", "action")
                    return f"a {element.tag} URL" if is_url else f"the {name} attribute of <{element.tag}>"
            return None
        if element.tag in ("script", "style", "template", "noscript", "textarea", "title") and (
            location.end_tag is None or offset < location.end_tag.start_offset
        ):
            return {"script": "a script", "style": "a stylesheet"}.get(element.tag, f"a <{element.tag}>")
    text = tree.markup.text
    in_tag = text.rfind("<", 0, offset + 1) > text.rfind(">", 0, offset)
    return "a tag that the parser drops there" if in_tag else "the page's text" if last else None
