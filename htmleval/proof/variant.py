"""A file made up to test an eval, and helpers for making one."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from htmleval.artifact import Artifact, Shape, from_text
from htmleval.artifact.decoding import decode
from htmleval.rules import Rule


class Variant(NamedTuple):
    name: str
    description: str
    ending: str
    content: bytes | Mapping[str, bytes]  # a file, or a folder's files

    @classmethod
    def of(cls, name: str, description: str, ending: str, text: str) -> "Variant":
        return cls(name, description, ending, text.encode("utf-8", "replace"))

    def artifact(self, shape: Shape) -> Artifact:
        assert isinstance(self.content, bytes)
        filename = f"{self.name}.{self.ending}"
        return from_text(decode(self.content, filename), shape, filename, filename)

    def save(self, stem: Path) -> Path:
        path = stem.with_name(f"{stem.name}.{self.ending}") if isinstance(self.content, bytes) else stem
        for name, content in ({"": self.content} if isinstance(self.content, bytes) else self.content).items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(content)
        return path


def demands(rules: Iterable[Rule], *, wanted: bool = True) -> Iterator[tuple[Rule, bool]]:
    """Each innermost rule, and whether the eval wants it to hold."""
    for rule in rules:
        if rule.check.children:
            yield from demands(rule.check.children, wanted=wanted != (rule.kind == "not"))
        else:
            yield rule, wanted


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


def commented(text: str) -> str:
    return "<!-- " + re.sub(r"--(!?)>", r"--\1 >", text) + " -->"
