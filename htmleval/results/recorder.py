"""A job's progress: which rows are done, what they add up to, and writing each new one down."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from htmleval.errors import HtmlevalError
from htmleval.results.folder import PROBLEMS, RESULTS, SOURCES, RowSet
from htmleval.results.masking import masked
from htmleval.results.result import Result
from htmleval.results.sources import CandidateSource
from htmleval.results.store import Store
from htmleval.results.tally import Tally, TallyEntry
from htmleval.system.keys import masker
from htmleval.verdict import Problem, Verdict

SourceReader = Callable[[], CandidateSource | None]

# A report needs the source of any row that turns out to be a regression, so all are kept while there is room.
_EVERY_SOURCE_UP_TO = 50_000_000  # bytes
_SOME_SOURCES_UP_TO = 200_000_000
_SOURCES_OF_A_KIND = 5


class EncodedResult(NamedTuple):
    """A result that is ready to be stored and counted. It is much cheaper to pass between processes."""

    row: int
    line: str
    entry: TallyEntry

    @classmethod
    def of(cls, result: Result) -> EncodedResult:
        return cls(result.row, result.to_line(), TallyEntry.of(result.verdict, result.model))

    def masked(self, mask: Callable[[str], str]) -> EncodedResult:
        """It is done here, and not by a worker, since one on a cluster does not know the keys."""
        if mask(self.line) == self.line:
            return self
        result = Result.from_dict(json.loads(self.line))
        return self.of(replace(result, verdict=masked(result.verdict, mask)))

    def verdict(self) -> Verdict:
        return Result.from_dict(json.loads(self.line)).verdict


class Recorder:
    def __init__(self, store: Store, on_stored: Callable[[Result], object] = bool) -> None:
        """`on_stored` sees the result of each row that the folder has already."""
        self.store = store
        self.tally = Tally()
        self.done = RowSet()
        self.resumed = 0
        self._undecided: dict[int, int] = {}  # the hash of each such row's line
        for result in store.results():
            on_stored(result)
            if result.is_decided:
                self.done.add(result.row)
                self.tally.add(TallyEntry.of(result.verdict, result.model))
                self.resumed += 1
            else:
                self._undecided[result.row] = hash(EncodedResult.of(result).line)
        self._source_bytes = (store.path / SOURCES).stat().st_size

    def record(self, results: Iterable[tuple[EncodedResult, SourceReader]]) -> None:
        """Each result comes with a way to get its candidate's source, which may not be wanted."""
        lines, sources, mask = [], [], masker()
        for graded, read_source in results:
            result = graded.masked(mask)
            self.tally.add(result.entry)
            is_same_error = result.row in self._undecided and self._undecided[result.row] == hash(result.line)
            if not is_same_error:
                lines.append(result.line)
                if self._wants_source(result.entry):
                    sources.append(_source_line(result.row, read_source, mask))
                    self._source_bytes += len(sources[-1])
        self.store.append(SOURCES, "".join(sources))
        self.store.append(RESULTS, "".join(lines))

    def record_problem(self, problem: Problem) -> None:
        self.tally.bad_rows += 1
        self.store.append(PROBLEMS, json.dumps(masked(problem, masker()).to_dict()) + "\n")

    def _wants_source(self, entry: TallyEntry) -> bool:
        """When room is short, the first passes, failures and errors of each model on each eval."""
        if self._source_bytes < _EVERY_SOURCE_UP_TO:
            return True
        cell = self.tally.cells[entry.cell]
        of_its_kind = {"pass": cell.passed, "fail": cell.n - cell.passed}.get(entry.status, cell.errors)
        return of_its_kind <= _SOURCES_OF_A_KIND and self._source_bytes < _SOME_SOURCES_UP_TO


def _source_line(row: int, read_source: SourceReader, mask: Callable[[str], str]) -> str:
    try:
        source = read_source()
    except HtmlevalError:
        return ""
    return json.dumps({"row": row, **source.masked(mask).to_dict()}) + "\n" if source else ""
