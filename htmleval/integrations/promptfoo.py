"""A Python assertion for promptfoo."""

import json
from collections.abc import Mapping
from typing import Any

import htmleval
from htmleval.integrations._replies import grade_reply, locate

__all__ = ["get_assert"]


def get_assert(output: object, context: Mapping[str, Any]) -> dict[str, Any]:
    """Grade the output. `suite` and `eval` come from the assertion's config, else from the test's variables."""
    options = {**(context.get("vars") or {}), **(context.get("config") or {})}
    if not options.get("eval"):
        raise htmleval.UsageError("no eval is named. Set \"eval\" in the assertion's config or in the test's vars.")
    suite = htmleval.load_suite(locate(options.get("suite", "")))
    reply = output if isinstance(output, str) else "" if output is None else json.dumps(output, ensure_ascii=False)
    stop_reason = (context.get("providerResponse") or {}).get("finishReason")
    graded = grade_reply(suite, str(options["eval"]), reply, stop_reason)
    if not graded.decided:
        # Raised, because not-python would turn a returned failure into a pass. promptfoo quotes only the last line.
        raise htmleval.HtmlevalError("htmleval reached no verdict: " + graded.reason.replace("\n", ""))
    return {
        "pass": graded.passed,
        "score": float(graded.passed),
        "reason": graded.reason,
        "namedScores": graded.points,
    }
