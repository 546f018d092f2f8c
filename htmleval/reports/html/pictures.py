"""Screenshots, to embed in the page."""

import base64
import contextlib
from pathlib import Path
from typing import NamedTuple

from htmleval.results.combined import ReportRow
from htmleval.verdict import RuleResult

_BUDGET = 20_000_000  # bytes
_PNG = b"\x89PNG\r\n\x1a\n"


class Picture(NamedTuple):
    number: int  # in the album
    file: str
    rule: RuleResult | None  # the rule that failed at this moment; None for a page as it loaded


class Album:
    """Each picture once, however many rules or rows show it."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = {}
        self._room = _BUDGET
        self.missing = 0
        self.left_out = 0

    def add(self, row: ReportRow) -> list[Picture]:
        """A row's pictures: each distinct look of its pages, then the moments of failure."""
        verdict = row.result.verdict
        rules = {rule.id: rule for rule in verdict.rules}
        pictures = [
            Picture(number, shot.file, rules.get(shot.rule) if shot.moment.startswith("step-") else None)
            for shot in verdict.screenshots
            if (number := self._number(Path(shot.path), row.folder)) is not None
        ]
        return sorted(dict.fromkeys(pictures), key=lambda picture: picture.rule is not None)

    @property
    def urls(self) -> list[str]:
        return ["data:image/png;base64," + base64.b64encode(data).decode() for data in self._numbers]

    def _number(self, path: Path, folder: Path | None) -> int | None:
        data = _read_png(path, folder)
        if data is None:
            self.missing += 1
            return None
        if data not in self._numbers:
            if len(data) > self._room:
                self.left_out += 1
                return None
            self._room -= len(data)
            self._numbers[data] = len(self._numbers)
        return self._numbers[data]


def _read_png(path: Path, folder: Path | None) -> bytes | None:
    """The screenshots' folder may have moved with the results, if it was in their folder or beside it."""
    tail = Path(*path.parts[-2:])
    for place in [folder / tail, path, folder.absolute().parent / tail] if folder else [path]:
        with contextlib.suppress(OSError, ValueError):
            if place.is_file():
                with open(place, "rb") as file:
                    data = file.read(_BUDGET + 1)
                if data.startswith(_PNG):
                    return data
    return None
