"""Building rules from their JSON and running them. Each kind is a module, loaded when a suite uses it."""

from importlib import import_module

from htmleval.artifact import Artifact, globs
from htmleval.errors import CheckError
from htmleval.rules.base import Context, Outcome, Rule, RuleError, Setup, Spec, check_glob, combine, listed, trees

__all__ = ["Context", "Outcome", "Rule", "RuleError", "Setup", "Spec", "build_rule", "evaluate", "scoped"]

# A kind's key, and its module.
KINDS = {
    **{kind: kind for kind in ("component", "attribute", "text", "selector", "xpath", "named", "complete")},
    **{kind: kind for kind in ("vocabulary", "tokens", "python", "exists", "command", "rating", "axe", "steps")},
    **dict.fromkeys(("pattern", "forbidden"), "pattern"),
    **dict.fromkeys(("all", "any", "not"), "logic"),
}


def build_rule(spec: Spec, setup: Setup, position: str, module: str | None = None) -> Rule:
    """`position` tells apart rules that have neither an id nor a text to be named after."""
    kind = next(key for key in spec if key in KINDS)
    rule_id = spec.get("id") or f"{kind}:{spec[kind] if isinstance(spec[kind], str) else position}"
    files = tuple(map(check_glob, listed(spec.get("files"))))
    check = import_module(f"htmleval.rules.{module or KINDS[kind]}").build({**spec, "id": rule_id}, setup)
    if spec.get("rendered"):
        from htmleval.rules.browsing import rendered

        check = rendered(check, {**spec, "id": rule_id}, setup)
    return Rule(rule_id, kind, spec, check, files)


def scoped(rule: Rule, artifact: Artifact) -> Artifact:
    """A rule's own `files` replace those that it would inherit."""
    if not rule.files:
        return artifact
    return artifact.narrowed([name for name in artifact.files if any(globs.matches(glob, name) for glob in rule.files)])


def evaluate(rule: Rule, artifact: Artifact, context: Context) -> Outcome:
    if rule.files:
        artifact = scoped(rule, artifact)
        if not artifact.scope:
            return Outcome("unmatched", f"no file matches {' or '.join(rule.files)}")
    if "per" not in rule.spec:
        return _run(rule, artifact, context)
    names = [name for name in artifact.scope if artifact.load(name)]
    outcomes = [_naming(name, _run(rule, artifact.narrowed([name]), context)) for name in names]
    return combine("all" if rule.spec["per"] == "everyFile" else "any", outcomes or [_NO_TEXT])


_NO_TEXT = Outcome("unmatched", "there is no text file to read")


def _run(rule: Rule, artifact: Artifact, context: Context) -> Outcome:
    reads = rule.check.reads
    if reads != "nothing" and not artifact.documents and not (reads == "any file" and artifact.scope):
        return _NO_TEXT
    if reads == "pages" and artifact.documents[0].kind != "page" and not any(trees(artifact)):
        return Outcome("unmatched", f"there is no page to look in, only code; wanted: {rule.check.wants}")
    try:
        return rule.check.run(artifact, context)
    except CheckError as error:
        return Outcome("error", f"could not check: {error}")


def _naming(name: str, outcome: Outcome) -> Outcome:
    return outcome._replace(message=f"{name}: {outcome.message}") if outcome.message else outcome
