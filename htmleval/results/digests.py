"""Digests of the files and folders that a job's verdicts depend on, for run.json."""

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from htmleval.artifact.folder import NEVER_READ, file_digest
from htmleval.artifact.generated import CACHES
from htmleval.results.manifest import FileDigests
from htmleval.suite import Definition
from htmleval.system.storage import is_results_folder

_LOGS = (".log", "nohup.out", ".DS_Store")


def digests_by_eval(suite: Definition, paths: Mapping[str, Iterable[Path]], unrelated: Collection[Path]) -> FileDigests:
    """`unrelated` are the job's own input and output, which may lie among the suite's files."""
    skipped = {os.path.realpath(path) for path in unrelated}

    @cache
    def digest(path: Path) -> str | None:
        real = os.path.realpath(path)
        files = sorted(_files(real, skipped))
        listing = [f"{os.path.relpath(file, real)}\0{_file_digest(file)}" for file in files]
        return hashlib.sha256(os.fsencode("\0".join(listing))).hexdigest()[:32] if files else None

    found = {
        eval_id: {suite.label(path): value for path in sorted(set(own)) if (value := digest(path))}
        for eval_id, own in paths.items()
    }
    return {eval_id: digests for eval_id, digests in found.items() if digests}


def _files(root: str, skipped: Collection[str]) -> Iterator[str]:
    """Not logs, results, caches or installed packages."""
    if os.path.isfile(root) and root not in skipped and not root.endswith(_LOGS):
        yield root
    for place, folders, names in os.walk(root):
        if place in skipped or is_results_folder(Path(place)) or "pyvenv.cfg" in names:
            folders.clear()
            continue
        folders[:] = [name for name in folders if name not in NEVER_READ and name not in CACHES]
        files = (os.path.join(place, name) for name in names if not name.endswith(_LOGS))
        yield from (file for file in files if file not in skipped and os.path.isfile(file))


def _file_digest(path: str) -> str:
    try:
        return file_digest(Path(path))
    except OSError:
        return "unreadable"
