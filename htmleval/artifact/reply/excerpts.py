"""Telling the code that a reply delivers from the code that it only quotes or has rewritten."""

import html
import re
from collections.abc import Sequence

import turbohtml
from turbohtml import Token, TokenType

from htmleval.artifact.comments import without_comments
from htmleval.artifact.filetypes import SCRIPT_LANGUAGES, STYLE_LANGUAGES
from htmleval.artifact.reply.fences import Fence
from htmleval.artifact.source import Source, View

_MOST_COMPARED = 100  # each fence is looked for in all the others
_OMISSION = r"(?m)<!--.{0,300}?-->|</?(?:script|style)>|^[ \t]*(?://.*|/\*.*\*/|\.\.\.|…)[ \t]*$"
_ELLIPSIS = r"\.{3,}|…"
_CODE = ("script", "style")


def without_quotations(fences: Sequence[Fence], bare_page: str) -> list[Fence]:
    """Less the unnamed fences that only repeat a part of the page, or of a longer fence."""
    code = [fence for fence in fences if fence.is_markup or fence.language in STYLE_LANGUAGES | SCRIPT_LANGUAGES]
    if bool(bare_page) + len(code) < 2 or len(code) > _MOST_COMPARED:
        return list(fences)
    delivered, quotations = _squeezed(bare_page), set()
    for fence in sorted(code, key=lambda fence: -len(fence.content.text)):
        if not fence.name and not fence.is_document and _is_quoted_from(delivered, fence):
            quotations.add(fence.span)
        else:
            delivered += "\n" + _squeezed(fence.content.text)
    return [fence for fence in fences if fence.span not in quotations]


def _squeezed(code: str) -> str:
    return "".join(code.split())


def _is_quoted_from(delivered: str, fence: Fence) -> bool:
    """A quotation may be indented anew, have comments added, leave parts out, and close its blocks early."""
    passages = []
    for passage in re.split(_OMISSION, fence.content.text)[:_MOST_COMPARED]:
        bare = passage if fence.is_markup else without_comments(Source("", passage), fence.language).text
        passages.append({re.sub(r";?\}[});]{0,20}$", "", _squeezed(form)) for form in (passage, bare)})
    return all(any(_starts_a_statement(delivered, form) for form in forms) for forms in passages)


def _starts_a_statement(code: str, passage: str) -> bool:
    """A call such as `start()` is not quoted from `function start() {`."""
    offset = code.find(passage)
    return offset >= 0 and not (code[offset - 1 : offset].isalnum() and passage[:1].isalnum())


def page_parts(parts: Sequence[View], is_document: Sequence[bool]) -> list[View]:
    """Of the pieces of HTML in a reply, those that make its page.

    A whole page replaces all that came before it. After it, all that the page does not hold is an addition.
    """
    last = max((index for index, is_one in enumerate(is_document) if is_one), default=None)
    if last is None:
        return list(parts)
    page, later = parts[last], parts[last + 1 :]
    if b"</html" not in page.ascii_lowered and b"</body" not in page.ascii_lowered:  # it goes on in the next fence
        return [page, *later]
    return [page, *(part for part in later if not _holds(page, part))]


def _holds(page: View, part: View) -> bool:
    """Whether the page has each tag, attribute and text of the part, which may leave some out or write `...`."""
    tags = [token for token in turbohtml.tokenize(page.text) if token.type == TokenType.START_TAG]
    written = _squeezed(html.unescape(page.text))
    for token in turbohtml.tokenize(part.text):
        if token.type == TokenType.TEXT and not _is_shortened_from(written, token.data or ""):
            return False
        # Code that is only quoted has been left out already, by a stricter test.
        if token.type == TokenType.START_TAG and (token.tag in _CODE or not any(_is_tag(tag, token) for tag in tags)):
            return False
    return True


def _is_tag(tag: Token, quoted: Token) -> bool:
    if tag.tag != quoted.tag:
        return False
    own = {name: _squeezed(value or "") for name, value in tag.attrs or ()}
    given = ((name, value or "") for name, value in quoted.attrs or () if not re.fullmatch(_ELLIPSIS, name))
    return all(
        name in own
        and (_is_shortened_from(own[name], value) if re.search(_ELLIPSIS, value) else own[name] == _squeezed(value))
        for name, value in given
    )


def _is_shortened_from(whole: str, text: str) -> bool:
    return all(_squeezed(passage) in whole for passage in re.split(_ELLIPSIS, text))


def file_parts(fences: Sequence[Fence]) -> list[View]:
    """Of the fences with one file's name. A later one quotes the earlier ones, rewrites them, or adds to them."""
    kept: list[View] = []
    earlier: set[str] = set()
    for fence in fences:
        lines = {line.strip() for line in fence.content.text.split("\n") if re.search(r"\w", line)}
        if 2 * len(lines & earlier) > len(earlier) and not lines < earlier:
            kept, earlier = [], set()
        if not kept or not lines <= earlier:
            kept.append(fence.content)
            earlier |= lines
    return kept
