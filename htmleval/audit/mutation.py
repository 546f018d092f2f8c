"""Choosing a reference's mutants, and making the file of each."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from htmleval.artifact import Artifact, Code, Document, Page
from htmleval.artifact.decoding import read_text
from htmleval.artifact.filetypes import ending
from htmleval.artifact.folder import file_inside
from htmleval.artifact.source import Source
from htmleval.audit.content_mutants import content_mutants
from htmleval.audit.mutant import Mutant, Operator
from htmleval.audit.sampling import sample
from htmleval.audit.script_mutants import script_mutants
from htmleval.audit.variant import Variant

# How many mutants of one reference are tried.
_MOST: dict[Operator, int] = {
    "script-throws": 2,
    "script-empty": 2,
    "dead-listener": 8,
    "flipped-condition": 8,
    "hidden-body": 2,
    "hidden-part": 8,
    "dropped-name": 4,
    "swapped-rows": 2,
    "changed-number": 3,
    "negated-sentence": 2,
}
_MOST_FILES = 30


class Mutation(NamedTuple):
    mutant: Mutant
    variant: Variant
    traced: Variant | None


def mutations(reference: Artifact, asked: str) -> tuple[list[Mutation], bool]:
    """A sample of each operator's mutants, and whether there were more. `asked` is the prompt with its inputs."""
    scripts = _scripts_beside(reference)
    documents = sample([*reference.documents, *scripts.values()], _MOST_FILES)
    found = [mutant for document in documents for mutant in _mutants(document, asked)]
    chosen: list[Mutant] = []
    for operator, most in _MOST.items():
        chosen += sample([mutant for mutant in found if mutant.operator == operator], most)
    files = {name: reference.read_bytes(name) or b"" for name in reference.files} if reference.is_folder else {}
    made = [
        Mutation(
            mutant,
            _variant(mutant, mutant.text(), reference, files, scripts),
            _variant(mutant, mutant.text(traced=True), reference, files, scripts) if mutant.traced else None,
        )
        for mutant in chosen
    ]
    return made, len(chosen) < len(found)


def _mutants(document: Document, asked: str) -> Iterator[Mutant]:
    if document.kind != "prose":  # whose code is only shown, not run
        yield from script_mutants(document)
    yield from content_mutants(document, asked)


def _scripts_beside(reference: Artifact) -> dict[str, Document]:
    """The script files that a lone page loads from its own folder."""
    page = reference.documents[0] if reference.documents else None
    if reference.is_folder or not reference.path or not isinstance(page, Page):
        return {}
    scripts: dict[str, Document] = {}
    for element in page.tree.select("script[src]"):
        url = urlsplit(element.attr("src") or "")
        name = posixpath.normpath(unquote(url.path)).lstrip("/")
        path = None if url.netloc or name in reference.files else file_inside(reference.path.parent, name)
        if path and not name.startswith(".."):
            label = posixpath.join(posixpath.dirname(reference.name), name)
            scripts[name] = Code(Source(label, read_text(path)), "js")
    return scripts


def _variant(
    mutant: Mutant, text: str, reference: Artifact, files: Mapping[str, bytes], scripts: Mapping[str, Document]
) -> Variant:
    place = mutant.source.evidence(mutant.edits[0].start)
    name, description = f"{mutant.operator}-{place.line}-{place.column}", f"{mutant.description} ({place.place})"
    if reference.is_folder:
        return Variant(name, description, "", {**files, mutant.source.name: text.encode()})

    def content(source: Source) -> bytes:
        return (text if source is mutant.source else source.text).encode(errors="replace")

    beside = {file: content(script.source) for file, script in scripts.items()}
    return Variant(name, description, ending(reference.name) or "txt", content(reference.documents[0].source), beside)
