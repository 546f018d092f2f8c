"""The blocks of code in an answer: fences as models write them, and files in elements of their own.

This is more lenient than CommonMark. A fence may be indented freely, glued to a sentence, or hold fences of its own.
"""

import re
from typing import NamedTuple

from htmleval.artifact.filetypes import HTML_LANGUAGES, SCRIPT_LANGUAGES, ending
from htmleval.artifact.html.tree import parse_attributes
from htmleval.artifact.reply.bare_markup import is_placeholder, is_whole_document, starts_line, starts_with_markup
from htmleval.artifact.reply.file_names import fence_name, safe_name
from htmleval.artifact.sniffing import fence_language
from htmleval.artifact.source import Span, View

COMPONENT_LANGUAGES = frozenset({"jsx", "tsx", "javascriptreact", "typescriptreact", "vue", "svelte", "astro"})
_WRAPPERS = ("file", "boltaction", "dyad-write", "lov-write", "write_file", "create_file", "antartifact")
_ARTIFACT_TYPES = {"text/html": "html", "image/svg+xml": "svg", "application/vnd.ant.react": "tsx"}
_PATH_ATTRIBUTES = ("path", "filepath", "file_path", "filename", "name")
_CODE_ELEMENT = r"<(?P<element>!--|(?:pre|script|style|textarea)(?=[\s>]))"
_OPENERS = (
    r"^(?P<prefix>[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)?)(?=`{3,}+[^\n`]*+$|~{3,})",  # on a line of its own
    r"(?<!`)(?=`{3,}+[a-z][\w+#.:/-]*+[ \t]*+(?:\n|<[a-z!]))",  # glued to a sentence, or to its code
    r"(?<=[:：])[ \t]*+(?=`{3,}+\n)",
)
_EVENT = (
    rf"(?im)(?:{'|'.join(_OPENERS)})(?P<marks>`++|~++)(?P<info>[^\n<]*+(?=<[a-z!])|[^\n]*+\n?)"
    rf"|\\[`<]|(?P<ticks>`++)|<(?P<wrapper>{'|'.join(_WRAPPERS)})(?P<attributes>[ \t][^<>]{{1,500}})>"
    rf"|{_CODE_ELEMENT}|(?P<document><(?:!doctype|html)(?=[\s>]))"
)
_LABEL = r"[ \t]*(?:[a-z{.]\S*(?<![.!?,])(?:[ \t]+\S*[=.{]\S.*)?|\w+)[ \t]*"
_MAKES_MARKUP = (
    r"""</[A-Za-z>]|[\w"'}] ?/>|\bReact\.createElement\b|(?<![\w.])(?:createElement|h)\(\s*["'A-Z]"""
    r"|\bjsx-(?:dev-)?runtime\b|\b_jsx(?:s|DEV)?\("
)
_DEEPEST = 5


class Fence(NamedTuple):
    language: str
    content: View
    span: Span  # in the answer, with its marks
    closed: bool
    name: str | None = None  # of the file that it holds
    is_wrapper: bool = False

    @property
    def is_markup(self) -> bool:
        text = self.content.text
        if self.language in HTML_LANGUAGES:
            return bool(text.strip())
        if self.language:
            return not self.name and self.language not in COMPONENT_LANGUAGES and self.is_document
        return starts_with_markup(text) and not (self.closed and is_placeholder(text))

    @property
    def is_document(self) -> bool:
        """A lone <html data-theme="dark"> shows a change to a page, and is none."""
        return is_whole_document(self.content.text) and self.content.text.count("<") > 1

    @property
    def is_component(self) -> bool:
        """Code that holds markup: JSX, a Lit template or a single-file component."""
        text = self.content.text
        if self.language in COMPONENT_LANGUAGES:
            return bool(text.strip())
        return self.language in SCRIPT_LANGUAGES and re.search(_MAKES_MARKUP, text) is not None


def find_fences(answer: View) -> tuple[list[Fence], list[Span]]:
    """The fences, and the spans of inline code."""
    text, fences, code_spans = answer.text, list[Fence](), []
    has_marks = "`" in text or "~~~" in text
    if not has_marks and (is_whole_document(text) or not any(f"<{name} " in answer.lowered for name in _WRAPPERS)):
        return [], []
    is_bare_page, last_html_end = starts_with_markup(text), _last_html_end(text)
    position, events = 0, re.compile(_EVENT)
    while found := events.search(text, position):
        position = found.end()
        since = fences[-1].span[1] if fences else 0
        if fence := _fence(answer, found, since) if found["marks"] else _wrapper(answer, found):
            fences.append(fence)
            position = fence.span[1]
        elif found["ticks"] and (end := _code_span_end(text, found)):
            code_spans.append((found.start(), end))
            position = end
        # The backticks inside a page that has no fence around it are the page's own.
        elif found["element"] and (is_bare_page or starts_line(text, found.start())):
            position = _element_end(text, found)
        elif found["document"] and position < last_html_end and starts_line(text, found.start()):
            position = re.compile("</(?i:html)").search(text, position).end()  # type: ignore[union-attr]
    return fences, code_spans


