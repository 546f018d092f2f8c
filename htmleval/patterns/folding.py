"""A pattern for folded text."""

import re
import unicodedata

from htmleval.artifact.folding import fold_characters

_SYNTAX = r"\\^$.*+?()[\]{}|"
_TOKEN = rf"(?s)\[(?:\\.|[^\]\\])*\]|\(\?<\w+>|\\k<\w+>|\\[A-Za-z0-9]|(?P<run>(?:[^{_SYNTAX}]|\\[^A-Za-z0-9])+)"


def fold_pattern(source: str) -> str:
    """Fold the words of a pattern, so that `don’t` finds `don't`.

    A class, or a mark with no letter beside it, is about those very characters: `™` must not ban the TM in HTML.
    """
    if source.isascii():
        return source
    return re.sub(_TOKEN, lambda token: _fold_run(token["run"]) if token["run"] else token[0], source)


def _fold_run(run: str) -> str:
    if not any(character.isalnum() and not unicodedata.decomposition(character).startswith("<") for character in run):
        return run
    characters = re.findall(r"(?s)\\?(.)", unicodedata.normalize("NFC", run))
    # The last stands alone, since a quantifier may follow it.
    head = fold_characters("".join(characters[:-1]))
    whole = fold_characters("".join(characters))
    last = whole[len(head) :]
    return f"{_escaped(head)}(?:{_escaped(last)})" if len(last) != 1 else _escaped(whole)


def _escaped(text: str) -> str:
    return re.sub(f"[{_SYNTAX}]", r"\\\g<0>", text)
