"""Grading a chunk of rows: in this process, in a pool's or on a cluster's worker."""

import atexit
import hashlib
import json
import shutil
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from htmleval.engines.settings import Settings
from htmleval.errors import CandidateError, UsageError
from htmleval.grading import grade, unruled
from htmleval.runs.rows import Row, content_digest
from htmleval.runs.tally import Gist
from htmleval.suite import Definition, read_suite
from htmleval.verdict import Json, Verdict
from htmleval.version import __version__

SUITES: dict[str, Definition] = {}  # by fingerprint; a forked worker starts with its parent's
_loading = threading.Lock()
_encode = json.JSONEncoder(check_circular=False).encode


class Job(NamedTuple):
    suite_path: str  # on the disk, or in the parcel
    match: str
    fingerprint: str
    settings: Settings
    grader: str = __version__


class Graded(NamedTuple):
    line: str
    gist: Gist

    @classmethod
    def of(cls, result: Json) -> "Graded":
        return cls(_encode(result) + "\n", Gist.of(result))


class Done(NamedTuple):
    outcomes: list[Graded | str]  # text says why a row could not be read
    seconds: float


def grade_chunk(job: Job, suite_parcel: bytes | None, rows: Sequence[Row]) -> Done:
    suite, started = _suite(job, suite_parcel), time.monotonic()
    return Done([_grade_row(suite, job.settings, row) for row in rows], time.monotonic() - started)


def _suite(job: Job, parcel: bytes | None) -> Definition:
    if job.grader != __version__:
        raise UsageError(f"a worker has htmleval {__version__}, not {job.grader}. Install the same version everywhere.")
    with _loading:
        key = job.fingerprint
        if parcel is not None:
            key = hashlib.sha256(parcel + key.encode()).hexdigest()
        if key not in SUITES:
            folder = Path()
            if parcel is not None:
                from htmleval.runs.parcels import unpack

                folder = Path(tempfile.mkdtemp(prefix="htmleval-suite-"))
                atexit.register(shutil.rmtree, folder, ignore_errors=True)
                unpack(parcel, folder)
            suite = read_suite(folder / job.suite_path, job.match)
            if suite.fingerprint != job.fingerprint:
                raise UsageError(f"{job.suite_path}: the suite changed while the batch ran. Restore it and run again.")
            SUITES[key] = suite
        return SUITES[key]


def _grade_row(suite: Definition, settings: Settings, row: Row) -> Graded | str:
    entry = suite.evals[row.eval]
    if row.parcel is not None and row.path:
        from htmleval.runs.parcels import unpack

        with tempfile.TemporaryDirectory(prefix="htmleval-") as scratch:
            unpack(row.parcel, Path(scratch))
            return _grade_row(suite, settings, row._replace(path=Path(scratch, row.path.name), parcel=None))
    try:
        verdict = grade(entry, row.artifact(entry.shape), settings)
    except CandidateError as error:
        return str(error)
    except Exception as error:  # a fault of ours on one row must not cost the other hundred thousand
        verdict = unruled(entry, row.name, f"the grader failed: {type(error).__name__}: {error}")
    return result_of(row, verdict)


def result_of(row: Row, verdict: Verdict) -> Graded:
    result = verdict.to_dict() | {"id": row.id, "model": row.model, "row": row.number}
    if row.path:
        result["sha256"] = content_digest(row.path)
    return Graded.of(result)
