"""How fast the work of an XPath can grow with the page."""

import re

_TOKEN = r""""[^"]*"|'[^']*'|//|[\w-]+\s*::|[][()|,=<>+]|(?<![\w@-])(?:and|or)(?![\w-])"""
_SIDEWAYS = ("following", "preceding")
_UP_OR_DOWN = ("//", "descendant", "ancestor")


def degree(expression: str) -> int:
    """The work is at most about the page's size to this power. Joining or comparing two sets of nodes makes it 2."""
    outer: list[int] = []  # the degree of the path so far, at each bracket that is open
    path, highest = 0, 2
    for token in re.findall(_TOKEN, expression):
        start = outer[-1] if outer else 0
        if token.startswith(_UP_OR_DOWN):
            path += 1
        elif token.startswith(_SIDEWAYS):
            path += 2 if path > start else 1  # from many nodes, the results must also be merged
        elif token in ("[", "("):
            outer.append(path)
        elif token == "]":
            path = outer.pop() if outer else 0
        elif token == ")":
            outer, path = outer[:-1], max(path, start)
        elif token[0] not in "\"'" and not token.endswith("::"):  # an operator starts another path
            path = start
        highest = max(highest, path)
    return highest
