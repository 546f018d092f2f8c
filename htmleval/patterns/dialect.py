"""JavaScript regular expressions, rewritten for the `regex` package.

The two dialects look alike and differ quietly: in `\\w`, `\\s`, `.`, `$`, `[^]`, lone braces and more.
So every construct is parsed, and written out in a form that has only one meaning.
"""

import re
from typing import NamedTuple

Ranges = list[tuple[int, int]]

_DIGIT: Ranges = [(0x30, 0x39)]
_WORD: Ranges = [(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)]
_SPACE: Ranges = [
    *[(0x09, 0x0D), (0x20, 0x20), (0xA0, 0xA0), (0x1680, 0x1680), (0x2000, 0x200A), (0x2028, 0x2029)],
    *[(0x202F, 0x202F), (0x205F, 0x205F), (0x3000, 0x3000), (0xFEFF, 0xFEFF)],
]
# These fold to ASCII letters, so inside \W with the i flag they would make it match i, k and s.
_FOLD_TO_ASCII: Ranges = [(0x130, 0x131), (0x17F, 0x17F), (0x212A, 0x212A)]
_CONTROLS = {"t": 9, "n": 10, "v": 11, "f": 12, "r": 13}
_LINE_END = r"\n\r\u2028\u2029"
_ANYTHING = r"[\x00-\U0010ffff]"
_MAX_DEPTH = 50
_LONGEST_STRAIGHT = 100
_MAX_UNROLLED = 100_000  # the engine writes out each required repeat when it compiles


class DialectError(ValueError):
    """Not a valid JavaScript regular expression, or not one that can be run faithfully."""


class Translation(NamedTuple):
    pattern: str
    required: tuple[bytes, ...]  # ASCII texts that every match contains, in lower case
    is_straight: bool  # it has no group and no open repeat, so it cannot backtrack
    code_units: bool  # the pattern spells out surrogates, so it needs the text as UTF-16 units


def translate(source: str, flags: str) -> Translation:
    if set(flags) - set("dgimsuy") or len(set(flags)) < len(flags):
        raise DialectError(f'the flags "{flags}" are not valid; use any of i, m, s, u and y, once each')
    parser = _Parser(source, flags)
    pattern, size = parser.alternatives(0)
    if parser.at < len(source):
        raise DialectError("unmatched )")
    pattern = ("(?i)" if "i" in flags else "") + (rf"\A(?:{pattern})" if "y" in flags else pattern)
    required = () if parser.unicode and ("i" in flags or "(?i" in source) else parser.required
    return Translation(
        pattern, required, parser.is_straight and size <= _LONGEST_STRAIGHT and not parser.unicode, parser.code_units
    )


def _literal(code: int) -> str:
    return chr(code) if code < 128 and chr(code).isalnum() else f"\\U{code:08x}"


def _spell(ranges: Ranges) -> str:
    return "".join(_literal(low) if low == high else f"{_literal(low)}-{_literal(high)}" for low, high in ranges)


def _complement(ranges: Ranges) -> Ranges:
    edges = [(-1, -1), *sorted(ranges), (0x110000, 0x110000)]
    return [(edges[i][1] + 1, low - 1) for i, (low, _) in enumerate(edges[1:]) if low > edges[i][1] + 1]


def _shorthand(letter: str) -> str:
    ranges = {"d": _DIGIT, "w": _WORD, "s": _SPACE}[letter.lower()]
    return _spell(ranges if letter.islower() else _complement(ranges + (_FOLD_TO_ASCII if letter == "W" else [])))


