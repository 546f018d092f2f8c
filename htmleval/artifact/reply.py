"""Chat replies: their reasoning blocks, their fences and the page in them.

This is more lenient than CommonMark about where a fence may start, since models indent them freely.
"""

import re
from typing import NamedTuple

from htmleval.artifact.bare_markup import markup_span, starts_line
from htmleval.artifact.comments import SCRIPT_LANGUAGES, STYLE_LANGUAGES
from htmleval.artifact.reader import BLOCKS
from htmleval.artifact.source import Span, View
from htmleval.lazy import cached_property

_OPENER = (
    r"(?P<prefix>[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)?)(?P<marks>`{3,}+(?![^\n`]*+`)|~{3,}+)(?P<info>[^\n]*+)\n?"
)
_EVENT = (
    rf"(?im)^{_OPENER}|\\[`<]|(?P<ticks>`++)|<(?P<closer>/?)(?P<reasoning>think(?:ing)?)(?:[ \t][^<>\n]{{0,200}})?>"
    r"|<(?P<container>!--|(?:!doctype|pre|script|style|textarea|html)(?=[\s>]))"
)
_MARKUP_START = r"(?i)\s*+<(?:!doctype|!--|\?xml|[a-z][\w:.-]*+(?:[\s>]|/>))"
_WHOLE_DOCUMENT = r"(?i)\s*+(?:(?:<!--(?:(?!-->)[\s\S])*+-->|<\?xml[^>]*+>)\s*+)*+<(?:!doctype|html)[\s>]"
HTML_LANGUAGES = frozenset({"html", "htm", "xhtml", "html5"})


def starts_with_markup(text: str) -> bool:
    return re.match(_MARKUP_START, text) is not None


def is_whole_document(text: str) -> bool:
    return re.match(_WHOLE_DOCUMENT, text) is not None


def _is_placeholder(text: str) -> bool:
    """As in `<your-server> start` or `<root>/index.html`."""
    first = re.match(r"\s*<([\w-]+)>", text)
    return bool(first and first[1].lower() not in BLOCKS and "</" not in text and not text.rstrip().endswith(">"))


class Fence(NamedTuple):
    language: str
    content: View
    span: Span
    closed: bool

    @property
    def is_markup(self) -> bool:
        if not self.language:
            return starts_with_markup(self.content.text) and not (self.closed and _is_placeholder(self.content.text))
        return self.language in HTML_LANGUAGES and bool(self.content.text.strip())


