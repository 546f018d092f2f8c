"""Building rules from their JSON and running them. Each kind is a module, loaded when a suite uses it."""

from importlib import import_module

from htmleval.artifact import Artifact
from htmleval.errors import CheckError
from htmleval.rules.base import Context, Outcome, Rule, RuleError, Setup, Spec

__all__ = ["KINDS", "Context", "Outcome", "Rule", "RuleError", "Setup", "Spec", "build_rule", "evaluate", "kind_of"]

# A kind's key, and its module.
KINDS = {
    "component": "component",
    "attribute": "attribute",
    "text": "text",
    "pattern": "pattern",
    "forbidden": "pattern",
    "selector": "selector",
    "xpath": "xpath",
    "named": "named",
    "complete": "complete",
    "vocabulary": "vocabulary",
    "tokens": "tokens",
    "python": "python",
    "all": "logic",
    "any": "logic",
    "not": "logic",
}


def kind_of(spec: Spec) -> str:
    return next(key for key in spec if key in KINDS)


def default_id(spec: Spec, position: str) -> str:
    kind = kind_of(spec)
    return f"{kind}:{spec[kind]}" if isinstance(spec[kind], str) else f"{kind}:{position}"


def build_rule(spec: Spec, setup: Setup, position: str, module: str | None = None) -> Rule:
    """`position` tells apart rules that have neither an id nor a text to be named after."""
    kind = kind_of(spec)
    rule_id = spec.get("id") or default_id(spec, position)
    check = import_module(f"htmleval.rules.{module or KINDS[kind]}").build({**spec, "id": rule_id}, setup)
    return Rule(rule_id, kind, spec, check)


def evaluate(rule: Rule, artifact: Artifact, context: Context) -> Outcome:
    try:
        return rule.check.run(artifact, context)
    except CheckError as error:
        return Outcome("error", f"could not check: {error}")
