"""A Python assertion for promptfoo."""

import json
from collections.abc import Mapping
from typing import Any

import htmleval
from htmleval.integrations._replies import grade_reply, locate

__all__ = ["get_assert"]

_UNMARKED = "the output may be the model's reasoning alone. Set showThinking: false in the provider's config"


def get_assert(output: object, context: Mapping[str, Any]) -> dict[str, Any]:
    """Grade the output. `suite` and `eval` come from the assertion's config, else from the test's variables."""
    options = {**(context.get("vars") or {}), **(context.get("config") or {})}
    if not options.get("eval"):
        raise htmleval.UsageError("no eval is named. Set \"eval\" in the assertion's config or in the test's vars.")
    suite = htmleval.load_suite(locate(options.get("suite", "")))
    reply = _as_text(output)
    provider, response = _provider(context), context.get("providerResponse") or {}
    answer, stop_reason = _answer(reply, provider, response), response.get("finishReason")
    graded = grade_reply(
        suite, str(options["eval"]), reply if answer is None else answer, stop_reason, first_hand=answer is not None
    )
    if graded.verdict and answer is None and _may_be_reasoning_alone(provider, response):
        raise htmleval.HtmlevalError(f"htmleval reached no verdict: {_UNMARKED}")
    if not graded.decided:
        # Raised, because not-python would turn a returned failure into a pass. promptfoo quotes only the last line.
        raise htmleval.HtmlevalError("htmleval reached no verdict: " + graded.reason.replace("\n", ""))
    return {
        "pass": graded.passed,
        "score": float(graded.passed),
        "reason": graded.reason,
        "namedScores": graded.points,
    }


def _provider(context: Mapping[str, Any]) -> Mapping[str, Any]:
    """The one that answered. Where a test has its own, the context's `provider` is still the one that it replaced."""
    provider = (context.get("test") or {}).get("provider") or context.get("provider")
    return provider if isinstance(provider, dict) else {}


def _as_text(output: object) -> str:
    if isinstance(output, dict) and output.get("role") == "assistant":  # a whole message, as it also calls a tool
        output = {key: value for key, value in output.items() if not key.startswith("reasoning")}
    return output if isinstance(output, str) else "" if output is None else json.dumps(output, ensure_ascii=False)


def _answer(reply: str, provider: Mapping[str, Any], response: Mapping[str, Any]) -> str | None:
    """The reply without the reasoning that promptfoo added, or None where the context does not say what that was."""
    raw = response.get("raw")
    if isinstance(raw, dict) and isinstance(items := raw.get("output"), list):  # OpenAI's Responses API
        for item in items:
            if isinstance(item, dict) and item.get("type") == "reasoning" and item.get("summary"):
                shown = "Reasoning: " + "\n".join(part["text"] for part in item["summary"])
                reply = reply.replace(f"{shown}\n" if f"{shown}\n" in reply else shown, "", 1)
        return reply
    if choices := (response.get("metadata") or {}).get("choices"):  # chat completions, when several were asked for
        message = choices[0].get("message") or {}
        for reasoning in filter(None, map(message.get, ("reasoning_content", "reasoning"))):
            reply = reply.removeprefix(f"Thinking: {reasoning}\n\n")
        return reply
    return reply if (provider.get("config") or {}).get("showThinking") is False else None


def _may_be_reasoning_alone(provider: Mapping[str, Any], response: Mapping[str, Any]) -> bool:
    """For OpenRouter, promptfoo gives the reasoning in place of an empty answer, with no mark at all."""
    details = (response.get("tokenUsage") or {}).get("completionDetails") or {}
    return provider.get("provider") == "openrouter" and bool(details.get("reasoning"))
