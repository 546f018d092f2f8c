"""A prose answer, read as rendered Markdown."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

import turbohtml

from htmleval.artifact.document import Document, covers
from htmleval.artifact.page import Page, fence_comments, fenced_code, unfinished
from htmleval.artifact.reader import ReaderText
from htmleval.artifact.reply import Reply
from htmleval.artifact.source import Piece, Source, Span, View
from htmleval.artifact.tree import Tree
from htmleval.errors import MAX_MARKDOWN_CHARACTERS, MAX_MARKDOWN_NESTING, CandidateError
from htmleval.lazy import cached_property
from htmleval.verdict import Evidence

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_HIDING_TAG = r"(?i)<(script|style|template|noscript|iframe|textarea|title|s|del|strike)\b(?!-)[^>]*>(?:\Z|[ ,.:;])"


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    options = {"maxNesting": MAX_MARKDOWN_NESTING, "inline_definitions": True}
    markdown = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    markdown.render("a *b*")  # Its rule tables are built on first use, which two threads must not race for.
    return markdown


def _show_mentioned_tags(tokens: list[Any]) -> None:
    """In "use a <script> tag" the tag is a word. As markup it would hide the rest of the answer."""
    closed: set[str] = set()
    for part in reversed([part for token in tokens for part in token.children or [token]]):
        if part.type.startswith("html_"):
            closed.update(name.lower() for name in re.findall(r"</(\w+)", part.content))
            mention = re.match(_HIDING_TAG, part.content)
            if mention and mention[1].lower() not in closed:
                part.type = "text"


class Prose(Document):
    kind = "prose"

    def __init__(self, source: Source, reply: Reply, content: View | None = None) -> None:
        self.source = source
        self.reply = reply
        self.content = content or reply.answer

    @cached_property
    def _tokens(self) -> list[Any]:
        name = self.source.name
        if len(self.content.text) > MAX_MARKDOWN_CHARACTERS:
            raise CandidateError(f"{name}: too large for prose, over {MAX_MARKDOWN_CHARACTERS:,} characters. Trim it.")
        tokens = _markdown().parse(self.content.text)
        # The parser silently drops what lies deeper, and dropped text could be forbidden text.
        if any(token.level >= MAX_MARKDOWN_NESTING - 1 for token in tokens):
            raise CandidateError(f"{name}: lists or quotes nest over {MAX_MARKDOWN_NESTING} deep. Flatten them.")
        _show_mentioned_tags(tokens)
        return tokens

    @cached_property
    def _rendered(self) -> Tree:
        markdown, tokens, starts = _markdown(), self._tokens, self.content.line_starts
        pieces: list[Piece] = []
        origin = 0
        for token in tokens:
            if token.map:
                origin = starts[min(token.map[0], len(starts) - 1)]
            if token.type != "definition":
                pieces.append((markdown.renderer.render([token], markdown.options, {}), origin))
        return Tree(View(self.content, pieces, verbatim=False), self.source.name)

    @cached_property
    def _fenced_page(self) -> Page:
        has_markup = any(fence.is_markup for fence in self.reply.fences)
        markup = self.reply.markup() if has_markup else None
        return Page(self.source, markup or self.source.slice(0, 0), self.reply)

    @property
    def tree(self) -> Tree:
        """The markup that the answer shows in fences, else the answer itself as rendered."""
        return self._fenced_page.tree if self._fenced_page.content.text else self._rendered

    @cached_property
    def _reader(self) -> View:
        tree = self._rendered
        return ReaderText(tree, tree.hidden | set(tree.select("s, del, strike")), ("alt",))

    def reader(self, *, include_hidden: bool = False) -> View:
        return ReaderText(self._rendered, (), ("alt",)) if include_hidden else self._reader

    @cached_property
    def _comments(self) -> list[Span]:
        return sorted([*self._html_comments(), *self._unused_definitions()])

    def _html_comments(self) -> Iterator[Span]:
        """Number every opener and render again: the numbers that reach a comment node are the real ones."""
        text = self.content.text
        if "<!--" not in text:
            return
        numbered = re.sub(r"<!--(?!-?>)", lambda found: f"<!--{found.start()} ", text)
        for node in turbohtml.parse(_markdown().render(numbered), scripting=True).descendants:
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
        """Those in the fences, as offsets of the source."""
        return [span for fence in self.reply.fences for span in fence_comments(fence)]

    @cached_property
    def _without_code_comments(self) -> "Prose":
        if not self._code_comments:
            return self
        return Prose(self.source, self.reply, self.source.without(sorted(self.reply.reasoning + self._code_comments)))

    def default_views(self) -> Iterator[View]:
        yield self._without_code_comments._uncommented
        yield self._without_code_comments._reader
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
        yield from self._inline_page.sheets()

    def scripts(self) -> Iterator[View]:
        yield from self._fenced_page.scripts()
        yield from self._inline_page.scripts()

    def fenced_code(self) -> Iterator[View]:
        return fenced_code(self.source, self.reply)

    def whereabouts(self, offset: int) -> str | None:
        if covers(self.reply.reasoning, offset):
            return "a reasoning block"
        if covers(self._code_comments, offset):
            return "a comment"
        offset -= sum(end - start for start, end in self.reply.reasoning if end <= offset)
        if covers(self._comments, offset):
            return "a comment" if self.content.text.count("<!--", 0, offset) else "a link definition"
        return "Markdown syntax or raw HTML, which a reader does not see"

    def broken_off(self) -> Evidence | None:
        text = self.content.text
        if "<!--" in text and "-->" not in text[text.rfind("<!--") + 2 :]:
            for start, end in self._comments[-1:]:
                if end == len(text) and text.startswith("<!--", start):
                    return self.content.evidence(start, "inside a comment")
        return unfinished(self.reply)

    def left_open(self) -> Evidence | None:
        return self._fenced_page.left_open() if self._fenced_page.content.text else None
