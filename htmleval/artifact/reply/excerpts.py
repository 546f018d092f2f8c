"""Telling the code that a reply delivers from the code that it only quotes or has rewritten."""

import re
from collections.abc import Sequence

from htmleval.artifact.comments import without_comments
from htmleval.artifact.filetypes import SCRIPT_LANGUAGES, STYLE_LANGUAGES
from htmleval.artifact.reply.fences import Fence
from htmleval.artifact.source import Source, View

_MOST_COMPARED = 100  # each fence is looked for in all the others
_OMISSION = r"(?m)<!--.{0,300}?-->|</?(?:script|style)>|^[ \t]*(?://.*|/\*.*\*/|\.\.\.|…)[ \t]*$"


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

    A whole page replaces all that came before it. What comes after it is a quotation or a suggestion.
    """
    last = max((index for index, is_one in enumerate(is_document) if is_one), default=None)
    if last is None:
        return list(parts)
    page, later = parts[last], parts[last + 1 :]
    if b"</html" not in page.ascii_lowered and b"</body" not in page.ascii_lowered:  # it goes on in the next fence
        return [page, *later]
    return [page]


def file_parts(fences: Sequence[Fence]) -> list[View]:
    """Of the fences with one file's name. A later one quotes the earlier ones, rewrites them, or adds to them."""
    kept: list[View] = []
    earlier: set[str] = set()
    for fence in fences:
        lines = _lines(fence)
        if _replaces(lines, earlier):
            kept, earlier = [], set()
        if not kept or not lines <= earlier:
            kept.append(fence.content)
            earlier |= lines
    return kept


def rewrites(later: Fence, earlier: Fence) -> bool:
    return _replaces(_lines(later), _lines(earlier))


def _replaces(lines: set[str], earlier: set[str]) -> bool:
    return 2 * len(lines & earlier) > len(earlier) and not lines < earlier


def _lines(fence: Fence) -> set[str]:
    return {line.strip() for line in fence.content.text.split("\n") if re.search(r"\w", line)}
