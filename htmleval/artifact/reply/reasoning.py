"""A model's reasoning, which is no part of its answer: the table of dialects, and where a reply uses them."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from htmleval.artifact.reply.bare_markup import starts_line
from htmleval.artifact.source import Span, View


class Dialect(NamedTuple):
    """`start` and `end` are regular expressions."""

    hint: str  # in lower case. A text without it is not searched
    start: str
    end: str
    could_be_answer: bool = False  # it is ordinary text or HTML, unless it has both marks and an answer follows
    may_stand_alone: bool = False  # with both marks, it is reasoning even if no answer follows

    @classmethod
    def between(cls, start: str | None, end: str) -> Dialect:
        """With marks that are plain text."""
        return cls("", re.escape(start) if start else "(?!)", re.escape(end))


def _element(hint: str, name: str) -> Dialect:
    return Dialect(hint, rf"(?i:<{name}(?:[ \t][^<>\n]{{0,200}})?>)", rf"(?i:</{name}\s*>)")


_PARAGRAPH = r"(?:\A|(?<=\n\n))"
_OPAQUE = r"(?![A-Z][a-z]*\b)[A-Za-z0-9+/][\w+/=-]*+(?=\n\n|\s*\Z)"  # not a name or a blank, as under a letter

DIALECTS = (
    # promptfoo, for Anthropic's models on Bedrock and elsewhere. For reasoning with no signature, see unended.py.
    Dialect("signature", rf"{_PARAGRAPH}<thinking>", rf"</thinking>\n\nSignature: {_OPAQUE}", True),
    Dialect("signature", rf"{_PARAGRAPH}Thinking: ", rf"\nSignature: {_OPAQUE}", True, may_stand_alone=True),
    Dialect("redacted", rf"{_PARAGRAPH}Redacted Thinking: (?={_OPAQUE})", _OPAQUE, True, may_stand_alone=True),
    _element("think", r"(?:\w{1,20}:|longcat_)?think(?:ing)?"),
    _element("thought", "thoughts?"),
    _element("reasoning", "reasoning"),
    Dialect("think", r"\[THINK\]", r"\[/THINK\]"),  # Mistral
    Dialect("think", "◁think▷", "◁/think▷"),  # Kimi
    Dialect("think", r"<\|START_THINKING\|>", r"<\|END_THINKING\|>(?:\s*<\|START_RESPONSE\|>)?"),  # Cohere
    Dialect("thought", r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>(?:\s*<\|begin_of_solution\|>)?"),
    Dialect("channel", r"<\|channel>thought", r"<channel\|>"),  # Gemma
    Dialect(  # gpt-oss
        "channel",
        r"(?:<\|start\|>assistant)?<\|channel\|>(?:analysis|commentary)",
        r"<\|channel\|>final ?(?:<\|constrain\|>\w*)?<\|message\|>",
    ),
    Dialect("analysis", r"\A\s*analysis(?=[A-Z][a-z']* [a-z])", "assistantfinal"),  # the same, without special tokens
    Dialect("assistantfinal", "(?!)", "assistantfinal"),
    Dialect("think", r"\AThinking\.\.\.\n", r"\n\.\.\.done thinking\.\n", True),  # Ollama's command line
    Dialect(
        "reasoning", r"""<details\s[^<>]{0,200}?\btype=["']?reasoning\b[^<>]*>""", "</details>", True
    ),  # Open WebUI
)
_LAST_TOKEN = r"<\|(?:return|end|END_RESPONSE|end_of_solution)\|>\s*\Z"
_SPOKEN_OF = r"""[,.;:)"']| +[a-z]"""


class Reasoning(NamedTuple):
    spans: list[Span]
    left_open_at: int | None = None


def find_reasoning(source: View, dialects: Sequence[Dialect] = DIALECTS) -> Reasoning:
    text = source.ascii_lowered
    hints = [hint for hint in {dialect.hint for dialect in dialects} if text.find(hint.encode()) >= 0]
    if not hints:
        return Reasoning([])
    return _Search(source.text, [dialect for dialect in dialects if dialect.hint in hints]).run()


