"""Rules + artifact = verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from htmleval.artifact import Artifact, Shape
from htmleval.engines.settings import Settings
from htmleval.errors import MAX_EVIDENCE
from htmleval.lazy import cached_property
from htmleval.rules import Context, Outcome, Rule, Spec, evaluate
from htmleval.scoring import Mark, score
from htmleval.verdict import RuleResult, Status, Verdict

_DEFAULTS = Settings()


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
    def needs_browser(self) -> bool:
        return any(rule.needs_browser for rule in self.rules)

    @cached_property
    def held(self) -> dict[str, RuleResult]:
        return {}

    def uses(self, *kinds: str) -> bool:
        return not self._kinds.isdisjoint(kinds)

    @cached_property
    def _kinds(self) -> set[str]:
        return {member.kind for rule in self.rules for member in rule.family()}

    @cached_property
    def shape(self) -> Shape:
        declared = self.spec.get("artifact")
        wants_page = declared == "html" if declared else any(rule.check.needs_markup for rule in self.rules)
        return Shape(wants_page, declared == "prose", self.spec.get("fences") == "last")


def grade(entry: Eval, artifact: Artifact, settings: Settings = _DEFAULTS) -> Verdict:
    context = Context(entry.id, settings, list(artifact.notes))
    if artifact.rejection:
        context.notes.append(artifact.rejection)
        outcomes = [Outcome("unmatched", artifact.rejection)] * len(entry.rules)
    else:
        with context.cleanup:
            outcomes = [evaluate(rule, artifact, context) for rule in entry.rules]
        context.notes += _remarks(entry, artifact, settings)
    total = score(entry.spec, entry.rules, outcomes)
    if total.status == "pass" and total.assured > total.score:
        context.notes.append(f"the missing ratings bring the score to at least {total.assured}, which passes")
    partial = bool(entry.spec.get("partial"))
    if partial:
        context.notes.append("partial: the full grading has more rules than these")
    parts = zip(entry.rules, outcomes, total.marks, strict=True)
    return Verdict(
        eval=entry.id,
        candidate=artifact.name,
        status="fail" if artifact.rejection else total.status if entry.rules else "pending",
        score=total.score,
        max_score=total.max_score,
        threshold=total.threshold,
        rules=tuple([_result(entry, rule, outcome, mark, settings.explain) for rule, outcome, mark in parts]),
        suite=entry.suite,
        band=total.band,
        groups=total.groups,
        notes=tuple(dict.fromkeys(context.notes)),
        partial=partial,
    )


def unruled(entry: Eval, candidate: str, cause: str, status: Status = "error") -> Verdict:
    """A verdict for which no rule was run."""
    total = score(entry.spec, entry.rules, [Outcome("unmatched")] * len(entry.rules))
    return Verdict(entry.id, candidate, status, 0, total.max_score, total.threshold, (), entry.suite, notes=(cause,))


def _remarks(entry: Eval, artifact: Artifact, settings: Settings) -> Iterator[str]:
    if not artifact.is_folder and (place := artifact.documents[0].broken_off()):
        yield f"{place.place}: the file ends {place.note}; it may have been cut off"
    if settings.reviews and settings.reviews.data["notes"]:
        yield from (f"{note['by']}: {note['note']}" for note in settings.reviews.notes(entry.id, artifact.digest()))


def _result(entry: Eval, rule: Rule, outcome: Outcome, mark: Mark, explain: bool) -> RuleResult:
    if explain or outcome.status != "pass" or outcome.message or not rule.is_gate:
        return _new_result(rule, outcome, mark)
    # A gate that holds always gives the same result, and most results are of that sort.
    if rule.id not in entry.held:
        entry.held[rule.id] = _new_result(rule, Outcome("pass"), mark)
    return entry.held[rule.id]


def _new_result(rule: Rule, outcome: Outcome, mark: Mark) -> RuleResult:
    return RuleResult(
        id=rule.id,
        status="fail" if outcome.status == "unmatched" else outcome.status,
        points=mark.points,
        max_points=mark.max_points,
        message=outcome.message or rule.check.wants,
        evidence=tuple(islice(outcome.evidence, MAX_EVIDENCE)),
        description=rule.spec.get("description"),
        hint=rule.spec.get("hint"),
        group=rule.spec.get("group"),
        penalty=rule.spec.get("penalty"),
        charged=mark.charged,
        ratings=outcome.ratings,
    )
