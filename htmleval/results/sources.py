"""What a report shows of a candidate: its source, and its page for the preview."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from htmleval.artifact import Artifact, Code, Document, Page
from htmleval.artifact.filetypes import STYLE_LANGUAGES
from htmleval.artifact.reply.private import without_private_values
from htmleval.artifact.source import Source
from htmleval.results.parsing import checked
from htmleval.system.private_files import is_private
from htmleval.verdict import Json, Verdict

_LONGEST_SOURCE = 60_000
_MOST_FILES = 8


@dataclass(frozen=True)
class SourceFile:
    name: str
    text: str
    cut: bool  # the file goes on


@dataclass(frozen=True)
class CandidateSource:
    files: tuple[SourceFile, ...]
    page: str | None = None  # markup and styles, for the preview
    is_unparsed: bool = False  # one file or reply as it came; its page has not been looked for
    files_left_out: int = 0

    def masked(self, mask: Callable[[str], str]) -> CandidateSource:
        """Without keys, and without private files."""
        shown = (file for file in self.files if not is_private(file.name))
        files = tuple(replace(file, text=mask(without_private_values(file.text))) for file in shown)
        left_out = self.files_left_out + len(self.files) - len(files)
        return CandidateSource(files, self.page and mask(self.page), self.is_unparsed and bool(files), left_out)

    def to_dict(self) -> Json:
        data: Json = {"files": [{"name": file.name, "text": file.text, "cut": file.cut} for file in self.files]}
        if self.page is not None:
            data["page"] = self.page
        if self.is_unparsed:
            data["unparsed"] = True
        if self.files_left_out:
            data["filesLeftOut"] = self.files_left_out
        return data

    @classmethod
    def from_dict(cls, data: Json) -> CandidateSource:
        files = tuple(SourceFile(file["name"], checked(file["text"], str), file["cut"]) for file in data["files"])
        return cls(
            files=files,
            page=checked(data["page"], str) if "page" in data else None,
            is_unparsed=bool(files and data.get("unparsed")),
            files_left_out=checked(data.get("filesLeftOut", 0), int),
        )


def source_of(artifact: Artifact, verdict: Verdict) -> CandidateSource:
    """Of a folder, the files that the evidence points into come first."""
    cited = [place.file for rule in verdict.rules if rule.status != "pass" for place in rule.evidence]
    names = list(dict.fromkeys([*(name for name in cited if name in artifact.files), *artifact.scope]))
    documents = [document for name in names[:_MOST_FILES] if (document := artifact.load(name))]
    sources = dict.fromkeys(document.source for document in documents)  # the files of a reply share one
    files = tuple(_file(source.name, source.text) for source in sources)
    return CandidateSource(files, _first_page(documents), files_left_out=len(names) - len(documents))


def unparsed_source(name: str, text: str) -> CandidateSource:
    """It costs next to nothing, unlike `source_of`, so a batch can keep it for every row."""
    return CandidateSource((_file(name, Source(name, text.removeprefix("\ufeff")).text),), is_unparsed=True)


def page_of(artifact: Artifact) -> str | None:
    return _first_page(artifact.documents)


def _file(name: str, text: str) -> SourceFile:
    return SourceFile(name, text[:_LONGEST_SOURCE], len(text) > _LONGEST_SOURCE)


def _first_page(documents: Sequence[Document]) -> str | None:
    page = next((document for document in documents if isinstance(document, Page)), None)
    if page is None:
        return None
    beside = [document for document in documents if isinstance(document, Code) and document.is_part]
    styles = [code.content.text for code in page.attached + beside if code.language in STYLE_LANGUAGES]
    return "".join([page.content.text, *(f"<style>{css}</style>" for css in styles)])[:_LONGEST_SOURCE]
