"""`all`, `any` and `not`. A child that could not be decided never turns into a pass."""

from collections.abc import Sequence
from itertools import chain

from htmleval.artifact import Artifact
from htmleval.rules import build_rule, evaluate
from htmleval.rules.base import Check, Context, Outcome, Rule, RuleError, Setup, Spec, failed, held

# The first of these that any child has is the result.
_PRECEDENCE = {
    "all": ("fail", "unmatched", "error", "pending", "pass"),
    "any": ("pass", "error", "pending", "unmatched", "fail"),
}
_ONLY_AT_THE_TOP = ("group", "points", "penalty", "secret")


def build(spec: Spec, setup: Setup) -> Check:
    if "not" in spec:
        return _negation(_child(spec["not"], setup, f"{spec['id']}.1"))
    kind = "all" if "all" in spec else "any"
    children = tuple(_child(child, setup, f"{spec['id']}.{n}") for n, child in enumerate(spec[kind], 1))

    def run(artifact: Artifact, context: Context) -> Outcome:
        outcomes = []
        for child in children:
            outcomes.append(evaluate(child, artifact, context))
            if kind == "any" and outcomes[-1].status == "pass":
                break
        return combine(kind, outcomes)

    needs_markup = (any if kind == "all" else all)(child.check.needs_markup for child in children)
    wants = (" and " if kind == "all" else " or ").join(child.check.wants for child in children)
    return Check(run, f"({wants})", needs_markup, children)


def combine(kind: str, outcomes: Sequence[Outcome]) -> Outcome:
    leader = min(outcomes, key=lambda outcome: _PRECEDENCE[kind].index(outcome.status))
    deciding = [outcome for outcome in outcomes if outcome.status == leader.status]
    messages = list(dict.fromkeys(outcome.message for outcome in deciding if outcome.message))
    lead = "no alternative holds: " if kind == "any" and leader.status == "fail" and len(messages) > 1 else ""
    evidence = chain.from_iterable([outcome.evidence for outcome in deciding])
    return Outcome(leader.status, lead + "; ".join(messages[:5]), evidence)


def _child(spec: Spec | str, setup: Setup, position: str) -> Rule:
    child = setup.library(spec) if isinstance(spec, str) else build_rule({"id": position, **spec}, setup, position)
    if option := next((option for option in _ONLY_AT_THE_TOP if option in child.spec), None):
        raise RuleError(f'"{option}" cannot be on a rule inside another rule. Move it to the outermost one.')
    return child


def _negation(child: Rule) -> Check:
    def run(artifact: Artifact, context: Context) -> Outcome:
        outcome = evaluate(child, artifact, context)
        if outcome.status == "pass":
            return failed(f"must not hold, but does: {child.check.wants}", outcome.evidence)
        return held(outcome.evidence) if outcome.status == "fail" else outcome

    return Check(run, f"not ({child.check.wants})", children=(child,))
