"""Rewrites of a reference that change nothing for a browser or a reader. An eval that rejects one is brittle."""

import html
import re
from collections.abc import Callable, Iterator

import turbohtml
from turbohtml import TokenType

from htmleval.artifact import Document
from htmleval.artifact.comments import CSS_OPAQUE, without_comments
from htmleval.artifact.html.tree import words
from htmleval.artifact.reply.fences import fenced
from htmleval.artifact.reply.reply import Reply
from htmleval.artifact.source import Source, View
from htmleval.audit.variant import Variant, clues, commented, is_plain_page
from htmleval.grading.eval import Eval

Attributes = list[tuple[str, str]]
_VERBATIM = words("script style textarea pre listing xmp iframe noscript noembed noframes plaintext")
_SPACE = r"[ \t\n]+"


def banned_words(eval_: Eval) -> str:
    found = [literal for clue in clues(eval_.rules, wanted=False) for literal in clue.literals]
    return "Avoided: " + " ; ".join(found).replace("\n", " ")


def rewrites(eval_: Eval, reference: Document, ending: str) -> Iterator[Variant]:
    text, banned = reference.source.text, banned_words(eval_)
    yield Variant("re-encoded", "saved as UTF-16 with CRLF", ending, text.replace("\n", "\r\n").encode("utf-16"))
    if is_plain_page(reference) and not reference.attached:
        for name, description, rewritten in _page_rewrites(reference.content, banned):
            yield Variant.of(name, description, "html", rewritten)
        if eval_.shape.wants_page:
            reply = f"Here is the page.\n\n{fenced(reference.content.text, 'html')}\n\nI hope that it helps.\n"
            yield Variant.of("chat-reply", "wrapped in a chat reply", "md", reply)
    elif reference.kind == "prose":
        yield Variant.of("reformatted", "with its lines wrapped anew", ending, _rewrapped(reference.source))
        yield Variant.of("commented", "with the banned words in a comment", ending, f"{commented(banned)}\n\n{text}")
        reply = f"<think>{banned.replace('</think', '')}</think>\n\n{text}"
        yield Variant.of("chat-reply", "after a reasoning block", ending, reply)


def _page_rewrites(page: View, banned: str) -> Iterator[tuple[str, str, str]]:
    yield "requoted", "with single quotes", _rewritten(page, lambda given: _spelled(given, "'"))
    yield "reordered", "with its attributes in reverse order", _rewritten(page, lambda given: _spelled(given[::-1]))
    spread = _rewritten(page, lambda given: _spelled(given, gap="\n    "), lambda text: re.sub(_SPACE, "\n  ", text))
    yield "reformatted", "with its lines broken elsewhere", spread
    small = _rewritten(page, lambda given: _spelled(given, ""), lambda text: re.sub(_SPACE, " ", text), minify=True)
    yield "minified", "minified", small
    escaped = _rewritten(page, lambda given: _spelled(given, escape=_escape_initials), _escape_initials)
    yield "entity-escaped", "with letters written as character references", escaped
    yield "commented", "with the banned words in a comment", f"{page.text}\n{commented(banned)}\n"


def _spelled(given: Attributes, quote: str = '"', gap: str = " ", escape: Callable[[str], str] = str) -> str:
    written = []
    for name, value in given:
        mark = quote or ("" if re.fullmatch(r"[\w.:#-]+", value) else '"')
        safe = value.replace("&", "&amp;").replace(mark or '"', html.escape(mark or '"'))
        written.append(f"{gap}{name}={mark}{escape(safe)}{mark}" if value else gap + name)
    return "".join(written)


def _escape_initials(text: str) -> str:
    return re.sub(r"&#?\w+;?|\b([A-Za-z])", lambda found: f"&#{ord(found[1])};" if found[1] else found[0], text)


def _rewritten(
    page: View, attributes: Callable[[Attributes], str], text: Callable[[str], str] = str, *, minify: bool = False
) -> str:
    tokens = list(turbohtml.tokenize(page.text))
    offsets = [*(page.line_starts[token.line - 1] + token.col for token in tokens), len(page.text)]
    parts: list[str] = []
    verbatim: list[str] = []
    for token, start, end in zip(tokens, offsets, offsets[1:], strict=False):
        written = page.text[start:end]
        if token.type == TokenType.START_TAG:
            written = f"<{token.tag}{attributes(token.attrs or [])}{' /' if token.self_closing else ''}>"
            verbatim += [token.tag] if token.tag in _VERBATIM else []
        elif token.type == TokenType.END_TAG and verbatim[-1:] == [token.tag]:
            verbatim.pop()
        elif token.type == TokenType.TEXT and not verbatim and "<![CDATA[" not in written:
            written = text(written)
        elif minify and token.type == TokenType.TEXT and verbatim[-1:] == ["style"]:
            css = without_comments(Source("", written), "css").text
            written = re.sub(rf"({CSS_OPAQUE})|\s*([{{}};,])\s*|(:)\s+", lambda m: m[1] or m[2] or m[3], css)
        elif minify and token.type == TokenType.COMMENT:
            written = ""
        parts.append(written)
    return "".join(parts)


def _rewrapped(source: Source) -> str:
    """Break plain paragraph lines between words. A heading, table row or fence must keep its lines."""
    fences = [fence.span for fence in Reply(source).fences]

    def wrapped(line: re.Match[str]) -> str:
        if any(start <= line.start() < end for start, end in fences):
            return line[0]
        return re.sub(r"`[^`]*`|\([^)]*\)|(?<=[a-z]{4})( )(?=[a-z])", lambda m: "\n" if m[1] else m[0], line[0])

    return re.sub(r"(?m)^[A-Za-z][^\n|<]*$(?!\n[=-])", wrapped, source.text)
