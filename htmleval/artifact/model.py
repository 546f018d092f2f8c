"""An artifact: one file or a folder of them, and the part of it that a rule is looking at."""

import hashlib
import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from htmleval.artifact.document import Code, Document
from htmleval.artifact.folder import file_digest
from htmleval.artifact.source import Source
from htmleval.lazy import cached_property


@dataclass(frozen=True)
class Artifact:
    name: str
    files: Sequence[str]  # every file, by the path that globs see
    scope: Sequence[str]  # the files that a rule reads
    load: Callable[[str], Document | None]  # None for a binary file
    rejection: str | None = None  # why there is nothing to grade, where that is so
    path: Path | None = None
    is_folder: bool = False
    notes: tuple[str, ...] = ()

    @cached_property
    def documents(self) -> list[Document]:
        return [document for name in self.scope if (document := self.load(name))]

    def narrowed(self, scope: Sequence[str]) -> "Artifact":
        return replace(self, scope=scope)

    def changes(self, changed: Collection[str]) -> "Artifact":
        """Narrowed to an agent's work. If that was only to delete, the files read as empty, so that a ban can hold."""
        if scope := sorted(set(changed) & set(self.files)):
            return self.narrowed(scope)
        emptied = {name: Code(Source(name, ""), "") for name in changed}
        return replace(self, scope=sorted(changed), load=lambda name: emptied.get(name) or self.load(name))

    def digest(self) -> str:
        """Of the files in scope. Line ends and encodings do not count, so a fresh checkout keeps its ratings."""
        parts = []
        for name in self.scope:
            document = self.load(name)
            content = document.source.text if document else file_digest((self.path or Path()) / name)
            parts.append([name if self.is_folder else "", content])
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
