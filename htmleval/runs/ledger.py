"""A job's progress: which rows are done, what they add up to, and writing each new one down."""

import json
from collections import Counter
from collections.abc import Callable, Iterable

from htmleval.errors import HtmlevalError
from htmleval.runs.store import DECIDED, PROBLEMS, RESULTS, SOURCES, RowSet, Store
from htmleval.runs.tally import Gist, Tally
from htmleval.runs.worker import Graded
from htmleval.verdict import Json, Problem

Exhibitor = Callable[[Json], Json | None]

_EXHIBIT_ALL_UP_TO = 200
_EXHIBITS_A_CELL = 10
_MOST_EXHIBITS = 500


class Ledger:
    def __init__(self, store: Store, inspect: Callable[[Json], object] = bool) -> None:
        """`inspect` sees each row that is done already."""
        self.store = store
        self.tally = Tally()
        self.done = RowSet()
        self.resumed = 0
        self._undecided: dict[int, int] = {}  # the hash of each such row's line
        for result in store.verdicts():
            if result["status"] in DECIDED:
                inspect(result)
                self.done.add(result["row"])
                self.tally.add(Gist.of(result))
                self.resumed += 1
            else:
                self._undecided[result["row"]] = hash(Graded.of(result).line)
        self._exhibits: Counter[object] = Counter(None for _ in store.lines(SOURCES))

    def record(self, rows: Iterable[tuple[int, Graded, Exhibitor]]) -> None:
        """Each row's number and result, and a way to get its exhibit."""
        lines = []
        for number, graded, read in rows:
            self.tally.add(graded.gist)
            if not self._undecided or self._undecided.get(number) != hash(graded.line):  # the same error is not news
                lines.append(graded.line)
                if self._wants_exhibit(graded.gist):
                    self._keep_exhibit(number, graded, read)
        self.store.append(RESULTS, "".join(lines))

    def record_problem(self, problem: Problem) -> None:
        self.tally.bad_rows += 1
        self.store.append(PROBLEMS, json.dumps(problem.to_dict()) + "\n")

    def _wants_exhibit(self, gist: Gist) -> bool:
        """The report shows a bounded number of sources, so only so many are kept: the first, then failures."""
        kept = self._exhibits[None]
        if kept < _EXHIBIT_ALL_UP_TO:
            return True
        return gist.status != "pass" and kept < _MOST_EXHIBITS and self._exhibits[gist[:2]] < _EXHIBITS_A_CELL

    def _keep_exhibit(self, number: int, graded: Graded, read: Exhibitor) -> None:
        self._exhibits.update([None, graded.gist[:2]] if graded.gist.status != "pass" else [None])
        try:
            shown = read(json.loads(graded.line))
        except HtmlevalError:
            return
        if shown:
            self.store.append(SOURCES, json.dumps({"row": number, **shown}) + "\n")
