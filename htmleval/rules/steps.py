"""`steps`: a page behaves as expected while it is clicked, filled in and tabbed through."""

import json
from typing import TYPE_CHECKING

from htmleval.artifact import Artifact
from htmleval.artifact.tree import selector_problem
from htmleval.rules.base import Check, Context, Outcome, Setup, Spec, combine, failed, held
from htmleval.rules.browsing import NO_PAGE, browse, pages
from htmleval.rules.matching import check_selector

if TYPE_CHECKING:
    from htmleval.engines.browser.tab import Tab


def build(spec: Spec, setup: Setup) -> Check:
    steps = spec["steps"]
    shown = [
        ", ".join(f"{key} {v if isinstance(v, str) else json.dumps(v)}" for key, v in step.items()) for step in steps
    ]
    for step in steps:
        for selector in [*step.get("tabOrder", ()), *(step[key] for key in ("click", "fill", "expect") if key in step)]:
            _check(selector)

    async def perform(tab: "Tab") -> Outcome:
        from htmleval.engines.browser.actions import take_steps

        if setback := await take_steps(tab, steps):
            number, cause, evidence = setback
            return failed(f"step {number} ({shown[number - 1]}): {cause}", evidence)
        return held()

    def run(artifact: Artifact, context: Context) -> Outcome:
        outcomes = []
        for name in pages(artifact):
            outcomes.append(browse(name, artifact, context, spec, setup, perform))
            if outcomes[-1].status == "pass":
                break
        return combine("any", outcomes or [NO_PAGE])

    return Check(run, "in a browser: " + "; ".join(shown), needs_markup=True)


def _check(selector: str) -> None:
    # A browser knows pseudo-classes, such as :invalid, that the static engine does not.
    problem = selector_problem(selector)
    if problem and "unknown pseudo-class" not in problem:
        check_selector(selector)