class _Search:
    def __init__(self, text: str, dialects: Sequence[Dialect]) -> None:
        self.text = text
        self.dialects = dialects
        self.spans: list[Span] = []
        self.never_closed: set[Dialect] = set()  # so that a flood of start marks costs one search
        self.shown: set[Dialect] = set()  # the answer itself has their start mark, so the end mark is its too

    @property
    def answer_start(self) -> int:
        return self.spans[-1][1] if self.spans else 0

    def run(self) -> Reasoning:
        for offset, end, is_start, dialect in self._marks():
            if offset < self.answer_start:
                continue
            if not is_start:
                if dialect not in self.shown and self._ends_reasoning(offset, end):
                    self.spans = [(0, end)]  # the start mark was in the prompt's template
            elif not self._starts_reasoning(offset, end):
                self.shown.add(dialect)
            elif block_end := self._block_end(dialect, end):
                self.spans.append((offset, block_end))
            elif starts_line(self.text, offset) and not dialect.could_be_answer:
                return Reasoning([*self.spans, (offset, len(self.text))], offset)
        if self.spans and (token := re.compile(_LAST_TOKEN).search(self.text, self.answer_start)):
            self.spans.append(token.span())
        return Reasoning(self.spans)

    def _marks(self) -> list[tuple[int, int, bool, Dialect]]:
        marks = []
        for dialect in self.dialects:
            marks += [(*found.span(), True, dialect) for found in re.finditer(dialect.start, self.text)]
            if not dialect.could_be_answer:
                marks += [(*found.span(), False, dialect) for found in re.finditer(dialect.end, self.text)]
        return sorted(marks, key=lambda mark: (mark[0], not mark[2]))

    def _block_end(self, dialect: Dialect, start: int) -> int | None:
        if dialect in self.never_closed:
            return None
        marks = re.compile(dialect.end).finditer(self.text, start)
        end = next(marks, None)
        if end is None:
            self.never_closed.add(dialect)
            return None
        if not dialect.could_be_answer:
            return end.end()
        # Such an end mark is common in a draft too, which is fenced or quoted.
        end = next((mark for mark in islice(chain([end], marks), 100) if not self._is_in_a_draft(start, mark)), end)
        return end.end() if dialect.may_stand_alone or re.compile(r"\S").search(self.text, end.end()) else None

    def _is_in_a_draft(self, start: int, mark: re.Match[str]) -> bool:
        return self._is_fenced(start, mark.start()) or self._line_before(mark.start()).startswith(">")

    def _is_fenced(self, since: int, offset: int) -> bool:
        return _count(self._fence_marks, since, offset) % 2 == 1

    def _line_before(self, offset: int) -> str:
        return self.text[max(self.answer_start, offset - 2000) : offset].rpartition("\n")[2]

    def _starts_reasoning(self, offset: int, end: int) -> bool:
        if not re.compile(r"\S").search(self.text, self.answer_start, offset):
            return True
        is_after_the_page = self.text[max(0, offset - 50) : offset].rstrip().lower().endswith("</html>")
        is_in_markup = _count(self._lines_of_markup, self.answer_start, offset) > 0 and not is_after_the_page
        return not (is_in_markup or self._is_fenced(self.answer_start, offset) or self._is_mentioned(offset, end))

    def _ends_reasoning(self, offset: int, end: int) -> bool:
        if self._is_mentioned(offset, end) or self._is_inside_code_element(offset):
            return False
        return not self._is_fenced(self.answer_start, offset) or self._fence_was_given_up(end)

    def _fence_was_given_up(self, offset: int) -> bool:
        """The next marks open a fence instead of closing this one, or those that follow pair off without it."""
        following = self._fence_marks[(index := bisect_left(self._fence_marks, offset)) : index + 1]
        opens_another = any(re.compile(r"[`~]+[A-Za-z]").match(self.text, mark) for mark in following)
        return opens_another or not self._is_fenced(offset, len(self.text))

    def _is_mentioned(self, offset: int, end: int) -> bool:
        before, after = self._line_before(offset), self.text[end : end + 2000].partition("\n")[0]
        is_inline_code = before.count("`") % 2 == 1 and "```" not in before and "`" in after
        is_a_word = bool(before.strip()) and before[-1] in " \"'(" and re.match(_SPOKEN_OF, after) is not None
        return is_inline_code or is_a_word or before.endswith("\\")

    def _is_inside_code_element(self, offset: int) -> bool:
        following = bisect_left(self._code_tags, (offset,))
        return [is_end for _, is_end in self._code_tags[max(following - 1, 0) : following + 1]] == [False, True]

    @cached_property
    def _code_tags(self) -> list[tuple[int, bool]]:
        """The offset of each tag around code, and whether it is an end tag."""
        tags = re.finditer(r"(?i)</?(?:script|style|textarea|pre|code)[\s>]", self.text)
        return [(tag.start(), tag[0].startswith("</")) for tag in tags]

    @cached_property
    def _fence_marks(self) -> list[int]:
        marks = (found.start() for found in re.finditer(r"`{3,}|~{3,}", self.text))
        return [mark for mark in marks if not self._is_inside_code_element(mark)]

    @cached_property
    def _lines_of_markup(self) -> list[int]:
        """Where a tag starts a line, or follows a mark, outside any fence."""
        tags = re.finditer(r"(?im)(?:^|(?<=[>\]]))[ \t]*+(?=<(?:!|\?xml|[a-z][\w:-]*+[\s>]))", self.text)
        return [tag.end() for tag in tags if not self._is_fenced(tag.end(), len(self.text))]


def _count(offsets: Sequence[int], start: int, end: int) -> int:
    return bisect_left(offsets, end) - bisect_left(offsets, start)
