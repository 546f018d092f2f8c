"""Grading a chunk of rows: in this process, in a pool's or on a cluster's worker."""

import contextlib
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from htmleval.artifact import Artifact
from htmleval.batch import screenshots
from htmleval.batch.rows import Row, content_digest
from htmleval.errors import CandidateError, UsageError
from htmleval.grading.grade import grade, ungraded
from htmleval.results.recorder import EncodedResult
from htmleval.results.result import Result
from htmleval.rules.settings import Settings
from htmleval.suite import Definition
from htmleval.suite.handle import SuiteHandle
from htmleval.system.temporary import temporary_folder
from htmleval.verdict import Verdict
from htmleval.version import __version__

_unpacked: dict[str, Path] = {}  # the folder of each suite that this worker was sent, by its digest
_unpacking = threading.Lock()


class Client(NamedTuple):
    """What a cluster's worker must know of the machine that runs the batch."""

    grader: str
    platform: str
    suite_digest: str
    package_service: str
    screenshots: Path | None = None  # the absolute path of their folder


class Job(NamedTuple):
    suite: SuiteHandle
    settings: Settings
    client: Client | None = None  # on a cluster


class GradedChunk(NamedTuple):
    results: list[EncodedResult | CandidateError]  # an error says why a row could not be read
    seconds: float
    screenshots: Mapping[str, bytes] = {}  # from a cluster's worker, by file name


def grade_chunk(job: Job, suite_archive: bytes, rows: Sequence[Row]) -> GradedChunk:
    """The archive is empty, except on a cluster."""
    if job.client is None:
        return _grade_rows(job, rows)
    job = _moved_here(job, job.client, suite_archive)
    if job.settings.screenshots is None:
        return _grade_rows(job, rows)
    with temporary_folder() as folder:
        graded = _grade_rows(job._replace(settings=job.settings._replace(screenshots=folder)), rows)
        return graded._replace(screenshots=screenshots.collect(folder))


def _grade_rows(job: Job, rows: Sequence[Row]) -> GradedChunk:
    """Stage by stage and eval by eval. Doing like work together keeps the processor's caches warm: a quarter faster."""
    suite, started = job.suite.find(), time.monotonic()
    by_eval = sorted(rows, key=lambda row: row.eval)
    artifacts = _read_outputs(suite, by_eval)
    verdicts = {row.number: _verdict(suite, job, row, artifacts.pop(row.number, None)) for row in by_eval}
    in_order = [(row, verdicts[row.number]) for row in rows]
    results = [encoded(row, verdict) if isinstance(verdict, Verdict) else verdict for row, verdict in in_order]
    return GradedChunk(results, time.monotonic() - started)


def _read_outputs(suite: Definition, rows: Sequence[Row]) -> dict[int, Artifact]:
    """By row. Files are left until their turn, since a chunk's size does not count them."""
    artifacts = {}
    for row in rows:
        if row.path is None:
            with contextlib.suppress(Exception):  # it is raised again, and reported, when the row is graded
                artifacts[row.number] = row.artifact(suite)
    return artifacts


def _moved_here(job: Job, client: Client, suite_archive: bytes) -> Job:
    """With this worker's copy of the suite, and its way to the client's npm packages."""
    if client.grader != __version__:
        raise UsageError(
            f"a worker has htmleval {__version__}, not {client.grader}. Install the same version everywhere."
        )
    from htmleval.batch.package_service import client_packages
    from htmleval.batch.packing import place_in

    with _unpacking:
        if client.suite_digest not in _unpacked:
            _unpacked[client.suite_digest] = _unpack_suite(suite_archive)
    return job._replace(
        suite=job.suite._replace(path=place_in(_unpacked[client.suite_digest], job.suite.path)),
        settings=job.settings._replace(package_source=client_packages(client.package_service)),
    )


def _unpack_suite(archive: bytes) -> Path:
    from htmleval.batch.packing import folder_on_worker, unpack

    try:
        folder = folder_on_worker("suite")
        unpack(archive, folder)
    except OSError as error:
        raise UsageError(f"a worker could not store the suite: {error}. Make room in its local directory.") from None
    return folder


def _verdict(suite: Definition, job: Job, row: Row, read: Artifact | None) -> Verdict | CandidateError:
    eval_ = suite.evals[row.eval]
    try:
        with contextlib.nullcontext(read) if read else _opened(suite, row) as artifact:
            fault = _platform_fault(suite, row, artifact, job.client) if job.client else None
            verdict = ungraded(eval_, row.name, fault) if fault else grade(eval_, artifact, job.settings)
    except CandidateError as error:
        return error
    except Exception as error:  # a fault of ours on one row must not cost the other hundred thousand
        verdict = ungraded(eval_, row.name, f"the grader failed: {type(error).__name__}: {error}")
    if job.client and job.client.screenshots and job.settings.screenshots:
        verdict = screenshots.as_if_saved_in(job.client.screenshots, verdict, job.settings.screenshots)
    return verdict


def _platform_fault(suite: Definition, row: Row, artifact: Artifact, client: Client) -> str | None:
    """A command that cannot load the client's compiled packages would fail, and the candidate would get the blame."""
    from htmleval.batch import installed

    here, eval_ = installed.this_platform(), suite.evals[row.eval]
    if here == client.platform:
        return None
    folders = list(installed.for_commands(eval_, suite.setup))
    if artifact.path and installed.runs_commands(eval_):
        folders.append(artifact.path / "node_modules")
    if package := installed.compiled_package(folders):
        return (
            f"the npm package {package} was installed for {client.platform}, and this worker is {here}. "
            "Run the batch from a machine like the workers, or begin an app's command with `npm ci &&`"
        )
    return None


@contextlib.contextmanager
def _opened(suite: Definition, row: Row) -> Iterator[Artifact]:
    if row.packed is None or row.path is None:
        yield row.artifact(suite)
        return
    from htmleval.batch.packing import unpack, unpacked_name

    with temporary_folder() as scratch:
        unpack(row.packed.archive, scratch)
        artifact = row._replace(path=Path(scratch, unpacked_name(row.path))).artifact(suite)
        yield replace(artifact, notes=row.packed.notes or artifact.notes)


def encoded(row: Row, verdict: Verdict) -> EncodedResult:
    sha256 = row.packed.sha256 if row.packed else content_digest(row.path) if row.path else None
    return EncodedResult.of(Result(verdict, row.number, row.id, row.model, sha256))
