"""Records from JSON Lines, and from CSV as spreadsheets save it, one at a time."""

import csv
import io
import json
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from htmleval.artifact.decoding import encoding_of
from htmleval.errors import UsageError
from htmleval.limits import MAX_FILE_BYTES

NumberedRecord = tuple[int, dict[str, Any] | str]  # a line number, and the record or what is wrong with it

_LONGEST_LINE = 2 * MAX_FILE_BYTES  # room for escapes
_TITLE_LINES = 50
_STRAY_NULS = 8  # a few in one answer do not make the file binary
COLUMNS = ("eval", "output", "file", "id", "model")
_TOO_LONG = f"the row is too large, over the {MAX_FILE_BYTES >> 20} MB limit. Trim it."


def records(path: Path) -> Iterator[NumberedRecord]:
    with _open(path) as file:
        start = file.read(4096)
        if "\0" in start.partition("\n")[0] or start.count("\0") > _STRAY_NULS or start.startswith("PK\x03\x04"):
            raise UsageError(f"{path}: this is a binary file. Save it as CSV or JSON Lines.")
        if re.match(r"\s*\[\s*(\{|$)", start):
            raise UsageError(f"{path}: this is one JSON list. Write one object a line, as `jq -c '.[]'` does.")
    is_json = path.suffix.lower() in (".jsonl", ".ndjson") or start.lstrip().startswith("{")
    with _open(path) as file:
        yield from _json_records(file) if is_json else _csv_records(_lines(file), path)


def _open(path: Path) -> TextIO:
    raw = open(path, "rb")  # noqa: SIM115
    sample = raw.read(1 << 20)
    # Go by the first text that is not ASCII, so that one stray byte further on cannot garble every row.
    while sample and sample.isascii():
        sample = raw.read(1 << 20)
    encoding = encoding_of(sample + raw.readline(1 << 20))
    raw.seek(0)
    file = io.TextIOWrapper(raw, encoding, "replace", newline="")
    if file.read(1) != "\ufeff":
        file.seek(0)
    return file


def _lines(file: TextIO) -> Iterator[tuple[int, str | None]]:
    """None stands for a line that is too long to hold."""
    number = 0
    while line := file.readline(_LONGEST_LINE):
        number += 1
        is_whole = len(line) < _LONGEST_LINE
        while len(line) == _LONGEST_LINE and not line.endswith(("\n", "\r")):
            line = file.readline(_LONGEST_LINE)
        yield number, line if is_whole else None


def _json_records(file: TextIO) -> Iterator[NumberedRecord]:
    for number, line in _lines(file):
        if line is None:
            yield number, _TOO_LONG
        elif not line.isspace():
            try:
                record = json.loads(line.removeprefix("\ufeff"))
            except (ValueError, RecursionError) as error:
                yield (
                    number,
                    f"invalid JSON ({getattr(error, 'msg', 'nested too deep')}). Write one whole object a line.",
                )
                continue
            if isinstance(record, dict):
                yield number, {key.strip().lower(): value for key, value in record.items()} | record
            else:
                yield number, 'not a JSON object. Write it as {"eval": ..., "output": ...}.'


def _csv_records(lines: Iterator[tuple[int, str | None]], path: Path) -> Iterator[NumberedRecord]:
    csv.field_size_limit(_LONGEST_LINE)
    delimiter, header = _find_header(lines, path)
    again: deque[tuple[int, str | None]] = deque()
    taken: list[tuple[int, str | None]] = []

    def feed() -> Iterator[str]:
        while item := again.popleft() if again else next(lines, None):
            taken.append(item)
            if item[1] is None:
                raise csv.Error
            yield item[1]

    reader = csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True)
    while True:
        taken.clear()
        try:
            cells = next(reader, None)
        except csv.Error:
            is_large = sum(_LONGEST_LINE if line is None else len(line) for _, line in taken) >= _LONGEST_LINE
            yield (
                taken[0][0],
                _TOO_LONG if is_large else 'a quote is misplaced or never closed. Inside a cell, write " as "".',
            )
            again.extendleft(reversed(taken[1:]))  # the lines that the open quote swallowed may be good rows
            reader = csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True)
            continue
        if cells is None:
            return
        if any(cell.strip() for cell in cells[len(header) :]):
            yield (
                taken[0][0],
                f"{len(cells)} cells under {len(header)} headings. Quote any cell that holds {delimiter!r}.",
            )
        elif any(cell.strip() for cell in cells) and (len(cells[-1]) > 99 or _names(cells) != header):
            yield taken[0][0], dict(zip(header, cells, strict=False))


def _names(cells: list[str]) -> list[str]:
    return [cell[:100].strip().lower() for cell in cells]


def _find_header(lines: Iterator[tuple[int, str | None]], path: Path) -> tuple[str, list[str]]:
    for number, line in islice(lines, _TITLE_LINES):
        for delimiter in ",;\t|":
            names = _names(
                next(csv.reader([(line or "").rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True), [])
            )
            if "eval" in names and {"output", "file"} & set(names):
                if twice := [name for name in COLUMNS if names.count(name) > 1]:
                    raise UsageError(f'{path}:{number}: two columns are headed "{twice[0]}". Rename one.')
                return delimiter, names
    raise UsageError(f'{path}: nothing to grade: no header row has the columns "eval" and "output" or "file". Add one.')