class Reply:
    def __init__(self, source: View, *, drop_reasoning: bool = True) -> None:
        self.source = source
        self.reasoning: list[Span] = []
        self.fences: list[Fence] = []
        self.unfinished: tuple[int, str] | None = None
        self._code_spans: list[Span] = []
        self._drop_reasoning = drop_reasoning
        self._never_closed: set[str] = set()
        text = source.text
        if "`" in text or "~~~" in text or b"think" in source.ascii_lowered:
            self._scan(text)

    def _scan(self, text: str) -> None:
        events, position = re.compile(_EVENT), 0
        self._in_markup = starts_with_markup(text) and not re.match(r"(?i)\s*<think", text)
        while found := events.search(text, position):
            position = found.end()
            if found["marks"]:
                position = self._fence(found)
            elif found["ticks"]:
                position = self._code_span(found)
            elif found["container"]:
                position = self._container(found)
            elif found["reasoning"] and self._drop_reasoning:
                position = self._reasoning(found)

    def _fence(self, opener: re.Match[str]) -> int:
        text, marks, prefix = self.source.text, opener["marks"], opener["prefix"]
        quotes = r"(?:[ \t]*>)" * min(prefix.count(">"), 20)
        closing = rf"(?m)^{quotes}[ \t]{{0,{min(len(prefix), 99) + 3}}}({marks[0]}{{3,}}+)[ \t]*$"
        closers = re.compile(closing).finditer(text, opener.end())
        closer = next((found for found in closers if len(found[1]) >= len(marks)), None)
        if closer is None and not quotes:  # glued to the last line of code, as in </div>```
            closer = re.compile(rf"(?m)(?<=[>;}}]){marks[0]}{{{min(len(marks), 99)}}}[ \t]*$").search(
                text, opener.end()
            )
        content_end, end = closer.span() if closer else (len(text), len(text))
        content = self.source.slice(opener.end(), content_end)
        if quotes:
            content = content.without(found.span() for found in re.finditer(rf"(?m)^{quotes} ?", content.text))
        label = re.match(r"[\s{.]*([\w+#-]*)(?:\.(\w+))?", opener["info"].lower())
        language = (label[2] or label[1]) if label else ""
        self.fences.append(Fence(language, content, (opener.start(), end), closer is not None))
        if not closer:
            self.unfinished = (opener.start("marks"), "inside a fence that is never closed")
        return end

    def _code_span(self, opener: re.Match[str]) -> int:
        text = self.source.text
        line_end = text.find("\n", opener.end(), opener.end() + 2000)
        for closer in re.compile("`+").finditer(text, opener.end(), opener.end() + 2000 if line_end < 0 else line_end):
            if closer[0] == opener[0]:
                self._code_spans.append((opener.start(), closer.end()))
                return closer.end()
        return opener.end()

    def _container(self, opener: re.Match[str]) -> int:
        """Skip a comment, or an element of a bare page: a fence or a </think> in there is content."""
        text, name = self.source.text, opener["container"].lower().replace("!doctype", "html")
        if not self._in_markup and not (name in ("!--", "html") and starts_line(text, opener.start())):
            return opener.end()
        end = self._find("-->" if name == "!--" else f"</{name}", opener.end()) or opener.end()
        if name == "html" and not self._in_markup:  # a draft may be given up, where the reasoning ends
            given_up = re.compile(r"(?im)^</think(?:ing)?>").search(text, opener.end(), end)
            return given_up.start() if given_up else end
        return end

    def _reasoning(self, tag: re.Match[str]) -> int:
        text = self.source.text
        end: int | None = tag.end()
        if tag["closer"]:
            self.reasoning, self.fences, self._code_spans = [], [], []
        elif not (end := self._find(r"</think(?:ing)?\s*>", tag.end())) and starts_line(self.source.text, tag.start()):
            end, self.unfinished = len(text), (tag.start(), "inside a reasoning block")
        if end is None:
            return tag.end()
        self.reasoning.append((0 if tag["closer"] else tag.start(), end))
        self._in_markup = re.compile(_MARKUP_START).match(text, end) is not None
        fence = re.compile(_OPENER).match(text, end)
        return self._fence(fence) if fence else end

    def _find(self, pattern: str, start: int) -> int | None:
        if pattern not in self._never_closed:
            if found := re.compile(pattern, re.IGNORECASE).search(self.source.text, start):
                return found.end()
            self._never_closed.add(pattern)  # so that a flood of openers costs one search
        return None

    @cached_property
    def answer(self) -> View:
        """The reply without its reasoning."""
        return self.source.without(self.reasoning)

    def code(self, languages: frozenset[str]) -> list[Fence]:
        return [fence for fence in self.fences if fence.language in languages]

    @property
    def styles(self) -> list[Fence]:
        return self.code(STYLE_LANGUAGES)

    @property
    def scripts(self) -> list[Fence]:
        return self.code(SCRIPT_LANGUAGES)

    @property
    def is_fenced(self) -> bool:
        """Whether text saved as a page is really a chat reply: nothing before its fence or answer is markup."""
        first = next((fence for fence in self.fences if fence.is_markup), None)
        if first is None:
            return re.match(r"(?i)\s*<think(?:ing)?>", self.source.text) is not None
        lead = self.source.slice(0, first.span[0]).without(self._masked(first.span[0]))
        return re.search(r"(?im)^[ \t]*<(?:!|[a-z][\w-]*[\s>])", lead.text) is None

    def _masked(self, before: int) -> list[Span]:
        spans = [*self.reasoning, *self._code_spans, *(fence.span for fence in self.fences)]
        return sorted(span for span in spans if span[0] < before)

    def markup(self, *, last_only: bool = False) -> View | None:
        """The page's HTML, or None where the reply holds none."""
        fences = [fence for fence in self.fences if fence.is_markup]
        if not fences:
            return self._bare_markup()
        # A lone <html data-theme="dark"> shows a change to the page, and does not replace it.
        documents = [f for f in fences if is_whole_document(f.content.text) and f.content.text.count("<") > 1]
        drafts = {fence.span for fence in documents[:-1]}
        kept = fences[-1:] if last_only else [fence for fence in fences if fence.span not in drafts]
        parts = [fence.content for fence in kept]
        bare = None if documents or last_only else self._bare_markup()
        if bare and is_whole_document(bare.text) and b"</html" in bare.ascii_lowered:
            parts.insert(0, bare)  # the fences only add to a page that has none
        return View(self.source, [piece for part in parts for piece in part.pieces_in(self.source)])

    def _bare_markup(self) -> View | None:
        """Without the chatter around it."""
        text = self.source.text
        if not self.reasoning and not self.fences and self._is_all_markup():
            return self.source
        if (span := markup_span(text, self._masked(len(text)))) is None:
            return None
        skipped = [(0, span[0]), (span[1], len(text)), *self.reasoning, *(fence.span for fence in self.fences)]
        return self.source.without(sorted(skipped))

    def _is_all_markup(self) -> bool:
        """The common case, which is quick to tell: a fragment, or one document with nothing around it."""
        text, lowered = self.source.text, self.source.ascii_lowered.strip()
        is_alone = lowered.find(b"<!doctype", 1) < 0 and b"</html" not in lowered[:-7]
        return is_alone and lowered.endswith(b">") and starts_with_markup(text)


def fenced(text: str, language: str) -> str:
    """In a fence that nothing in the text can close."""
    marks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{marks}{language}\n{text}\n{marks}"
