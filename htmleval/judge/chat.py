"""One request to an OpenAI-compatible server."""

import base64
import json
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from htmleval.errors import CheckError, require_extra
from htmleval.judge.completion import Completion, read_completion
from htmleval.judge.headers import headers_for
from htmleval.system.keys import mask
from htmleval.system.threads import in_threads
from htmleval.verdict import Json

Message = Mapping[str, Any]  # a "role", and a "content" that is text or a list of parts

_RETRIES = 3
_BACK_OFF_SECONDS = 2  # the longest pause that the SDK chooses by itself in that many retries
_CONNECT_SECONDS = 10


class ChatTimeoutError(CheckError):
    """The server took the request, and the model did not finish its answer in time."""


def text_part(text: str) -> Json:
    return {"type": "text", "text": text}


def image_part(data: bytes, media_type: str = "image/png") -> Json:
    return {"type": "image_url", "image_url": {"url": f"data:{media_type};base64,{base64.b64encode(data).decode()}"}}


def complete(
    url: str,
    model: str,
    key: str | None,
    messages: Sequence[Message],
    *,
    timeout: float,
    parameters: Mapping[str, Any] | None = None,
    preferences: Mapping[str, Any] | None = None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Completion:
    """`timeout` is for a whole reply. The SDK tries again after rate limits, server errors and lost connections.

    `parameters` and `preferences` both go in the request, but `preferences` are dropped if the server refuses them.
    """
    require_extra("judge", "openai", error=CheckError)
    import asyncio

    exchange = _Exchange(url, model, key, messages, parameters or {}, preferences or {})
    abandoned = threading.Event()
    # A read time-out is no deadline, as blank keep-alive lines reset it. Only a task can be stopped in mid-read.
    # It gets a thread because the caller may be inside an event loop of its own.
    try:
        reply = exchange.reply_within(timeout, lambda: abandoned.is_set() or cancelled())
        (body,) = in_threads([lambda: asyncio.run(reply)], 1)
    finally:
        abandoned.set()
    return read_completion(body, "\n".join(map(_text_of, messages)), model)


def _text_of(message: Message) -> str:
    content = message["content"]
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)


@dataclass
class _Exchange:
    url: str
    model: str
    key: str | None
    messages: Sequence[Any]
    parameters: Mapping[str, Any]
    preferences: Mapping[str, Any]
    sent_at: float | None = None  # of the latest try
    has_failed: bool = False  # the latest try got an error status

    async def reply_within(self, seconds: float, cancelled: Callable[[], bool]) -> Any:
        import asyncio

        async with self._client() as client:
            task = asyncio.create_task(self._reply(client))
            while not task.done() and not self._is_overdue(seconds) and not cancelled():
                await asyncio.wait([task], timeout=0.05)
            if task.done():
                return task.result()
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
        if cancelled():
            raise CheckError("the run was interrupted")
        if self.has_failed:
            raise CheckError(
                f"the server of {self.model} is busy or failing, and asks for a wait of over {seconds:g} s"
            )
        raise ChatTimeoutError(f"{self.model} did not answer within {seconds:g} s")

    def _is_overdue(self, seconds: float) -> bool:
        """Each try has the whole time, so that a rate limit costs the model none of it."""
        allowed = seconds + _BACK_OFF_SECONDS if self.has_failed else seconds
        return self.sent_at is not None and time.monotonic() - self.sent_at > allowed

    async def _reply(self, client: Any) -> Any:
        import openai

        try:
            try:
                return await self._post(client, {**self.preferences, **self.parameters})
            except openai.BadRequestError, openai.UnprocessableEntityError:
                if not self.preferences:
                    raise
                return await self._post(client, self.parameters)
        except openai.APIConnectionError:
            raise CheckError(
                f"the server of {self.model} cannot be reached. Check its URL, and that it is running"
            ) from None
        except Exception as error:  # the SDK also lets through its HTTP library's errors
            raise CheckError(f"the server of {self.model} failed: {mask(str(error))[:300]}") from None

    async def _post(self, client: Any, parameters: Mapping[str, Any]) -> Any:
        """The reply's JSON, or None. The SDK's own types do not hold all the forms that other servers send."""
        body = {"model": self.model, "messages": self.messages, **parameters}
        content = await client.post("/chat/completions", body=body, cast_to=bytes)
        try:
            return json.loads(content)
        except ValueError, RecursionError:
            return None

    def _client(self) -> Any:
        import openai

        async def on_request(request: Any) -> None:
            """The last word on every request, a redirected one too."""
            self.sent_at, self.has_failed = time.monotonic(), False
            headers = headers_for(str(request.url), self.url, self.key, request.headers)
            request.headers.clear()
            request.headers.update(headers)
            request.headers["host"] = request.url.netloc.decode()
            request.headers["content-length"] = str(len(await request.aread()))

        async def on_response(response: Any) -> None:
            self.has_failed = response.is_error

        address = urlsplit(self.url)
        return openai.AsyncOpenAI(
            base_url=address._replace(query="").geturl(),  # the SDK would add its path after the query
            api_key="none",  # or the SDK looks for one of its own
            default_query=dict(parse_qsl(address.query, keep_blank_values=True)),
            timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
            max_retries=_RETRIES,
            http_client=openai.DefaultAsyncHttpxClient(
                event_hooks={"request": [on_request], "response": [on_response]}
            ),
        )
