"""From a stored verdict's JSON back to a Verdict. Each function reverses a `to_dict` of verdict.py.

They raise KeyError, TypeError or ValueError for JSON that htmleval did not write.
"""

from typing import Any, get_args

from htmleval.verdict import SCHEMA_VERSION, Evidence, Json, Rating, RuleResult, Screenshot, Status, Verdict

_STATUSES = frozenset(get_args(Status))


def checked[T](value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r} is no {kind.__name__}")
    return value


def number(value: object) -> float:
    return value if isinstance(value, int) else checked(value, float)


def parse_verdict(data: Json) -> Verdict:
    return Verdict(
        eval=checked(data["eval"], str),
        candidate=checked(data["candidate"], str),
        status=_status(data["status"]),
        score=number(data["score"]),
        max_score=number(data["maxScore"]),
        threshold=number(data["threshold"]),
        rules=tuple(map(_rule, checked(data["rules"], list))),
        suite=checked(data["suite"], dict),
        band=data["band"],
        groups=checked(data["groups"], dict),
        notes=tuple(data["notes"]),
        partial=data.get("partial", False),
        grader=data["grader"],
        schema_version=data.get("schemaVersion", SCHEMA_VERSION),
        left_out=tuple(checked(rule, str) for rule in data.get("leftOut", ())),
        packages=tuple(checked(package, str) for package in data.get("packages", ())),
        isolation="none" if data.get("isolation") == "none" and "trial" not in data else None,
        screenshots=tuple(map(_screenshot, data.get("screenshots", ()))),
    )


def _screenshot(data: Json) -> Screenshot:
    return Screenshot(*(checked(data[name], str) for name in ("path", "rule", "file", "moment")))


def _status(value: Any) -> Status:
    if value not in _STATUSES:
        raise ValueError(f"{value!r} is no status")
    status: Status = value
    return status


def _rule(data: Json) -> RuleResult:
    return RuleResult(
        id=checked(data["id"], str),
        status=_status(data["status"]),
        points=data["points"],
        max_points=data["maxPoints"],
        message=data["message"],
        evidence=tuple(map(_evidence, data["evidence"])),
        description=data.get("description"),
        hint=data.get("hint"),
        group=data.get("group"),
        penalty=data.get("penalty"),
        charged=data.get("charged", 0),
        ratings=tuple(map(_rating, data.get("ratings", ()))),
        unlisted=checked(data.get("unlisted", 0), int),
        advisory=data.get("advisory", False),
    )


def _evidence(data: Json) -> Evidence:
    return Evidence(data["file"], data["line"], data["column"], data["excerpt"], data.get("note"), data.get("selector"))


def _rating(data: Json) -> Rating:
    return Rating(data["by"], data["level"], data.get("label"), data.get("points"), data["note"], tuple(data["quotes"]))
