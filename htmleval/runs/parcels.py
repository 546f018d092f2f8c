"""Files packed for a worker that shares no disk with the client."""

import io
import os
import tarfile
import tempfile
from collections.abc import Collection, Iterable
from pathlib import Path

from htmleval.artifact.decoding import read_bytes
from htmleval.artifact.folder import list_files
from htmleval.engines.copying import copy_folder
from htmleval.errors import MAX_PARCEL_BYTES, CandidateError, UsageError
from htmleval.suite import Definition


def _pack(base: Path, paths: Iterable[Path], *, follow_links: bool) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", dereference=follow_links) as archive:
        for path in paths:
            if packed.tell() + (path.stat().st_size if path.is_file() else 0) > MAX_PARCEL_BYTES:
                raise CandidateError(
                    f"{base}: over {MAX_PARCEL_BYTES >> 20} MB, too much to send to a cluster. Trim it."
                )
            archive.add(path, os.path.relpath(path, base), recursive=False)
    return packed.getvalue()


def unpack(parcel: bytes, folder: Path) -> None:
    with tarfile.open(fileobj=io.BytesIO(parcel)) as archive:
        archive.extraction_filter = getattr(tarfile, "tar_filter", None)
        archive.extractall(folder)


def pack_candidate(path: Path, name: str) -> bytes:
    """It unpacks under the path's own last name."""
    with tempfile.TemporaryDirectory(prefix="htmleval-") as scratch:
        copy = Path(scratch, path.name)
        if path.is_dir():
            copy_folder(path, copy)
        else:
            copy.write_bytes(read_bytes(path, name))
        return _pack(Path(scratch), [copy, *copy.rglob("*")], follow_links=False)


def pack_suite(suite: Definition, leave_out: Collection[Path]) -> tuple[bytes, str]:
    """The parcel, and the suite file's place in it."""
    paths = [*suite.all_files, *suite.setup.assets, suite.setup.root]
    folders = [path for path in paths[:-1] if path.is_dir()]
    if any(entry.uses("command", "python") for entry in suite.evals.values()):
        folders.append(suite.path.parent)  # their scripts, helpers and data cannot be told from the suite's text
    unwanted = [Path(os.path.abspath(path)) for path in leave_out]
    try:
        files = {Path(os.path.abspath(path)) for path in paths}
        for folder in folders:
            inside = (
                Path(os.path.abspath(folder / name)) for name in list_files(folder, str(folder), skip_hidden=True)
            )
            files.update(path for path in inside if not any(map(path.is_relative_to, unwanted)))
        base = Path(os.path.commonpath([suite.path.parent, *files]))
        return _pack(base, sorted(files), follow_links=True), os.path.relpath(suite.path, base)
    except CandidateError as error:
        raise UsageError(f"the suite cannot be sent to the cluster: {error}") from None
