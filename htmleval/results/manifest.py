"""run.json, which says what job a results folder belongs to."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from htmleval.errors import UsageError
from htmleval.results.parsing import checked
from htmleval.verdict import Json
from htmleval.version import __version__

MANIFEST = "run.json"
FORMAT_VERSION = 1
BROWSER = "browser"  # a key of the job, present only where browser rules were left out

FileDigests = Mapping[str, Mapping[str, str]]  # by eval, and then by path from the suite's root


@dataclass(frozen=True, kw_only=True)
class Manifest:
    kind: str  # "batch" or "run"
    job: Mapping[str, str | None]  # what must not change on resuming, by the words that an error uses for it
    suite: Mapping[str, str]
    match: str
    input: str | None = None  # of a batch
    model: str | None = None  # of a run, as is `trials`
    trials: int | None = None
    label: str | None = None
    regraded_from: str | None = None  # the folder that the answers came from, as a path from this one
    files: FileDigests = field(default_factory=dict)  # of what the verdicts depend on, beyond the suite file
    finished: bool = False
    grader: str = __version__

    @property
    def suite_name(self) -> str:
        return self.suite.get("name", "a suite")

    @property
    def lacks_browser(self) -> bool:
        return BROWSER in self.job

    def to_dict(self) -> Json:
        optional = {"input": self.input, "model": self.model, "trials": self.trials, "label": self.label}
        optional |= {"regradedFrom": self.regraded_from}
        return {
            "type": self.kind,
            "schemaVersion": FORMAT_VERSION,
            "grader": self.grader,
            "job": dict(self.job),
            "suite": dict(self.suite),
            "match": self.match,
            **{name: value for name, value in optional.items() if value is not None},
            **({"files": self.files} if self.files else {}),
            "finished": self.finished,
        }


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        data = json.loads(path.read_bytes())
        if (version := data["schemaVersion"]) > FORMAT_VERSION:
            raise UsageError(f"{folder}: written by a newer htmleval (format {version}). Upgrade htmleval.")
        return Manifest(
            kind=data["type"],
            job=checked(data["job"], dict),
            suite=checked(data.get("suite", {}), dict),
            match=data.get("match", "dom"),
            input=data.get("input"),
            model=data.get("model"),
            trials=data.get("trials"),
            label=data.get("label"),
            regraded_from=data.get("regradedFrom"),
            files={name: checked(files, dict) for name, files in checked(data.get("files", {}), dict).items()},
            finished=bool(data.get("finished")),
            grader=data.get("grader", ""),
        )
    except FileNotFoundError, NotADirectoryError:
        raise UsageError(
            f"{folder}: not a results folder, as it has no run.json. Name the --results of a batch or run."
        ) from None
    except ValueError, TypeError, KeyError, RecursionError:
        raise UsageError(f"{path}: damaged. Restore it, or run the job again into a new folder.") from None
