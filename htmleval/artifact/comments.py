"""Where the comments of a piece of code are.

CSS, JavaScript and SQL have scanners of their own: pages need the first two on every grading, and a lexer
that mistakes a string for a comment would hide live code. Pygments serves the other languages.
"""

import re
import time
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from htmleval.artifact.source import Span, View
from htmleval.errors import CheckError

if TYPE_CHECKING:
    from pygments.lexer import Lexer

STYLE_LANGUAGES = frozenset({"css", "scss", "less", "postcss", "pcss"})
SCRIPT_LANGUAGES = frozenset(
    {"js", "jsx", "mjs", "cjs", "javascript", "ecmascript", "ts", "tsx", "mts", "cts", "typescript"}
    | {"javascriptreact", "typescriptreact"}
)
_WITHOUT_JSX = frozenset({"ts", "mts", "cts", "typescript", "json", "jsonc", "json5"})
_LEXER_SECONDS = 20
_LEXED_LIKE = {"env": "bash", "prisma": "protobuf", "svelte": "html", "astro": "html"}
# What a comment can follow, where Pygments would also take the end of COLOR=#fff for one.
_BEFORE_A_COMMENT = dict.fromkeys(("Bash", "Docker", "Fish", "Tcsh", "PowerShell"), " \t\n;&|(") | {"INI": " \t\n"}

