"""The results folder: run.json says what the job is, and results.jsonl only ever grows.

Each result carries its `row`. A row that got no verdict may appear again further down, and the later line counts.
"""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from htmleval.engines.storage import write_atomically
from htmleval.errors import UsageError
from htmleval.verdict import Json
from htmleval.version import __version__

FORMAT_VERSION = 1
RESULTS, PROBLEMS, SOURCES = "results.jsonl", "problems.jsonl", "sources.jsonl"
DECIDED = ("pass", "fail")
_SHAPE = {"row": int, "eval": str, "status": str, "score": int | float, "maxScore": int | float, "rules": list}


class Results:
    """A results folder, for reading. It may be read while a job writes to it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.damaged = 0
        path = folder / "run.json"
        try:
            self.manifest: Json = json.loads(path.read_bytes())
            version = self.manifest["schemaVersion"]
            if version > FORMAT_VERSION:
                raise UsageError(f"{folder}: written by a newer htmleval (format {version}). Upgrade htmleval.")
            dict(self.manifest["job"])
        except (FileNotFoundError, NotADirectoryError):
            raise UsageError(
                f"{folder}: not a results folder, as it has no run.json. Name the --results of a batch or run."
            ) from None
        except (ValueError, TypeError, KeyError, RecursionError):
            raise UsageError(f"{path}: damaged. Restore it, or run the job again into a new folder.") from None

    def lines(self, name: str) -> Iterator[tuple[int, Json]]:
        """Each whole line's offset and object."""
        offset = 0
        with contextlib.suppress(FileNotFoundError), open(self.folder / name, "rb") as file:
            for line in file:
                try:
                    data = json.loads(line) if line.endswith(b"\n") else None
                except (ValueError, RecursionError):
                    data = None
                if isinstance(data, dict):
                    yield offset, data
                elif line.strip() and line.endswith(b"\n"):
                    self.damaged += 1
                offset += len(line)

    def verdicts(self) -> Iterator[Json]:
        """The result that counts for each row, once."""
        self.damaged = 0
        decided = RowSet()
        undecided: dict[int, int] = {}
        for offset, result in self.lines(RESULTS):
            if result.get("type") != "verdict":
                continue
            if (
                not all(isinstance(result.get(key), kind) for key, kind in _SHAPE.items())
                or not 0 < result["row"] < 2**31
            ):
                self.damaged += 1
            elif result["row"] in decided:
                continue
            elif result["status"] in DECIDED:
                decided.add(result["row"])
                undecided.pop(result["row"], None)
                yield result
            else:
                undecided[result["row"]] = offset
        if undecided:
            with open(self.folder / RESULTS, "rb") as file:
                for offset in undecided.values():
                    file.seek(offset)
                    yield json.loads(file.readline())


class RowSet:
    """Row numbers, at a byte each."""

    def __init__(self) -> None:
        self._marks = bytearray()

    def add(self, row: int) -> None:
        self._marks.extend(bytes(max(0, row + 1 - len(self._marks))))
        self._marks[row] = 1

    def __contains__(self, row: int) -> bool:
        return row < len(self._marks) and self._marks[row] == 1


class Store(Results):
    """A results folder, held for writing. `job` maps what must not change to its value."""

    def __init__(self, folder: Path, kind: str, job: Mapping[str, object], about: Json) -> None:
        self.folder = folder
        self._descriptors: dict[str, int] = {}
        try:
            self._claim()
            self.manifest = {
                "type": kind,
                "schemaVersion": FORMAT_VERSION,
                "grader": __version__,
                "job": dict(job),
                **about,
            }
            if (folder / "run.json").exists():
                self._check_same_job(Results(folder).manifest)
            self.mark_finished(False)
            for name in (RESULTS, SOURCES):
                self._open(name)
            write_atomically(folder / PROBLEMS, "")  # bad rows are found anew each time
        except BaseException:
            self.close()
            raise

    def _claim(self) -> None:
        import fcntl

        if self.folder.is_file():
            raise UsageError(f"{self.folder}: this is a file. --results names a folder.")
        self.folder.mkdir(parents=True, exist_ok=True)
        if not (self.folder / "run.json").exists() and any(
            os.path.lexists(self.folder / name) for name in (RESULTS, PROBLEMS, SOURCES, "trials")
        ):
            raise UsageError(f"{self.folder}: it holds results but no run.json. Name a new folder.")
        self._descriptors["lock"] = os.open(self.folder / ".lock", os.O_WRONLY | os.O_CREAT, 0o666)
        try:
            # A POSIX lock dies with this process, even under kill -9, and workers do not inherit it.
            fcntl.lockf(self._descriptors["lock"], fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise UsageError(f"{self.folder}: in use by another htmleval. Wait for it, or name a new folder.") from None

    def _check_same_job(self, before: Json) -> None:
        if before.get("type") != self.manifest["type"]:
            raise UsageError(f"{self.folder}: it holds the results of a {before.get('type')}. Name a new folder.")
        now = self.manifest["job"]
        if changed := [name for name, value in before["job"].items() if now.get(name) != value and value is not None]:
            raise changed_error(self.folder, " and the ".join(changed))

    def _open(self, name: str) -> int:
        descriptor = self._descriptors[name] = os.open(self.folder / name, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o666)
        size = end = os.fstat(descriptor).st_size
        while end:  # drop a last line that a crash or a full disk tore
            start = max(0, end - (1 << 16))
            end = start + os.pread(descriptor, end - start, start).rfind(b"\n") + 1
            if end > start:
                break
        if end < size:
            os.ftruncate(descriptor, end)
        return descriptor

    def append(self, name: str, lines: str) -> None:
        data = memoryview(lines.encode())
        try:
            descriptor = self._descriptors.get(name) or self._open(name)
            while data:
                data = data[os.write(descriptor, data) :]
        except OSError as error:
            raise UsageError(
                f"{self.folder / name}: cannot be written ({error.strerror}). "
                "Free some disk space and run the same command again; finished rows are kept."
            ) from None

    def mark_finished(self, finished: bool = True) -> None:
        if finished:
            os.fsync(self._descriptors[RESULTS])
        write_atomically(self.folder / "run.json", json.dumps(self.manifest | {"finished": finished}, indent=2) + "\n")

    def close(self) -> None:
        while self._descriptors:
            os.close(self._descriptors.popitem()[1])


def changed_error(folder: Path, what: str) -> UsageError:
    return UsageError(f"{folder}: the {what} changed since these results were made. Restore it, or name a new folder.")


def own_files(folder: Path) -> list[Path]:
    return [folder / name for name in ("run.json", RESULTS, PROBLEMS, SOURCES)]
