"""A page that is open in the browser. Whatever the page does, each call ends, and never with a false result."""

import asyncio
import contextlib
import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from playwright.async_api import Dialog, Error

from htmleval.browser.clock import Clock
from htmleval.browser.loops import LoopWatch
from htmleval.browser.page_errors import PageErrors
from htmleval.browser.settling import settle
from htmleval.browser.site import Site
from htmleval.browser.traffic import Traffic
from htmleval.browser.visit_record import SavedScreenshot, VisitRecord
from htmleval.browser.window import WORLD, Window
from htmleval.errors import CheckError
from htmleval.verdict import Evidence, Json

_DEFAULT_SECONDS = 10
_MOST_LOADS = 10  # in a row, with no step between
_SECONDS_TO_ARRIVE = 2  # a download is asked for like a page, but never arrives


class Tab:
    def __init__(self, window: Window, site: Site, clock: Clock) -> None:
        self.site = site
        self.page = window.page
        self.devtools = window.devtools
        self.clock = clock
        self.record = VisitRecord()
        self.traffic = Traffic(site, window.fetch, clock, self.record)
        self.timeout: float | None = None  # the rule's own
        self.screenshot_stem: Path | None = None
        self.left_for: str | None = None
        self.is_in_use = False  # by steps, which may follow a link within the site
        self.is_held = False  # for the rest of the visit, the page is kept from leaving, and not blamed for trying
        self.dialog_answer: bool | str = False  # False dismisses, True accepts, and a text answers prompt()
        self.dialogs: list[str] = []  # the type of each that has opened
        self.never_defined: set[str] = set()  # the custom elements that were waited for in vain
        self.window = window
        self._errors = PageErrors(site, self.record)
        self._loops = LoopWatch(window, site, clock)
        self._tried_to_leave = False  # while it was held
        self._world: int | None = None
        self._is_entry = False
        self._crashed = False
        self._requested = False  # another page is on its way
        self._is_reloading = False  # because a step asked for it, which needs no note
        self._loads = 0
        self._settled = 0  # the loads that have been waited for
        self._as_loaded: object = None
        window.on_request = self._on_request
        window.listen(window.page, {"crash": self._on_crash, "close": self._on_crash, "dialog": self._on_dialog})
        window.listen(
            window.devtools,
            {
                "Page.frameNavigated": self._on_navigated,
                "Runtime.exceptionThrown": self._errors.on_thrown,
                "Runtime.exceptionRevoked": self._errors.on_handled,
                "Log.entryAdded": self.traffic.on_logged,
            },
        )

    @property
    def seconds(self) -> float:
        """How long the page may take to load, or to answer a call."""
        return self.timeout or _DEFAULT_SECONDS

    def begin_visit(self, timeout: float | None, screenshot_stem: Path | None) -> None:
        self.timeout, self.screenshot_stem = timeout, screenshot_stem
        self.is_in_use, self.dialog_answer, self.record.screenshots = False, False, []
        self.is_held = False

    async def watch_for_loops(self) -> None:
        """From now on, a script of the page's own that never ends raises EndlessLoop."""
        await self.limited(self._loops.start())

    @property
    def has_moved_on(self) -> bool:
        """Whether a visitor would no longer be on the site's page."""
        return self._tried_to_leave or self.left_for is not None

    def forget_how_it_loaded(self) -> None:
        """The next rule then loads the page anew."""
        self._as_loaded = None

    async def open(self) -> None:
        await self.limited(self.window.go_to(self.site.url))
        self.clock.processes = await self.limited(self.window.processes())  # the page may have got a new one
        await self.settle()
        self.check_still_here()
        self._as_loaded = await self._state()

    async def is_as_loaded(self) -> bool:
        """Whether a rule would find here what it would find on loading the page itself."""
        try:
            self.check_still_here()
            return not (self.is_loading or self.has_moved_on) and await self._state() == self._as_loaded
        except Error, CheckError:
            return False

    async def _state(self) -> object:
        in_page = await self.call("probe.state()")
        return (
            in_page,
            self._loads,
            self._errors.count,
            len(self.dialogs),
            self.traffic.answered,
            self.traffic.in_flight,
        )

    async def reload(self) -> None:
        """Cookies and storage stay, as they do for a visitor."""
        self.is_in_use = True
        self._is_reloading = True
        try:
            await self.limited(self.page.reload(timeout=0, wait_until="commit"))
        finally:
            self._is_reloading = False
        await self.settle()

    @property
    def is_loading(self) -> bool:
        return self._requested or self._loads > self._settled

    async def finish_loading(self) -> None:
        """After a link or a form has asked for another page of the site."""
        if self.is_loading:
            await self.settle()

    async def settle(self) -> None:
        """Wait until the page, or the one that it moves on to, has loaded and drawn itself."""
        for _ in range(_MOST_LOADS):
            await self.wait_while(lambda: self._requested, _SECONDS_TO_ARRIVE)
            self._requested, self._settled = False, self._loads
            try:
                await self.limited(self.page.wait_for_load_state(timeout=0))
                await settle(self)
            except Error, CheckError:
                if not self.is_loading:
                    raise
            if not self.is_loading:
                return
        raise CheckError(f"the page moved on to another {_MOST_LOADS} times, and never came to rest")

    async def wait_while(self, condition: Callable[[], bool], seconds: float) -> None:
        deadline = self.clock.deadline(seconds)
        while condition() and not deadline.has_passed():
            await asyncio.sleep(0.01)

    def hand_over(self) -> None:
        """To code that may answer dialogs itself, and may change the context in ways that no wipe undoes."""
        self.window.can_be_wiped = False
        self.page.remove_listener("dialog", self._on_dialog)

    def take_back(self) -> None:
        self.page.on("dialog", self._on_dialog)

    def note(self, text: str) -> None:
        self.record.note(text)

    def check_loaded(self) -> None:
        if self._crashed:
            raise CheckError("the page crashed its tab")
        if self.traffic.unavailable:
            raise CheckError(self.traffic.unavailable)
        if self._loops.found:
            raise self._loops.found

    def check_still_here(self) -> None:
        self.check_loaded()
        if self.left_for is not None:
            raise CheckError(f"the page navigated away, to {self.left_for[:200]}")

    async def limited[T](self, action: Awaitable[T], seconds: float | None = None) -> T:
        try:
            return await self.clock.within(0 if self._loops.found else seconds or self.seconds, action)
        except TimeoutError:
            self.check_still_here()
            await self._loops.investigate()
            self.check_still_here()
            raise CheckError(
                f"the page did not respond within {seconds or self.seconds:g} s. "
                'A script may never end; if it is only slow, raise "timeout"'
            ) from None

    async def send(self, method: str, parameters: Json | None = None) -> Json:
        """A command of the DevTools protocol."""
        return await self.limited(self.devtools.send(method, parameters))

    async def world(self) -> int:
        """The id of the execution context that the probe runs in."""
        while self._world is None:
            loads = self._loads
            made = await self.send("Page.createIsolatedWorld", {"frameId": self.window.frame_id, "worldName": WORLD})
            self._world = made["executionContextId"] if loads == self._loads else None
        return self._world

    async def call(self, function: str, *arguments: object) -> Any:
        """Evaluate in the isolated world, where the page cannot replace axe or any built-in."""
        expression = f"{function}({json.dumps(arguments)[1:-1]})" if arguments else function
        request = {"expression": expression, "contextId": await self.world()}
        answer = await self.send("Runtime.evaluate", request | {"awaitPromise": True, "returnByValue": True})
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

    async def save_screenshot(self, moment: str, *, whole: bool = False) -> None:
        if not self.screenshot_stem:
            return
        try:
            shot = self.page.screenshot(full_page=whole, caret="initial", timeout=0)
            self.keep_screenshot(moment, await self.limited(shot, max(self.seconds, 10)))
        except Error as error:
            self.note(f"no screenshot could be taken: {str(error).splitlines()[0]}")

    def keep_screenshot(self, moment: str, png: bytes) -> None:
        if not self.screenshot_stem:
            return
        path = self.screenshot_stem.with_name(f"{self.screenshot_stem.name}-{moment}.png")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(png)
            self.record.screenshots.append(SavedScreenshot(path, moment))
        except OSError as error:
            self.note(f"no screenshot could be saved as {path}: {error}")

    async def _on_request(self, event: Json) -> None:
        is_for_a_page = event["resourceType"] == "Document" and event.get("frameId") == self.window.frame_id
        await self.traffic.handle(event, self._may_open if is_for_a_page and self._loads else None)

    def _may_open(self, url: str, exists: bool) -> bool:
        if self.is_held:
            self._tried_to_leave = True
            return False
        # An app's server may send its page elsewhere, or reload it, before anyone has touched it.
        self._requested = exists and (self.is_in_use or self.site.has_server)
        path = url.removeprefix(self.site.origin)
        if not self._requested:
            self.left_for = path
        elif not self._is_reloading:
            self.note(f"a link, a form or a script made the browser load {path}, and the rule went on there")
        return self._requested

    def _on_navigated(self, event: Json) -> None:
        if "parentId" in event["frame"]:
            return
        url = event["frame"]["url"]
        self._loads += 1
        self._requested, self._world, self._is_entry = False, None, self.site.is_entry(url)
        self.traffic.forget_page()
        if self.is_held:
            self._tried_to_leave = True
        elif not self.site.owns(url):  # about:blank and blobs make no request
            self.left_for = url

    def _on_crash(self, _: object) -> None:
        self._crashed = True

    async def _on_dialog(self, dialog: Dialog) -> None:
        answer = self.dialog_answer
        self.dialogs.append(dialog.type)
        with contextlib.suppress(Error):
            if answer is False and dialog.type != "beforeunload":  # a visitor who asks to leave means it
                self.note(f"the page called {dialog.type}(), which was dismissed")
                await dialog.dismiss()
            else:
                await dialog.accept(answer if isinstance(answer, str) else dialog.default_value)
