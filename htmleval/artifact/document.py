"""What every graded file offers to rules, and the simplest kind of file: code."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from htmleval.artifact.comments import CSS_OPAQUE, find_comments, remove_comments
from htmleval.artifact.css.normal import normal_sheet
from htmleval.artifact.filetypes import JSON_LANGUAGES, SCRIPT_LANGUAGES, STYLE_LANGUAGES
from htmleval.artifact.folding import fold
from htmleval.artifact.html.sieve import ANYTHING, Needs
from htmleval.artifact.html.tree import Tree
from htmleval.artifact.source import Source, Span, View
from htmleval.verdict import Evidence

if TYPE_CHECKING:
    from htmleval.artifact.script.script import Script

# What every script with markup has. It spares the others the parser.
_SIGN_OF_MARKUP = (
    r"/>|</|\b(?:html|svg)\s*`|createElement\b(?<!ocument\.createElement)|\bh\(\s*[\"'A-Z]"
    r"|jsx-(?:dev-)?runtime|_jsx"
)
COMMENT = "a comment"  # as `describe_place` calls one


class Document:
    """One file. Everything is worked out on first use, so a grading pays only for what its rules read."""

    kind: str
    source: Source
    content: View  # the part of the file that is graded
    is_part = False  # a file in a reply, other than the main one

    @property
    def tree(self) -> Tree | None:
        return None

    @property
    def contents(self) -> list[View]:
        """All the text that is graded: `content` and, for a reply's page, its style and script fences."""
        return [self.content]

    @property  # not cached: a document that held itself would outlive its grading, until the collector ran
    def parts(self) -> list[Document]:
        """Where element and text rules look: the document and, for a page, the markup in its scripts."""
        return [self]

    @cached_property
    def parsed_scripts(self) -> list[Script]:
        if not (views := list(self.scripts())):
            return []
        from htmleval.artifact.script.script import Script

        return list(map(Script, views))

    def script_pages(self) -> list[Document]:
        """The markup of each script that has JSX or `html` templates."""
        if not any(re.search(_SIGN_OF_MARKUP, view.text) for view in self.scripts()):
            return []
        from htmleval.artifact.templates.pages import script_page

        return [page for script in self.parsed_scripts if (page := script_page(self.source, script))]

    @property
    def file_text(self) -> str:
        """The document as a file of its own, for a command or a browser: a reply gives only its graded part."""
        content = self.contents[0]
        return self.source.raw if content is self.source else content.text

    def reader(self, *, include_hidden: bool = False) -> View:
        raise NotImplementedError

    def default_views(self) -> Iterator[View]:
        """The texts that a pattern is tried on."""
        raise NotImplementedError

    def sheets(self) -> Iterator[View]:
        """Each stylesheet and `style` attribute, without comments."""
        return iter(())

    def scripts(self) -> Iterator[View]:
        return iter(())

    def fenced_code(self) -> Iterator[View]:
        return iter(())

    def views(self, scope: str | None, needs: Needs = ANYTHING) -> Iterator[View]:
        """The texts for a pattern's `in`. Those that cannot hold what it `needs` may be left out."""
        match scope:
            case "raw":
                yield self.content if self.is_part else self.source.untouched
            case "text":
                yield from self.pattern_texts()
            case "css":
                for sheet in self.sheets():
                    yield sheet
                    yield normal_sheet(sheet)
            case "js":
                yield from self.scripts()
            case "code":
                yield from self.fenced_code()
            case _:
                yield from self.default_views()

    def readings(self, *, include_hidden: bool = False) -> Iterator[View]:
        """The folded texts that a phrase is looked for in."""
        yield self.reader(include_hidden=include_hidden)

    def pattern_texts(self) -> Iterator[View]:
        """The reader text, both folded and with the very characters that are shown."""
        raise NotImplementedError

    @property
    def shown_markup(self) -> View | None:
        """For prose, the HTML in its fences."""
        return None

    def describe_place(self, offset: int) -> str | None:
        """What an offset of the source lies in, such as "a comment", where that keeps it from counting."""
        return None

    def broken_off(self) -> Evidence | None:
        """Where the file stops in mid-construct. Its note says in what."""
        return None

    def left_open(self) -> Evidence | None:
        """A subtler sign that the file was cut off."""
        return None


