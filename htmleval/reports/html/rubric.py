"""A rubric's result, laid out so that a reader can add it up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from htmleval.reports.scores import is_gate
from htmleval.verdict import RuleResult, Verdict


class Part(NamedTuple):
    """Some rules and their sums. Unlike a verdict's subtotals, which stop at 0, these add up to the total."""

    name: str | None
    rules: Sequence[RuleResult]

    @property
    def earned(self) -> float:
        return _exact_sum(rule.points for rule in self.rules)

    @property
    def possible(self) -> float:
        return _exact_sum(rule.max_points for rule in self.rules)

    @property
    def charged(self) -> float:
        return _exact_sum(rule.charged for rule in self.rules)


@dataclass(frozen=True)
class Rubric:
    gates: Sequence[RuleResult]
    groups: Sequence[Part]
    total: Part
    pass_mark: float


def rubric_of(verdict: Verdict) -> Rubric | None:
    """None for an eval of nothing but gates."""
    if not verdict._is_scored:
        return None
    scored = [rule for rule in verdict.rules if not is_gate(rule)]
    names = sorted(dict.fromkeys(rule.group for rule in scored), key=lambda name: name is None)
    return Rubric(
        gates=[rule for rule in verdict.rules if is_gate(rule)],
        groups=[Part(name, [rule for rule in scored if rule.group == name]) for name in names],
        total=Part(None, scored),
        pass_mark=float(Fraction(str(verdict.threshold)) * Fraction(str(verdict.max_score))),
    )


def _exact_sum(numbers: Iterable[float]) -> float:
    return float(sum(Fraction(str(number)) for number in numbers))
