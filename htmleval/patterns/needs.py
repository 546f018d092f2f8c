"""What every match of a pattern must hold, for the sieve. Whatever is in doubt is left out."""

import re
from collections.abc import Iterator
from itertools import groupby

from htmleval.artifact.html.sieve import Passage, passages

Atom = bytes | None  # the characters that can stand in one place, or None for anything else
Tokens = Iterator[re.Match[str]]

_TOKEN = (
    r"(?s)(?P<atom>\[(?:\\.|[^\]\\])*\]|\(\?(?:<?[=!]|<[^>]*>|[ims-]*:)"
    r"|\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[upP]\{[\w=]*\}|k<[\w$]*>|c[A-Za-z]|[0-9]+|.)|.)"
    r"(?P<repeat>(?:[*+?]|\{(?P<least>[0-9]+)(?P<more>,[0-9]*)?\})\??)?"
)
_MOST_ALTERNATIVES = 32
_LONGEST_REPEAT = 8
_DIGITS = b"0123456789"


def needs_of(source: str) -> list[list[Passage]]:
    """A match holds all the passages of one alternative. `source` is a valid pattern."""
    alternatives, _ = _alternatives(re.finditer(_TOKEN, source))
    return [sorted(_passages(atoms), key=lambda passage: -len(passage.text)) for atoms in alternatives]


def _alternatives(tokens: Tokens) -> tuple[list[list[Atom]], re.Match[str] | None]:
    """Up to the end of the group, with the inner groups multiplied out, and the token that ends it."""
    done: list[list[Atom]] = []
    current: list[list[Atom]] = [[]]
    for token in tokens:
        written = token["atom"]
        if written == ")":
            return done + current, token
        if written == "|":
            done, current = done + current, [[]]
            continue
        if written.startswith("("):
            choices, closer = _alternatives(tokens)
            is_plain = closer and not closer["repeat"] and not written.endswith(("=", "!"))
            if not is_plain or len(choices) * len(current) > _MOST_ALTERNATIVES:
                choices = [[None]]
        else:
            choices = [_repeated(_members(written), token)]
        current = [before + choice for before in current for choice in choices]
    return done + current, None


def _repeated(atom: Atom, token: re.Match[str]) -> list[Atom]:
    if not token["repeat"]:
        return [atom]
    least = int(token["least"][:9]) if token["least"] else int(token["repeat"].startswith("+"))
    return [*[atom] * min(least, _LONGEST_REPEAT), None]


def _members(written: str) -> Atom:
    """In lower case. A class counts only if it has nothing but letters and digits."""
    is_escaped = len(written) == 2 and written[0] == "\\" and not written[1].isalnum()
    if written.isascii() and (is_escaped or (len(written) == 1 and written not in ".^$\\[")):
        return written[-1].lower().encode()
    if written == r"\d":
        return _DIGITS
    if written[0] != "[" or not re.fullmatch(r"\[(?:[a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9]|[A-Za-z0-9])+\]", written):
        return None
    ranges = re.findall(r"(\w)(?:-(\w))?", written)
    members = bytes(code for low, high in ranges for code in range(ord(low), ord(high or low) + 1))
    return bytes(sorted(set(members.lower())))


def _passages(atoms: list[Atom]) -> Iterator[Passage]:
    for is_known, group in groupby(atoms, key=bool):
        if is_known:
            run = [atom for atom in group if atom]
            members = bytes(sorted({member for atom in run if len(atom) > 1 for member in atom}))
            yield from passages(b"".join(atom[:1] for atom in run), members)
