"""From the outcomes of rules to a score and a status, in exact arithmetic."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from htmleval.grading.options import Band, EvalOptions
from htmleval.rules import Outcome, Rule
from htmleval.rules.base import PenaltyPerFinding
from htmleval.verdict import Status

if TYPE_CHECKING:
    from fractions import Fraction

    Exact = Fraction | int


class Mark(NamedTuple):
    """What one rule adds to the score."""

    points: float
    max_points: float
    charged: float = 0


class Score(NamedTuple):
    status: Status
    score: float
    max_score: float
    threshold: float
    band: str | None
    groups: dict[str, dict[str, float]]
    marks: list[Mark]
    assured: float = 0  # the score if each undecided rule goes as badly as it can


_PASSED, _BROKEN = Mark(1, 1), Mark(0, 1)


def worst(statuses: Sequence[str]) -> Status:
    """A failure decides the matter; short of one, a check that did not run keeps it open."""
    if "fail" in statuses or "unmatched" in statuses:
        return "fail"
    return "error" if "error" in statuses else "pending" if "pending" in statuses else "pass"


def score(options: EvalOptions, rules: Sequence[Rule], outcomes: Sequence[Outcome]) -> Score:
    if any(rule.max_points for rule in rules):
        return _with_points(options, rules, outcomes)
    # Nothing but gates: each scores one, and all must hold.
    statuses = [outcome.status for outcome in outcomes]
    marks = [_PASSED if status == "pass" else _BROKEN for status in statuses]
    passes, undecided = statuses.count("pass"), statuses.count("error") + statuses.count("pending")
    band = _band(options.bands, passes, passes + undecided, len(rules))
    return Score(worst(statuses), passes, len(rules), 1, band, _groups(rules, marks), marks)


def _with_points(options: EvalOptions, rules: Sequence[Rule], outcomes: Sequence[Outcome]) -> Score:
    pairs = list(zip(rules, outcomes, strict=True))
    marks = [_mark(rule, outcome) for rule, outcome in pairs]
    maximum = _total(mark.max_points for mark in marks)
    net = _total(mark.points for mark in marks) - _total(mark.charged for mark in marks)
    # The worst and the best that the undecided rules could still bring.
    undecided = [
        (rule, outcome) for rule, outcome in pairs if outcome.status in ("error", "pending") and not rule.is_gate
    ]
    lowest = net + _total(min(rule.level_points, default=0) for rule, _ in undecided)
    lowest = max(lowest - _total(rule.max_penalty or 0 for rule, _ in undecided), _exact(0))
    highest = max(net + _total(rule.max_points for rule, _ in undecided), _exact(0))
    threshold = options.threshold
    needed = _exact(threshold) * maximum
    deciding: list[str] = [outcome.status for rule, outcome in pairs if rule.is_gate]
    if highest < needed:
        deciding.append("fail")
    elif lowest < needed:
        deciding += [outcome.status for _, outcome in undecided]
    band = _band(options.bands, lowest, highest, maximum)
    so_far, groups = _plain(max(net, _exact(0))), _groups(rules, marks)
    return Score(worst(deciding), so_far, _plain(maximum), threshold, band, groups, marks, _plain(lowest))


def _mark(rule: Rule, outcome: Outcome) -> Mark:
    earned = rule.max_points if outcome.status == "pass" else 0
    if rule.level_points:
        earned = outcome.points or 0
    return Mark(earned, rule.max_points, _charge(rule, outcome) if outcome.status == "fail" else 0)


def _charge(rule: Rule, outcome: Outcome) -> float:
    penalty = rule.terms.penalty
    if not isinstance(penalty, PenaltyPerFinding):
        return penalty or 0
    return _plain(min(_exact(penalty.each) * max(outcome.faults or 0, 1), _exact(penalty.max)))


def _band(bands: Sequence[Band], lowest: Exact, highest: Exact, maximum: Exact) -> str | None:
    """None while undecided rules could still move the score into another band."""
    if not bands:
        return None
    best_first = sorted(bands, key=lambda band: -band.min)

    def label(points: Exact) -> str | None:
        return next((band.label for band in best_first if points >= _exact(band.min) * maximum), None)

    low, high = label(lowest), label(highest)
    return low if low == high else None


def _groups(rules: Sequence[Rule], marks: Sequence[Mark]) -> dict[str, dict[str, float]]:
    members: dict[str, list[Mark]] = {}
    for rule, mark in zip(rules, marks, strict=True):
        if rule.terms.group:
            members.setdefault(rule.terms.group, []).append(mark)
    groups = {}
    for name, group in members.items():
        earned, maximum, charged = (_total(column) for column in zip(*group, strict=True))
        totals = {"score": max(earned - charged, _exact(0)), "maxScore": maximum, "earned": earned, "charged": charged}
        groups[name] = {key: _plain(value) for key, value in totals.items()}
    return groups


def _exact(number: float) -> Fraction:
    """0.8 as the author wrote it, not as the float just above it."""
    from fractions import Fraction

    return Fraction(str(number))


def _total(numbers: Iterable[float]) -> Fraction:
    return sum(map(_exact, numbers), _exact(0))


def _plain(number: Fraction) -> float:
    return int(number) if number == int(number) else float(number)
