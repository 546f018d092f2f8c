"""A line of results.jsonl: a verdict, and which row or trial it belongs to."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from htmleval.results.parsing import checked, number, parse_verdict
from htmleval.verdict import Json, Verdict

StopReason = Literal["finished", "crashed", "timeout", "stalled", "outputLimit", "refused", "outage"]
RowId = str | int | float

DECIDED = ("pass", "fail")
_LAST_ROW = 2**31 - 1


@dataclass(frozen=True)
class TrialRecord:
    """How a trial's answer came about. `transcript` and `diff` are paths in the results folder."""

    number: int
    isolation: str
    stop_reason: StopReason | None = None  # None where an error came first
    seconds: float = 0
    scorer_hidden: Mapping[str, bool] | None = None  # "before" and "after" the agent ran
    agent_ran: bool = False
    exit_code: int | None = None  # None for an agent that had to be stopped
    tokens: Mapping[str, int] | None = None  # "input" and "output"
    cost: float | None = None  # in US dollars
    transcript: str | None = None
    diff: str | None = None

    def to_dict(self) -> Json:
        data: Json = {"trial": self.number, "stopReason": self.stop_reason, "seconds": self.seconds}
        data["isolation"] = self.isolation
        if self.scorer_hidden:
            data["scorerHidden"] = dict(self.scorer_hidden)
        if self.agent_ran:
            data["exitCode"] = self.exit_code
        optional = {"tokens": self.tokens, "cost": self.cost, "transcript": self.transcript, "diff": self.diff}
        return data | {name: value for name, value in optional.items() if value is not None}

    @classmethod
    def from_dict(cls, data: Json) -> TrialRecord:
        return cls(
            number=checked(data["trial"], int),
            isolation=data["isolation"],
            stop_reason=data["stopReason"],
            seconds=number(data["seconds"]),
            scorer_hidden=data.get("scorerHidden"),
            agent_ran="exitCode" in data,
            exit_code=data.get("exitCode"),
            tokens=checked(data["tokens"], dict) if "tokens" in data else None,
            cost=number(data["cost"]) if "cost" in data else None,
            transcript=checked(data["transcript"], str) if "transcript" in data else None,
            diff=checked(data["diff"], str) if "diff" in data else None,
        )


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    row: int  # from 1
    id: RowId
    model: str | None
    sha256: str | None = None  # of the file or folder that a batch's row names
    trial: TrialRecord | None = None
    label: str | None = None  # the experiment that a trial belongs to

    @property
    def is_decided(self) -> bool:
        return self.verdict.status in DECIDED

    def to_dict(self) -> Json:
        return self.verdict.to_dict() | self._own_fields()

    def to_line(self) -> str:
        """`to_dict` as JSON. The rows of a batch share most of their rule results, which are encoded only once."""
        without_rules = json.dumps(self.verdict._to_dict(rules=[]) | self._own_fields())
        rules = ", ".join([rule._json for rule in self.verdict.rules])
        return without_rules.replace('"rules": []', f'"rules": [{rules}]', 1) + "\n"

    def _own_fields(self) -> Json:
        data: Json = {"id": self.id, "model": self.model}
        if self.label:
            data["label"] = self.label
        if self.trial:
            data |= self.trial.to_dict()
        data["row"] = self.row
        if self.sha256:
            data["sha256"] = self.sha256
        return data

    @classmethod
    def from_dict(cls, data: Json) -> Result:
        """Raises KeyError, TypeError or ValueError for JSON that htmleval did not write."""
        row, model, sha256 = checked(data["row"], int), data.get("model"), data.get("sha256")
        if not 1 <= row <= _LAST_ROW:
            raise ValueError(f"{row} is no row number")
        return cls(
            verdict=parse_verdict(data),
            row=row,
            id=data["id"],
            model=model and checked(model, str),
            sha256=sha256 and checked(sha256, str),
            trial=TrialRecord.from_dict(data) if "trial" in data else None,
            label=checked(data["label"], str) if "label" in data else None,
        )
