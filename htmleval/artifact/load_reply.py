"""From a chat reply to an artifact. It is apart from `load`, so that grading a plain file need not import it."""

from dataclasses import replace
from pathlib import Path

from htmleval.artifact.document import Code, Document, PageCode
from htmleval.artifact.filetypes import FileType, ending
from htmleval.artifact.folder import file_inside
from htmleval.artifact.html.page import Page
from htmleval.artifact.links import loaded_by
from htmleval.artifact.load import Shape, artifact_of, shows_nothing
from htmleval.artifact.model import Artifact
from htmleval.artifact.reply.bare_markup import is_whole_document, starts_with_markup
from htmleval.artifact.reply.files import reply_files
from htmleval.artifact.reply.prose import Prose
from htmleval.artifact.reply.reply import Reply
from htmleval.artifact.sniffing import apparent_language, is_component_module
from htmleval.artifact.source import Source

_PAGE_NAME = "index.html"  # what globs and commands call the page in a reply


def from_reply(source: Source, filename: str, filetype: FileType, shape: Shape, path: Path | None) -> Artifact:
    reply, name = Reply(source, shape.dialects), filename or "answer.md"
    page_name = filename if filetype.kind == "unknown" and ending(filename) else _PAGE_NAME
    answer = reply.answer.text
    is_prose = shape.wants_prose or (filetype.kind == "reply" and filetype.language != "txt")
    is_markup = is_whole_document(answer) or (starts_with_markup(answer) and answer.rstrip().endswith(">"))
    if (shape.wants_page or not is_prose) and not reply.fences and is_component_module(answer):
        return artifact_of(source, {"App.tsx" if shape.wants_page else name: Code(source, "tsx", reply.answer)}, path)
    if shape.wants_page or (is_markup and not is_prose):
        return page_in(source, reply, name, page_name, shape, path)
    if filetype.kind == "unknown" and not is_prose and not reply.fences and (language := apparent_language(answer)):
        return artifact_of(source, {name: Code(source, language, reply.answer)}, path)
    # The whole answer is graded. Its files are there for globs and commands.
    has_files = len(reply.fences) > 1 or any(fence.name for fence in reply.fences)
    files = _files_in(source, reply, _PAGE_NAME, shape, path) if has_files else {}
    files.pop(name, None)
    return artifact_of(source, {name: Prose(source, reply, reads_fences=shape.reads_fences), **files}, path).narrowed(
        [name]
    )


def page_in(source: Source, reply: Reply, name: str, page_name: str, shape: Shape, path: Path | None) -> Artifact:
    """The page or the component that a reply holds, with the files beside it."""
    if not reply.fences and (markup := reply.markup()):
        return artifact_of(source, {page_name: Page(source, markup, reply)}, path)
    files = _files_in(source, reply, page_name, shape, path)
    main = next(iter(files.values()), None)
    if isinstance(main, Page) and main.reply:
        has_one_page = sum(isinstance(file, Page) and file.reply is reply for file in files.values()) == 1
        alias = page_name if has_one_page and page_name not in files else None
        artifact = artifact_of(source, {**files, alias: main} if alias else files, path)
        loaded = loaded_by({name: file for name, file in files.items() if isinstance(file, Page)}, files.get)
        unlinked = [name for name, file in files.items() if isinstance(file, PageCode) and name not in loaded]
        notes = tuple(f"no page loads {name}" for name in unlinked)
        return replace(artifact, scope=list(files), alias=alias, notes=notes)
    if files and any(fence.is_component for fence in reply.fences):
        return artifact_of(source, files, path)
    artifact = artifact_of(source, {name: Prose(source, reply)}, path)
    if shows_nothing(source.text):
        return artifact
    labels = ", ".join(sorted({fence.language[:20] for fence in reply.fences if fence.language})[:5])
    cause = f"its fences are {labels}, not html" if labels else "no HTML fence and no markup"
    return replace(artifact, rejection=f"the reply holds no page: {cause}")


def _files_in(source: Source, reply: Reply, page_name: str, shape: Shape, path: Path | None) -> dict[str, Document]:
    def is_supplied(name: str) -> bool:
        return bool(shape.assets.find(name) or (path and file_inside(path.parent, name)))

    return reply_files(source, reply, page_name, is_supplied, last_only=shape.last_fence_only)
