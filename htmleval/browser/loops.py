"""Telling a page whose own script never ends from one that the machine, or our probe, holds up."""

import asyncio
import contextlib
from collections.abc import Sequence

from playwright.async_api import Error

from htmleval.browser.clock import Clock
from htmleval.browser.site import Site
from htmleval.browser.visit_record import ScriptPosition
from htmleval.browser.window import Window
from htmleval.errors import CheckError
from htmleval.verdict import Evidence, Json

_ENDLESS_SECONDS = 10  # whatever the rule's timeout, so that a short one does not make slow work a fault
_LEAST_SHARE_OF_A_CORE = 0.5  # a script that waits for a GPU, a dialog or a server uses far less
_SECONDS_TO_PAUSE = 2
_MOST_PAUSES = 20  # a loop that changes the DOM also runs our observers, and a pause may land in those
_MOST_PLACES = 3


class EndlessLoop(CheckError):
    """The page's own fault. A rule that does not catch it ends in `error`, as for any page that does not respond."""

    def __init__(self, message: str, places: Sequence[Evidence]) -> None:
        super().__init__(message)
        self.places = places


class LoopWatch:
    """A busy page cannot be made to start its debugger, so `start` must come first. It slows the page a little."""

    def __init__(self, window: Window, site: Site, clock: Clock) -> None:
        self.found: EndlessLoop | None = None
        self._window = window
        self._site = site
        self._clock = clock
        self._is_started = False
        self._scripts: dict[str, str] = {}  # the URLs of the page's own, by the browser's id
        self._is_suspect = False
        self._has_paused = asyncio.Event()

    async def start(self) -> None:
        if not self._is_started:
            devtools = self._window.devtools
            self._window.listen(devtools, {"Debugger.scriptParsed": self._on_parsed, "Debugger.paused": self._on_pause})
            await devtools.send("Debugger.enable")
            await devtools.send("Debugger.setBreakpointsActive", {"active": False})  # `debugger` statements
            self._is_started = True

    async def investigate(self) -> None:
        """For a page that has not responded in time. It sets `found` if the page is to blame."""
        with contextlib.suppress(Error, TimeoutError):
            if self._is_started and not self.found and await self._is_spinning():
                self._is_suspect = True
                for _ in range(_MOST_PAUSES):
                    self._has_paused.clear()
                    await self._clock.within(_SECONDS_TO_PAUSE, self._pause())
                    if self.found:
                        break

    async def _is_spinning(self) -> bool:
        """Whether a single task keeps the page's thread, and a core, for all that time."""
        before = await self._window.renderer_seconds()
        next_task = self._window.devtools.send("Runtime.evaluate", {"expression": "0"})
        try:
            await self._clock.within(_ENDLESS_SECONDS, next_task)
        except TimeoutError:
            after = await self._window.renderer_seconds()
            used = max((after[process] - before[process] for process in after.keys() & before.keys()), default=0)
            return used >= _LEAST_SHARE_OF_A_CORE * _ENDLESS_SECONDS
        return False

    async def _pause(self) -> None:
        await self._window.devtools.send("Debugger.pause")
        await self._has_paused.wait()

    def _on_parsed(self, script: Json) -> None:
        """Ours have no URL, and no script made them. One from another host may be our stand-in for it."""
        url = script["url"]
        is_own = self._site.owns(url) if url.startswith(("http:", "https:")) else url or script.get("stackTrace")
        if is_own and script.get("executionContextAuxData", {}).get("isDefault"):
            self._scripts[script["scriptId"]] = url

    async def _on_pause(self, event: Json) -> None:
        """The debugger also pauses, unasked, a script that is about to run out of memory."""
        is_out_of_memory = event["reason"] == "OOM"
        stack = [
            ScriptPosition(self._scripts[at["scriptId"]], at["lineNumber"] + 1, at.get("columnNumber", 0) + 1)
            for frame in event["callFrames"]
            if (at := frame["location"])["scriptId"] in self._scripts
        ]
        if stack and (self._is_suspect or is_out_of_memory):
            self._window.can_be_wiped = False  # it stays paused
            self.found = self._loop_at(stack, "uses up its memory" if is_out_of_memory else "never ends")
        else:
            with contextlib.suppress(Error):
                await self._window.devtools.send("Debugger.resume")
        self._has_paused.set()

    def _loop_at(self, stack: list[ScriptPosition], fault: str) -> EndlessLoop:
        places = list(dict.fromkeys(filter(None, map(self._site.locate, stack))))[:_MOST_PLACES]
        top = stack[0]
        where = "" if places or not top.url else f" ({top.url.removeprefix(self._site.origin)[:200]}:{top.line})"
        return EndlessLoop(f"the page freezes: a script of its own {fault}{where}", places)
