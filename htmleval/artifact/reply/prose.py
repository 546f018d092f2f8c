"""A prose answer, read as rendered Markdown."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import turbohtml

from htmleval.artifact.document import COMMENT, Code, Document, covers
from htmleval.artifact.filetypes import SCRIPT_LANGUAGES, STYLE_LANGUAGES
from htmleval.artifact.html.page import Page, fence_comments, fenced_code
from htmleval.artifact.html.reader import ReaderText
from htmleval.artifact.html.tree import Tree
from htmleval.artifact.reply import markdown
from htmleval.artifact.reply.reply import Reply
from htmleval.artifact.source import Source, Span, View
from htmleval.artifact.templates.template import COMPONENT_LANGUAGES, Template
from htmleval.verdict import Evidence

if TYPE_CHECKING:
    from htmleval.artifact.script.script import Script


def _reader_text(tree: Tree, also_left_out: str = "") -> ReaderText:
    return ReaderText(tree, tree.hidden | set(tree.select("s, del, strike" + also_left_out)), ("alt",))


class Prose(Document):
    kind = "prose"

    def __init__(self, source: Source, reply: Reply, content: View | None = None, *, reads_fences: bool = True) -> None:
        self.reads_fences = reads_fences
        self.source = source
        self.reply = reply
        self.content = content or reply.answer

    @cached_property
    def _tokens(self) -> list[Any]:
        return markdown.parse(self.content.text, self.source.name)

    @cached_property
    def _rendered(self) -> Tree:
        return markdown.render(self._tokens, self.content, self.source.name)

    @cached_property
    def _fenced_page(self) -> Page:
        has_markup = any(fence.is_markup for fence in self.reply.delivered)
        markup = self.reply.markup() if has_markup else None
        page = Page(self.source, markup or self.source.slice(0, 0), self.reply)
        fences = [fence for fence in self.reply.fences if fence.language in STYLE_LANGUAGES | SCRIPT_LANGUAGES]
        page.attached = [Code(self.source, fence.language, fence.content) for fence in fences]
        return page

    @property
    def tree(self) -> Tree:
        """The markup that the answer shows in fences, else the answer itself as rendered."""
        return self._fenced_page.tree if self.reads_fences and self._fenced_page.content.text else self._rendered

    @property
    def parts(self) -> list[Document]:
        return [self, *self._fenced_parts] if self.reads_fences else [self]

    @cached_property
    def _fenced_parts(self) -> list[Document]:
        return [*self.script_pages(), *self._templates] if self.reply.fences or self._has_html else []

    @cached_property
    def _templates(self) -> list[Document]:
        fences = (fence for fence in self.reply.fences if fence.language in COMPONENT_LANGUAGES)
        return [Template(self.source, fence.language, fence.content) for fence in fences]

    @cached_property
    def parsed_scripts(self) -> list[Script]:
        return [*super().parsed_scripts, *(script for part in self._templates for script in part.parsed_scripts)]

    @property
    def shown_markup(self) -> View | None:
        return self._fenced_page.content if self._fenced_page.content.text else None

    @cached_property
    def _reader(self) -> ReaderText:
        return _reader_text(self._rendered)

    @cached_property
    def _talk(self) -> View:
        """Reader text without the code blocks: it has no line breaks, so `.` would cross their lines."""
        return _reader_text(self._rendered, ", pre > code") if self._rendered.root.select_one("pre") else self._reader

    @cached_property
    def _plain(self) -> ReaderText:
        """As a text editor shows it. Nobody can tell whether __init__.py was meant as Markdown."""
        content, name = self._uncommented, self.source.name
        text = _reader_text(markdown.render(markdown.parse(content.text, name, keep_marks=True), content, name))
        text.has_idle_marks = text.unfolded.has_idle_marks = bool(re.search(r"[^\W_]", text.text))
        return text

    def reader(self, *, include_hidden: bool = False) -> View:
        return ReaderText(self._rendered, (), ("alt",)) if include_hidden else self._reader

    def readings(self, *, include_hidden: bool = False) -> Iterator[View]:
        yield self.reader(include_hidden=include_hidden)
        yield self._plain

    def pattern_texts(self) -> Iterator[View]:
        yield from (self._reader, self._reader.unfolded)
        yield from (self._plain, self._plain.unfolded)

    @cached_property
    def _comments(self) -> list[Span]:
        return sorted([*self._html_comments(), *self._unused_definitions()])

    def _html_comments(self) -> Iterator[Span]:
        """Number every opener and render again: the numbers that reach a comment node are the real ones."""
        text = self.content.text
        if "<!--" not in text:
            return
        numbered = re.sub(r"<!--(?!-?>)", lambda found: f"<!--{found.start()} ", text)
        for node in turbohtml.parse(markdown.parser().render(numbered), scripting=True).descendants:
            if isinstance(node, turbohtml.Comment) and (number := re.match(r"(\d{1,9}) ", node.data)):
                start = int(number[1])
                if text.startswith("<!--", start):
                    closer = re.compile(r"--!?>|\Z").search(text, start + 4)
                    yield start, closer.end() if closer else len(text)

    def _unused_definitions(self) -> Iterator[Span]:
        """`[//]: # (...)` is Markdown's other way to write a comment."""
        definitions = [token for token in self._tokens if token.type == "definition"]
        children = [child for token in self._tokens for child in token.children or ()] if definitions else []
        used = {child.attrs.get("href") or child.attrs.get("src") for child in children}
        starts = [*self.content.line_starts, len(self.content.text)]
        for token in definitions:
            if token.meta["url"] not in used:
                yield starts[token.map[0]], starts[token.map[1]]

    @cached_property
    def _uncommented(self) -> View:
        return self.content.without(self._comments)

    @cached_property
    def _code_comments(self) -> list[Span]:
        """Those in the fences, as offsets of the answer."""
        return [span for fence in self.reply.fences for span in fence_comments(fence, self.reply)]

    @cached_property
    def _without_code_comments(self) -> Prose:
        return Prose(self.source, self.reply, self.content.without(self._code_comments))

    def default_views(self) -> Iterator[View]:
        prose = self._without_code_comments if self._code_comments else self
        yield prose._uncommented
        yield prose._talk
        if self.reply.fences:
            if self._fenced_page.content.text:
                yield self._fenced_page.markup.normal
            yield from self._fenced_page.views("css")
        if self._has_html:
            yield self._inline_page.markup.normal

    @cached_property
    def _has_html(self) -> bool:
        return any(part.type.startswith("html_") for token in self._tokens for part in token.children or [token])

    @cached_property
    def _inline_page(self) -> Page:
        """The raw HTML that the Markdown holds, without the tags that rendering adds."""
        pieces = [
            (part.content, self.content.line_starts[token.map[0]] if token.map else 0)
            for token in self._tokens
            for part in token.children or [token]
            if part.type.startswith("html_")
        ]
        return Page(self.source, View(self.content, pieces, verbatim=False))

    def sheets(self) -> Iterator[View]:
        yield from self._fenced_page.sheets()
        if self._has_html:
            yield from self._inline_page.sheets()

    def scripts(self) -> Iterator[View]:
        yield from self._fenced_page.scripts()
        if self._has_html:
            yield from self._inline_page.scripts()

    def fenced_code(self) -> Iterator[View]:
        return fenced_code(self.source, self.reply)

    def describe_place(self, offset: int) -> str | None:
        if covers(self.reply.reasoning, offset):
            return "a reasoning block"
        offset -= sum(end - start for start, end in self.reply.reasoning if end <= offset)
        if covers(self._code_comments, offset):
            return COMMENT
        if covers(self._comments, offset):
            return COMMENT if self.content.text.count("<!--", 0, offset) else "a link definition"
        return "Markdown syntax or raw HTML, which a reader does not see"

    def broken_off(self) -> Evidence | None:
        text = self.content.text
        if "<!--" in text and "-->" not in text[text.rfind("<!--") + 2 :]:
            for start, end in self._comments[-1:]:
                if end == len(text) and text.startswith("<!--", start):
                    return self.content.evidence(start, "inside a comment")
        return self.reply.cut_off_at

    def left_open(self) -> Evidence | None:
        return self._fenced_page.left_open() if self._fenced_page.content.text else None
