"""Where the comments of a piece of code are.

Scripts are parsed, and CSS and SQL have scanners of their own, since a lexer that mistakes a string for a comment
would hide live code. Pygments serves the other languages.
"""

import re
import time
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from htmleval.artifact.filetypes import JSON_LANGUAGES, SCRIPT_LANGUAGES, STYLE_LANGUAGES
from htmleval.artifact.source import Span, View
from htmleval.errors import CheckError

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_BLOCK_COMMENT = r"/\*[\s\S]*?(?:\*/|\Z)"
_LEXER_SECONDS = 20
_LEXED_LIKE = {"env": "bash", "prisma": "protobuf", "svelte": "html", "astro": "html"}
# What a comment can follow, where Pygments would also take the end of COLOR=#fff for one.
_BEFORE_A_COMMENT = dict.fromkeys(("Bash", "Docker", "Fish", "Tcsh", "PowerShell"), " \t\n;&|(") | {"INI": " \t\n"}

# A CSS string also ends at the end of its line.
CSS_OPAQUE = (
    r""""(?:[^"\\\n]++|\\[\s\S])*+"?|'(?:[^'\\\n]++|\\[\s\S])*+'?"""
    r"""|\((?<=[uU][rR][lL]\()(?<![\w-]....)(?!\s*+["'])(?:[^)\\]++|\\[\s\S])*+\)?"""
    r"|\\(?:[0-9a-fA-F]{1,6}\s(?=[uU])|.)(?:[uU][rR][lL]\()?"  # an escape before url makes another name of it
)


def without_comments(code: View, language: str) -> View:
    return remove_comments(code, find_comments(code.text, language))


def remove_comments(code: View, spans: list[Span]) -> View:
    """Close each gap as if the comment had never been written, but keep two words apart."""
    text, pieces, position = code.text, [], 0
    for start, end in spans:
        if start < position:
            continue
        pieces.append((text[position:start], position))
        before, after = text[start - 1 : start], text[end : end + 1]
        if before.isalnum() and after.isalnum() and not text.startswith("<", start):
            pieces.append((" ", start))
        position = end + (before == after == " ")
    return View(code, [*pieces, (text[position:], position)]) if pieces else code


def find_comments(text: str, language: str) -> list[Span]:
    """`language` is a file's ending or a fence's label."""
    if language in STYLE_LANGUAGES:
        if "/*" not in text and language == "css":
            return []
        line = "" if language in ("css", "postcss", "pcss") else r"|//[^\n]*"
        return [found.span(1) for found in re.finditer(f"({_BLOCK_COMMENT}{line})|{CSS_OPAQUE}", text) if found[1]]
    if language in SCRIPT_LANGUAGES or language in JSON_LANGUAGES:
        from htmleval.artifact.script.comments import script_comments

        return script_comments(text, language)
    if language in ("sql", "pgsql", "psql", "postgresql", "plpgsql"):
        return list(_sql_comments(text))
    if language in ("docker", "dockerfile"):  # a whole line, even within a RUN that is continued
        lines = [found.span(1) for found in re.finditer(r"(?m)^[ \t]*+(#.*)", text)]
        return sorted({*lines, *_lexed_comments(text, language)})
    return list(_lexed_comments(text, language))


def _sql_comments(text: str, offset: int = 0, *, nested: bool = False) -> Iterator[Span]:
    # MySQL writes 'it\'s' and the standard 'C:\'. Only the first can have a letter straight after the quote.
    escaping = r"""(?:\b[eE]'|'[^']*+(?<=\\)'(?=\w))(?:[^'\\]++|\\[\s\S])*+'?"""
    token = re.compile(
        rf"""(--[^\n]*|{_BLOCK_COMMENT})|{escaping}|'[^']*'?|"[^"]*"?|`[^`\n]*`|(?<![\w$])(\$(?!\d)\w{{0,63}}\$)"""
    )
    position, nests = 0, True
    while found := token.search(text, position):
        position = found.end()
        if found[1] and not re.match(r"/\*!\d", found[1]):  # MySQL runs /*!40000 ... */
            if nests and found[1].startswith("/*") and "/*" in found[1][2:-1]:
                # Postgres nests comments. Where they do not pair off, the dialect is one that does not.
                end = _nested_comment_end(text, found.start())
                position, nests = end or position, end is not None
            yield offset + found.start(), offset + position
        elif found[2] and not nested:
            # A dollar-quoted body is usually a function, with comments that cannot outlast it.
            end = text.find(found[2], position)
            end = len(text) if end < 0 else end
            yield from _sql_comments(text[position:end], offset + position, nested=True)
            position = end + len(found[2])


def _nested_comment_end(text: str, start: int) -> int | None:
    depth = 0
    for mark in re.compile(r"/\*|\*/").finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return None


@cache
def _lexed_languages() -> set[str]:
    from pygments.lexers import get_all_lexers

    known = {name for _, aliases, files, _ in get_all_lexers(plugins=False) for name in (*aliases, *files)}
    return {name.removeprefix("*.") for name in known} | _LEXED_LIKE.keys()


def find_lexer(language: str) -> Lexer | None:
    # Asking Pygments for a language that it lacks makes it search every installed package.
    return _lexer(language) if language and language in _lexed_languages() else None


@cache
def _lexer(language: str) -> Lexer | None:
    from pygments.lexers import find_lexer_class_by_name, find_lexer_class_for_filename
    from pygments.util import ClassNotFound

    try:
        lexer_class = find_lexer_class_by_name(_LEXED_LIKE.get(language, language))
    except ClassNotFound:
        found = find_lexer_class_for_filename(f"file.{language}")
        return found() if found else None
    return lexer_class()


def _lexed_comments(text: str, language: str) -> Iterator[Span]:
    lexer = find_lexer(language)
    if lexer is None:
        return
    from pygments.token import Comment, String, is_token_subtype

    deadline, position = time.monotonic() + _LEXER_SECONDS, 0
    for _, kind, value in lexer.get_tokens_unprocessed(text + "\n"):
        # Offsets from delegating lexers are unreliable, so count them here and check.
        live = not is_token_subtype(kind, Comment) or str(kind).endswith(("Preproc", "PreprocFile", "Hashbang"))
        if kind is String.Doc and lexer.name == "Rust":  # /// and /** */
            live = False
        elif not live and lexer.name in _BEFORE_A_COMMENT and re.match("#(?!>)|;", value):
            live = text[position - 1 : position] not in _BEFORE_A_COMMENT[lexer.name]
        if not live and text.startswith(comment := value.rstrip("\n"), position):
            yield position, position + len(comment)
        position += len(value)
        if time.monotonic() > deadline:
            raise CheckError(f"finding the comments of a {language} file took over {_LEXER_SECONDS} s")
