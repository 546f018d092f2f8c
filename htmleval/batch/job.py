"""A batch: saved outputs, streamed through workers into a results folder."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from htmleval.artifact.decoding import read_text
from htmleval.batch import screenshots
from htmleval.batch.executors import Cluster
from htmleval.batch.resuming import resume
from htmleval.batch.rows import Row, fingerprint, read_rows
from htmleval.batch.worker import GradedChunk, Job, encoded, grade_chunk
from htmleval.errors import CandidateError, HtmlevalError, UsageError
from htmleval.grading.grade import ungraded
from htmleval.results.digests import digests_by_eval
from htmleval.results.identity import grader_identity
from htmleval.results.manifest import Manifest
from htmleval.results.recorder import EncodedResult, Recorder
from htmleval.results.sources import CandidateSource, source_of, unparsed_source
from htmleval.results.store import Store
from htmleval.results.tally import Tally
from htmleval.rules import Need
from htmleval.rules.settings import Settings
from htmleval.suite import Definition
from htmleval.suite.dependencies import grading_files
from htmleval.suite.handle import SuiteHandle
from htmleval.system.workers import Workers
from htmleval.verdict import Problem

_CHUNK_SECONDS = 0.1  # long enough to hide the cost of sending it, short enough to lose nothing that matters
_CHUNK_ROWS = 200
_CHUNK_CHARACTERS = 1_000_000


class Progress(NamedTuple):
    """How a batch tells the user what is going on."""

    advance: Callable[[int], object]
    problem: Callable[[Problem], object]


def run_batch(
    suite: Definition,
    source: Path,
    folder: Path,
    settings: Settings,
    start: Callable[[], Workers],
    progress: Progress,
    job_files: Sequence[Path] = (),
) -> Tally:
    """`job_files` are the other files that the user named for this job, such as its report."""
    rows = partial(read_rows, source, suite.evals, folder)
    identity = grader_identity(suite, settings) | {"input": fingerprint(source, suite.evals, folder)}
    if next(rows(), None) is None:
        raise UsageError(f"{source}: nothing to grade, as it has no rows. Check the path.")
    paths = {eval_.id: grading_files(suite, eval_) for eval_ in suite.evals.values()}
    files = digests_by_eval(suite, paths, [source, folder, *job_files])
    manifest = Manifest(
        kind="batch", job=identity, suite=suite.identity, match=suite.match, input=source.name, files=files
    )
    with contextlib.closing(Store(folder, manifest)) as store:
        recorder = resume(store, rows, suite, settings)
        progress.advance(recorder.resumed)
        with start() as workers:
            _Batch(suite, source, settings, workers, recorder, progress).run(rows())
        store.mark_finished()
    return recorder.tally


class _Batch:
    def __init__(
        self,
        suite: Definition,
        source: Path,
        settings: Settings,
        workers: Workers,
        recorder: Recorder,
        progress: Progress,
    ) -> None:
        self.suite, self.source, self.workers, self.recorder, self.progress = suite, source, workers, recorder, progress
        self.job = Job(SuiteHandle.of(suite), settings)
        self.suite_archive: Any = b""
        self.chunk_rows = 1
        self.slow_evals = {
            name for name, eval_ in suite.evals.items() if eval_.needs & (Need.SHELL | Need.JUDGE | Need.BROWSER)
        }
        self.submitted: deque[tuple[list[Row], Future[GradedChunk]]] = deque()
        if isinstance(workers, Cluster):
            client, self.suite_archive = workers.send(suite, leave_out=[source, recorder.store.path])
            folder = settings.screenshots and settings.screenshots.absolute()
            self.job = self.job._replace(client=client._replace(screenshots=folder))

    def run(self, rows: Iterator[Row | Problem]) -> None:
        for chunk in self._chunks(rows):
            self.submitted.append((chunk, self._submit(chunk)))
            while len(self.submitted) >= self.workers.slots:
                self._collect_oldest()
        while self.submitted:
            self._collect_oldest()

    def _chunks(self, rows: Iterator[Row | Problem]) -> Iterator[list[Row]]:
        chunk: list[Row] = []
        size = 0
        for row in filter(None, map(self._prepared, rows)):
            chunk.append(row)
            size += len(row.packed.archive if row.packed else row.output or "")
            if len(chunk) >= self.chunk_rows or size > _CHUNK_CHARACTERS or row.eval in self.slow_evals:
                yield chunk
                chunk, size = [], 0
        if chunk:
            yield chunk

    def _prepared(self, row: Row | Problem) -> Row | None:
        if isinstance(row, Problem):
            self._reject(row)
            return None
        if row.number in self.recorder.done:
            return None
        if self.job.client is None or row.path is None:
            return row
        from htmleval.batch.packing import pack_candidate

        try:
            return row._replace(packed=pack_candidate(self.suite, row, row.path))
        except (CandidateError, OSError) as error:
            self._reject(row.problem(self.source, str(error)))
            return None

    def _reject(self, problem: Problem) -> None:
        self.recorder.record_problem(problem)
        self.progress.problem(problem)
        self.progress.advance(1)

    def _submit(self, chunk: list[Row]) -> Future[GradedChunk]:
        return self.workers.submit(grade_chunk, self.job, self.suite_archive, chunk)

    def _wait_for(self, future: Future[GradedChunk]) -> GradedChunk | None:
        """None if it was lost with its worker."""
        try:
            graded: GradedChunk = self.workers.wait_for(future)
        except HtmlevalError:
            raise
        except Exception, CancelledError:
            return None
        return graded

    def _collect_oldest(self) -> None:
        """Results are written in the order of the input."""
        chunk, future = self.submitted.popleft()
        if graded := self._wait_for(future):
            rows_in_time = _CHUNK_SECONDS * len(chunk) / (graded.seconds or 1e-6)
            self.chunk_rows = max(1, int(min(_CHUNK_ROWS, 2 * self.chunk_rows, rows_in_time)))
            self._record(chunk, graded)
        else:
            suspects = [*chunk, *chain.from_iterable(rows for rows, _ in self.submitted)]
            self.submitted.clear()
            self._grade_one_by_one(suspects)

    def _grade_one_by_one(self, suspects: list[Row]) -> None:
        """Any row that was submitted may have killed the worker. This way only that row is blamed."""
        self.workers.recover()
        for row in suspects:
            if not (graded := self._wait_for(self._submit([row]))):
                self.workers.recover()
                verdict = ungraded(self.suite.evals[row.eval], row.name, "the worker died while it graded this row")
                graded = GradedChunk([encoded(row, verdict)], 0)
            self._record([row], graded)

    def _record(self, chunk: list[Row], graded: GradedChunk) -> None:
        if self.job.settings.screenshots:
            screenshots.save(graded.screenshots, self.job.settings.screenshots)
        results = []
        for row, result in zip(chunk, graded.results, strict=True):
            if isinstance(result, CandidateError):
                self._reject(row.problem(self.source, str(result)))
            else:
                results.append((result, partial(self._source_of, row, result)))
        self.recorder.record(results)
        self.progress.advance(len(results))

    def _source_of(self, row: Row, result: EncodedResult) -> CandidateSource:
        if row.path and row.path.is_dir():
            return source_of(row.artifact(self.suite), result.verdict())
        return unparsed_source(row.name, read_text(row.path, row.name) if row.path else row.output or "")
