"""Deciding what a candidate is: a page, a prose answer or code."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from htmleval.artifact.comments import SCRIPT_LANGUAGES, STYLE_LANGUAGES, find_lexer
from htmleval.artifact.decoding import check_size, read_text
from htmleval.artifact.document import Code, Document
from htmleval.artifact.folder import PAGE_ENDINGS, PROSE_ENDINGS, Folder, ending, list_files
from htmleval.artifact.model import Artifact
from htmleval.artifact.page import Page
from htmleval.artifact.prose import Prose
from htmleval.artifact.reply import Reply, is_whole_document, starts_with_markup
from htmleval.artifact.sniffing import apparent_language, named_language
from htmleval.artifact.source import Source
from htmleval.artifact.template import TEMPLATE_ENDINGS, Template

_NOT_BLANK = re.compile(r"[^\s\u200b-\u200f\u2060\ufeff]")


class Shape(NamedTuple):
    """What an eval expects a reply to hold."""

    wants_page: bool = False
    wants_prose: bool = False
    last_fence_only: bool = False


def from_path(path: Path, shape: Shape, name: str | None = None, off_limits: Collection[str] = ()) -> Artifact:
    """`off_limits` holds the real paths of files that a folder's rules must not read."""
    name = name or str(path)
    if not os.path.isdir(path):
        return _single(Source(name, read_text(path, name)), path.name, shape, path)
    files, folder = list_files(path, name, off_limits), Folder(path, name)
    is_empty = all((document := folder.document(file)) and _is_blank(document) for file in files)
    return Artifact(name, files, files, folder.document, "the folder is empty" if is_empty else None, path, True)


def from_text(text: str, shape: Shape, name: str, filename: str | None = None) -> Artifact:
    """`name` is what results call the text; the ending of `filename` decides how it is read."""
    check_size(len(text), name)
    if not text.isascii():
        # Half a surrogate pair, which JSON can carry, would fail later, when it is printed or stored.
        data = text.removeprefix("\ufeff").encode("utf-8", "replace")
        check_size(len(data), name)
        text = data.decode("utf-8")
    return _single(Source(name, text), filename or "", shape, None)


def _is_blank(document: Document) -> bool:
    return not _NOT_BLANK.search(document.contents[0].text)


def _single(source: Source, filename: str, shape: Shape, path: Path | None) -> Artifact:
    document, rejection = _read(source, filename, shape)
    if not rejection and _is_blank(document):
        rejection = "the candidate is blank"
    if document.kind == "page" and ending(filename) in ("", *PROSE_ENDINGS):
        filename = "index.html"  # what globs and commands call the page in a reply
    files = (os.path.basename(filename) or "answer.md",)
    return Artifact(source.name, files, files, lambda _: document, rejection, path)


def _read(source: Source, filename: str, shape: Shape) -> tuple[Document, str | None]:
    suffix = ending(filename)
    template = Template(source, suffix) if suffix in TEMPLATE_ENDINGS else None
    if suffix in PAGE_ENDINGS or (shape.wants_page and (template or suffix == "xml")):
        if is_whole_document(source.text) or not (reply := Reply(source)).is_fenced:
            return template.page if template else Page(source), None
        return _page_of(source, reply, shape._replace(wants_page=True))
    if template:
        return template, None
    if filename and (language := named_language(filename, source.text)):
        return Code(source, language), None
    if suffix and suffix not in PROSE_ENDINGS and _is_code(suffix):
        return Code(source, suffix), None
    reply = Reply(source)
    answer = reply.answer.text
    is_bare_page = is_whole_document(answer) or (starts_with_markup(answer) and answer.rstrip().endswith(">"))
    if shape.wants_page or (is_bare_page and not shape.wants_prose and suffix not in ("md", "markdown", "mdx")):
        return _page_of(source, reply, shape)
    is_open_question = not (shape.wants_prose or suffix in PROSE_ENDINGS or reply.fences)
    if is_open_question and (language := apparent_language(reply.answer.text)):
        return Code(source, language, reply.answer), None
    return Prose(source, reply), None


def _page_of(source: Source, reply: Reply, shape: Shape) -> tuple[Document, str | None]:
    markup = reply.markup(last_only=shape.last_fence_only)
    if markup is not None:
        return Page(source, markup, reply), None
    holds_no_page = shape.wants_page and _NOT_BLANK.search(source.text)
    labels = ", ".join(sorted({fence.language[:20] for fence in reply.fences if fence.language})[:5])
    cause = f"its fences are {labels}, not html" if labels else "no HTML fence and no markup"
    return Prose(source, reply), f"the reply holds no page: {cause}" if holds_no_page else None


def _is_code(suffix: str) -> bool:
    if suffix in STYLE_LANGUAGES or suffix in SCRIPT_LANGUAGES:
        return True
    # Pygments also knows endings that people give to saved output, such as `reply.1`.
    lexer = None if suffix.isdigit() or suffix in ("out", "output", "log", "raw", "text") else find_lexer(suffix)
    return lexer is not None
