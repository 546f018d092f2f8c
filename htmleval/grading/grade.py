"""Rules + artifact = verdict."""

from collections.abc import Iterator
from itertools import islice

from htmleval.artifact import Artifact
from htmleval.artifact.reply.unended import UNENDED, has_unended_reasoning
from htmleval.grading.eval import Eval
from htmleval.grading.scoring import Mark, score
from htmleval.limits import MAX_EVIDENCE
from htmleval.rules import Context, Need, Outcome, Rule, evaluate
from htmleval.rules.base import PenaltyPerFinding
from htmleval.rules.settings import Settings
from htmleval.verdict import RuleResult, Status, Verdict

_DEFAULTS = Settings()
_SPARED = Outcome("pending", "not run, since another rule had already rejected the answer")


def grade(eval_: Eval, artifact: Artifact, settings: Settings = _DEFAULTS) -> Verdict:
    if not settings.first_hand and has_unended_reasoning(artifact, eval_.dialects):
        return ungraded(eval_, artifact.name, UNENDED)
    if artifact.is_folder and artifact.changed is None and eval_.asks_for_changes:
        from htmleval.grading.changes import with_changes_marked

        artifact = with_changes_marked(eval_, artifact)
    context = Context(eval_.id, settings, list(artifact.notes), artifact, eval_.app, eval_.read_reference, eval_.prompt)
    if artifact.rejection:
        context.notes.insert(0, artifact.rejection)
        outcomes = [Outcome("unmatched", artifact.rejection)] * len(eval_.rules)
    else:
        with context.cleanup:
            outcomes = list(map(_counted, _outcomes(eval_, artifact, context), eval_.rules, strict=False))
        context.notes += _remarks(eval_, artifact, settings)
    total = score(eval_.options, eval_.rules, outcomes)
    if total.status == "pass" and total.assured > total.score:
        context.notes.append(f"the missing ratings bring the score to at least {total.assured}, which passes")
    if context.ran_unconfined:
        context.notes.append("the answer's code ran without isolation")
    partial = eval_.options.partial
    if eval_.left_out:
        context.notes.insert(0, eval_.left_out.note)
    if partial:
        context.notes.append("partial: the full grading has more rules than these")
    parts = zip(eval_.rules, outcomes, total.marks, strict=True)
    return Verdict(
        eval=eval_.id,
        candidate=artifact.name,
        status="fail" if artifact.rejection else total.status if eval_.rules else "pending",
        score=total.score,
        max_score=total.max_score,
        threshold=total.threshold,
        rules=tuple([_result(eval_, rule, outcome, mark, settings.explain) for rule, outcome, mark in parts]),
        suite=eval_.suite,
        band=total.band,
        groups=total.groups,
        notes=tuple(dict.fromkeys(context.notes)),
        partial=partial,
        left_out=tuple(rule.id for rule in eval_.left_out.rules) if eval_.left_out else (),
        packages=tuple(sorted(context.packages)),
        isolation="none" if context.ran_unconfined else None,
        _rejection=artifact.rejection,
        screenshots=tuple(dict.fromkeys(context.screenshots)),
    )


def _outcomes(eval_: Eval, artifact: Artifact, context: Context) -> list[Outcome]:
    if not context.settings.stop_at_failure:
        return [evaluate(rule, artifact, context) for rule in eval_.rules]
    outcomes: dict[Rule, Outcome] = {}
    has_failed = False
    for rule in sorted(eval_.rules, key=lambda rule: Need.BROWSER in rule.needs):
        is_spared = has_failed and Need.BROWSER in rule.needs
        outcomes[rule] = _SPARED if is_spared else evaluate(rule, artifact, context)
        has_failed |= rule.is_gate and outcomes[rule].status in ("fail", "unmatched")
    return [outcomes[rule] for rule in eval_.rules]


def _counted(outcome: Outcome, rule: Rule) -> Outcome:
    """Places are worked out as they are read, so all of a failure's are read only where each one costs."""
    if outcome.status != "fail" or outcome.faults is not None or not isinstance(rule.terms.penalty, PenaltyPerFinding):
        return outcome
    places = list(outcome.evidence)
    return outcome._replace(evidence=places, faults=len(places))


def ungraded(eval_: Eval, candidate: str, cause: str, status: Status = "error") -> Verdict:
    """A verdict for which no rule was run."""
    total = score(eval_.options, eval_.rules, [Outcome("unmatched")] * len(eval_.rules))
    return Verdict(eval_.id, candidate, status, 0, total.max_score, total.threshold, (), eval_.suite, notes=(cause,))


def _remarks(eval_: Eval, artifact: Artifact, settings: Settings) -> Iterator[str]:
    if not artifact.is_folder and (place := artifact.documents[0].broken_off()):
        yield f"{place.place}: the file ends {place.note}; it may have been cut off"
    if settings.reviews and settings.reviews.data["notes"]:
        yield from (f"{note['by']}: {note['note']}" for note in settings.reviews.notes(eval_.id, artifact.digest()))


def _result(eval_: Eval, rule: Rule, outcome: Outcome, mark: Mark, explain: bool) -> RuleResult:
    if explain or outcome.status != "pass" or outcome.message or not rule.is_gate:
        return _new_result(rule, outcome, mark, lists_all=explain and outcome.status == "fail")
    if rule.id not in eval_.passed_gates:
        eval_.passed_gates[rule.id] = _new_result(rule, Outcome("pass"), mark)
    return eval_.passed_gates[rule.id]


def _new_result(rule: Rule, outcome: Outcome, mark: Mark, *, lists_all: bool = False) -> RuleResult:
    most = MAX_EVIDENCE if rule.terms.max_findings is None else rule.terms.max_findings
    places = iter(outcome.evidence)
    listed = tuple(places if lists_all or most == "all" else islice(places, int(most)))
    return RuleResult(
        id=rule.id,
        status="fail" if outcome.status == "unmatched" else outcome.status,
        points=mark.points,
        max_points=mark.max_points,
        message=outcome.message or rule.wants,
        evidence=listed,
        description=rule.terms.description,
        hint=rule.terms.hint,
        group=rule.terms.group,
        penalty=rule.max_penalty,
        charged=mark.charged,
        ratings=outcome.ratings,
        unlisted=len(outcome.evidence) - len(listed) if isinstance(outcome.evidence, list) else 0,
        advisory=not (rule.is_gate or mark.max_points or rule.max_penalty),
        _headline=outcome.headline if listed else None,
        _spells_id=rule.kind.spells_its_id and not rule.terms.id and outcome.status in ("pass", "fail"),
    )
