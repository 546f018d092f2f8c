"""The one way in: from a path or a text to an artifact whose files are pages, prose or code."""

import os
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from htmleval.artifact.assets import NO_ASSETS, Assets
from htmleval.artifact.comments import find_lexer
from htmleval.artifact.decoding import check_size, read_text
from htmleval.artifact.document import Code, Document
from htmleval.artifact.filetypes import ending, file_type
from htmleval.artifact.folder import Folder, list_files
from htmleval.artifact.generated import environments_and_caches, left_out_note
from htmleval.artifact.html.page import Page
from htmleval.artifact.links import with_files_beside, without_linked
from htmleval.artifact.model import Artifact
from htmleval.artifact.reply.bare_markup import is_whole_document
from htmleval.artifact.reply.reasoning import DIALECTS, Dialect
from htmleval.artifact.source import Source

if TYPE_CHECKING:
    from htmleval.artifact.templates.template import Template

_WITHOUT_WIDTH = frozenset("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")
_SAVED_OUTPUT = r"\d*|out|output|log|raw|text"  # endings, as of `reply.1`, that Pygments takes for code


class Shape(NamedTuple):
    """What an eval expects a reply to hold."""

    wants_page: bool = False
    wants_prose: bool = False
    last_fence_only: bool = False
    assets: Assets = NO_ASSETS  # a fence never stands for one of these
    dialects: tuple[Dialect, ...] = DIALECTS  # of reasoning
    reads_fences: bool = True  # whether the HTML fences of a prose answer are its markup


def from_path(path: Path, shape: Shape, name: str | None = None, off_limits: Collection[str] = ()) -> Artifact:
    """`off_limits` holds the real paths of files that rules must not read."""
    name = name or str(path)
    if not os.path.isdir(path):
        lone = _single(Source(name, read_text(path, name)), path.name, shape, path)
        return with_files_beside(lone, path, shape.assets, off_limits)
    files = list_files(path, name, off_limits)
    folder = Folder(path, name, lambda source: read_file(source, source.name, shape))
    everything = Artifact(name, files, files, folder.document, path=path, is_folder=True, off_limits=off_limits)
    generated = without_linked(environments_and_caches(files), everything)
    scope = [file for file in files if file not in generated]
    is_empty = all((document := folder.document(file)) and _is_blank(document) for file in scope)
    rejection, notes = "the folder is empty" if is_empty else None, left_out_note(generated.values())
    return replace(everything, scope=scope, rejection=rejection, notes=notes, generated=generated)


def from_text(text: str, shape: Shape, name: str, filename: str | None = None) -> Artifact:
    """`name` is what results call the text; the ending of `filename` decides how it is read."""
    check_size(len(text), name)
    if not text.isascii():
        text = text.removeprefix("\ufeff")
        try:
            size = len(text.encode())
        except UnicodeEncodeError:  # half a surrogate pair, which JSON can carry, but which cannot be printed
            return from_text(text.encode(errors="replace").decode(), shape, name, filename)
        check_size(size, name)
    return _single(Source(name, text), filename or "", shape, None)


def read_file(source: Source, filename: str, shape: Shape) -> Document:
    """A file that is no chat reply, as its type says."""
    kind, language = file_type(filename, source.text)
    if kind == "page" or (kind == "xml" and shape.wants_page):
        return Page(source)
    if kind == "unknown" and not ending(filename) and is_whole_document(source.text):
        return Page(source)
    if kind == "reply":
        from htmleval.artifact.reply.prose import Prose
        from htmleval.artifact.reply.reply import Reply

        return Prose(source, Reply(source, dialects=()))
    if kind == "template":
        from htmleval.artifact.templates.template import Template

        return Template(source, language)
    return Code(source, language)


def _is_blank(document: Document) -> bool:
    return shows_nothing(document.contents[0].text)


def shows_nothing(text: str) -> bool:
    return all(character.isspace() or character in _WITHOUT_WIDTH for character in text.lstrip())


def _single(source: Source, filename: str, shape: Shape, path: Path | None) -> Artifact:
    """A file that is graded alone, which may be a chat reply whatever its name."""
    filename, filetype = os.path.basename(filename), file_type(filename, source.text)
    if filetype.kind == "reply" or (filetype.kind == "unknown" and not _is_code_ending(ending(filename))):
        from htmleval.artifact.load_reply import from_reply

        return from_reply(source, filename, filetype, shape, path)
    document = read_file(source, filename, shape)
    if filetype.kind == "template" and shape.wants_page:
        document = cast("Template", document).page
    if isinstance(document, Page) and not is_whole_document(source.text):
        from htmleval.artifact.load_reply import page_in
        from htmleval.artifact.reply.reply import Reply

        if (reply := Reply(source, shape.dialects)).is_fenced:
            return page_in(source, reply, filename, filename, shape, path)
    return artifact_of(source, {filename: document}, path)


def _is_code_ending(suffix: str) -> bool:
    return not re.fullmatch(_SAVED_OUTPUT, suffix) and find_lexer(suffix) is not None


def artifact_of(source: Source, files: dict[str, Document], path: Path | None) -> Artifact:
    """The first file is the main one."""
    main, *others = files.values()
    for document in others:
        document.is_part = document is not main
    rejection = "the candidate is blank" if _is_blank(main) else None
    return Artifact(source.name, tuple(files), tuple(files), files.get, rejection, path)
