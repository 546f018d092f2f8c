"""A chat reply, read in steps: the reasoning goes, the answer's fences are found, and the page is put together."""

import re
from collections.abc import Sequence
from functools import cached_property

from htmleval.artifact.reply.bare_markup import is_all_markup, is_whole_document, markup_span
from htmleval.artifact.reply.excerpts import page_parts, without_quotations
from htmleval.artifact.reply.fences import Fence, find_fences, unwrapped
from htmleval.artifact.reply.reasoning import DIALECTS, Dialect, find_reasoning
from htmleval.artifact.source import View, joined
from htmleval.verdict import Evidence


class Reply:
    def __init__(self, source: View, dialects: Sequence[Dialect] = DIALECTS) -> None:
        self.source = source
        self.reasoning, self._reasoning_left_open = find_reasoning(source, dialects)
        self.answer = source.without(self.reasoning)
        self.fences, self._code_spans = find_fences(self.answer)

    @property
    def cut_off_at(self) -> Evidence | None:
        if self._reasoning_left_open is not None:
            return self.source.evidence(self._reasoning_left_open, "inside a reasoning block")
        for fence in self.fences[-1:]:
            if not fence.closed:
                what = "a file" if fence.is_wrapper else "a fence"
                return self.answer.evidence(fence.span[0], f"inside {what} that is never closed")
        return None

    @property
    def is_fenced(self) -> bool:
        """Whether text saved as a page is really a chat reply: nothing before its fence or answer is markup."""
        first = next((fence for fence in self.delivered if fence.is_markup), None)
        if first is None:
            return any(not self.source.text[:start].strip() for start, _ in self.reasoning[:1])
        lead = self.answer.without(sorted([*self._code, (first.span[0], len(self.answer.text))]))
        return first.is_wrapper or re.search(r"(?im)^[ \t]*<(?:!|[a-z][\w-]*[\s>])", lead.text) is None

    @cached_property
    def delivered(self) -> list[Fence]:
        """The fences that are not quotations. With no page or component among them, SVG and XML are the page."""
        if not self.fences:
            return []
        if any(fence.is_markup for fence in self.fences):
            return without_quotations(self.fences, "")
        if self._bare_document or any(fence.is_component for fence in self.fences):
            return without_quotations(self.fences, self._bare_document.text if self._bare_document else "")
        if (inner := [one for fence in self.fences for one in unwrapped(fence)]) != self.fences:
            return without_quotations(inner, "")
        fences = [f._replace(language="html") if f.language in ("svg", "xml") else f for f in self.fences]
        return without_quotations(fences, self._bare_markup.text if self._bare_markup and fences == self.fences else "")

    def markup(self, *, last_only: bool = False) -> View | None:
        """The page's HTML, or None where the reply holds none."""
        fences = [fence for fence in self.delivered if fence.is_markup]
        if not fences:
            return self._bare_markup
        if last_only:
            return self.page_of(fences[-1:])
        has_document = any(fence.is_document for fence in fences)
        return self.page_of(fences, None if has_document else self._bare_document)

    def page_of(self, fences: Sequence[Fence], bare_document: View | None = None) -> View:
        parts, is_document = [fence.content for fence in fences], [fence.is_document for fence in fences]
        if bare_document:
            parts, is_document = [bare_document, *parts], [True, *is_document]
        return joined(self.source, page_parts(parts, is_document))

    @property
    def _code(self) -> list[tuple[int, int]]:
        return sorted([*self._code_spans, *(fence.span for fence in self.fences)])

    @cached_property
    def _bare_markup(self) -> View | None:
        """The markup that stands in no fence, without the talk around it."""
        answer = self.answer
        if not self.fences and is_all_markup(answer):
            return answer
        if any(fence.is_wrapper for fence in self.fences) or not (span := markup_span(answer.text, self._code)):
            return None
        return answer.without(sorted([(0, span[0]), (span[1], len(answer.text)), *(f.span for f in self.fences)]))

    @cached_property
    def _bare_document(self) -> View | None:
        bare = self._bare_markup
        return bare if bare and is_whole_document(bare.text) and b"</html" in bare.ascii_lowered else None
