"""Rules + artifact = verdict."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from htmleval.artifact import Artifact, Shape
from htmleval.errors import MAX_EVIDENCE
from htmleval.rules import Context, Outcome, Rule, Spec, evaluate
from htmleval.scoring import worst
from htmleval.verdict import RuleResult, Verdict


class Fixture(NamedTuple):
    path: Path
    breaks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Eval:
    id: str
    prompt: str
    rules: tuple[Rule, ...]
    spec: Spec
    suite: Mapping[str, str]
    references: tuple[Path, ...] = ()
    fixtures: tuple[Fixture, ...] = ()
    inputs: tuple[Path, ...] = ()

    @property
    def tags(self) -> list[str]:
        return list(self.spec.get("tags", ()))

    @cached_property
    def shape(self) -> Shape:
        declared = self.spec.get("artifact")
        wants_page = declared == "html" if declared else any(rule.check.needs_markup for rule in self.rules)
        return Shape(wants_page, declared == "prose", self.spec.get("fences") == "last")


def grade(entry: Eval, artifact: Artifact, *, explain: bool = False) -> Verdict:
    """`explain` also gives evidence for the rules that hold."""
    context = Context()
    if artifact.rejection:
        context.notes.append(artifact.rejection)
        outcomes = [Outcome("unmatched", artifact.rejection)] * len(entry.rules)
    else:
        outcomes = [evaluate(rule, artifact, context) for rule in entry.rules]
        if place := artifact.documents[0].broken_off():
            context.notes.append(f"{place.place}: the file ends {place.note}; it may have been cut off")
    partial = bool(entry.spec.get("partial"))
    if partial:
        context.notes.append("partial: the full grading has more rules than these")
    results = tuple(result_of(rule, outcome, explain) for rule, outcome in zip(entry.rules, outcomes, strict=True))
    return Verdict(
        eval=entry.id,
        candidate=artifact.name,
        status=worst([result.status for result in results] or ["fail" if artifact.rejection else "pending"]),
        score=sum(result.points for result in results),
        max_score=len(results),
        threshold=1,
        rules=results,
        suite=entry.suite,
        notes=tuple(context.notes),
        partial=partial,
    )


def result_of(rule: Rule, outcome: Outcome, explain: bool = False) -> RuleResult:
    holds = outcome.status == "pass"
    return RuleResult(
        id=rule.id,
        status="fail" if outcome.status == "unmatched" else outcome.status,
        points=int(holds),
        max_points=1,
        message=outcome.message or rule.check.wants,
        evidence=tuple(islice(outcome.evidence, MAX_EVIDENCE)) if explain or not holds else (),
        description=rule.spec.get("description"),
        hint=rule.spec.get("hint"),
    )
