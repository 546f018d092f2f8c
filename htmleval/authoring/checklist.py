"""A Markdown checklist whose items may be bound to library rules."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from htmleval.apps.options import App
from htmleval.artifact import Artifact, Shape
from htmleval.artifact.assets import Assets
from htmleval.artifact.decoding import read_text
from htmleval.errors import SuiteError, did_you_mean
from htmleval.grading.eval import Eval
from htmleval.grading.grade import grade
from htmleval.rules import Need, Rule
from htmleval.suite import Definition
from htmleval.verdict import Json, RuleResult, json_line

_ITEM = r"(?m)^[ \t]*(?:[-*+]|\d+[.)])[ \t]+(\[[ xX]\][ \t]+)?(\S.*(?:\n[ \t]+(?![-*+] |\d+[.)] )\S.*)*)"
_BINDING = r"<!--\s*rule:\s*(.*?)\s*-->"


class Item(NamedTuple):
    text: str
    rule: Rule | None
    result: RuleResult | None = None

    def to_dict(self) -> Json:
        decided = self.result.to_dict() if self.result else {"status": "manual"}
        return json_line("checklistItem", text=self.text, rule=self.rule and self.rule.id, **decided)


def read_checklist(suite: Definition) -> list[Item]:
    path = suite.checklist_path
    if not path.exists():
        raise SuiteError(f'{path}: no such file. Write it, or set "checklist".')
    text = "\n".join(read_text(path).splitlines())
    matches = list(re.finditer(_ITEM, text))
    has_boxes = any(found[1] for found in matches)
    secret = {spec["id"] for spec in suite.options.rules if spec.get("secret")}
    items, faults = [], []
    for found in matches:
        binding = re.search(_BINDING, found[2])
        if binding and binding[1] in secret:
            continue  # even the item's wording would give the rule away
        if binding and binding[1] not in suite.library:
            line = text.count("\n", 0, found.start()) + 1
            remedy = did_you_mean(binding[1], suite.library) or ' Define it under the suite\'s top-level "rules".'
            faults.append(f'{path}:{line}: no rule "{binding[1]}" in the library.{remedy}')
        elif binding or found[1] or not has_boxes:
            items.append(
                Item(" ".join(re.sub(_BINDING, "", found[2]).split()), suite.library[binding[1]] if binding else None)
            )
    if faults or not items:
        raise SuiteError("\n".join(faults) or f'{path}: it has no items. Write each as "- [ ] ...".')
    return items


def _can_run(rule: Rule, suite: Definition) -> bool:
    """Any other item is left to be checked by hand."""
    return not (suite.lacks_browser and Need.BROWSER in rule.needs)


def _as_eval(suite: Definition, rules: list[Rule]) -> Eval:
    """With what the suite says for all its evals."""
    setup, app = suite.setup, suite.options.app
    return replace(
        Eval.of("checklist", rules, suite.identity),
        assets=Assets(setup.assets, setup.root),
        dialects=setup.dialects,
        app=App(app, setup.root, off_limits=(*setup.own_files, *suite.examples)) if app else None,
    )


def tick(suite: Definition, items: list[Item], read: Callable[[Shape], Artifact]) -> list[Item]:
    rules = {item.rule.id: item.rule for item in items if item.rule and _can_run(item.rule, suite)}
    eval_ = _as_eval(suite, list(rules.values()))
    results = {result.id: result for result in grade(eval_, read(eval_.shape)).rules}
    return [item._replace(result=results.get(item.rule.id)) if item.rule else item for item in items]
