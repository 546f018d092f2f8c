"""A file's text, and views derived from it that can still point at its lines."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from htmleval.system.private_files import NOT_SHOWN, is_private
from htmleval.verdict import Evidence

Span = tuple[int, int]
Piece = tuple[str, int]  # some text, and the offset in the base view that it came from

_EXCERPT_LENGTH = 120
_WORD = r"[\w#<-]+|\S"


class View:
    """Text made of pieces of another view. Unless they are `verbatim`, pieces may have been rewritten."""

    is_folded = False  # so a pattern must be folded too
    has_references = True  # &#123; in it stands for one character
    has_idle_marks = False  # its punctuation may be Markdown's, so a match must hold a letter or a digit

    def __init__(self, base: View, pieces: list[Piece], *, verbatim: bool = True) -> None:
        self.base = base
        self.verbatim = verbatim
        self.pieces = pieces
        self.text = "".join([text for text, _ in pieces])

    def counts(self, start: int, end: int) -> bool:
        """Whether a match there says anything of what the author wrote."""
        return not self.has_idle_marks or any(map(str.isalnum, self.text[start:end]))

    def with_seams(self) -> View:
        """With a space between words that only markup sets apart."""
        return self

    @cached_property
    def lowered(self) -> str:
        return self.text.lower()

    @cached_property
    def ascii_lowered(self) -> bytes:
        """For finding ASCII words in any case. It is much quicker to make than `lowered`."""
        return self.text.encode(errors="replace").lower()

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate([len(text) for text, _ in self.pieces[:-1]])]

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate([len(line) + 1 for line in self.text.split("\n")[:-1]])]

    def evidence(self, offset: int, note: str | None = None) -> Evidence:
        return self.base.evidence(self.origin(offset), note)

    def offset_in(self, ancestor: View, offset: int) -> int:
        """The same place in a view that this one derives from."""
        return offset if self is ancestor else self.base.offset_in(ancestor, self.origin(offset))

    def source_offset(self, offset: int) -> int:
        """The same place in the whole file."""
        return offset if isinstance(self, Source) else self.base.source_offset(self.origin(offset))

    def origin(self, offset: int) -> int:
        """The offset in the base view."""
        if not self.pieces:
            return 0
        index = bisect_right(self._starts, offset) - 1
        text, origin = self.pieces[index]
        inside = offset - self._starts[index]
        if self.verbatim or self.base.text.startswith(text[: inside + 1], origin):
            return origin + inside
        return find_again(self.base.text, origin, text, inside)

    def pieces_in(self, ancestor: View) -> list[Piece]:
        """The pieces, with their origins in a view that this one derives from."""
        view, pieces = self, self.pieces
        while view.base is not ancestor:
            view = view.base
            if view.verbatim and len(view.pieces) == 1:
                shift = view.pieces[0][1]
                pieces = [(text, origin + shift) for text, origin in pieces]
            else:
                pieces = [(text, view.origin(origin)) for text, origin in pieces]
        return pieces

    def slice(self, start: int, end: int) -> View:
        return View(self, [(self.text[start:end], start)])

    def without(self, spans: Iterable[Span]) -> View:
        pieces, position = [], 0
        for start, end in spans:
            if start >= position:
                pieces.append((self.text[position:start], position))
            position = max(position, end)
        return View(self, [*pieces, (self.text[position:], position)]) if pieces else self


def joined(ancestor: View, parts: Iterable[View]) -> View:
    """One text from several views that derive from `ancestor`."""
    return View(ancestor, [piece for part in parts for piece in part.pieces_in(ancestor)])


def find_again(source: str, origin: int, rewritten: str, offset: int) -> int:
    """Where the word at `offset` of `rewritten` stands in the source that it was rewritten from, else `origin`."""
    word = re.compile(_WORD).match(rewritten, offset)
    if not word:
        return origin
    window = source[origin : origin + 8 * len(rewritten) + 2000].lower()
    needle, found = word[0].lower(), -1
    for _ in range(rewritten[:offset].lower().count(needle) + 1):
        found = window.find(needle, found + 1)
        if found < 0:
            return origin
    return origin + found


class Source(View):
    """A whole file. `text` has only \\n line ends, which moves no line or column; `raw` is untouched."""

    def __init__(self, name: str, raw: str) -> None:
        self.name = name
        self.raw = raw
        self.text = raw.replace("\r\n", "\n").replace("\r", "\n") if "\r" in raw else raw

    @cached_property
    def _private_spans(self) -> list[Span]:
        from htmleval.artifact.reply.private import private_spans

        return [(0, len(self.text) + 1)] if is_private(self.name) else private_spans(self)

    def is_private_at(self, offset: int) -> bool:
        """Whether it lies in a private file: this whole one, or one in a reply."""
        return any(start <= offset < end for start, end in self._private_spans)

    @cached_property
    def untouched(self) -> View:
        if self.raw == self.text:
            return self
        lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", self.raw)
        return View(self, list(zip(lines, self.line_starts, strict=False)))

    def evidence(self, offset: int, note: str | None = None) -> Evidence:
        text = self.text
        offset = min(offset, len(text))
        starts = self.line_starts
        line = bisect_right(starts, offset)
        line_start, line_end = starts[line - 1], starts[line] - 1 if line < len(starts) else len(text)
        if self.is_private_at(offset):
            return Evidence(self.name, line, offset - line_start + 1, NOT_SHOWN, note)
        start = line_start if line_end - line_start <= _EXCERPT_LENGTH else max(line_start, offset - 30)
        end = min(line_end, start + _EXCERPT_LENGTH)
        excerpt = text[start:end].strip()
        if text[max(line_start, start - _EXCERPT_LENGTH) : start].strip():
            excerpt = "..." + excerpt
        if end < line_end:
            excerpt += "..."
        return Evidence(self.name, line, offset - line_start + 1, excerpt, note)