def covers(spans: Iterable[Span], offset: int) -> bool:
    return any(start <= offset < end for start, end in spans)


def _folded_lines(code: View, separator: str) -> View:
    lines = zip(code.text.split("\n"), code.line_starts, strict=True)
    view = View(code, [(folded + separator, start) for line, start in lines if (folded := fold(line))], verbatim=False)
    view.is_folded = True
    return view


class Code(Document):
    kind = "code"

    def __init__(self, source: Source, language: str, content: View | None = None) -> None:
        self.source = source
        self.language = language
        self.content = content or source
        self.cut_off_at: Evidence | None = None  # where the reply that holds this code stops in mid-fence

    @cached_property
    def comments(self) -> list[Span]:
        return find_comments(self.content.text, self.language)

    @cached_property
    def uncommented(self) -> View:
        return remove_comments(self.content, self.comments)

    @cached_property
    def _reader(self) -> View:
        return _folded_lines(self.uncommented, " ")

    @cached_property
    def _lines(self) -> View:
        """Patterns get the line breaks, or `.` would reach from any line to any other."""
        return _folded_lines(self.uncommented, "\n")

    @cached_property
    def page(self) -> Document | None:
        """The markup that the code makes, if it has any."""
        return next(iter(self.script_pages()), None)

    @property
    def tree(self) -> Tree | None:
        return self.page.tree if self.page else None

    def reader(self, *, include_hidden: bool = False) -> View:
        return self.page.reader(include_hidden=include_hidden) if self.page else self._reader

    def pattern_texts(self) -> Iterator[View]:
        if self.page:
            yield from self.page.pattern_texts()
            return
        yield self._lines
        if not self.uncommented.text.isascii():
            yield self.uncommented

    def default_views(self) -> Iterator[View]:
        yield self.uncommented
        if self.language in STYLE_LANGUAGES:
            yield normal_sheet(self.uncommented)
        elif self.content is self.source:
            yield self._lines
        if self.page:
            yield from self.page.default_views()

    def sheets(self) -> Iterator[View]:
        if self.language in STYLE_LANGUAGES:
            yield self.uncommented
        elif self.page:
            yield from self.page.sheets()

    def scripts(self) -> Iterator[View]:
        if self.language in SCRIPT_LANGUAGES:
            yield self.uncommented

    def fenced_code(self) -> Iterator[View]:
        yield self.uncommented

    def describe_place(self, offset: int) -> str | None:
        for start, end in self.comments:
            if self.content.offset_in(self.source, start) <= offset <= self.content.offset_in(self.source, end - 1):
                return COMMENT
        return None

    def broken_off(self) -> Evidence | None:
        if self.language in STYLE_LANGUAGES or self.language in SCRIPT_LANGUAGES:
            for start, end in self.comments[-1:]:
                comment = self.content.text[start:end]
                if comment.startswith("/*") and not comment.endswith("*/", 2):
                    return self.content.evidence(start, "inside a comment")
        return self.cut_off_at

    def left_open(self) -> Evidence | None:
        code = self.uncommented
        if not _leaves_a_block_open(code.text, self.language):
            return None
        return code.evidence(len(code.text.rstrip()) - 1, "with a bracket still open")


class PageCode(Code):
    """A stylesheet or script beside a page or a component. Like a <style> or a <script>, it has no reader text."""

    def reader(self, *, include_hidden: bool = False) -> View:
        return self.page.reader(include_hidden=include_hidden) if self.page else self.source.slice(0, 0)

    def pattern_texts(self) -> Iterator[View]:
        return iter(())


def _leaves_a_block_open(code: str, language: str) -> bool:
    """For a stylesheet, a script or JSON, without its comments."""
    if language in STYLE_LANGUAGES or language in JSON_LANGUAGES or language == "jsonl":
        bare = re.sub(CSS_OPAQUE, "", code)
        return sum(map(bare.count, "([{")) > sum(map(bare.count, ")]}"))
    from htmleval.artifact.script.syntax import is_cut_off

    return language in SCRIPT_LANGUAGES and is_cut_off(code, language)
