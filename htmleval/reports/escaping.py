"""Keeping candidate text text, wherever it is shown."""

import re

# Controls move a terminal's cursor, direction marks reorder a line, and the rest cannot be written as XML or UTF-8.
_UNSAFE = r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def one_line(text: str) -> str:
    # `##[` starts a command anywhere in a line of a CI log.
    text = text.replace("##[", "##\\[")
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda found: found[0].encode("unicode_escape").decode("ascii"), text)


def lines(text: str) -> list[str]:
    return [one_line(line.removesuffix("\r")) for line in text.split("\n")]


def many_lines(text: str) -> str:
    return "\n".join(lines(text))