_BLOCK = r"/\*[\s\S]*?(?:\*/|\Z)"
# A CSS string also ends at the end of its line.
CSS_OPAQUE = (
    r""""(?:[^"\\\n]++|\\[\s\S])*+"?|'(?:[^'\\\n]++|\\[\s\S])*+'?"""
    r"""|\((?<=[uU][rR][lL]\()(?<![\w-]....)(?!\s*+["'])(?:[^)\\]++|\\[\s\S])*+\)?"""
    r"|\\(?:[0-9a-fA-F]{1,6}\s(?=[uU])|.)(?:[uU][rR][lL]\()?"  # an escape before url makes another name of it
)
_SCRIPT_STRINGS = {'"': r'"(?:[^"\\\n]++|\\[\s\S])*+"?', "'": r"'(?:[^'\\\n]++|\\[\s\S])*+'?"}
_SCRIPT_REGEX = r"/(?:[^/\\\n\[]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\]?)*+/?"
_SCRIPT_STOPS = {"code": r"""[/"'`{}<]""", "template": r"\\[\s\S]|`|\$\{", "tag": r"""[/"'{>]""", "text": r"[<{]"}
_BEFORE_A_VALUE = frozenset(
    "return typeof instanceof in of new delete void throw case do else yield await default".split()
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
        return [found.span(1) for found in re.finditer(f"({_BLOCK}{line})|{CSS_OPAQUE}", text) if found[1]]
    if language in SCRIPT_LANGUAGES or language in _WITHOUT_JSX:
        if "//" not in text and "/*" not in text:
            return []
        return _ScriptScanner(text, jsx=language not in _WITHOUT_JSX).scan()
    if language in ("sql", "pgsql", "psql", "postgresql", "plpgsql"):
        return list(_sql_comments(text))
    if language in ("docker", "dockerfile"):  # a whole line, even within a RUN that is continued
        lines = [found.span(1) for found in re.finditer(r"(?m)^[ \t]*+(#.*)", text)]
        return sorted({*lines, *_lexed_comments(text, language)})
    return list(_lexed_comments(text, language))


def leaves_a_block_open(code: str, language: str) -> bool:
    """For a stylesheet, a script or JSON, without its comments."""
    if language in STYLE_LANGUAGES or language.startswith("json"):
        return _brackets_opened(re.sub(CSS_OPAQUE, "", code)) > 0
    if language not in SCRIPT_LANGUAGES:
        return False
    scanner = _ScriptScanner(code, jsx=language not in _WITHOUT_JSX)
    scanner.scan(to_the_end=True)
    # The scanner can misread a script, so one that ends as whole ones do is trusted.
    last_line = code.rstrip().rpartition("\n")[2]
    return (len(scanner.modes) > 1 or scanner.opened > 0) and (last_line[0].isspace() or last_line[-1] not in "});")


def _brackets_opened(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


@cache
def _script_stops() -> dict[str, re.Pattern[str]]:
    plain = rf"""(?:[^/"'`<]++|{"|".join(_SCRIPT_STRINGS.values())})++"""
    return {mode: re.compile(pattern) for mode, pattern in {**_SCRIPT_STOPS, "plain": plain}.items()}


class _ScriptScanner:
    """Follows JavaScript just far enough to tell comments from strings, templates, regexes and JSX text."""

    def __init__(self, text: str, *, jsx: bool) -> None:
        self.text = text
        self.modes = ["code"]
        self.opened = 0  # round and square brackets, which only a scan to the end counts
        self.comments: list[Span] = []
        self.comment_starts: dict[int, int] = {}
        # `<T>(x) => x` is no element: only a name that is closed somewhere opens JSX text.
        self.closed_tags = set(re.findall(r"</([\w.:-]*)\s*>", text)) if jsx else set()

    def scan(self, *, to_the_end: bool = False) -> list[Span]:
        handlers = {"code": self._in_code, "template": self._in_template, "tag": self._in_tag, "text": self._in_text}
        text, modes, stops = self.text, self.modes, _script_stops()
        position, last_chance = 0, len(text) if to_the_end else max(text.rfind("//"), text.rfind("/*"))
        while position <= last_chance:
            # With no template or JSX open, braces need no counting, and strings can be passed over in bulk.
            if len(modes) == 1 and not to_the_end and (plain := stops["plain"].match(text, position)):
                position = plain.end()
            found = stops[modes[-1]].search(text, position)
            if to_the_end and modes[-1] == "code":
                self.opened += _brackets_opened(text[position : found.start() if found else None])
            if not found:
                break
            position = handlers[modes[-1]](found[0], found.start()) or found.end()
        return self.comments

    def _in_code(self, token: str, at: int) -> int | None:
        if token in _SCRIPT_STRINGS:
            return self._skip(_SCRIPT_STRINGS[token], at)
        if token == "/":
            return self._comment(at) or (self._skip(_SCRIPT_REGEX, at) if self._expects_value(at) else None)
        if token in "`{":
            self.modes.append("template" if token == "`" else "code")
        elif token == "}" and len(self.modes) > 1:
            self.modes.pop()
        elif token == "<" and self.closed_tags and self._expects_value(at):
            name = self.text[at + 1 : self._skip(r"[\w.:-]*", at + 1)]
            if name in self.closed_tags and (name or self.text.startswith("<>", at)):
                self.modes.append("tag")
        return None

    def _in_template(self, token: str, at: int) -> int | None:
        if token == "`":
            self.modes.pop()
        elif token == "${":
            self.modes.append("code")
        return None

    def _in_tag(self, token: str, at: int) -> int | None:
        if token in "\"'":
            return self.text.find(token, at + 1) + 1 or len(self.text)
        if token == "{":
            self.modes.append("code")
        elif token == ">":
            self.modes[-1] = "text"
        elif self.text.startswith("/>", at):
            self.modes.pop()
            return at + 2
        else:
            return self._comment(at)
        return None

    def _in_text(self, token: str, at: int) -> int | None:
        if self.text.startswith("</", at):
            self.modes.pop()
            return self._skip(r"</[\w.:-]*\s*>?", at)
        self.modes.append("code" if token == "{" else "tag")
        return None

    def _comment(self, at: int) -> int | None:
        if not self.text.startswith(("//", "/*"), at):
            return None
        end = self._skip(rf"//[^\n\u2028\u2029]*|{_BLOCK}", at)
        self.comments.append((at, end))
        self.comment_starts[end] = self._code_end(at)
        return end

    def _skip(self, pattern: str, at: int) -> int:
        found = re.compile(pattern).match(self.text, at)
        return found.end() if found else at + 1

    def _code_end(self, at: int) -> int:
        """The end of the code before `at`, past white space and comments."""
        while at not in self.comment_starts and at and self.text[at - 1].isspace():
            at -= 1
        return self.comment_starts.get(at, at)

    def _word_before(self, at: int) -> str:
        end = start = self._code_end(at)
        while start and end - start < 12 and (self.text[start - 1].isalnum() or self.text[start - 1] in "_$."):
            start -= 1
        return self.text[start:end]

    def _closes_a_condition(self, at: int) -> bool:
        """As in `if (a) /b/.test(c)`."""
        start, depth = max(0, at - 300), 0
        for bracket in reversed(list(re.compile(r"[()]").finditer(self.text, start, at + 1))):
            depth += 1 if bracket[0] == ")" else -1
            if depth == 0:
                return self._word_before(bracket.start()) in ("if", "while", "for")
        return False

    def _expects_value(self, at: int) -> bool:
        """Whether a `/` here starts a regex rather than divides."""
        end = self._code_end(at)
        if word := self._word_before(at):
            return word in _BEFORE_A_VALUE
        if self.text.endswith(")", 0, end):
            return self._closes_a_condition(end - 1)
        if self.text.endswith("}", 0, end):
            return "\n" in self.text[end:at] and not self.text.startswith("/>", at)
        if self.text.endswith("!", 0, end):  # TypeScript's `total! / 2`
            return not (end > 1 and (self.text[end - 2].isalnum() or self.text[end - 2] in ")]"))
        return not self.text.endswith(("]", '"', "'", "`", "++", "--", "<"), 0, end)


def _sql_comments(text: str, offset: int = 0, *, nested: bool = False) -> Iterator[Span]:
    # MySQL writes 'it\'s' and the standard 'C:\'. Only the first can have a letter straight after the quote.
    escaping = r"""(?:\b[eE]'|'[^']*+(?<=\\)'(?=\w))(?:[^'\\]++|\\[\s\S])*+'?"""
    token = re.compile(
        rf"""(--[^\n]*|{_BLOCK})|{escaping}|'[^']*'?|"[^"]*"?|`[^`\n]*`|(?<![\w$])(\$(?!\d)\w{{0,63}}\$)"""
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


def find_lexer(language: str) -> "Lexer | None":
    # Asking Pygments for a language that it lacks makes it search every installed package.
    return _lexer(language) if language and language in _lexed_languages() else None


@cache
def _lexer(language: str) -> "Lexer | None":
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
