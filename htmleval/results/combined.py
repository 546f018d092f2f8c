"""Several results folders, read as one."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from htmleval.errors import UsageError
from htmleval.results.folder import PROBLEMS, ResultsFolder
from htmleval.results.result import Result
from htmleval.results.sources import CandidateSource
from htmleval.system.keys import masker


class ReportRow(NamedTuple):
    key: str  # unique in a report: the row's number, after its folder's if there are several
    model: str | None  # what the report calls the model
    result: Result
    folder: Path | None = None


class Combined:
    def __init__(self, paths: Sequence[Path]) -> None:
        for path, count in Counter(map(os.path.realpath, paths)).items():
            if count > 1:
                raise UsageError(f"{path}: this folder is named twice. Name it once.")
        self.folders = [ResultsFolder(path) for path in paths]
        self._mask = masker()  # the folders may have been written where a key was not known
        self._is_several = len(paths) > 1
        self._names = _short_names(paths)
        self.shared_models = self._models_in_several_folders() if self._is_several else set()

    def rows(self) -> Iterator[ReportRow]:
        for index, folder in enumerate(self.folders):
            is_empty = True
            for result in folder.results():
                is_empty = False
                yield ReportRow(self._key(index, result.row), self._model(index, result), result, folder.path)
            if is_empty:
                raise UsageError(f"{folder.path}: it holds no results yet. Run its job again.")

    def sources(self) -> Iterator[tuple[str, CandidateSource]]:
        """Each kept source, with its row's key."""
        for index, folder in enumerate(self.folders):
            yield from ((self._key(index, row), source.masked(self._mask)) for row, source in folder.sources())

    @property
    def paths(self) -> str:
        return ", ".join(str(folder.path) for folder in self.folders)

    @property
    def suite_names(self) -> list[str]:
        return list(dict.fromkeys(folder.manifest.suite_name for folder in self.folders))

    def caveats(self) -> Iterator[str]:
        """Why the figures are not the whole truth. Damaged lines are known only once the rows have been read."""
        for folder, name in zip(self.folders, self._names, strict=True):
            yield from (f"{name}: {caveat}" if self._is_several else caveat for caveat in _caveats(folder))
        if len({(str(folder.manifest.suite), folder.manifest.match) for folder in self.folders}) > 1:
            yield "the folders were not graded by the same suite and --match, so their rates may not compare"

    def _key(self, index: int, row: int) -> str:
        return f"{index + 1}.{row}" if self._is_several else str(row)

    def _model(self, index: int, result: Result) -> str | None:
        """Among several folders, the folder's name tells apart what the model's name does not."""
        model = _model_of(result)
        if self._is_several and model is None:
            return self._names[index]
        return f"{model} ({self._names[index]})" if model in self.shared_models else model

    def _models_in_several_folders(self) -> set[str | None]:
        folders_with = Counter(model for folder in self.folders for model in set(map(_model_of, folder.results())))
        return {model for model, count in folders_with.items() if count > 1}


def _model_of(result: Result) -> str | None:
    """Each experiment on a model is ranked as a model of its own."""
    return f"{result.model} ({result.label})" if result.model and result.label else result.model or result.label


def _short_names(paths: Sequence[Path]) -> list[str]:
    """The last part of each path, unless two would be the same."""
    names = [os.path.basename(os.path.abspath(path)) for path in paths]
    return names if len(set(names)) == len(names) else [str(path) for path in paths]


def _caveats(folder: ResultsFolder) -> Iterator[str]:
    if damaged := folder.damaged_lines:
        yield f"{damaged} damaged lines of results.jsonl were left out; run the job again"
    if not folder.manifest.finished:
        yield "the job has not finished; run it again to resume"
    if bad_rows := folder.count_bad_rows():
        yield f"bad rows, which {PROBLEMS} lists, were not graded: {bad_rows}"
