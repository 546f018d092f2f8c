"""Reading a results folder: run.json says what the job is, and results.jsonl only ever grows.

Each result carries its `row`. A row that got no verdict may appear again further down, and the later line counts.
"""

import contextlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path

from htmleval.results.manifest import MANIFEST, read_manifest
from htmleval.results.parsing import checked
from htmleval.results.result import Result
from htmleval.results.sources import CandidateSource
from htmleval.system.storage import remember_results
from htmleval.verdict import Json

RESULTS, PROBLEMS, SOURCES = "results.jsonl", "problems.jsonl", "sources.jsonl"


class ResultsFolder:
    """It may be read while a job writes to it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest = read_manifest(path)
        remember_results(path)
        self.damaged_lines = 0  # those met since `results` was last started

    def results(self) -> Iterator[Result]:
        """The result that counts for each row, once. The undecided ones come last."""
        self.damaged_lines = 0
        decided = RowSet()
        undecided: dict[int, int] = {}  # offsets, since a whole batch may await its ratings
        for offset, result in self._parsed_lines(RESULTS, _result):
            if result is None or result.row in decided:
                continue
            if result.is_decided:
                decided.add(result.row)
                undecided.pop(result.row, None)
                yield result
            else:
                undecided[result.row] = offset
        if undecided:
            with open(self.path / RESULTS, "rb") as file:
                for offset in undecided.values():
                    file.seek(offset)
                    yield Result.from_dict(json.loads(file.readline()))

    def sources(self) -> Iterator[tuple[int, CandidateSource]]:
        """Each kept source, with its row."""
        return (source for _, source in self._parsed_lines(SOURCES, _source))

    def count_bad_rows(self) -> int:
        return sum(1 for _ in self._parsed_lines(PROBLEMS, dict))

    def _parsed_lines[T](self, name: str, parse: Callable[[Json], T]) -> Iterator[tuple[int, T]]:
        """Each line's offset and value. A last line with no end is still being written."""
        end = 0
        with contextlib.suppress(FileNotFoundError), open(self.path / name, "rb") as file:
            for line in file:
                offset, end = end, end + len(line)
                if line.isspace() or not line.endswith(b"\n"):
                    continue
                try:
                    value = parse(checked(json.loads(line), dict))
                except KeyError, TypeError, ValueError, RecursionError:
                    self.damaged_lines += 1
                else:
                    yield offset, value


def _result(data: Json) -> Result | None:
    return Result.from_dict(data) if data.get("type") == "verdict" else None


def _source(data: Json) -> tuple[int, CandidateSource]:
    return checked(data["row"], int), CandidateSource.from_dict(data)


class RowSet:
    """Row numbers, at a byte each."""

    def __init__(self) -> None:
        self._marks = bytearray()

    def add(self, row: int) -> None:
        self._marks.extend(bytes(max(0, row + 1 - len(self._marks))))
        self._marks[row] = 1

    def __contains__(self, row: int) -> bool:
        return row < len(self._marks) and self._marks[row] == 1


def own_files(folder: Path) -> list[Path]:
    return [folder / name for name in (MANIFEST, RESULTS, PROBLEMS, SOURCES, "trials")]
