"""Grading without a browser: the rules that need one are left out, and every verdict that lacks one says so."""

import os
from dataclasses import replace
from typing import get_args

from htmleval.errors import UsageError
from htmleval.grading.eval import Eval, LeftOut
from htmleval.rules import Need
from htmleval.suite.definition import Definition
from htmleval.suite.options import BrowserMode

BROWSER_VARIABLE = "HTMLEVAL_BROWSER"


def chosen_mode(suite: Definition, given: str | None = None) -> str:
    """The one given, else that of $HTMLEVAL_BROWSER, else the suite's own."""
    mode = given or os.environ.get(BROWSER_VARIABLE) or suite.options.browser
    if mode not in get_args(BrowserMode):
        name = "browser" if given else BROWSER_VARIABLE
        raise UsageError(f'{name} must be "required", "auto" or "off", not {mode!r}.')
    return mode


def in_browser_mode(suite: Definition, given: str | None) -> Definition:
    mode = chosen_mode(suite, given)
    if mode == "required" or not suite.has_browser_rules:
        return suite
    if mode == "off":
        return _without_browser(suite, "the browser is off. To check it, pass --browser required")
    from htmleval.browser.programs import browser_remedy, has_browser

    return suite if has_browser() else _without_browser(suite, f"there is no browser. To check it, {browser_remedy()}")


def _without_browser(suite: Definition, cause: str) -> Definition:
    evals = {name: _static_part(eval_, cause) for name, eval_ in suite.evals.items()}
    return replace(suite, evals=evals, lacks_browser=True)


def _static_part(eval_: Eval, cause: str) -> Eval:
    if Need.BROWSER not in eval_.needs:
        return eval_
    dropped = tuple(rule for rule in eval_.rules if Need.BROWSER in rule.needs)
    return replace(eval_.without(dropped), left_out=LeftOut(dropped, f"behaviour was not checked: {cause}"))
