"""An artifact: one file or a folder of them, and the part of it that a rule is looking at."""

import hashlib
import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from htmleval.artifact.decoding import read_bytes
from htmleval.artifact.document import Code, Document
from htmleval.artifact.folder import file_digest
from htmleval.artifact.source import Source
from htmleval.system import globs


@dataclass(frozen=True, eq=False, repr=False)
class Artifact:
    name: str
    files: Sequence[str]  # every file, by the path that globs see
    scope: Sequence[str]  # the files that a rule reads
    load: Callable[[str], Document | None]  # None for a binary file
    rejection: str | None = None  # why there is nothing to grade, where that is so
    path: Path | None = None
    is_folder: bool = False
    notes: tuple[str, ...] = ()
    off_limits: Collection[str] = ()  # the real paths of a folder's files that are no part of the candidate
    alias: str | None = None  # a second name among `files` for a reply's page, where the reply gave it its own
    linked: Sequence[str] = ()  # those of `files` that lie beside a lone file, which loads them
    generated: Mapping[str, str] = field(default_factory=dict)  # the files that tools made, each with its folder
    changed: Collection[str] | None = None  # the files that an agent added, changed or deleted, where that is known
    only_changed: bool = False  # globs see no others

    @cached_property
    def documents(self) -> list[Document]:
        return [document for name in self.scope if (document := self.load(name))]

    def matching(self, patterns: Sequence[str]) -> list[str]:
        """The files that globs pick. One that a tool made counts only where a glob spells out its folder's name."""
        names = globs.select(patterns, self.files)
        if self.generated:
            spelled = {word for glob in patterns if not glob.startswith("!") for word in re.split("[/{,}]", glob)}
            names = [n for n in names if n not in self.generated or self.generated[n].rpartition("/")[2] in spelled]
        return [name for name in names if name in (self.changed or ())] if self.only_changed else names

    def narrowed(self, scope: Sequence[str]) -> Artifact:
        if self.alias in scope:
            scope = list(dict.fromkeys(self.files[0] if name == self.alias else name for name in scope))
        return self if scope == self.scope else replace(self, scope=scope)

    def with_main(self, document: Document, *, alone: bool) -> Artifact:
        """A file or a reply with another document in place of its main one, and with or without the other files."""
        names = [name for name in self.files if name in (self.files[0], self.alias)]
        changed = replace(self, load=lambda name: document if name in names else self.load(name))
        return replace(changed, files=names, scope=names[:1], linked=()) if alone else changed

    def changes(self, changed: Collection[str]) -> Artifact:
        """Narrowed to an agent's work. If that was only to delete, the files read as empty, so that a ban can hold."""
        if scope := sorted(set(changed) & set(self.files)):
            return self.narrowed(scope)
        emptied = {name: Code(Source(name, ""), "") for name in changed}
        return replace(self, scope=sorted(changed), load=lambda name: emptied.get(name) or self.load(name))

    def read_bytes(self, name: str) -> bytes | None:
        """One of `files` as a command or a browser gets it. None for any other name."""
        if name not in self.files:
            return None
        if self.is_folder and self.path:
            return read_bytes(self.path / name, name)
        document = self.load(name)
        return document.file_text.encode() if document else None

    def files_in_memory(self) -> dict[str, bytes]:
        """The files of a reply beside its main one, which no folder on disk holds."""
        return {} if self.is_folder else {name: self.read_bytes(name) or b"" for name in self.files[1:]}

    def write_to(self, folder: Path) -> None:
        """Make a copy of all the files, whatever the scope. Raises OSError."""
        if self.is_folder and self.path:
            from htmleval.system.copying import copy_folder

            copy_folder(self.path, folder, without=self.off_limits)
            return
        for name in self.files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(self.read_bytes(name) or b"")

    def digest(self) -> str:
        """Of the files in scope. Line ends and encodings do not count, so a fresh checkout keeps its ratings."""
        parts = []
        # Each file of a reply has the whole reply as its source.
        for name in self.scope if self.is_folder else self.scope[:1]:
            document = self.load(name)
            content = document.source.text if document else file_digest((self.path or Path()) / name)
            parts.append([name if self.is_folder else "", content])
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
