"""Proving a rule before it is suggested or drafted."""

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from htmleval.artifact import Artifact
from htmleval.errors import RuleError
from htmleval.grading.eval import Eval
from htmleval.grading.grade import grade
from htmleval.rules import Need, Rule, Setup, build_rule
from htmleval.rules.settings import Settings
from htmleval.verdict import Json, Status


def status_alone(rule: Rule, eval_: Eval, artifact: Artifact) -> Status:
    """With the rule in place of all the eval's own."""
    return grade(replace(eval_, rules=(rule,)), artifact, Settings(is_trusted=True)).status


def closing_rule(
    candidates: Iterable[Json], eval_: Eval, setup: Setup, good: Sequence[Artifact], bad: Artifact, *, may_browse: bool
) -> Json | None:
    """The first of the rules that really rejects the bad artifact and accepts all the good ones."""
    for written in candidates:
        with contextlib.suppress(RuleError):
            rule = build_rule(written, setup, "1")
            if Need.BROWSER in rule.needs and not may_browse:
                continue
            rejects_bad = status_alone(rule, eval_, bad) == "fail"
            if rejects_bad and all(status_alone(rule, eval_, artifact) == "pass" for artifact in good):
                return written
    return None
