"""A candidate's source with its failing lines marked, and its preview."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from htmleval.artifact import Shape, from_text
from htmleval.artifact.html.tree import Tree
from htmleval.artifact.source import Source
from htmleval.errors import CandidateError
from htmleval.results.sources import CandidateSource, SourceFile, page_of
from htmleval.verdict import Evidence, Verdict

_LONGEST_MARK = 200
_PREVIEW_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class Stretch(NamedTuple):
    text: str
    is_marked: bool = False


def listing_of(file: SourceFile, verdict: Verdict) -> list[Stretch]:
    """The file's numbered lines, as stretches that are marked or not."""
    evidence = (place for rule in verdict.rules if rule.status != "pass" for place in rule.evidence)
    places = sorted((p for p in evidence if p.file == file.name and p.line), key=lambda p: (p.line, p.column or 1))
    runs = groupby(_stretches(file, places), lambda stretch: stretch.is_marked)
    return [Stretch("".join(stretch.text for stretch in run), is_marked) for is_marked, run in runs]


def _stretches(file: SourceFile, places: list[Evidence]) -> Iterator[Stretch]:
    lines = file.text.removesuffix("\n").split("\n")
    columns: dict[int | None, list[int]] = {}
    beyond = []
    for place in places:
        if file.cut and (place.line or 1, place.column or 1) > (len(lines), len(lines[-1])):
            beyond.append(place)
        else:
            columns.setdefault(place.line, []).append(place.column or 1)
    for number, line in enumerate(lines, 1):
        yield Stretch(f"{number:>4}  ")
        yield from _marked(line, columns.get(number, []))
        yield Stretch("\n")
    if file.cut:
        yield Stretch("   …  The rest of this long file is left out" + (", but for what fails:\n" if beyond else "."))
    for place in beyond:
        yield from (Stretch(f"{place.line:>4}  "), Stretch(place.excerpt, True), Stretch("\n"))


def _marked(line: str, columns: list[int]) -> Iterator[Stretch]:
    """A short line is marked whole. A minified one is marked from each column."""
    done = 0
    for column in columns:
        start = max(done, column - 1 if len(line) > _LONGEST_MARK else 0)
        yield Stretch(line[done:start])
        done = start + _LONGEST_MARK
        if line[start:done]:
            yield Stretch(line[start:done], True)
    yield Stretch(line[done:])


def preview_of(source: CandidateSource) -> str | None:
    """The candidate's page, with nothing that runs or loads."""
    try:
        markup = source.page
        if source.is_unparsed:
            file = source.files[0]
            markup = page_of(from_text(file.text, Shape(), file.name, file.name))
        if markup is None:
            return None
        root = Tree(Source("", markup), "").root
    except CandidateError:
        return None
    # The sandbox and the policy stop scripts and loads; these would still look up hosts or log refusals.
    root.remove("script, noscript, link, meta, base, iframe, frame, object, embed")
    for element in root.select("[href], [src], [srcset], [poster], [background], [autofocus]"):
        for attribute in ("href", "src", "srcset", "poster", "background", "autofocus"):
            if not (element.attr(attribute, "#") or "").startswith(("#", "data:image/")):
                del element.attrs[attribute]
    return f'<!doctype html><meta http-equiv="Content-Security-Policy" content="{_PREVIEW_POLICY}">{root.inner_html}'
