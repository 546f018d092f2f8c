"""Files packed for a worker that shares no disk with the client."""

import gzip
import hashlib
import io
import os
import stat
import tarfile
import tempfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from htmleval.artifact.decoding import read_bytes
from htmleval.artifact.folder import list_files
from htmleval.batch import installed
from htmleval.batch.rows import PackedCandidate, Row, content_digest
from htmleval.errors import CandidateError, UsageError
from htmleval.grading.options import FolderWorkspace
from htmleval.limits import MAX_ARCHIVE_BYTES
from htmleval.rules import Need
from htmleval.suite import Definition
from htmleval.system.copying import copy_folder
from htmleval.system.temporary import temporary_folder

_TOO_MUCH = f"over {MAX_ARCHIVE_BYTES >> 20} MB, too much to send to a cluster"
_FEWER_PACKAGES = (
    "Give the suite a node_modules with only what it needs and no other above it, "
    "begin an app's command with `npm ci &&`, or grade without --scheduler."
)


class PackedSuite(NamedTuple):
    archive: bytes  # it holds each file under its absolute path
    digest: str


def folder_on_worker(name: str) -> Path:
    """A new one in the worker's local directory, which Dask clears away even if the worker is killed."""
    from distributed import get_worker

    return Path(tempfile.mkdtemp(prefix=f"htmleval-{name}-", dir=get_worker().local_directory)).resolve()


def unpack(packed: bytes, folder: Path) -> None:
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(folder, filter="tar")


