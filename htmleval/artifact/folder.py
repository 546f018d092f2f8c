"""The files of a folder: listing them, and reading each when a rule first wants it."""

import hashlib
import os
import stat
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from htmleval.artifact.decoding import decode, read_text
from htmleval.artifact.document import Document
from htmleval.artifact.filetypes import must_be_text
from htmleval.artifact.generated import environments_and_caches
from htmleval.artifact.source import Source
from htmleval.errors import CandidateError
from htmleval.limits import MAX_FILE_BYTES, MAX_FOLDER_BYTES, MAX_FOLDER_DEPTH, MAX_FOLDER_FILES, MAX_LISTED_FILES

NEVER_READ = frozenset({".git", "node_modules"})


def list_files(root: Path, name: str, off_limits: Collection[str] = (), *, skip_hidden: bool = False) -> list[str]:
    """Regular files, as paths relative to `root`. `off_limits` holds real paths of files and folders to leave out."""
    real_root, names = os.path.realpath(root), []
    try:
        for relative in _walk(real_root, name, skip_hidden):
            if not off_limits or not _is_among(os.path.join(real_root, relative), off_limits):
                names.append(relative)
            if len(names) > MAX_LISTED_FILES:
                raise _too_many_files(name)
    except OSError as error:
        raise CandidateError(f"{error.filename}: cannot be listed ({error.strerror}). Check its permissions.") from None
    if len(names) > MAX_FOLDER_FILES and len(names) - len(environments_and_caches(names)) > MAX_FOLDER_FILES:
        raise _too_many_files(name)
    return sorted(names)


def _too_many_files(name: str) -> CandidateError:
    return CandidateError(f"{name}: over {MAX_FOLDER_FILES:,} files. Remove build output, or name a subfolder.")


def _is_among(path: str, places: Collection[str]) -> bool:
    real = Path(os.path.realpath(path))
    return any(str(place) in places for place in (real, *real.parents))


def _walk(root: str, name: str, skip_hidden: bool) -> Iterator[str]:
    pending = [""]
    while pending:
        prefix = pending.pop()
        if prefix.count("/") > MAX_FOLDER_DEPTH:
            raise CandidateError(f"{name}: its folders are nested over {MAX_FOLDER_DEPTH} deep. Flatten them.")
        with os.scandir(os.path.join(root, prefix)) as entries:
            for entry in entries:
                if entry.name in NEVER_READ or (skip_hidden and entry.name.startswith((".", "__pycache__", "venv"))):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    pending.append(f"{prefix}{entry.name}/")
                elif entry.is_file(follow_symlinks=False) or (
                    entry.is_symlink() and file_inside(Path(root), prefix + entry.name)
                ):
                    yield prefix + entry.name


def file_inside(root: Path, relative: str) -> Path | None:
    """The regular file that a path leads to, if that lies in the part of the folder that may be read."""
    try:
        base, target = Path(os.path.realpath(root)), Path(os.path.realpath(root / relative))
        is_inside = target.is_relative_to(base) and NEVER_READ.isdisjoint(target.relative_to(base).parts)
        return target if is_inside and stat.S_ISREG(target.stat().st_mode) else None
    except OSError, ValueError:
        return None


def file_digest(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Folder:
    def __init__(self, root: Path, name: str, read: Callable[[Source], Document]) -> None:
        self.root = root
        self.name = name
        self._as_document = read
        self._documents: dict[str, Document | None] = {}
        self._characters = 0

    def document(self, name: str) -> Document | None:
        """None for a binary file."""
        if name not in self._documents:
            self._documents[name] = self._read(name)
        return self._documents[name]

    def _read(self, name: str) -> Document | None:
        path = self.root / name
        try:
            if not must_be_text(name) and _looks_binary(path):
                return None
        except OSError:
            pass  # reading it gives the proper message
        source = Source(name, read_text(path, os.path.join(self.name, name)))
        self._characters += len(source.text)
        if self._characters > MAX_FOLDER_BYTES:
            raise CandidateError(
                f'{self.name}: over {MAX_FOLDER_BYTES >> 20} MB of text. Narrow the rules with "files".'
            )
        return self._as_document(source)


def _looks_binary(path: Path) -> bool:
    with open(path, "rb") as file:
        try:
            decode(file.read(MAX_FILE_BYTES), "")
        except CandidateError:
            return True
    return False