class _Parser:
    def __init__(self, source: str, flags: str) -> None:
        self.source = source
        self.at = 0
        self.flags = set(flags)
        self.unicode = "u" in flags
        self.required: tuple[bytes, ...] = ()
        self.is_straight = True
        self.code_units = False
        groups = re.findall(r"(?s)\\.|\[(?:\\.|[^\]\\])*\]|(\((?!\?)|\(\?<(?![=!])[^>]*>)", source)
        self.group_names = [group[3:-1] for group in groups if group]
        self.opened = 0
        self.closed: set[int] = set()
        self.behind = 0

    def take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(pattern).match(self.source, self.at)
        if found:
            self.at = found.end()
        return found

    def next(self, missing: str) -> str:
        if self.at >= len(self.source):
            raise DialectError(missing)
        self.at += 1
        return self.source[self.at - 1]

    def alternatives(self, depth: int) -> tuple[str, int]:
        """The translation up to the next `)`, and its size once repeats are written out."""
        if depth > _MAX_DEPTH:
            raise DialectError(f"groups nest over {_MAX_DEPTH} deep")
        parts, size, runs, branches = [], 0, [""], 1
        while self.at < len(self.source) and self.source[self.at] != ")":
            if self.source[self.at] == "|":
                self.at += 1
                parts.append("|")
                branches += 1
                continue
            atom, weight = self.atom(depth)
            quantifier, least = self.quantifier()
            self.is_straight &= quantifier in ("", f"{{{least}}}") and depth == 0
            if quantifier and not weight:
                raise DialectError("nothing to repeat")
            if isinstance(atom, int) and atom < 128 and not quantifier:
                runs[-1] += chr(atom).lower()
            else:
                runs.append("")
            parts.append((_literal(atom) if isinstance(atom, int) else atom) + quantifier)
            size += weight * max(least, 1)
        if size > _MAX_UNROLLED:
            raise DialectError(f"it requires over {_MAX_UNROLLED:,} repeats")
        if depth == 0 and branches == 1:
            self.required = tuple(run.encode() for run in sorted(runs, key=len, reverse=True) if run)
        return "".join(parts), max(size, 1)

    def quantifier(self) -> tuple[str, int]:
        if self.source[self.at : self.at + 1] not in ("*", "+", "?", "{"):
            return "", 1
        found = self.take(r"(?:[*+?]|\{([0-9]+)(,([0-9]*))?\})(\??)")
        if not found or found[1] is None:
            return (found[0] if found else ""), 1
        least, most = int(found[1][:18]), int(found[3][:18]) if found[3] else None
        if most is not None and most < least:
            raise DialectError("the numbers in {} are out of order")
        upper = "" if not found[2] else f",{most}" if most is not None and most < 2**31 else ","
        return f"{{{least}{upper}}}{found[4]}", least

    def atom(self, depth: int) -> tuple[int | str, int]:
        """A code point or a translation, and its size: 0 for an assertion, which cannot be repeated."""
        if self.source[self.at] in "*+?{" and self.quantifier()[0]:
            raise DialectError("nothing to repeat")
        character = self.next("")
        match character:
            case "^":
                return (rf"(?<![^{_LINE_END}])" if "m" in self.flags else r"\A"), 0
            case "$":
                return (rf"(?![^{_LINE_END}])" if "m" in self.flags else r"\Z"), 0
            case ".":
                return (_ANYTHING if "s" in self.flags else f"[^{_LINE_END}]"), 1
            case "(":
                return self.group(depth)
            case "[":
                return self.character_class(), 1
            case "\\":
                return self.escape()
            case "{" | "}" | "]" if self.unicode:
                raise DialectError(f"a lone {character} must be escaped under the u flag")
        return ord(character), 1

    def group(self, depth: int) -> tuple[str, int]:
        outer_flags, number, repeatable = self.flags, 0, True
        if look := self.take(r"\?<?[=!]"):
            opener, repeatable = look[0], "<" not in look[0] and not self.unicode
        elif modifiers := self.take(r"\?([ims]*)(?:-([ims]*))?:"):
            on, off = modifiers[1], modifiers[2] or ""
            if len(set(on + off)) < len(on + off) or modifiers[0] == "?-:":
                raise DialectError("invalid group modifiers")
            self.flags = (self.flags | set(on)) - set(off)
            opener = "?i:" if "i" in on else "?-i:" if "i" in off else "?:"
        elif self.source.startswith("?", self.at) and not self.take(r"\?<(?!\d)[\w$]+>"):
            raise DialectError("invalid group; JavaScript has no (?P<name>), (?>...) or (?i), so use flags")
        else:
            opener, number = "", self.opened + 1
            self.opened = number
        self.behind += opener.startswith("?<")
        body, size = self.alternatives(depth + 1)
        self.behind -= opener.startswith("?<")
        self.next("unterminated group")
        self.flags = outer_flags
        self.closed.add(number)
        return (f"(?:({opener}{body}))" if look else f"({opener}{body})"), size if repeatable else 0

    def escape(self) -> tuple[int | str, int]:
        word = f"(?-i:[{_spell(_WORD)}])"
        if self.take("b"):
            return f"(?:(?<={word})(?!{word})|(?<!{word})(?={word}))", 0
        if self.take("B"):
            return f"(?:(?<={word})(?={word})|(?<!{word})(?!{word}))", 0
        if letter := self.take("[dwsDWS]"):
            return f"(?-i:[{'^' if letter[0].isupper() else ''}{_shorthand(letter[0].lower())}])", 1
        number = re.compile("[1-9][0-9]{0,8}").match(self.source, self.at)
        if number and int(number[0]) <= len(self.group_names):
            self.at = number.end()
            return self.backreference(int(number[0])), 1
        if (self.unicode or any(self.group_names)) and self.take("k"):
            name = self.take("<([^>]+)>")
            if not name or name[1] not in self.group_names:
                raise DialectError(r"\k names no group")
            return "(?:" + "".join(
                self.backreference(i + 1) for i, n in enumerate(self.group_names) if n == name[1]
            ) + ")", 1
        escaped = self.character_escape(in_class=False)
        return (escaped if isinstance(escaped, int) else f"[{escaped}]"), 1

    def backreference(self, number: int) -> str:
        # In JavaScript a group that has not matched, or not finished, matches nothing and succeeds.
        if number in self.closed or (self.behind and number > self.opened):
            return rf"(?:(?({number})\g<{number}>|))"
        return "(?:)"

    def character_escape(self, *, in_class: bool) -> int | str:
        """A code point, or the members of a class."""
        if letter := self.take("[dwsDWS]"):
            return _shorthand(letter[0])
        if self.unicode and (found := self.take(r"[pP]\{\w+(?:=\w+)?\}")):
            return "\\" + found[0]
        if found := self.take("c[A-Za-z0-9_]" if in_class and not self.unicode else "c[A-Za-z]"):
            return ord(found[0][1]) % 32
        if self.unicode and (found := self.take(r"(?i:u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2}))(?<=u....)")):
            return 0x10000 + ((int(found[1], 16) - 0xD800) << 10) + int(found[2], 16) - 0xDC00
        braces = r"|u\{0*(?:10|[0-9a-fA-F])?[0-9a-fA-F]{1,4}\}" if self.unicode else ""
        if found := self.take("x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}" + braces):
            code = int(found[0][1:].strip("{}"), 16)
            self.code_units |= not self.unicode and 0xD800 <= code <= 0xDFFF
            return code
        if found := self.take("0(?![0-9])" if self.unicode else "[0-3][0-7]{0,2}|[4-7][0-7]?"):
            return int(found[0], 8)
        if not self.unicode and self.source.startswith("c", self.at):
            return ord("\\")
        character = self.next("a \\ at the end of the pattern")
        if character in _CONTROLS or (in_class and character == "b"):
            return _CONTROLS.get(character, 8)
        if self.unicode and character not in r"^$\.*+?()[]{}|/" and not (in_class and character == "-"):
            raise DialectError(f"\\{character} is not a valid escape under the u flag")
        if character == "k" and any(self.group_names):
            raise DialectError(r"\k names no group")
        return ord(character)

    def character_class(self) -> str:
        negated, members = self.take(r"\^") is not None, ""
        start = self.at
        while not self.take(r"\]"):
            low = self.class_atom()
            if not self.take(r"-(?=[^\]])"):
                members += low if isinstance(low, str) else _literal(low)
            elif isinstance(high := self.class_atom(), int) and isinstance(low, int):
                if high < low:
                    raise DialectError("a range in [] is out of order")
                members += _spell([(low, high)])
            elif self.unicode:
                raise DialectError("a range in [] needs single characters")
            else:
                members += "".join(part if isinstance(part, str) else _literal(part) for part in (low, 45, high))
        everything = self.source[start : self.at - 1] in (r"\s\S", r"\S\s", r"\w\W", r"\W\w", r"\d\D", r"\D\d")
        if not members or everything:
            return _ANYTHING if negated != everything else r"(?:(?!))"
        return f"[{'^' if negated else ''}{members}]"

    def class_atom(self) -> int | str:
        character = self.next("unterminated [")
        return self.character_escape(in_class=True) if character == "\\" else ord(character)