def pack_candidate(suite: Definition, row: Row, path: Path) -> PackedCandidate:
    """It unpacks as `unpacked_name(path)`."""
    notes: tuple[str, ...] = ()
    with temporary_folder() as scratch:
        copy = Path(scratch, unpacked_name(path))
        if path.is_dir():
            # A worker's copy of the suite lies elsewhere, so only the client can tell which files are the suite's.
            artifact, real = row.artifact(suite), os.path.realpath(path)
            left_out = set(list_files(path, row.name)) - set(artifact.files)
            copy_folder(path, copy, without={os.path.join(real, name) for name in left_out})
            notes = artifact.notes
        else:
            copy.write_bytes(read_bytes(path, row.name))
            for name in row.artifact(suite).linked:
                (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                (scratch / name).write_bytes(read_bytes(path.parent / name, name))
        paths = sorted(scratch.rglob("*"))
        if installed.runs_commands(suite.evals[row.eval]):
            _refuse_outside_packages(row, paths)
        archive = _pack_copy(row, scratch, paths)
    return PackedCandidate(archive, content_digest(path), notes)


def unpacked_name(path: Path) -> str:
    return os.path.basename(os.path.normpath(path))


def _refuse_outside_packages(row: Row, copied: Iterable[Path]) -> None:
    """On a worker such a link leads nowhere, and a command would fail for want of the package."""
    for path in copied:
        if "node_modules" in path.parts and path.is_symlink() and path.readlink().is_absolute() and path.exists():
            raise CandidateError(
                f"{row.name}: it links to packages in {path.readlink()}, which a cluster's worker cannot reach. "
                "Install them in the folder itself, or beside the suite."
            )


def _pack_copy(row: Row, base: Path, paths: Iterable[Path]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for path in paths:
            if packed.tell() + path.lstat().st_size > MAX_ARCHIVE_BYTES:
                raise CandidateError(f"{row.name}: {_TOO_MUCH}. Trim it.")
            archive.add(path, os.path.relpath(path, base), recursive=False)
    return packed.getvalue()


def pack_suite(suite: Definition, leave_out: Collection[Path]) -> PackedSuite:
    """Files and links keep their places, so that a worker finds each file and package just as the client would."""
    packages: set[Path] = set()
    for eval_ in suite.evals.values():
        packages.update(installed.for_checkers(eval_, suite.setup), installed.for_commands(eval_, suite.setup))
    remedy = f"It needs {', '.join(sorted(map(str, packages)))}. {_FEWER_PACKAGES}" if packages else "Trim it."
    unwanted = {Path(os.path.realpath(path)) for path in leave_out}
    try:
        files = {*_named_by(suite), *packages}
        files.update(_files_in(_folders_to_send(suite), unwanted))
        files.update(path for path in installed.contents(packages) if unwanted.isdisjoint((path, *path.parents)))
        archive = _pack_in_place(_with_the_way_to(files), remedy)
    except (CandidateError, OSError) as error:
        raise UsageError(f"the suite cannot be sent to the cluster: {error}") from None
    return PackedSuite(archive, hashlib.sha256(archive).hexdigest())


def place_in(folder: Path, path: Path) -> Path:
    """Where a path of the client's lies, once the suite is unpacked in the folder."""
    return folder / path.relative_to(path.anchor)


def _files_in(folders: Iterable[tuple[Path, bool]], unwanted: set[Path]) -> Iterator[Path]:
    for folder, with_hidden in folders:
        yield folder
        real = folder.resolve()
        inside = (real / name for name in list_files(folder, str(folder), skip_hidden=not with_hidden))
        yield from (path for path in inside if unwanted.isdisjoint((path, *path.parents)))


def _with_the_way_to(paths: Iterable[Path]) -> set[Path]:
    """The real place of each path, and of every folder and link that it passes through."""
    steps = {step for path in paths for step in (path.absolute(), *path.absolute().parents)}
    links = {Path(os.path.realpath(step.parent), step.name) for step in steps if step.is_symlink()}
    return links | {Path(os.path.realpath(step)) for step in steps if step.exists()}


def _pack_in_place(paths: set[Path], remedy: str) -> bytes:
    """The same files always give the same bytes, so that a worker keeps one copy for all the batches of a suite."""
    packed = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=1, mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w") as archive,
    ):
        for path in sorted(paths - {Path("/")}):
            archive.add(path, recursive=False, filter=_portable)
            if packed.tell() > MAX_ARCHIVE_BYTES:
                break
    if packed.tell() > MAX_ARCHIVE_BYTES:  # only now has the compressor given up all that it held
        raise CandidateError(f"even compressed, it is {_TOO_MUCH}. {remedy}")
    return packed.getvalue()


def _portable(member: tarfile.TarInfo) -> tarfile.TarInfo:
    path = Path("/", member.name)
    if member.issym():  # an absolute link would lead out of the worker's copy
        member.linkname = os.path.relpath(os.path.realpath(path), path.parent)
    elif member.isdir():  # a folder such as /tmp changes all the time, and a read-only one could not be cleared away
        member.mtime, member.mode = 0, stat.S_IRWXU
    return member


def _named_by(suite: Definition) -> Iterator[Path]:
    """What must exist for the suite to load."""
    yield from (suite.setup.root, *suite.all_files, *suite.setup.served)
    workspaces = (eval_.options.workspace for eval_ in suite.evals.values())
    yield from (suite.setup.root / each.path for each in workspaces if isinstance(each, FolderWorkspace))


def _folders_to_send(suite: Definition) -> set[tuple[Path, bool]]:
    """Each with whether its hidden files, such as a project's .babelrc, go too."""
    root = suite.setup.root
    folders = {(path, False) for path in (*suite.all_files, *suite.setup.served) if path.is_dir()}
    for eval_ in suite.evals.values():
        app, workspace = eval_.app, eval_.options.workspace
        # Their scripts, helpers and data cannot be told from the suite's text.
        if Need.SUITE_FOLDER in eval_.needs or (app and app.runs_suite_scripts):
            folders.add((suite.path.parent, False))
        if app and app.options.wrapper:  # for its imports
            folders.add(((root / app.options.wrapper).parent, False))
        if app and app.options.project:
            folders.add((root / app.options.project, True))
        if eval_.asks_for_changes and isinstance(workspace, FolderWorkspace):  # to compare the candidate with
            folders.add((root / workspace.path / (workspace.subdir or ""), True))
    return folders