def _last_html_end(text: str) -> int:
    found = re.match("(?s).*(?=</(?i:html))", text)  # which searches from the end
    return found.end() if found else -1


def _fence(answer: View, opener: re.Match[str], since: int) -> Fence:
    text, info = answer.text, opener["info"].strip()
    quotes = r"(?:[ \t]*>)" * min((opener["prefix"] or "").count(">"), 20)
    content_end, end, closed = _fence_end(text, opener, quotes)
    content = answer.slice(opener.end(), content_end)
    if quotes:
        content = content.without(found.span() for found in re.finditer(rf"(?m)^{quotes} ?", content.text))
    label = re.match(r"[{.]*([\w+#-]*)([./])?", info.lower())
    language = label[1] if label else ""
    name = fence_name(info, language, content.text, text[since : opener.start()])
    if name and (not language or (label and label[2])):  # the label is the name
        language = ending(name)
    return Fence(fence_language(language, content.text), content, (opener.start(), end), closed, name)


def _fence_end(text: str, opener: re.Match[str], quotes: str) -> tuple[int, int, bool]:
    """Where the content ends, where the closing marks do, and whether there are any."""
    marks = f"{opener['marks'][0]}{{{min(len(opener['marks']), 99)},}}+"
    indent = rf"{quotes}[ \t]{{0,{min(len(opener['prefix'] or ''), 99) + 3}}}"
    holds_markup = starts_with_markup(text[opener.end() : opener.end() + 200]) and not quotes
    events = re.compile(
        rf"(?m)^{indent}{marks}(?=(?P<rest>[^\n`]*+)$)|(?<=[>;}}]){marks}(?=[ \t]*$)|(?i:{_CODE_ELEMENT})"
    )
    depth, position, first_inner = 1, opener.end(), None
    while depth <= _DEEPEST and (found := events.search(text, position)):
        position = found.end()
        if found["element"]:
            position = _element_end(text, found) if holds_markup else position
        elif re.fullmatch(_LABEL, (found["rest"] or "")[:300]):
            depth, first_inner = depth + 1, first_inner or found.start()
        elif (depth := depth - 1) == 0:
            return found.start(), found.end(), True
    # What looked like a fence inside this one is the next, and this one was left open.
    return first_inner or len(text), first_inner or len(text), False


def _element_end(text: str, opener: re.Match[str]) -> int:
    """Of a comment or an element that holds code, if it is closed before another like it starts."""
    name = opener["element"]
    following = re.compile("<!--|(-->)" if name == "!--" else rf"(?i)<(/)?{name}[\s>]").search(text, opener.end())
    return following.end() if following and following[1] else opener.end()


def _code_span_end(text: str, opener: re.Match[str]) -> int | None:
    line = text[opener.end() : opener.end() + 2000].partition("\n")[0]
    return next((opener.end() + found.end() for found in re.finditer("`+", line) if found[0] == opener[0]), None)


def _wrapper(answer: View, opener: re.Match[str]) -> Fence | None:
    """A file in an element of its own, as app builders ask for: <file path="app.js">, or <antArtifact>."""
    if not opener["wrapper"] or opener[0].endswith("/>"):
        return None
    text, attributes = answer.text, dict(parse_attributes(opener["attributes"]) or ())
    name = safe_name(next((attributes[key] for key in _PATH_ATTRIBUTES if key in attributes), ""))
    language = ending(name) if name else _ARTIFACT_TYPES.get(attributes.get("type", ""), attributes.get("language", ""))
    if not name and not (language and opener["wrapper"].lower() == "antartifact"):
        return None
    closer = re.compile(f"</{opener['wrapper']}>").search(text, opener.end())
    content_end, end = closer.span() if closer else (len(text), len(text))
    written = text[opener.end() : content_end]
    inner = re.fullmatch(r"(?s)\s*+(?:```[^\n]*\n(.*)```|<!\[CDATA\[(.*)\]\]>)\s*+|\n*(.*)", written)
    assert inner and inner.lastindex
    content = answer.slice(*(opener.end() + offset for offset in inner.span(inner.lastindex)))
    return Fence(language, content, (opener.start(), end), closer is not None, name, is_wrapper=True)


def unwrapped(fence: Fence) -> list[Fence]:
    """The fences inside an unnamed fence of Markdown, if they hold a page or a component, or else the fence."""
    inner = find_fences(fence.content)[0] if fence.language in ("md", "markdown") and not fence.name else []
    if not any(one.is_markup or one.is_component for one in inner):
        return [fence]
    start = fence.span[0]  # the spans only have to keep their order, and stay inside this one
    return [one._replace(span=(start + one.span[0], start + one.span[1])) for one in inner]


def fenced(text: str, language: str) -> str:
    """In a fence that nothing in the text can close."""
    marks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{marks}{language}\n{text}\n{marks}"
