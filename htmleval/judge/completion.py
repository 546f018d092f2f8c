"""Reading a chat completion in the forms that servers really send."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from htmleval.errors import CheckError
from htmleval.system.keys import mask

CUT_SHORT = ("length", "model_length", "max_tokens")
BROKEN_OFF = ("error", "abort", "insufficient_system_resource")
FILTERED = "the provider's content filter stopped the reply"
# Tokenizers split at least this finely: at each word, inside long ones, and at runs of punctuation.
_AT_LEAST_A_TOKEN = r"\w{1,12}|[^\w\s]{2,}"
_MARGIN = 0.75
_SHORTEST_CHECKED_PROMPT = 500
_SMALLEST_CONTEXT = 64  # a lower count is a placeholder, or leaves out what the server had cached


@dataclass(frozen=True)
class Completion:
    text: str
    cut_short: bool  # at a length limit
    refusal: str | None  # why the model, or a content filter, gave no answer
    tokens: Mapping[str, int]  # "input" and "output", where the server counts them
    cost: float | None  # in US dollars


def read_completion(body: Any, prompt: str, model: str) -> Completion:
    """Raises CheckError where the server, not the model, is at fault."""
    try:
        choice = (body.get("choices") or [{}])[0]
        if error := body.get("error") or choice.get("error"):
            cause = error.get("message", error) if isinstance(error, dict) else error
            raise CheckError(f"the server of {model} failed: {mask(str(cause))[:300]}")
        reason = choice.get("finish_reason")
        if reason in BROKEN_OFF:
            raise CheckError(f"the server of {model} broke off its reply ({reason})")
        is_filtered = reason == "content_filter"
        message = (choice.get("message") or {}) if is_filtered else choice["message"]
        content, usage = message.get("content"), body.get("usage") or {}
        refusal = message.get("refusal") or _joined(content, "refusal")
        refusal = refusal or (FILTERED if is_filtered else None)
        text = content if isinstance(content, str) else _joined(content, "text")
        tokens = _tokens(usage)
        cost = usage.get("cost") if isinstance(usage.get("cost"), int | float) else None
        completion = Completion(mask(text), reason in CUT_SHORT, refusal and mask(refusal), tokens, cost)
    except AttributeError, LookupError, TypeError, ValueError:
        raise CheckError(f"the server of {model} sent no chat completion. Check that its URL ends in /v1") from None
    _check_prompt_was_read(prompt, tokens.get("input", 0), model)
    return completion


def _joined(content: Any, kind: str) -> str:
    """The parts of one type in a list of parts, which also holds the model's thinking."""
    if content is None or isinstance(content, str):
        return ""
    return "".join(part[kind] for part in content if part.get("type") == kind)


def _tokens(usage: Mapping[str, Any]) -> dict[str, int]:
    if not usage:
        return {}
    return {"input": int(usage.get("prompt_tokens") or 0), "output": int(usage.get("completion_tokens") or 0)}


def _check_prompt_was_read(prompt: str, tokens_read: int, model: str) -> None:
    """A server with a small context window may drop part of the prompt and answer all the same."""
    fewest = int(_MARGIN * len(re.findall(_AT_LEAST_A_TOKEN, prompt)))
    if fewest >= _SHORTEST_CHECKED_PROMPT and _SMALLEST_CONTEXT <= tokens_read < fewest:
        raise CheckError(
            f"the server of {model} cut the prompt: it read {tokens_read:,} tokens of at least {fewest:,}. "
            "Raise its context length"
        )
