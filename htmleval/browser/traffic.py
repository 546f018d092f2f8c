"""Answering the requests of one visit, and knowing which are in flight.

It uses the DevTools protocol's Fetch domain, because Playwright's routes do not see a request that follows a redirect.
"""

import asyncio
import contextlib
import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from http.client import responses

from playwright.async_api import CDPSession, Error

from htmleval.browser.answers import CODE_TYPES, Answer, Content, NotFound, Offline, Request, StandIn, Unavailable
from htmleval.browser.clock import Clock
from htmleval.browser.site import Site
from htmleval.browser.visit_record import MOST_ITEMS, FailedRequest, VisitRecord
from htmleval.errors import HtmlevalError
from htmleval.verdict import Json

_STAY = Content(b"", {}, 204)  # "no content" leaves the page where it is
_NEVER_PAGES = ("image", "media", "font", "script", "stylesheet")
# Only the browser's log tells that it has blocked a file for its `integrity`. A page cannot write to that log.
_WRONG_HASH = re.compile(r"Failed to find a valid digest in the 'integrity' attribute for resource '(.+)' with ")
_NO_CROSSORIGIN = re.compile(r"Subresource Integrity: The resource '(.+)' has an integrity attribute, but ")


class Traffic:
    def __init__(self, site: Site, fetch: CDPSession, clock: Clock, record: VisitRecord) -> None:
        self.unavailable: str | None = None  # why the page lacks something that it needs
        self.answered = 0
        self.code_answered = 0
        self._site = site
        self._fetch = fetch
        self._clock = clock
        self._record = record
        self._in_flight: dict[str, tuple[Request, contextlib.ExitStack]] = {}  # by the browser's id
        self._types: dict[str, str] = {}  # of what was asked for, by URL
        self._equivalents: set[str] = set()  # the URLs that may not have got their host's very bytes

    @property
    def in_flight(self) -> list[str]:
        return [request.url for request, _ in self._in_flight.values()]

    @property
    def is_fetching_code(self) -> bool:
        return any(request.resource_type in CODE_TYPES for request, _ in self._in_flight.values())

    async def handle(self, event: Json, may_open: Callable[[str, bool], bool] | None) -> None:
        """Deal with a Fetch.requestPaused event.

        `may_open` is given if the request would replace the page. It gets the URL and whether the site has it.
        """
        key, request = event["requestId"], _request(event)
        if "responseStatusCode" in event or "responseErrorReason" in event:
            await self._pass_on_response(key, request, _status(request, event))
        elif _is_for_an_icon(request):
            await self._send(key, None)
        elif may_open and not self._site.owns(request.url):
            may_open(request.url, False)
            await self._send(key, _STAY)
        elif self._site.has_server and self._site.owns(request.url):
            if may_open and not may_open(request.url, True):
                await self._send(key, _STAY)
                return
            self._begin(key, request)
            await self._tell("Fetch.continueRequest", {"requestId": key, "interceptResponse": True})
        else:
            self._begin(key, request)
            try:
                answer = await self._ask_site(request)
                is_refused = may_open and not may_open(request.url, isinstance(answer, Content))
                await self._send(key, _STAY if is_refused else self._content(request, answer))
            finally:
                self._end(key)

    def _begin(self, key: str, request: Request) -> None:
        """The site's own data is the page's own time: a long poll, or a flood of requests, may never end."""
        until_answered = contextlib.ExitStack()
        if request.resource_type in CODE_TYPES or not self._site.owns(request.url):
            until_answered.enter_context(self._clock.paused_for_fetch())
        self._in_flight[key] = request, until_answered
        self._types[request.url] = request.resource_type

    def _end(self, key: str) -> None:
        if key in self._in_flight:
            request, until_answered = self._in_flight.pop(key)
            until_answered.close()
            self.answered += 1
            self.code_answered += request.resource_type in CODE_TYPES

    def forget_page(self) -> None:
        """The browser cancels the requests of a page that it has left, and does not say so."""
        for key in list(self._in_flight):
            self._end(key)

    async def _ask_site(self, request: Request) -> Answer:
        try:
            return await asyncio.to_thread(self._site.answer, request)
        except HtmlevalError as error:
            return Unavailable(str(error))
        except Exception as error:  # an unanswered request would pass for a hung page
            return Unavailable(f"{request.url[:200]} could not be supplied: {type(error).__name__}: {error}")

    def _content(self, request: Request, answer: Answer) -> Content | None:
        """What the browser gets, or None for a network error."""
        match answer:
            case Content():
                if answer.status >= 400:
                    self._failed(request, answer.status)
                if answer.is_equivalent:
                    self._equivalents.add(request.url)
                return answer
            case StandIn():
                self._record.note(answer.note)
                self._equivalents.add(request.url)
                return answer.content
            case NotFound():
                self._failed(request, 404, answer.note)
                return Content(b"", {"access-control-allow-origin": "*"}, 404)
            case Offline():
                self._failed(request, None, answer.note)
            case Unavailable():
                self.unavailable = self.unavailable or answer.message
        return None

    async def _pass_on_response(self, key: str, request: Request, status: int | None) -> None:
        """From the site's own server."""
        if status is None or status >= 400:
            self._failed(request, status)
        await self._tell("Fetch.continueRequest", {"requestId": key})
        self._end(key)

    def on_logged(self, event: Json) -> None:
        """Deal with a Log.entryAdded event."""
        text = event["entry"]["text"]
        if not (blocked := _WRONG_HASH.match(text) or _NO_CROSSORIGIN.match(text)):
            return
        url = blocked[1].partition("#")[0]
        if blocked.re is _WRONG_HASH and url in self._equivalents:
            self.unavailable = self.unavailable or (
                f"the integrity hash of {url[:200]} does not fit what stands in for that file, so it is either wrong "
                'or made for bytes that only the host has. Supply the real file with the suite\'s "remote" key'
            )
            return
        cause = "its integrity hash is wrong" if blocked.re is _WRONG_HASH else "it has integrity but no crossorigin"
        note = f"not loaded, {cause}: {url.removeprefix(self._site.origin)}"
        self._failed(Request(url, resource_type=self._types.get(url, "other")), 200, note, is_blocked=True)

    def _failed(
        self, request: Request, status: int | None, note: str | None = None, *, is_blocked: bool = False
    ) -> None:
        cause = f"the answer was {status}" if status else "there was no answer"
        self._record.note(note or f"not loaded, {cause}: {request.url.removeprefix(self._site.origin)}")
        failure = FailedRequest(
            request.url, request.method, request.resource_type, status, self._site.owns(request.url), is_blocked
        )
        if failure not in self._record.failed_requests and len(self._record.failed_requests) < MOST_ITEMS:
            self._record.failed_requests.append(failure)

    async def _send(self, key: str, content: Content | None) -> None:
        if content is None:
            await self._tell("Fetch.failRequest", {"requestId": key, "errorReason": "Failed"})
            return
        headers = {**content.headers, "cache-control": "no-store"}  # the next candidate has the same URLs
        response = {
            "responseCode": content.status,
            "responsePhrase": responses.get(content.status, "Unknown"),
            "responseHeaders": [{"name": name, "value": value} for name, value in headers.items()],
            "body": b64encode(content.body).decode(),
        }
        await self._tell("Fetch.fulfillRequest", {"requestId": key, **response})

    async def _tell(self, method: str, parameters: Json) -> None:
        with contextlib.suppress(Error):  # the page has cancelled the request, or is gone
            await self._fetch.send(method, parameters)


def _request(event: Json) -> Request:
    sent = event["request"]
    body = b"".join(b64decode(part.get("bytes", "")) for part in sent.get("postDataEntries", ()))
    headers = {name.lower(): value for name, value in sent["headers"].items()}
    return Request(sent["url"], sent["method"], event["resourceType"].lower(), body or None, headers)


def _status(request: Request, event: Json) -> int | None:
    """A server for an app with routes gives its page for any unknown path, also in place of a file that it lacks."""
    headers = {header["name"].lower(): header["value"] for header in event.get("responseHeaders", ())}
    status: int | None = event.get("responseStatusCode")
    is_a_page = status == 200 and headers.get("content-type", "").startswith("text/html")
    return 404 if is_a_page and request.resource_type in _NEVER_PAGES else status


def _is_for_an_icon(request: Request) -> bool:
    """The browser asks for the tab's icon at a time of its own choosing, whether or not the page names one."""
    return request.resource_type == "other" and request.headers.get("accept", "").startswith("image/")
