"""Writing to a results folder, so that a crash or a full disk loses no finished row."""

import json
import os
from dataclasses import replace
from pathlib import Path

from htmleval.errors import UsageError
from htmleval.results.folder import PROBLEMS, RESULTS, SOURCES, ResultsFolder
from htmleval.results.identity import check_added_judge, check_same_job, checked_files
from htmleval.results.manifest import MANIFEST, Manifest, read_manifest
from htmleval.system.storage import remember_results, write_atomically


class Store(ResultsFolder):
    """A results folder, locked for one job to write to."""

    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path, self.manifest, self.damaged_lines = path, manifest, 0
        self._descriptors: dict[str, int] = {}
        try:
            self._lock()
            if (path / MANIFEST).exists():
                self.manifest = self._resumed(read_manifest(path))
            self._write_manifest(self.manifest)
            remember_results(path)
            for name in (RESULTS, SOURCES):
                self._open(name)
            write_atomically(path / PROBLEMS, "")  # bad rows are found anew each time
        except BaseException:
            self.close()
            raise

    def _resumed(self, before: Manifest) -> Manifest:
        now = self.manifest
        check_same_job(self.path, before, now)
        check_added_judge(self.path, before, now, self.results())
        now = replace(now, regraded_from=before.regraded_from)
        if before.files == now.files:
            return now
        decided = {result.verdict.eval for result in self.results() if result.is_decided}
        return replace(now, files=checked_files(self.path, before.files, now.files, decided))

    def _lock(self) -> None:
        import fcntl

        if self.path.is_file():
            raise UsageError(f"{self.path}: this is a file. --results names a folder.")
        self.path.mkdir(parents=True, exist_ok=True)
        has_results = any(os.path.lexists(self.path / name) for name in (RESULTS, PROBLEMS, SOURCES, "trials"))
        if has_results and not (self.path / MANIFEST).exists():
            raise UsageError(f"{self.path}: it holds results but no run.json. Name a new folder.")
        self._descriptors["lock"] = os.open(self.path / ".lock", os.O_WRONLY | os.O_CREAT, 0o666)
        try:
            # A POSIX lock dies with this process, even under kill -9, and workers do not inherit it.
            fcntl.lockf(self._descriptors["lock"], fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError, PermissionError:
            raise UsageError(f"{self.path}: in use by another htmleval. Wait for it, or name a new folder.") from None

    def _open(self, name: str) -> int:
        descriptor = self._descriptors[name] = os.open(self.path / name, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o666)
        _drop_torn_line(descriptor)
        return descriptor

    def append(self, name: str, lines: str) -> None:
        data = memoryview(lines.encode())
        try:
            descriptor = self._descriptors.get(name) or self._open(name)
            while data:
                data = data[os.write(descriptor, data) :]
        except OSError as error:
            raise UsageError(
                f"{self.path / name}: cannot be written ({error.strerror}). "
                "Free some disk space and run the same command again; finished rows are kept."
            ) from None

    def mark_finished(self) -> None:
        os.fsync(self._descriptors[RESULTS])
        self._write_manifest(replace(self.manifest, finished=True))

    def _write_manifest(self, manifest: Manifest) -> None:
        write_atomically(self.path / MANIFEST, json.dumps(manifest.to_dict(), indent=2) + "\n")

    def close(self) -> None:
        while self._descriptors:
            os.close(self._descriptors.popitem()[1])


def _drop_torn_line(descriptor: int) -> None:
    """A crash or a full disk can leave half a line at the end."""
    size = end = os.fstat(descriptor).st_size
    while end:
        start = max(0, end - (1 << 16))
        end = start + os.pread(descriptor, end - start, start).rfind(b"\n") + 1
        if end > start:
            break
    if end < size:
        os.ftruncate(descriptor, end)
