"""A file made up to test an eval, and helpers for making one."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, TypeGuard

from htmleval.artifact import Artifact, Document, Page, Shape, from_text
from htmleval.artifact.decoding import decode
from htmleval.artifact.templates.template import TemplatePage
from htmleval.rules import Clues, Rule


class Variant(NamedTuple):
    name: str
    description: str
    ending: str
    content: bytes | Mapping[str, bytes]  # a file, or a folder's files
    beside: Mapping[str, bytes] = {}  # for a page: the files that it loads, where they are saved with it

    @classmethod
    def of(cls, name: str, description: str, ending: str, text: str) -> Variant:
        return cls(name, description, ending, text.encode("utf-8", "replace"))

    def artifact(self, shape: Shape) -> Artifact:
        assert isinstance(self.content, bytes)
        filename = f"{self.name}.{self.ending}"
        return from_text(decode(self.content, filename), shape, filename, filename)

    def save(self, stem: Path) -> Path:
        """Gives the path to grade."""
        if not isinstance(self.content, bytes):
            path, files = stem, {stem / name: content for name, content in self.content.items()}
        elif self.beside:
            path = stem / f"page.{self.ending}"
            files = {path: self.content} | {stem / name: content for name, content in self.beside.items()}
        else:
            path = stem.with_name(f"{stem.name}.{self.ending}")
            files = {path: self.content}
        for file, content in files.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        return path


def is_plain_page(document: Document | None) -> TypeGuard[Page]:
    """A template's markup is only derived from its file, so a change to that markup gives no file of the same sort."""
    return isinstance(document, Page) and not isinstance(document, TemplatePage)


def clues(rules: Iterable[Rule], *, wanted: bool) -> Iterator[Clues]:
    """What the rules give away of the things that must be there or, unless `wanted`, of those that must not."""
    for rule in rules:
        wanted_inside = wanted != rule.kind.is_negation
        if wanted_inside:
            yield rule.kind.clues
        yield from clues(rule.kind.children, wanted=wanted_inside)


def commented(text: str) -> str:
    return "<!-- " + re.sub(r"--(!?)>", r"--\1 >", text) + " -->"
