"""Ruling a text out of a page's views without building them.

The uncommented and normal forms differ from the source in spacing, quotes and case, which are removed from both
sides, and by what stood in comments, character references and CSS escapes. So a text is in a form only if it is in the
source, or if its beginning stands just before one of those.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import turbohtml

from htmleval.artifact.folding import LOWERED, RAISED, fold_characters
from htmleval.artifact.source import View

_ASCII = bytes(range(128))
_IGNORED = bytes([0, *range(9, 14), *range(28, 33), *range(128, 256)]) + b"\"'=/;{}\\"
_INSIDE_A_WORD, _BETWEEN_WORDS = b"\1", b"\2"  # where something can be cut out, and the two sides joined
_ESCAPES = b" <lt<gt<quot<"  # the normal form and the reader text write &lt; for <
_MARKUP_COMMENT = re.compile(rb"<(?=[!?]|/[^a-z])")
_ASCII_ESCAPE = rb"\\(?:0{0,3}[2-7][0-9a-f](?![0-9a-f])|0000[2-7])"
_TAIL = 12
# The forms can add or drop these. After an attribute's closing quote, a duplicate attribute can be dropped.
_BREAKS = rb"""[<>&/;{}\\*!?]|(?<=")(?= )|[^ -~]"""


class Passage(NamedTuple):
    """Some text that a match must hold."""

    text: bytes
    table: bytes | None  # turns each member of a class of characters, in the page, into the one that `text` has
    beginnings: tuple[bytes, ...]


Needs = Sequence[Sequence[Passage]]  # a match holds all the passages of one alternative
ANYTHING: Needs = ((),)


def passages(text: bytes, members: bytes = b"") -> Iterator[Passage]:
    """From a run of characters, in lower case. Any one of `members` in it stands for all of them."""
    table = bytes.maketrans(members, members[:1] * len(members)) if members else None
    for run in re.split(_BREAKS, text.translate(table)):
        if whole := run.translate(None, _IGNORED):
            beginnings = []
            for cut in range(1, len(run)):
                if before := run[:cut].translate(None, _IGNORED)[-_TAIL:]:
                    is_in_a_word = run[cut - 1 : cut + 1].isalnum()
                    beginnings += [before + _INSIDE_A_WORD, *([] if is_in_a_word else [before + _BETWEEN_WORDS])]
            yield Passage(whole, table, tuple(beginnings))


class TextSieve:
    """For a text as it stands."""

    def __init__(self, ascii_lowered: bytes) -> None:
        self._text = ascii_lowered.translate(None, _IGNORED) + _ESCAPES

    def admits(self, alternatives: Needs) -> bool:
        """False if the text surely lacks a passage of each alternative."""
        for needed in alternatives:
            for passage in needed:
                if not self._may_hold(passage):
                    break
            else:
                return True
        return False

    def _may_hold(self, passage: Passage) -> bool:
        text = self._text.translate(passage.table) if passage.table else self._text
        return text.find(passage.text) >= 0  # with bytes, `in` is several times as slow


class MarkupSieve(TextSieve):
    """For the uncommented and normal forms of some markup, and its CSS and scripts."""

    def __init__(self, markup: View) -> None:
        super().__init__(_with_cuts_marked(markup.ascii_lowered))
        self._before_cuts = b"".join(
            [part[-_TAIL:] + mark for mark in (_INSIDE_A_WORD, _BETWEEN_WORDS) for part in self._text.split(mark)[:-1]]
        )

    @classmethod
    def of(cls, markup: View) -> MarkupSieve | None:
        """None where the source says too little of its forms."""
        has_joined_comments = "*" in markup.text and "*//" in markup.text  # two comments can join a word
        return None if has_joined_comments or _spells_ascii(markup) else cls(markup)

    def _may_hold(self, passage: Passage) -> bool:
        text, before_cuts = self._text, self._before_cuts
        if passage.table:
            text, before_cuts = text.translate(passage.table), before_cuts.translate(passage.table)
        return text.find(passage.text) >= 0 or any(map(before_cuts.count, passage.beginnings))


def folded_text_sieve(unfolded: str) -> TextSieve | None:
    """For a text once it is folded. None where folding changes what a passage can hold."""
    data = unfolded.replace("…", "...").encode(errors="replace")
    outside_ascii = set(data.translate(None, _ASCII).decode())
    return None if any(map(_folds_into_ascii, outside_ascii)) else TextSieve(data.lower())


@lru_cache(maxsize=8192)
def _folds_into_ascii(character: str) -> bool:
    """As ™ does. An accent that is a character of its own changes the letter before it."""
    folded = fold_characters(character)
    is_kept = bool(folded.encode().translate(None, _IGNORED))
    return is_kept or character in (RAISED, LOWERED) or any(map(unicodedata.combining, folded))


def _with_cuts_marked(source: bytes) -> bytes:
    """With a mark where a comment, a character reference or a CSS escape may start."""
    marked = _MARKUP_COMMENT.sub(_INSIDE_A_WORD, source)
    if b"\\" in marked:
        marked = re.sub(rb"\\(?=[0-9a-f])", _BETWEEN_WORDS, marked)
    if b"*" in marked:
        marked = marked.replace(b"/*", _BETWEEN_WORDS)
    return marked.replace(b"//", _BETWEEN_WORDS).replace(b"&", _BETWEEN_WORDS)


def _spells_ascii(markup: View) -> bool:
    """Whether a character reference or a CSS escape may stand for a character that a passage can hold."""
    if "\\" in markup.text and re.search(_ASCII_ESCAPE, markup.ascii_lowered):
        return True
    references = set(re.findall(r"&#?\w+;?", markup.text)) if "&" in markup.text else ()
    characters = (turbohtml.unescape(reference)[0] for reference in references)
    return any(character.isascii() and character not in "&<>\"'" for character in characters)
