"""The normal form of CSS: `prop: value`, escapes resolved, no padding inside parentheses.

It needs only statement boundaries, so it is one flat pass that no depth of nesting can overflow.
"""

import re
from collections.abc import Iterator

from htmleval.artifact.comments import CSS_OPAQUE, without_comments
from htmleval.artifact.source import Piece, Source, View

_WORD = r"[\w#%.,/-]++(?:\([\w#%.,/-]++\))?"
# The first alternative is a declaration that is in normal form as written, as most are.
_STATEMENT = rf"""\s*+(?:([\w-]++:(?: {_WORD})++)(?=;)|((?:[^;{{}}"'\\(]++|{CSS_OPAQUE}|[(\\])*+))([;{{}}]|\Z)"""
_ESCAPE = r"\\(?:([0-9a-fA-F]{1,6})\s?|([\s\S]))"


def _statements(css: str) -> Iterator[tuple[str, str, int]]:
    """Each selector, at-rule or declaration in normal form, the character that ends it, and its offset."""
    for found in re.finditer(_STATEMENT, css):
        plain, text, end = found.groups()
        if plain:
            yield plain, end, found.start(1)
            continue
        if "\\" in text:
            text = re.sub(_ESCAPE, _unescape, text)
        text = " ".join(text.split())
        if "(" in text:
            text = text.replace("( ", "(").replace(" )", ")")
        if text.startswith("@"):
            text = re.sub(r"(\([\w-]+) ?: ?", r"\1: ", text)
        elif end != "{" and ":" in text:
            name, _, value = text.partition(":")
            text = f"{name.rstrip()}: {value.lstrip()}"
            if "!" in value:
                text = re.sub(r"(?i) ?! ?(important)$", r" !\1", text)
        yield text, end, found.start(2)


def _unescape(found: re.Match[str]) -> str:
    if found[2]:
        return found[2].strip("\n")
    code = int(found[1], 16)
    return chr(code) if 0 < code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF else "\ufffd"


def normal_sheet(css: View) -> View:
    """`css` has no comments."""
    pieces: list[Piece] = []
    for text, end, offset in _statements(css.text):
        if end == "{":
            pieces.append((text + " { ", offset))
        elif text or end == "}":
            pieces.append(((text and text + "; ") + ("}\n" if end == "}" else ""), offset))
    return View(css, pieces, verbatim=False)


def normal_declarations(style: str) -> str:
    """The normal form of a `style` attribute."""
    if "/*" in style:
        style = without_comments(Source("", style), "css").text
    return " ".join([text + end for text, end, _ in _statements(style) if text])


def inline_value(style: str, name: str) -> str | None:
    """The value that wins for a property in a `style` attribute."""
    winner, important = None, False
    if "\\" not in style and name not in style.lower():
        return None
    for text, _, _ in _statements(without_comments(Source("", style), "css").text):
        found, _, value = text.lower().partition(": ")
        if found == name and value and (value.endswith("!important") or not important):
            winner, important = value.removesuffix(" !important"), value.endswith("!important")
    return winner
