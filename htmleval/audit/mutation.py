"""Choosing a reference's mutants, and making the file of each."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from htmleval.artifact import Artifact, Document
from htmleval.artifact.filetypes import ending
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
    documents = sample(reference.documents, _MOST_FILES)
    found = [mutant for document in documents for mutant in _mutants(document, asked)]
    chosen: list[Mutant] = []
    for operator, most in _MOST.items():
        chosen += sample([mutant for mutant in found if mutant.operator == operator], most)
    files = {name: reference.read_bytes(name) or b"" for name in reference.files} if reference.is_folder else {}
    made = [
        Mutation(
            mutant,
            _variant(mutant, mutant.text(), reference, files),
            _variant(mutant, mutant.text(traced=True), reference, files) if mutant.traced else None,
        )
        for mutant in chosen
    ]
    return made, len(chosen) < len(found)


def _mutants(document: Document, asked: str) -> Iterator[Mutant]:
    if document.kind != "prose":  # whose code is only shown, not run
        yield from script_mutants(document)
    yield from content_mutants(document, asked)


def _variant(mutant: Mutant, text: str, reference: Artifact, files: Mapping[str, bytes]) -> Variant:
    place = mutant.source.evidence(mutant.edits[0].start)
    name, description = f"{mutant.operator}-{place.line}-{place.column}", f"{mutant.description} ({place.place})"
    if reference.is_folder:
        return Variant(name, description, "", {**files, mutant.source.name: text.encode()})

    def content(source: Source) -> bytes:
        return (text if source is mutant.source else source.text).encode(errors="replace")

    beside = {file: content(code.source) for file in reference.linked if (code := reference.load(file))}
    return Variant(name, description, ending(reference.name) or "txt", content(reference.documents[0].source), beside)
