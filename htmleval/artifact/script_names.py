"""The classes and tags that a script spells out. A name that is put together at run time cannot be judged."""

import re
from collections.abc import Iterator

Found = tuple[str, int]  # a name and its offset

_NAME = r"[\w-]*[^\W_]"
_CLASSES = (
    r"""\.className\s*\+?=(?!=)(?=(?P<assigned>[^;\n]{1,500}))|"""
    r"""\bclass(?:Name)?\s*(?:\+?=|:)\s*(?:\\?["'`](?P<written>[^"'`\\]*+)|\{)"""
    r"""|\b(?:classList\.(?:add|toggle|replace)|clsx|cn|cx|class[nN]ames|twMerge|addClass)\("""
    r"""|\bsetAttribute\(\s*["']class["']\s*,"""
)
_LONGEST_EXPRESSION = 1000


def classes_in(script: str) -> Iterator[Found]:
    position, starts = 0, re.compile(_CLASSES)
    while found := starts.search(script, position):
        position = found.end()
        if found["assigned"]:
            yield from ((name, position + at) for name, at in quoted_words(found["assigned"]))
        elif found["written"] is not None:
            yield from ((word, found.start()) for word in found["written"].split() if re.fullmatch(_NAME, word))
        else:
            position = _expression_end(script, found.end())
            yield from ((name, found.end() + at) for name, at in quoted_words(script[found.end() : position]))


def quoted_words(expression: str) -> Iterator[Found]:
    """Only a string has a word that touches a quote, or a word with a hyphen between two spaces."""
    for found in re.finditer(rf"""(?<=["'`\s])(?P<name>{_NAME})(?=["'`\s])(?!["'`]\s*\+)""", expression):
        is_compared = expression[max(0, found.start() - 5) : found.start() - 1].rstrip().endswith(("==", "!="))
        around = expression[found.start() - 1] + expression[found.end()]
        if not is_compared and ("-" in found["name"] or around.strip()):
            yield found["name"], found.start()


def tags_in(script: str) -> Iterator[Found]:
    for found in re.finditer(r"""(?:<|\bcreateElement\(\s*["'`])([a-z]\w*-[\w-]*\w)[\s/>"'`]""", script):
        yield found[1], found.start()


def _expression_end(script: str, start: int) -> int:
    depth, limit = 1, min(len(script), start + _LONGEST_EXPRESSION)
    for bracket in re.compile(r"[(){}]").finditer(script, start, limit):
        depth += 1 if bracket[0] in "({" else -1
        if depth == 0:
            return bracket.start()
    return limit
