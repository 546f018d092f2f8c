"""The plain data that everything shares. Each `to_dict` gives the JSON that the docs promise."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from htmleval.version import __version__

Status = Literal["pass", "fail", "error", "pending"]
Json = dict[str, Any]
SCHEMA_VERSION = 1


def _present(**fields: object) -> Json:
    return {name: given for name, given in fields.items() if given is not None}


@dataclass(frozen=True)
class Evidence:
    """A place in the candidate. Lines and columns count from 1, in the file as the user has it."""

    file: str
    line: int | None
    column: int | None
    excerpt: str
    note: str | None = None
    selector: str | None = None

    @property
    def place(self) -> str:
        if self.line is not None:
            return f"{self.file}:{self.line}:{self.column}"
        return f"{self.file} {self.selector}" if self.selector else self.file

    def to_dict(self) -> Json:
        return {
            "file": self.file,
            "line": self.line,
            "column": self.column,
            "excerpt": self.excerpt,
            **_present(note=self.note, selector=self.selector),
        }


@dataclass(frozen=True)
class Rating:
    """A level that was picked by "mentor", "self" or "judge". `quotes` is the evidence that they gave."""

    by: str
    level: int
    label: str | None
    points: float | None
    note: str
    quotes: tuple[str, ...]

    def to_dict(self) -> Json:
        named = _present(label=self.label, points=self.points)
        return {"by": self.by, "level": self.level, **named, "note": self.note, "quotes": list(self.quotes)}


@dataclass(frozen=True)
class RuleResult:
    """How one rule came out. `penalty` is the most that failing it can cost, and `charged` what it did cost."""

    id: str
    status: Status
    points: float
    max_points: float
    message: str
    evidence: tuple[Evidence, ...] = ()
    description: str | None = None
    hint: str | None = None
    group: str | None = None
    penalty: float | None = None
    charged: float = 0
    ratings: tuple[Rating, ...] = ()  # the one that counts comes first
    unlisted: int = 0  # how many more places are known than `evidence` has
    advisory: bool = False  # it is no gate, and can earn or cost nothing
    # For a terminal: the message without what its evidence says next, and whether it spells out the rule's id.
    _headline: str | None = field(default=None, repr=False, compare=False)
    _spells_id: bool = field(default=False, repr=False, compare=False)

    def to_dict(self) -> Json:
        data: Json = {
            "id": self.id,
            "status": self.status,
            "points": self.points,
            "maxPoints": self.max_points,
            "message": self.message,
            "evidence": [place.to_dict() for place in self.evidence] if self.evidence else [],
        }
        if self.description or self.hint or self.group:
            data |= _present(description=self.description, hint=self.hint, group=self.group)
        if self.penalty is not None:
            data |= {"penalty": self.penalty, "charged": self.charged}
        if self.unlisted:
            data["unlisted"] = self.unlisted
        if self.ratings:
            data["ratings"] = [rating.to_dict() for rating in self.ratings]
        if self.advisory:
            data["advisory"] = True
        return data

    @cached_property
    def _json(self) -> str:
        return json.dumps(self.to_dict())


@dataclass(frozen=True)
class Screenshot:
    """A PNG of the page `file`. `moment` is "page" once it has loaded, "step-N" where a step failed, or "view-N"
    as a judge saw it."""

    path: str
    rule: str
    file: str
    moment: str

    def to_dict(self) -> Json:
        return {"path": self.path, "rule": self.rule, "file": self.file, "moment": self.moment}


@dataclass(frozen=True)
class Verdict:
    """How a candidate came out against one eval."""

    eval: str
    candidate: str
    status: Status
    score: float
    max_score: float
    threshold: float
    rules: tuple[RuleResult, ...]
    suite: Mapping[str, str]
    band: str | None = None
    groups: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    partial: bool = False
    grader: str = __version__
    schema_version: int = SCHEMA_VERSION
    packages: tuple[str, ...] = ()  # the npm packages that the browser used, as name@version
    screenshots: tuple[Screenshot, ...] = ()
    left_out: tuple[str, ...] = ()  # the rules not run for want of a browser; the first note then says why
    isolation: Literal["none"] | None = None  # set where the answer's code ran with no sandbox
    _rejection: str | None = field(default=None, repr=False, compare=False)  # why no rule was run; the next note

    @property
    def passed(self) -> bool:
        return self.status == "pass"

    @property
    def _is_scored(self) -> bool:
        """Whether there is more to it than gates."""
        return bool(self.threshold != 1 or self.groups or any(r.max_points != 1 or r.ratings for r in self.rules))

    def to_dict(self) -> Json:
        return self._to_dict([rule.to_dict() for rule in self.rules])

    def _to_dict(self, rules: list[Json]) -> Json:
        return {
            "type": "verdict",
            "schemaVersion": self.schema_version,
            "eval": self.eval,
            "candidate": self.candidate,
            "status": self.status,
            "score": self.score,
            "maxScore": self.max_score,
            "threshold": self.threshold,
            "band": self.band,
            "groups": {name: dict(totals) for name, totals in self.groups.items()},
            "notes": list(self.notes),
            "rules": rules,
            "suite": dict(self.suite),
            "grader": self.grader,
            **({"partial": True} if self.partial else {}),
            **({"leftOut": list(self.left_out)} if self.left_out else {}),
            **({"isolation": self.isolation} if self.isolation else {}),
            **({"packages": list(self.packages)} if self.packages else {}),
            **({"screenshots": [shot.to_dict() for shot in self.screenshots]} if self.screenshots else {}),
        }


def json_line(kind: str, /, **fields: object) -> Json:
    """A line of JSON output other than a verdict."""
    return {"type": kind, "schemaVersion": SCHEMA_VERSION, **fields}


class Expectation(NamedTuple):
    """A reference's or fixture's verdict, and whether it is the one that the suite promises."""

    verdict: Verdict
    expected: Literal["pass", "fail"]
    status: Status
    reason: str = ""

    def to_dict(self) -> Json:
        outcome = {"expected": self.expected, "ok": self.status == "pass"}
        return self.verdict.to_dict() | outcome | _present(reason=self.reason or None)


class Skip(NamedTuple):
    """An eval that could not be proved. It fails only under --strict."""

    eval: str
    reason: str
    status: Status

    def to_dict(self) -> Json:
        return json_line("skip", eval=self.eval, reason=self.reason, ok=self.status == "pass")


class SourceCheck(NamedTuple):
    file: str
    result: RuleResult

    @property
    def status(self) -> Status:
        return self.result.status

    def to_dict(self) -> Json:
        return json_line("sourceCheck", file=self.file, ok=self.status == "pass", **self.result.to_dict())


class Problem(NamedTuple):
    """Input that could not be graded: an unreadable file or a bad row."""

    candidate: str
    message: str
    eval: str | None = None
    line: int | None = None

    def to_dict(self) -> Json:
        where = _present(eval=self.eval, line=self.line)
        return json_line("problem", candidate=self.candidate, message=self.message, **where)


Record = Verdict | Expectation | Skip | SourceCheck | Problem
