"""One request to an OpenAI-compatible server."""

import contextlib
import random
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from htmleval.engines.keys import mask
from htmleval.errors import CheckError, require_extra

_RETRIES = 3


class Completion(NamedTuple):
    text: str
    cut_short: bool
    tokens: dict[str, int]


class ChatTimeoutError(CheckError):
    """The server gave no answer in time."""


def complete(
    url: str,
    model: str,
    key: str | None,
    messages: Sequence[Mapping[str, str]],
    *,
    timeout: float,
    preferences: Mapping[str, Any] | None = None,
    retry_timeouts: bool = True,
) -> Completion:
    """429s, 5xx and lost connections are retried with back-off. `preferences` are dropped if refused."""
    require_extra("judge", "openai", error=CheckError)
    import openai

    request: dict[str, Any] = {"model": model, "messages": messages}
    try:
        # The SDK's own retries cannot leave out time-outs, and a trial's time limit must hold.
        with openai.OpenAI(base_url=url, api_key=key or "none", timeout=timeout, max_retries=0) as client:
            try:
                response = _with_retries(client, request | dict(preferences or {}), retry_timeouts)
            except (openai.BadRequestError, openai.UnprocessableEntityError):
                if not preferences:
                    raise
                response = _with_retries(client, request, retry_timeouts)
    except openai.APITimeoutError:
        raise ChatTimeoutError(f"{model} did not answer within {timeout:g} s") from None
    except openai.APIConnectionError:
        raise CheckError(f"the server of {model} cannot be reached. Check its URL, and that it is running") from None
    except Exception as error:  # the SDK also lets through its HTTP library's errors, and JSON's
        raise CheckError(f"the server of {model} failed: {mask(str(error))[:300]}") from None
    try:
        choice, usage = response.choices[0], response.usage
        tokens = {"input": int(usage.prompt_tokens or 0), "output": int(usage.completion_tokens or 0)} if usage else {}
        return Completion(mask(choice.message.content or ""), choice.finish_reason == "length", tokens)
    except (AttributeError, IndexError, TypeError, ValueError):
        raise CheckError(f"the server of {model} sent no chat completion. Check that its URL ends in /v1") from None


def _with_retries(client: Any, request: Mapping[str, Any], retry_timeouts: bool) -> Any:
    import openai

    for attempt in range(_RETRIES):
        try:
            return client.chat.completions.create(**request)
        except (openai.RateLimitError, openai.InternalServerError, openai.APIConnectionError) as error:
            if isinstance(error, openai.APITimeoutError) and not retry_timeouts:
                raise
            pause = 2**attempt * random.uniform(0.4, 0.6)
            with contextlib.suppress(AttributeError, KeyError, ValueError):
                pause = min(max(0, float(error.response.headers["retry-after"])), 60)  # type: ignore[union-attr]
            time.sleep(pause)
    return client.chat.completions.create(**request)
