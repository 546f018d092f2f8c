"""Guessing what a pattern matches, for the audit."""

import re


def examples(pattern: str) -> list[str]:
    """Text that the pattern probably matches. A wrong guess only makes an attack weaker, never a finding false."""
    shorthands = {"s": " ", "d": "1", "w": "a", "S": "a", "n": "\n", "b": "", "B": ""}
    atom = r"\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?[=!]|\(\?(?::|<\w+>)|[\s\S]"
    groups: list[tuple[str, list[str]]] = [("", [""])]
    for token, quantifier in re.findall(rf"({atom})([*+?]\??|\{{\d+(?:,\d*)?\}}\??)?", pattern):
        if token[0] == "(":
            groups.append((token, [""]))
            continue
        if token == "|":
            groups[-1][1].append("")
            continue
        if token == ")" and len(groups) > 1:
            opener, branches = groups.pop()
            text = "" if opener[-1] in "=!" else branches[0]
        elif token[0] == "[" and len(token) > 1:
            text = " " if token[1] == "^" else shorthands.get(token[2], token[2]) if token[1] == "\\" else token[1]
        else:
            text = (
                shorthands.get(token[1], token[1]) if len(token) > 1 else {"^": "", "$": "", ".": " "}.get(token, token)
            )
        least = re.match(r"\{(\d+)", quantifier)
        is_gap = quantifier[:1] == "*" and text == " "
        groups[-1][1][-1] += text * (
            min(int(least[1]), 100) if least else int(is_gap or quantifier[:1] not in ("*", "?"))
        )
    return [text for text in groups[0][1] if text.strip()]
