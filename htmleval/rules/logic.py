"""`all`, `any` and `not`. A child that could not be decided never turns into a pass."""

from htmleval.artifact import Artifact
from htmleval.rules import build_rule, evaluate
from htmleval.rules.base import Check, Context, Outcome, Rule, RuleError, Setup, Spec, combine, failed, held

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
    return Check(run, f"({wants})", needs_markup, children, "nothing")


def _child(spec: Spec | str, setup: Setup, position: str) -> Rule:
    child = setup.library(spec) if isinstance(spec, str) else build_rule({"id": position, **spec}, setup, position)
    if option := next((option for option in _ONLY_AT_THE_TOP if option in child.spec), None):
        raise RuleError(f'"{option}" cannot be on a rule inside another rule. Move it to the outermost one.')
    if child.check.level_points:
        raise RuleError("A rating with levels earns points, so it cannot be inside another rule. Move it out.")
    return child


def _negation(child: Rule) -> Check:
    def run(artifact: Artifact, context: Context) -> Outcome:
        outcome = evaluate(child, artifact, context)
        if outcome.status == "pass":
            return failed(f"must not hold, but does: {child.check.wants}", outcome.evidence)
        if outcome.status == "fail" and outcome.lacks_files:
            return Outcome("unmatched", f"a rule inside has no file to read: {child.check.wants}")
        return held(outcome.evidence) if outcome.status == "fail" else outcome

    return Check(run, f"not ({child.check.wants})", children=(child,), reads="nothing")
