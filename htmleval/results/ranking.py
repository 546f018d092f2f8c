"""Which model leads, and whether the lead is more than chance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from htmleval.results.statistics import Count, Estimate, clustered_difference
from htmleval.results.tally import Cell, Tally, pooled
from htmleval.results.usage import Usage
from htmleval.verdict import Json, json_line

# "undecided": the rows with a verdict show a lead, but those with none could still close it.
Reading = Literal["ahead", "tooClose", "undecided"]


@dataclass(frozen=True)
class Standing:
    rank: int
    model: str | None
    total: Cell
    evals: Mapping[str, Cell]
    usage: Usage

    def to_dict(self) -> Json:
        total = self.total
        return json_line(
            "rank",
            rank=self.rank,
            model=self.model,
            eval=None,
            evals=len(self.evals),
            n=total.n,
            passed=total.passed,
            errors=total.errors,
            passRate=total.rate,
            passRateWithErrors=total.rate_with_errors,
            meanSeconds=self.usage.seconds,
            meanTokens=self.usage.tokens,
            meanCost=self.usage.cost,
        )


@dataclass(frozen=True)
class Difference:
    """How much better `model` did than `other`, on the evals where both have a verdict."""

    model: str | None
    other: str | None
    evals: tuple[str, ...]
    estimate: Estimate
    reading: Reading

    def to_dict(self) -> Json:
        return json_line(
            "difference",
            model=self.model,
            other=self.other,
            eval=self.evals[0] if len(self.evals) == 1 else None,
            evals=len(self.evals),
            difference=self.estimate.value,
            interval=(self.estimate.low, self.estimate.high),
            reading=self.reading,
        )


@dataclass(frozen=True)
class Ranking:
    standings: Sequence[Standing]
    differences: Sequence[Difference]

    @property
    def is_informative(self) -> bool:
        """Whether it says more than the pass rates do."""
        return len(self.standings) > 1 or any(standing.usage.seconds is not None for standing in self.standings)


def rank(tally: Tally, usage: Mapping[str | None, Usage]) -> Ranking:
    """A row with no verdict counts as a failure for the order, so that no model rises by causing errors."""
    by_model: dict[str | None, dict[str, Cell]] = {}
    for model, eval_id, cell in tally.ordered():
        by_model.setdefault(model, {})[eval_id] = cell
    totals = {model: pooled(evals.values()) for model, evals in by_model.items()}
    ranks: dict[float, int] = {}  # equal rates share a rank
    standings = []
    for place, model in enumerate(sorted(totals, key=lambda model: -totals[model].rate_with_errors), 1):
        shared_rank = ranks.setdefault(totals[model].rate_with_errors, place)
        standings.append(Standing(shared_rank, model, totals[model], by_model[model], usage.get(model, Usage())))
    pairs = [*((standings[0], other) for other in standings[1:]), *pairwise(standings[1:])]
    return Ranking(standings, [gap for one, other in pairs if (gap := difference(one, other))])


def difference(one: Standing, other: Standing) -> Difference | None:
    """The better of the two comes first. None if no eval has a verdict from both."""
    shared = {name: (cell, other.evals[name]) for name, cell in one.evals.items() if name in other.evals}
    decided = {name: (Count(a.n, a.passed), Count(b.n, b.passed)) for name, (a, b) in shared.items() if a.n and b.n}
    if not decided:
        return None
    estimate = clustered_difference(list(decided.values()))
    if estimate.value < 0:
        return difference(other, one)
    at_worst = clustered_difference(
        [(Count(a.n + a.errors, a.passed), Count(b.n + b.errors, b.passed + b.errors)) for a, b in shared.values()]
    )
    reading: Reading = "tooClose" if estimate.low <= 0 else "undecided" if at_worst.low <= 0 else "ahead"
    return Difference(one.model, other.model, tuple(decided), estimate, reading)
