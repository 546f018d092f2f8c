"""The files of a folder: listing them, and reading each when a rule first wants it."""

import hashlib
import os
import stat
from collections.abc import Collection, Iterator
from pathlib import Path

from htmleval.artifact.comments import SCRIPT_LANGUAGES, STYLE_LANGUAGES
from htmleval.artifact.decoding import decode, read_text
from htmleval.artifact.document import Code, Document
from htmleval.artifact.page import Page
from htmleval.artifact.prose import Prose
from htmleval.artifact.reply import Reply, is_whole_document
from htmleval.artifact.sniffing import named_language
from htmleval.artifact.source import Source
from htmleval.artifact.template import TEMPLATE_ENDINGS, Template
from htmleval.errors import MAX_FOLDER_BYTES, MAX_FOLDER_FILES, CandidateError

NEVER_READ = frozenset({".git", "node_modules"})
PAGE_ENDINGS = frozenset({"html", "htm", "xhtml", "svg"})
PROSE_ENDINGS = frozenset({"md", "markdown", "mdx", "txt"})
# A stray NUL must not hide a source file from a forbidden pattern.
_MUST_BE_TEXT = PAGE_ENDINGS | PROSE_ENDINGS | STYLE_LANGUAGES | SCRIPT_LANGUAGES | {"sql", "py", "json", "sh"}


def ending(name: str) -> str:
    return os.path.splitext(name)[1][1:].lower()


def list_files(root: Path, name: str, off_limits: Collection[str] = (), *, skip_hidden: bool = False) -> list[str]:
    """Regular files, as paths relative to `root`. `off_limits` holds real paths of files and folders to leave out."""
    real_root, names = os.path.realpath(root), []
    try:
        for relative in _walk(real_root, skip_hidden):
            if not off_limits or not _is_among(os.path.join(real_root, relative), off_limits):
                names.append(relative)
            if len(names) > MAX_FOLDER_FILES:
                raise CandidateError(
                    f"{name}: over {MAX_FOLDER_FILES:,} files. Remove build output, or name a subfolder."
                )
    except OSError as error:
        raise CandidateError(f"{error.filename}: cannot be listed ({error.strerror}). Check its permissions.") from None
    return sorted(names)


def _is_among(path: str, places: Collection[str]) -> bool:
    real = Path(os.path.realpath(path))
    return any(str(place) in places for place in (real, *real.parents))


def _walk(root: str, skip_hidden: bool) -> Iterator[str]:
    pending = [""]
    while pending:
        prefix = pending.pop()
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
    except (OSError, ValueError):
        return None


def file_digest(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Folder:
    def __init__(self, root: Path, name: str) -> None:
        self.root = root
        self.name = name
        self._documents: dict[str, Document | None] = {}
        self._characters = 0

    def document(self, name: str) -> Document | None:
        """None for a binary file."""
        if name not in self._documents:
            self._documents[name] = self._read(name)
        return self._documents[name]

    def _read(self, name: str) -> Document | None:
        path, suffix = self.root / name, ending(name)
        try:
            if suffix not in _MUST_BE_TEXT and _looks_binary(path):
                return None
        except OSError:
            pass  # reading it gives the proper message
        source = Source(name, read_text(path, os.path.join(self.name, name)))
        self._characters += len(source.text)
        if self._characters > MAX_FOLDER_BYTES:
            raise CandidateError(
                f'{self.name}: over {MAX_FOLDER_BYTES >> 20} MB of text. Narrow the rules with "files".'
            )
        if suffix in PAGE_ENDINGS or (not suffix and is_whole_document(source.text)):
            return Page(source)
        if language := named_language(name, source.text):
            return Code(source, language)
        if suffix in PROSE_ENDINGS:
            return Prose(source, Reply(source, drop_reasoning=False))
        kind = Template if suffix in TEMPLATE_ENDINGS else Code
        return kind(source, suffix or os.path.basename(name).lstrip(".").lower())


def _looks_binary(path: Path) -> bool:
    with open(path, "rb") as file:
        try:
            while chunk := file.read(1 << 20):
                decode(chunk, "")
        except CandidateError:
            return True
    return False
