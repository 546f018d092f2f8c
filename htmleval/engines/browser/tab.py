"""One visit to a page, in a fresh context. Whatever the page does, the visit ends, and never as a false result."""

import asyncio
import contextlib
import json
from collections.abc import Awaitable, Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from playwright.async_api import Browser, BrowserContext, Dialog, Error, Page, Route

from htmleval.engines.browser.chromium import with_browser
from htmleval.engines.browser.site import ORIGIN, Site
from htmleval.errors import CheckError
from htmleval.verdict import Evidence, Json

T = TypeVar("T")

_DEFAULT_SECONDS = 10
_VIEWPORT = {"width": 1280, "height": 720}
_WORLD = "htmleval"
_MOST_NOTES = 8
_NO_PEERS = "delete globalThis.RTCPeerConnection; delete globalThis.webkitRTCPeerConnection;"


def visit(
    site: Site, options: Mapping[str, Any], screenshot: Path | None, job: Callable[["Tab"], Awaitable[T]]
) -> tuple[T, list[str]]:
    """The job's result, and notes on what the page did. `screenshot` is the stem of the files to save."""

    async def run(browser: Browser) -> tuple[T, list[str]]:
        tab = Tab(site, options, screenshot)
        try:
            await tab.open(browser)
            result = await job(tab)
            if not tab.is_in_use:
                tab.check_still_here()
            return result, tab.notes
        except Error as error:
            tab.check_still_here()
            raise CheckError(f"the browser failed: {error.message.splitlines()[0][:200]}") from None
        finally:
            await tab.close()

    return with_browser(run)


@cache
def _probe() -> str:
    return Path(__file__).with_name("probe.js").read_text(encoding="utf-8")


