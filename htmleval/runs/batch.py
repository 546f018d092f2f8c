"""A batch: saved outputs, streamed through workers into a results folder."""

import contextlib
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from htmleval.engines.settings import Settings
from htmleval.errors import CandidateError, HtmlevalError, UsageError
from htmleval.grading import unruled
from htmleval.rules import Context
from htmleval.runs.executors import Workers
from htmleval.runs.exhibits import exhibit
from htmleval.runs.ledger import Ledger
from htmleval.runs.rows import Row, content_digest, fingerprint, read_rows
from htmleval.runs.store import Store, changed_error
from htmleval.runs.tally import Tally
from htmleval.runs.worker import SUITES, Done, Job, grade_chunk, result_of
from htmleval.suite import Definition
from htmleval.verdict import Json, Problem

_CHUNK_SECONDS = 0.1  # long enough to hide the cost of sending it, short enough to lose nothing that matters
_CHUNK_ROWS = 200
_CHUNK_CHARACTERS = 1_000_000


class Watcher(NamedTuple):
    """How a job tells the user what is going on."""

    advance: Callable[[int], object]
    problem: Callable[[Problem], object]


def grader_identity(suite: Definition, settings: Settings) -> dict[str, object]:
    """What must stay the same for results to belong together. A judge may be added to rate pending rows."""
    judge = settings.judge
    return {"suite or --match": suite.fingerprint, "judge": judge and (judge.model or "a command")}


def run_batch(
    suite: Definition, source: Path, folder: Path, settings: Settings, start: Callable[[], Workers], watcher: Watcher
) -> Tally:
    rows = partial(read_rows, source, suite.evals, folder)
    identity = grader_identity(suite, settings) | {"input": fingerprint(source, suite.evals, folder)}
    if next(rows(), None) is None:
        raise UsageError(f"{source}: nothing to grade, as it has no rows. Check the path.")
    about = {"suite": dict(suite.identity), "match": suite.match, "input": source.name}
    with contextlib.closing(Store(folder, "batch", identity, about)) as store:
        ledger = _resume(store, rows, suite, settings)
        watcher.advance(ledger.resumed)
        SUITES[suite.fingerprint] = suite
        with start() as workers:
            _Batch(suite, source, settings, workers, ledger, watcher).run(rows())
        store.mark_finished()
    return ledger.tally


def _resume(store: Store, rows: Callable[[], Iterator[Row | Problem]], suite: Definition, settings: Settings) -> Ledger:
    digests = bytearray()  # eight bytes a row, for the rows that name a file
    rated: dict[int, dict[str, list[tuple[str, int]]]] = {}  # by row and rule: who gave which level

    def remember(result: Json) -> None:
        for rule in result["rules"] if settings.reviews else ():
            if rule.get("ratings"):
                rated.setdefault(result["row"], {})[rule["id"]] = [(r["by"], r["level"]) for r in rule["ratings"]]
        if result.get("sha256"):
            digests.extend(bytes(max(0, 8 * result["row"] + 8 - len(digests))))
            digests[8 * result["row"] : 8 * result["row"] + 8] = bytes.fromhex(result["sha256"][:16])

    ledger = Ledger(store, remember)
    for row in rows() if digests or rated else ():
        if isinstance(row, Row) and row.path and row.number in ledger.done:
            now = (content_digest(row.path) or "")[:16]
            if now != digests[8 * row.number : 8 * row.number + 8].hex():
                raise changed_error(store.folder, f"input {row.name}")
        if isinstance(row, Row) and row.number in rated and _is_rerated(row, suite, settings, rated[row.number]):
            raise changed_error(store.folder, f"rating of {row.name}")
    return ledger


def _is_rerated(row: Row, suite: Definition, settings: Settings, before: dict[str, list[tuple[str, int]]]) -> bool:
    """Whether a person has since given another level than the one that the row's verdict rests on."""
    from htmleval.authoring.review import questions_in
    from htmleval.rules.rating import reviewed

    entry = suite.evals[row.eval]
    artifact, context = row.artifact(entry.shape), Context(entry.id, settings)
    return any(
        (now.by, now.level) not in before[rule.id] and now.level != before[rule.id][0][1]
        for rule in entry.rules
        if rule.id in before
        for asked, work in questions_in(rule, artifact)
        for now in reviewed({**asked.spec, "id": asked.id}, work, context)[:1]
    )


