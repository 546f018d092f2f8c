"""Saying what came close when something is missing."""

from collections.abc import Iterable, Iterator
from itertools import chain

from htmleval.artifact import Artifact
from htmleval.rules.base import Outcome, Setup, failed
from htmleval.verdict import Evidence


def missing(summary: str, candidates: Iterable[Evidence]) -> Outcome:
    """A failure that names the first near miss, if there is one."""
    near = next(iter(candidates), None)
    if near is None:
        return failed(summary)
    return failed(f"{summary} ({near.note}{f', line {near.line}' if near.line else ''})", [near])


def missing_literal(summary: str, literal: str, artifact: Artifact, setup: Setup, near: Iterable[Evidence]) -> Outcome:
    """As `missing`, for something that substring grading would have looked for as `literal`."""
    outcome = missing(summary, chain(misplaced(literal, artifact), near))
    in_source = setup.suggest_source_match and any(literal in d.source.raw for d in artifact.documents)
    if in_source and "in a comment" not in outcome.message:
        return outcome._replace(message=f"{outcome.message}; --match source would accept it")
    return outcome


def misplaced(literal: str, artifact: Artifact) -> Iterator[Evidence]:
    """Places where the source has the very words, but where they do not count."""
    for document in artifact.documents:
        text, offset = document.source.text, -1
        for _ in range(20):
            offset = text.find(literal, offset + 1)
            if offset < 0:
                break
            around = text[offset - 1 : offset] + text[offset + len(literal) : offset + len(literal) + 1]
            is_whole = not any(character.isalnum() or character in "-_" for character in around)
            if is_whole and (where := document.whereabouts(offset)):
                yield document.source.evidence(offset, f"it appears only in {where}")
