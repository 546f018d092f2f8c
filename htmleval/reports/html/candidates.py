"""The page's list of candidates, and how much it shows of each."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote

from htmleval.reports.html.choosing import Claim, queue
from htmleval.reports.html.listing import preview_of
from htmleval.reports.html.pictures import Album, Picture
from htmleval.results.combined import Combined, ReportRow
from htmleval.results.findings import Findings
from htmleval.results.result import Result
from htmleval.results.sources import CandidateSource, SourceFile
from htmleval.verdict import Expectation, Status, Verdict

MOST_LISTED = 10_000
MOST_IN_FULL = 1_000
_SOURCE_BUDGET = 12_000_000  # characters


@dataclass(frozen=True)
class Candidate:
    row: ReportRow
    expectation: Expectation | None = None
    change: str | None = None  # "regression" or "fix"
    baseline: Candidate | None = None
    links: Mapping[str, str] = field(default_factory=dict)  # URLs by their labels
    # Only the first in the queue are shown in full, with what follows.
    is_in_full: bool = False
    files: Sequence[SourceFile] = ()
    files_left_out: int = 0
    preview: str | None = None
    is_source_left_out: bool = False  # though it was kept
    pictures: Sequence[Picture] = ()

    @property
    def verdict(self) -> Verdict:
        return self.row.result.verdict

    @property
    def status(self) -> Status:
        """In a proof, whether the verdict is the expected one."""
        return self.expectation.status if self.expectation else self.verdict.status

    @property
    def name(self) -> str:
        parts = (self.row.model, self.verdict.eval, self.row.result.id)
        return " · ".join(str(part) for part in parts if part is not None)

    @property
    def failing_rules(self) -> list[str]:
        return [rule.id for rule in self.verdict.rules if rule.status == "fail"]


@dataclass(frozen=True)
class CandidateList:
    candidates: Sequence[Candidate]
    total: int  # with those that are not listed
    album: Album

    @property
    def in_full(self) -> int:
        return sum(candidate.is_in_full for candidate in self.candidates)

    @property
    def sources_left_out(self) -> int:
        return sum(candidate.is_source_left_out for candidate in self.candidates)

    @property
    def failing_rules(self) -> list[str]:
        return sorted({rule for candidate in self.candidates for rule in candidate.failing_rules})


def from_verdicts(
    graded: Sequence[tuple[Verdict | Expectation, CandidateSource | None]],
) -> tuple[list[ReportRow], CandidateList]:
    """Every row, for the figures, and the list."""
    candidates, sources, claims = {}, {}, []
    for number, (record, source) in enumerate(graded, 1):
        verdict, expectation = (record, None) if isinstance(record, Verdict) else (record.verdict, record)
        row = ReportRow(str(number), None, Result(verdict, number, verdict.candidate, None))
        candidates[row.key] = Candidate(row, expectation)
        claims.append(_claim(row, expectation is not None and expectation.status != "pass", source is not None))
        if source:
            sources[row.key] = source
    listed = _listed([candidates[key] for key in queue(claims)[:MOST_LISTED]], sources, {}, len(candidates))
    return [candidate.row for candidate in candidates.values()], listed


def from_folders(results: Combined, baseline: Combined | None, findings: Findings, home: Path) -> CandidateList:
    """The folders are read several times, so that whole verdicts are held only for the rows that are listed."""
    changes = {change.key: change for change in findings.comparison.changes} if findings.comparison else {}
    regressions = {key for key, change in changes.items() if change.kind == "regression"}
    with_source = {key for key, _ in results.sources()}
    keys = queue(_claim(row, row.key in regressions, row.key in with_source) for row in results.rows())
    # Tables link to single rows, so those are listed ahead of the rest.
    linked = {*changes, *(row.key for agreement in findings.agreements for row in agreement.disagreements)}
    listed = [*keys[:MOST_IN_FULL], *sorted(keys[MOST_IN_FULL:], key=lambda key: key not in linked)][:MOST_LISTED]

    in_full = set(listed[:MOST_IN_FULL])
    old_keys = {key: changes[key].baseline_key for key in listed if key in changes}
    old_in_full = {old_key for key, old_key in old_keys.items() if key in in_full}
    old = _read(baseline, set(old_keys.values()), old_in_full, home)
    new = _read(results, set(listed), in_full, home)
    for key, old_key in old_keys.items():
        new[key] = replace(new[key], change=changes[key].kind, baseline=old[old_key])
    old_sources = _sources(baseline, old_in_full)
    return _listed([new[key] for key in listed], _sources(results, in_full), old_sources, len(keys))


def _claim(row: ReportRow, is_urgent: bool, has_source: bool) -> Claim:
    verdict = row.result.verdict
    return Claim(row.key, row.model, verdict.eval, verdict.status, is_urgent, has_source)


def _read(
    results: Combined | None, keys: Collection[str], in_full: Collection[str], home: Path
) -> dict[str, Candidate]:
    rows = (row for row in results.rows() if row.key in keys) if results else ()
    return {row.key: Candidate(row if row.key in in_full else _brief(row), links=_links(row, home)) for row in rows}


def _brief(row: ReportRow) -> ReportRow:
    """Without the rules that passed, which would take most of the memory and not be shown."""
    verdict = row.result.verdict
    unmet = tuple(rule for rule in verdict.rules if rule.status != "pass")
    return row._replace(result=replace(row.result, verdict=replace(verdict, rules=unmet)))


def _sources(results: Combined | None, keys: Collection[str]) -> dict[str, CandidateSource]:
    return {key: source for key, source in results.sources() if key in keys} if results else {}


def _links(row: ReportRow, home: Path) -> dict[str, str]:
    if not (row.folder and (trial := row.result.trial)):
        return {}
    files = {"Transcript": trial.transcript, "Diff": trial.diff}
    return {name: quote(os.fsencode(os.path.relpath(row.folder / file, home))) for name, file in files.items() if file}


def _listed(
    queued: Sequence[Candidate],
    sources: Mapping[str, CandidateSource],
    old_sources: Mapping[str, CandidateSource],
    total: int,
) -> CandidateList:
    room, candidates = _Room(), []
    for candidate in queued[:MOST_IN_FULL]:
        shown = room.fill(candidate, sources)
        candidates.append(replace(shown, baseline=shown.baseline and room.fill(shown.baseline, old_sources)))
    return CandidateList(sorted([*candidates, *queued[MOST_IN_FULL:]], key=_place_in_list), total, room.album)


def _place_in_list(candidate: Candidate) -> tuple[bool, bool, bool, int]:
    """Regressions, then what did not pass. Within each, those that are shown in full."""
    is_regression = candidate.change == "regression"
    return not is_regression, candidate.status == "pass", not candidate.is_in_full, candidate.row.result.row


class _Room:
    """What is left of the page's room for sources and screenshots."""

    def __init__(self) -> None:
        self.characters = _SOURCE_BUDGET
        self.album = Album()

    def fill(self, candidate: Candidate, sources: Mapping[str, CandidateSource]) -> Candidate:
        shown = replace(candidate, is_in_full=True, pictures=self.album.add(candidate.row))
        if (source := sources.get(candidate.row.key)) is None:
            return shown
        if self.characters <= 0:
            return replace(shown, is_source_left_out=True)
        preview = preview_of(source)
        self.characters -= sum(len(file.text) for file in source.files) + len(preview or "")
        return replace(shown, files=source.files, files_left_out=source.files_left_out, preview=preview)
