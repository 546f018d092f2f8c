"""Saying what came close when something is missing."""

from collections.abc import Iterable, Iterator
from itertools import chain

from htmleval.artifact import Artifact
from htmleval.artifact.document import COMMENT, Document
from htmleval.rules import Outcome, Setup, failed
from htmleval.verdict import Evidence

_OCCURRENCES_TRIED = 20


def missing(summary: str, candidates: Iterable[Evidence]) -> Outcome:
    """A failure that names the first near miss, if there is one."""
    near = next(iter(candidates), None)
    if near is None:
        return failed(summary)
    aside = f"{near.note}, line {near.line}" if near.line else near.note
    return Outcome("fail", f"{summary} ({aside})", [near], headline=summary)


def missing_literal(summary: str, literal: str, artifact: Artifact, setup: Setup, near: Iterable[Evidence]) -> Outcome:
    """As `missing`, for something that substring grading would have looked for as `literal`."""
    outcome = missing(summary, chain(misplaced(literal, artifact), near))
    if setup.suggest_source_match and any(literal in document.source.raw for document in artifact.documents):
        first_place = next((place for _, _, place in _idle_places(literal, artifact)), None)
        if first_place != COMMENT:  # accepting a comment is the very fault of substring grading
            return outcome.reworded(after="; --match source would accept it")
    return outcome


def misplaced(literal: str, artifact: Artifact) -> Iterator[Evidence]:
    """Places where the source has the very words, but where they do not count."""
    for document, offset, place in _idle_places(literal, artifact):
        yield document.source.evidence(offset, f"it appears only in {place}")


def _idle_places(literal: str, artifact: Artifact) -> Iterator[tuple[Document, int, str]]:
    for document in artifact.documents:
        text, offset = document.source.text, -1
        for _ in range(_OCCURRENCES_TRIED):
            offset = text.find(literal, offset + 1)
            if offset < 0:
                break
            around = text[offset - 1 : offset] + text[offset + len(literal) : offset + len(literal) + 1]
            is_whole = not any(character.isalnum() or character in "-_" for character in around)
            if is_whole and (place := document.describe_place(offset)):
                yield document, offset, place