class _Batch:
    def __init__(
        self, suite: Definition, source: Path, settings: Settings, workers: Workers, ledger: Ledger, watcher: Watcher
    ) -> None:
        self.suite, self.source, self.workers, self.ledger, self.watcher = suite, source, workers, ledger, watcher
        self.job = Job(str(suite.path), suite.match, suite.fingerprint, settings)
        self.parcel: Any = None
        self.chunk_rows = 1
        self.slow = {
            name for name, entry in suite.evals.items() if entry.uses("command", "rating") or entry.needs_browser
        }
        self.flying: deque[tuple[list[Row], Future[Done]]] = deque()
        if not workers.shares_disk:
            from htmleval.runs.parcels import pack_suite

            parcel, place = pack_suite(suite, [source, ledger.store.folder])
            self.job, self.parcel = self.job._replace(suite_path=place), workers.share(parcel)

    def run(self, rows: Iterator[Row | Problem]) -> None:
        for chunk in self._chunks(rows):
            self.flying.append((chunk, self._submit(chunk)))
            while len(self.flying) >= self.workers.slots:
                self._land()
        while self.flying:
            self._land()

    def _chunks(self, rows: Iterator[Row | Problem]) -> Iterator[list[Row]]:
        chunk: list[Row] = []
        size = 0
        for row in filter(None, map(self._prepared, rows)):
            chunk.append(row)
            size += len(row.output or row.parcel or "")
            if len(chunk) >= self.chunk_rows or size > _CHUNK_CHARACTERS or row.eval in self.slow:
                yield chunk
                chunk, size = [], 0
        if chunk:
            yield chunk

    def _prepared(self, row: Row | Problem) -> Row | None:
        if isinstance(row, Problem):
            self._reject(row)
            return None
        if row.number in self.ledger.done:
            return None
        if self.workers.shares_disk or row.path is None:
            return row
        from htmleval.runs.parcels import pack_candidate

        try:
            return row._replace(parcel=pack_candidate(row.path, row.name))
        except (CandidateError, OSError) as error:
            self._reject(row.problem(str(self.source), str(error)))
            return None

    def _reject(self, problem: Problem) -> None:
        self.ledger.record_problem(problem)
        self.watcher.problem(problem)
        self.watcher.advance(1)

    def _submit(self, chunk: list[Row]) -> "Future[Done]":
        return self.workers.submit(grade_chunk, self.job, self.parcel, chunk)

    def _result(self, future: "Future[Done]") -> Done | None:
        """None if it was lost with its worker."""
        try:
            done: Done = self.workers.wait_for(future)
        except HtmlevalError:
            raise
        except (Exception, CancelledError):
            return None
        return done

    def _land(self) -> None:
        """Results are written in the order of the input."""
        chunk, future = self.flying.popleft()
        if done := self._result(future):
            self.chunk_rows = (
                int(min(_CHUNK_ROWS, 2 * self.chunk_rows, _CHUNK_SECONDS * len(chunk) / (done.seconds or 1e-6))) or 1
            )
            self._record(chunk, done)
            return
        # Any row in flight may have killed the worker. One at a time, only that row is blamed.
        suspects = [*chunk, *chain.from_iterable(rows for rows, _ in self.flying)]
        self.flying.clear()
        self.workers.recover()
        for row in suspects:
            if not (done := self._result(self._submit([row]))):
                self.workers.recover()
                verdict = unruled(self.suite.evals[row.eval], row.name, "the worker died while it graded this row")
                done = Done([result_of(row, verdict)], 0)
            self._record([row], done)

    def _record(self, chunk: list[Row], done: Done) -> None:
        graded = []
        for row, outcome in zip(chunk, done.outcomes, strict=True):
            if isinstance(outcome, str):
                self._reject(row.problem(os.fspath(self.source), outcome))
            else:
                graded.append((row.number, outcome, partial(self._exhibit, row)))
        self.ledger.record(graded)
        self.watcher.advance(len(graded))

    def _exhibit(self, row: Row, result: Json) -> Json:
        return exhibit(row.artifact(self.suite.evals[row.eval].shape), result)
