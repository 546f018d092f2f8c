"""`pattern` and `forbidden`: a JavaScript regular expression matches, or does not."""

import re
from collections.abc import Iterator
from itertools import islice

from htmleval.artifact import Artifact, Document
from htmleval.artifact.source import View
from htmleval.engines.dialect import DialectError
from htmleval.engines.patterns import Pattern
from htmleval.errors import MAX_EVIDENCE
from htmleval.rules.base import Check, Context, Outcome, RuleError, Setup, Spec, failed, held
from htmleval.rules.near_miss import missing
from htmleval.verdict import Evidence

_LONGEST_REFERENCE = 34


def compile_pattern(source: str, flags: str, setup: Setup) -> Pattern:
    pattern = Pattern(source, flags)
    if "\b" in source:
        raise RuleError("In JSON, \\b is a backspace. For a word boundary write \\\\b.")
    if not setup.validated:
        try:
            pattern.validate()
        except DialectError as error:
            raise RuleError(
                f"/{source}/ is not a valid JavaScript regular expression: {error}. "
                "To match a special character itself, put \\\\ before it in the JSON."
            ) from None
    return pattern


def build(spec: Spec, setup: Setup) -> Check:
    is_forbidden, scope = "forbidden" in spec, spec.get("in")
    source = spec["forbidden" if is_forbidden else "pattern"]
    pattern = compile_pattern(source, spec.get("flags", "i" if is_forbidden else ""), setup)
    shown = source + (f" (in {scope})" if scope else "")

    def forbid(artifact: Artifact, context: Context) -> Outcome:
        places = [place for document in artifact.documents for place in _places(pattern, document, scope)]
        return failed(f"forbidden pattern: {shown}", places) if places else held()

    def require(artifact: Artifact, context: Context) -> Outcome:
        for document in artifact.documents:
            for view in document.views(scope):
                for offset in _matches(pattern, view, scope):
                    return held(map(view.evidence, [offset]))
        return missing(f"missing pattern: {shown}", _misplaced(pattern, artifact))

    return Check(forbid, f"does not match {shown}") if is_forbidden else Check(require, f"matches {shown}")


def _matches(pattern: Pattern, view: View, scope: str | None) -> Iterator[int]:
    for start, _ in pattern.spans(view):
        if scope == "raw" or not _inside_reference(view.text, start):
            yield start


def _places(pattern: Pattern, document: Document, scope: str | None) -> list[Evidence]:
    """One place a line: the views of a file mostly repeat each other's matches."""
    by_line: dict[int | None, Evidence] = {}
    for view in document.views(scope):
        for offset in islice(_matches(pattern, view, scope), MAX_EVIDENCE):
            place = view.evidence(offset)
            by_line.setdefault(place.line, place)
        if by_line and scope is None:
            break
    return sorted(by_line.values(), key=lambda place: place.line or 0)


def _inside_reference(text: str, offset: int) -> bool:
    start = text.rfind("&", max(0, offset - _LONGEST_REFERENCE), offset)
    found = re.compile(r"&(?:#[0-9]+;?|#[xX][0-9a-fA-F]+;?|(\w+;))").match(text, start) if start >= 0 else None
    if not found or found.end() <= offset:
        return False
    from html.entities import html5

    return found[1] is None or found[1] in html5


def _misplaced(pattern: Pattern, artifact: Artifact) -> Iterator[Evidence]:
    for document in artifact.documents:
        for start, _ in islice(pattern.spans(document.source), 5):
            if where := document.whereabouts(start):
                yield document.source.evidence(start, f"it appears only in {where}")
