"""How often the judge picks the level that a person picked for the same work."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from htmleval.results.statistics import cohens_kappa
from htmleval.verdict import Json, Rating, RuleResult, json_line


class Disagreement(NamedTuple):
    key: str  # of the row
    model: str | None
    id: str
    judge: Rating
    person: Rating

    def to_dict(self) -> Json:
        return {"model": self.model, "id": self.id, "judge": self.judge.to_dict(), "person": self.person.to_dict()}


@dataclass
class Agreement:
    """On one criterion: a rated rule of one eval."""

    eval: str
    rule: str
    levels: list[tuple[int, int]] = field(default_factory=list)  # the judge's and the person's
    disagreements: list[Disagreement] = field(default_factory=list)

    @property
    def n(self) -> int:
        return len(self.levels)

    @property
    def agreed(self) -> int:
        return self.n - len(self.disagreements)

    @property
    def share(self) -> float:
        return self.agreed / self.n

    @property
    def kappa(self) -> float | None:
        return cohens_kappa(self.levels)

    def to_dict(self) -> Json:
        figures = {"n": self.n, "agreed": self.agreed, "share": self.share, "kappa": self.kappa}
        listed = [disagreement.to_dict() for disagreement in self.disagreements]
        return json_line("agreement", eval=self.eval, rule=self.rule, **figures, disagreements=listed)


def rated_by_both(rules: tuple[RuleResult, ...]) -> Iterator[tuple[str, Rating, Rating]]:
    """Each rule's id, the judge's rating, and that of the person who counts."""
    for rule in rules:
        if len(rule.ratings) > 1:
            judge = next((rating for rating in rule.ratings if rating.by == "judge"), None)
            person = next(rating for rating in rule.ratings if rating.by != "judge")
            if judge:
                yield rule.id, judge, person