class Tab:
    page: Page

    def __init__(self, site: Site, options: Mapping[str, Any], screenshot: Path | None) -> None:
        self.site = site
        self.options = options
        self.seconds: float = options.get("timeout", _DEFAULT_SECONDS)
        self.notes: list[str] = []
        self.left_for: str | None = None
        self.is_in_use = False  # by steps, which may follow a link within the site
        self._screenshot = screenshot
        self._context: BrowserContext | None = None
        self._crashed = False
        self._loads = 0
        self._settled = 1  # the loads that have been waited for, starting with the one in open()
        self._requested = False

    async def open(self, browser: Browser) -> None:
        await self.limited(self._prepare(browser), max(self.seconds, 30))
        await self.limited(self.page.goto(self.site.url, timeout=0))
        await self.call("probe.settle()")
        self.check_still_here()
        await self.save_screenshot("page", whole=True)

    @property
    def is_loading(self) -> bool:
        return self._requested or self._loads > self._settled

    async def finish_loading(self) -> None:
        """After a link or a form has asked for another page of the site."""
        if not self.is_loading:
            return
        for _ in range(100):  # a download never arrives
            if self._requested:
                await asyncio.sleep(0.02)
        self._requested, self._settled = False, self._loads
        with contextlib.suppress(Error):  # it may move on again
            await self.limited(self.page.wait_for_load_state(timeout=0))
            await self.call("probe.settle()")

    async def _prepare(self, browser: Browser) -> None:
        viewport: Any = _VIEWPORT | self.options.get("viewport", {})
        self._context = await browser.new_context(
            viewport=viewport,
            color_scheme=self.options.get("colorScheme", "light"),
            reduced_motion="reduce" if self.options.get("reducedMotion") else "no-preference",
            locale="en-US",
            timezone_id="UTC",
            service_workers="block",
            accept_downloads=False,
        )
        await self._context.route("**/*", self._answer)
        await self._context.add_init_script(_NO_PEERS)
        self.page = await self._context.new_page()
        self.page.on("pageerror", lambda error: self.note(f"uncaught page error: {error.name}: {error.message}"))
        self.page.on("crash", lambda _: setattr(self, "_crashed", True))
        self.page.on("dialog", self._dismiss)
        self._devtools = await self._context.new_cdp_session(self.page)
        self._devtools.on("Page.frameNavigated", self._navigated)
        await self._devtools.send("Page.enable")
        await self._devtools.send("Page.addScriptToEvaluateOnNewDocument", {"source": _probe(), "worldName": _WORLD})

    async def close(self) -> None:
        with contextlib.suppress(Error, TimeoutError):
            if self._context:
                await asyncio.wait_for(self._context.close(), 3)

    async def _answer(self, route: Route) -> None:
        request = route.request
        with contextlib.suppress(Error, OSError):
            found = self.site.load(request.url) if request.method == "GET" else None
            is_leaving = self._loads and request.is_navigation_request() and request.frame == self.page.main_frame
            if is_leaving and not (found and self.is_in_use):
                self.left_for = request.url.removeprefix(ORIGIN)
                await route.fulfill(status=204)  # "no content" leaves the page where it is
            elif found:
                if is_leaving:
                    self._requested = True
                    self.note(f"the page loaded {request.url.removeprefix(ORIGIN)}")
                await route.fulfill(body=found[0], content_type=found[1])
            else:
                cause = "no such file" if request.url.startswith(ORIGIN + "/") else "there is no network"
                self.note(f"not loaded, {cause}: {request.url.removeprefix(ORIGIN)}")
                await route.abort()
            return
        with contextlib.suppress(Error):
            await route.abort()

    def _navigated(self, event: Json) -> None:
        if "parentId" not in event["frame"]:
            self._frame = event["frame"]["id"]
            self._loads += 1
            self._requested = False
            self._is_entry = self.site.is_entry(event["frame"]["url"])
            if not event["frame"]["url"].startswith(ORIGIN + "/"):  # about:blank and blobs make no request
                self.left_for = event["frame"]["url"]

    async def _dismiss(self, dialog: Dialog) -> None:
        self.note(f"the page called {dialog.type}(), which was dismissed")
        with contextlib.suppress(Error):
            await dialog.dismiss()

    def note(self, text: str) -> None:
        if text[:300] not in self.notes and len(self.notes) < _MOST_NOTES:
            self.notes.append(text[:300])

    def check_still_here(self) -> None:
        if self._crashed:
            raise CheckError("the page crashed its tab")
        if self.left_for is not None:
            raise CheckError(f"the page navigated away, to {self.left_for[:200]}")

    async def limited(self, action: Awaitable[T], seconds: float | None = None) -> T:
        try:
            return await asyncio.wait_for(action, seconds or self.seconds)
        except TimeoutError:
            self.check_still_here()
            raise CheckError(
                f"the page did not respond within {seconds or self.seconds:g} s. "
                'A script may never end; if it is only slow, raise "timeout"'
            ) from None

    async def call(self, function: str, *arguments: object) -> Any:
        """Evaluate in the isolated world, where the page cannot replace axe or any built-in."""
        expression = f"{function}({json.dumps(arguments)[1:-1]})" if arguments else function

        async def evaluate() -> Json:
            world = await self._devtools.send("Page.createIsolatedWorld", {"frameId": self._frame, "worldName": _WORLD})
            request = {"expression": expression, "contextId": world["executionContextId"]}
            return await self._devtools.send(
                "Runtime.evaluate", request | {"awaitPromise": True, "returnByValue": True}
            )

        answer = await self.limited(evaluate())
        if problem := answer.get("exceptionDetails"):
            self.check_still_here()
            cause = problem.get("exception", {}).get("description", problem["text"])
            raise CheckError(f"the page could not be examined: {cause.splitlines()[0][:200]}")
        return answer["result"].get("value")

    def evidence(self, element: Json, note: str | None = None) -> Evidence:
        """The source line of an element from the markup, else a selector."""
        page = self.site.page
        if self._is_entry and isinstance(element.get("at"), int) and element["at"] >= 0:
            return page.content.evidence(element["at"], note)
        return Evidence(page.source.name, None, None, element.get("html", ""), note, element.get("selector"))

    async def save_screenshot(self, label: str, *, whole: bool = False) -> None:
        if self._screenshot:
            path = self._screenshot.with_name(f"{self._screenshot.name}-{label}.png")
            try:
                await self.limited(
                    self.page.screenshot(path=path, full_page=whole, caret="initial"), max(self.seconds, 10)
                )
                self.notes.append(f"screenshot: {path}")
            except (Error, OSError) as error:
                self.note(f"no screenshot could be saved as {path}: {str(error).splitlines()[0]}")
