"""The rows of a batch's input, a file or a folder."""

import hashlib
import math
import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from htmleval.artifact import Artifact, from_text
from htmleval.artifact.folder import NEVER_READ, file_digest, list_files
from htmleval.batch.tabular import COLUMNS, records
from htmleval.errors import CandidateError, UsageError, did_you_mean
from htmleval.results.result import RowId
from htmleval.suite import Definition
from htmleval.verdict import Problem


class PackedCandidate(NamedTuple):
    """A file or folder for a worker that shares no disk, with what only the client can know about it."""

    archive: bytes
    sha256: str | None
    notes: tuple[str, ...]


class Row(NamedTuple):
    number: int
    line: int | None
    eval: str
    id: RowId
    model: str | None
    name: str  # what results call the candidate
    output: str | None = None
    path: Path | None = None
    packed: PackedCandidate | None = None

    def artifact(self, suite: Definition) -> Artifact:
        shape = suite.evals[self.eval].shape
        return suite.read(shape, self.path, self.name) if self.path else from_text(self.output or "", shape, self.name)

    def problem(self, source: Path, message: str) -> Problem:
        return Problem(self.name, f"{source}:{self.line}: {message}" if self.line else message, self.eval, self.line)


def read_rows(source: Path, evals: Collection[str], results: Path) -> Iterator[Row | Problem]:
    if source.is_dir():
        yield from _folder_rows(source, evals, os.path.realpath(results))
        return
    for number, (line, record) in enumerate(records(source), 1):
        row = record if isinstance(record, str) else _row(number, line, record, source, evals)
        yield Problem(f"{source}:{line}", f"{source}:{line}: {row}", None, line) if isinstance(row, str) else row


def _row(number: int, line: int, record: dict[str, Any], source: Path, evals: Collection[str]) -> Row | str:
    eval_id, output, file, row_id, model = (_plain(record.get(key)) for key in COLUMNS)
    eval_id = str(eval_id) if type(eval_id) in (int, float) else eval_id
    if not isinstance(eval_id, str) or not eval_id.strip():
        return 'the row has no "eval". Name the eval to grade it against.'
    if (eval_id := eval_id if eval_id in evals else eval_id.strip()) not in evals:
        return f'unknown eval "{eval_id[:80]}".' + (did_you_mean(eval_id, evals) or " htmleval list shows the ids.")
    if not isinstance(output, str | None) or not isinstance(file, str | None):
        return '"output" and "file" must be text. Give the answer itself, or its path.'
    if isinstance(row_id, dict | list) or isinstance(model, dict | list):
        return '"id" and "model" must be text or numbers. Flatten them.'
    file = (file or "").strip()
    if (file and output) or (not file and output is None):
        return 'the row needs either "output" or "file". Give exactly one.'
    row_id = row_id.strip() if isinstance(row_id, str) else row_id
    row_id = str(number) if row_id in (None, "") else row_id
    model = None if model is None else str(model).strip() or None
    if file:
        return Row(number, line, eval_id, row_id, model, file, path=_locate(file, source))
    return Row(number, line, eval_id, row_id, model, f"<row {row_id}>", output)


def _plain(value: Any) -> Any:
    """Data frames write an empty cell as NaN, and the whole numbers of a column that has one as 12.0."""
    if not isinstance(value, float):
        return value
    return int(value) if value.is_integer() else value if math.isfinite(value) else None


def _locate(file: str, source: Path) -> Path:
    """Beside the input, else from the working folder; with a Windows spreadsheet's backslashes if need be."""
    places = [base / name for name in (file, file.replace("\\", "/")) for base in (source.parent, Path())]
    return next((path for path in places if os.path.lexists(path)), places[0]).absolute()


def _folder_rows(source: Path, evals: Collection[str], results: str) -> Iterator[Row | Problem]:
    def entries(folder: Path) -> Iterator[Path]:
        names = sorted(name for name in os.listdir(folder) if not name.startswith(".") and name not in NEVER_READ)
        paths = (folder / name for name in names)
        return (path for path in paths if path.name != os.path.basename(results) or os.path.realpath(path) != results)

    def candidates(folder: Path, model: str | None) -> Iterator[tuple[str | None, str | None, Path]]:
        for path in entries(folder):
            if path.is_dir() and path.name in evals:
                yield from ((model, path.name, answer) for answer in entries(path))
            elif path.is_dir() and model is None:
                yield from candidates(path, path.name)
            else:
                yield model, path.stem if path.stem in evals else None, path

    for number, (model, eval_id, path) in enumerate(candidates(source, None), 1):
        if eval_id is None:
            remedy = did_you_mean(path.stem, evals) or " Lay files out as [MODEL/]EVAL/any-name or [MODEL/]EVAL.html."
            yield Problem(str(path), f"{path}: its path names no eval.{remedy}")
        else:
            name, row_id = (path.relative_to(base).as_posix() for base in (source, source / (model or "")))
            yield Row(number, None, eval_id, row_id, model, name, path=path.absolute())


def fingerprint(source: Path, evals: Collection[str], results: Path) -> str:
    """Of the rows. The content of the files that they name is checked row by row."""
    if source.is_dir():
        digest = hashlib.sha256()
        for row in read_rows(source, evals, results):
            digest.update(os.fsencode(f"{row.number} {row.name}\0") if isinstance(row, Row) else b"")
        return digest.hexdigest()
    if not source.is_file():
        cause = (
            "not a regular file, so it could not be read again to resume"
            if source.exists()
            else "no such file or folder"
        )
        raise UsageError(f"{source}: {cause}. Name a JSON Lines file, a CSV file or a folder.")
    return file_digest(source)


def content_digest(path: Path) -> str | None:
    """None for what cannot be read."""
    try:
        if not path.is_dir():
            return file_digest(path) if path.is_file() else None
        listing = [f"{name}\0{file_digest(path / name)}" for name in list_files(path, str(path))]
        return hashlib.sha256(os.fsencode("\0".join(listing))).hexdigest()
    except OSError, ValueError, CandidateError:
        return None
