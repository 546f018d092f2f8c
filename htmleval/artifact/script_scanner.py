"""A scanner for JavaScript, TypeScript and JSX."""

import re
from functools import cache

from htmleval.artifact.source import Span

BLOCK_COMMENT = r"/\*[\s\S]*?(?:\*/|\Z)"
_SCRIPT_STRINGS = {'"': r'"(?:[^"\\\n]++|\\[\s\S])*+"?', "'": r"'(?:[^'\\\n]++|\\[\s\S])*+'?"}
_SCRIPT_REGEX = r"/(?:[^/\\\n\[]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\]?)*+/?"
_SCRIPT_STOPS = {"code": r"""[/"'`{}<]""", "template": r"\\[\s\S]|`|\$\{", "tag": r"""[/"'{>]""", "text": r"[<{]"}
_BEFORE_A_VALUE = frozenset(
    "return typeof instanceof in of new delete void throw case do else yield await default".split()
)


def brackets_opened(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


@cache
def _script_stops() -> dict[str, re.Pattern[str]]:
    plain = rf"""(?:[^/"'`<]++|{"|".join(_SCRIPT_STRINGS.values())})++"""
    return {mode: re.compile(pattern) for mode, pattern in {**_SCRIPT_STOPS, "plain": plain}.items()}


class ScriptScanner:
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
                self.opened += brackets_opened(text[position : found.start() if found else None])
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
        end = self._skip(rf"//[^\n\u2028\u2029]*|{BLOCK_COMMENT}", at)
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
