"""What every graded file offers to rules, and the simplest kind of file: code."""

import re
from collections.abc import Iterator

from htmleval.artifact.comments import (
    CSS_OPAQUE,
    SCRIPT_LANGUAGES,
    STYLE_LANGUAGES,
    WITHOUT_JSX,
    find_comments,
    remove_comments,
)
from htmleval.artifact.css import normal_sheet
from htmleval.artifact.reader import fold
from htmleval.artifact.script_scanner import ScriptScanner, brackets_opened
from htmleval.artifact.source import Source, Span, View
from htmleval.artifact.tree import Tree
from htmleval.lazy import cached_property
from htmleval.verdict import Evidence


class Document:
    """One file. Everything is worked out on first use, so a grading pays only for what its rules read."""

    kind: str
    source: Source
    content: View  # the part of the file that is graded

    @property
    def tree(self) -> Tree | None:
        return None

    @property
    def contents(self) -> list[View]:
        """All the text that is graded: `content` and, for a reply's page, its style and script fences."""
        return [self.content]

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

    def views(self, scope: str | None) -> Iterator[View]:
        """The texts for a pattern's `in`."""
        match scope:
            case "raw":
                yield self.source.untouched
            case "text":
                yield self.pattern_text()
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

    def pattern_text(self) -> View:
        return self.reader()

    def whereabouts(self, offset: int) -> str | None:
        """What an offset of the source lies in, such as "a comment", where that keeps it from counting."""
        return None

    def broken_off(self) -> Evidence | None:
        """Where the file stops in mid-construct. Its note says in what."""
        return None

    def left_open(self) -> Evidence | None:
        """A subtler sign that the file was cut off."""
        return None


def covers(spans: list[Span], offset: int) -> bool:
    return any(start <= offset < end for start, end in spans)


def folded_lines(code: View) -> View:
    lines = zip(code.text.split("\n"), code.line_starts, strict=True)
    return View(code, [(folded + " ", start) for line, start in lines if (folded := fold(line))], verbatim=False)


class Code(Document):
    kind = "code"

    def __init__(self, source: Source, language: str, content: View | None = None) -> None:
        self.source = source
        self.language = language
        self.content = content or source

    @cached_property
    def comments(self) -> list[Span]:
        return find_comments(self.content.text, self.language)

    @cached_property
    def uncommented(self) -> View:
        return remove_comments(self.content, self.comments)

    @cached_property
    def _folded(self) -> View:
        return folded_lines(self.uncommented)

    def reader(self, *, include_hidden: bool = False) -> View:
        return self._folded

    def default_views(self) -> Iterator[View]:
        yield self.uncommented
        if self.language in STYLE_LANGUAGES:
            yield normal_sheet(self.uncommented)
        elif self.content is self.source:
            yield self._folded

    def sheets(self) -> Iterator[View]:
        if self.language in STYLE_LANGUAGES:
            yield self.uncommented

    def scripts(self) -> Iterator[View]:
        if self.language in SCRIPT_LANGUAGES:
            yield self.uncommented

    def fenced_code(self) -> Iterator[View]:
        yield self.uncommented

    def whereabouts(self, offset: int) -> str | None:
        return "a comment" if covers(self.comments, offset) else None

    def broken_off(self) -> Evidence | None:
        if self.language in STYLE_LANGUAGES or self.language in SCRIPT_LANGUAGES:
            for start, end in self.comments[-1:]:
                comment = self.content.text[start:end]
                if comment.startswith("/*") and not comment.endswith("*/", 2):
                    return self.content.evidence(start, "inside a comment")
        return None

    def left_open(self) -> Evidence | None:
        code = self.uncommented
        if not _leaves_a_block_open(code.text, self.language):
            return None
        return code.evidence(len(code.text.rstrip()) - 1, "with a bracket still open")


def _leaves_a_block_open(code: str, language: str) -> bool:
    """For a stylesheet, a script or JSON, without its comments."""
    if language in STYLE_LANGUAGES or language.startswith("json"):
        return brackets_opened(re.sub(CSS_OPAQUE, "", code)) > 0
    if language not in SCRIPT_LANGUAGES:
        return False
    scanner = ScriptScanner(code, jsx=language not in WITHOUT_JSX)
    scanner.scan(to_the_end=True)
    # The scanner can misread a script, so one that ends as whole ones do is trusted.
    last_line = code.rstrip().rpartition("\n")[2]
    return (len(scanner.modes) > 1 or scanner.opened > 0) and (last_line[0].isspace() or last_line[-1] not in "});")
