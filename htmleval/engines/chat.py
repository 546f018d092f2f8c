"""One request to an OpenAI-compatible server."""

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
) -> Completion:
    """The SDK retries 429s, 5xx and time-outs with back-off. `preferences` are dropped if the server refuses them."""
    require_extra("judge", "openai", error=CheckError)
    import openai

    request: dict[str, Any] = {"model": model, "messages": messages}
    try:
        with openai.OpenAI(base_url=url, api_key=key or "none", timeout=timeout, max_retries=_RETRIES) as client:
            try:
                response = client.chat.completions.create(**request, **(preferences or {}))
            except (openai.BadRequestError, openai.UnprocessableEntityError):
                if not preferences:
                    raise
                response = client.chat.completions.create(**request)
    except openai.APITimeoutError:
        raise ChatTimeoutError(f"{model} did not answer within {timeout:g} s, in {_RETRIES + 1} tries") from None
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
