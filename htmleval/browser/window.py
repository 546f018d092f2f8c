"""A browser context with one page in it. It costs far more to open than to wipe, so one serves many visits."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Mapping
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Page

from htmleval.browser.launching import DEAD_PROXY
from htmleval.browser.options import BrowserOptions
from htmleval.browser.probe import probe_source
from htmleval.browser.site import ORIGIN, Site
from htmleval.browser.timers import tracker_source
from htmleval.verdict import Json

WORLD = "htmleval"
_NO_PEERS = "delete globalThis.RTCPeerConnection; delete globalThis.webkitRTCPeerConnection;"
# A loop that logs would flood our connection to the browser, and pass for a busy machine.
_NO_FLOODS = """(() => {
  const postTask = scheduler.postTask.bind(scheduler), { apply } = Reflect;
  let inThisTask = 0;
  function limited(...call) {
    if (!inThisTask++) postTask(() => (inThisTask = 0));
    if (inThisTask <= 500) apply(...call);
  }
  for (const name of ["log", "info", "warn", "error", "debug"]) {
    console[name] = new Proxy(console[name], { apply: limited });
  }
})();"""
# The tab's own state can be reached only from a page of the site, so the next page runs this first.
# localStorage is cleared a second time because a write that was made on leaving can arrive late.
_WIPE_TAB = "if (window === top) { name = ''; sessionStorage.clear(); localStorage.clear(); }"
# The clipboard belongs to the whole browser, so a new context has it too. A copy replaces every type that it holds.
_WIPE_CLIPBOARD = """
addEventListener("copy", (event) => { event.preventDefault(); event.clipboardData.setData("text/plain", ""); });
document.execCommand("copy");
"""
_OUTLIVE_A_PAGE = [{"type": kind} for kind in ("page", "worker", "shared_worker", "service_worker")]
_CLOSE_SECONDS = 10


class Window:
    context: BrowserContext
    page: Page
    devtools: CDPSession  # of the page
    fetch: CDPSession  # of the whole browser, so that it also sees the requests of workers and pop-ups
    frame_id: str

    def __init__(self, browser: Browser) -> None:
        self.browser = browser
        self.can_be_wiped = True  # until the page has made something that `wipe` would not reach
        self.on_request: Callable[[Json], Awaitable[None]] = self._refuse
        self._to_close: list[Callable[[], Awaitable[None]]] = []
        self._listeners = contextlib.ExitStack()
        self._look: object = None
        self._wiping_script: str | None = None

    async def open(self, site: Site) -> None:
        own_server = f"<-loopback>,{urlsplit(site.origin).netloc}"
        self.context = await self.browser.new_context(
            locale="en-US",
            timezone_id="UTC",
            service_workers="block",
            accept_downloads=False,
            proxy={"server": DEAD_PROXY, "bypass": own_server} if site.has_server else None,
        )
        self._to_close.append(self.context.close)
        await self.context.add_init_script(_NO_PEERS + _NO_FLOODS)
        self.page = await self.context.new_page()
        self.devtools = await self.context.new_cdp_session(self.page)
        self.fetch = await self.browser.new_browser_cdp_session()
        self._to_close.append(self.fetch.detach)
        self.fetch.on("Fetch.requestPaused", lambda event: self.on_request(event))  # noqa: PLW0108 (it is replaced)
        await asyncio.gather(
            self.devtools.send("Page.enable"),
            self.devtools.send("Runtime.enable"),
            self.devtools.send("Log.enable"),
            self.devtools.send("Page.addScriptToEvaluateOnNewDocument", {"source": probe_source(), "worldName": WORLD}),
            self.devtools.send("Page.addScriptToEvaluateOnNewDocument", {"source": tracker_source()}),
            self.fetch.send("Fetch.enable"),
            self.fetch.send("Target.setDiscoverTargets", {"discover": True, "filter": _OUTLIVE_A_PAGE}),
            self._wipe_clipboard(),
        )
        self.frame_id = (await self.devtools.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        self.can_be_wiped = not site.has_server
        self.fetch.on("Target.targetCreated", self._spoil)
        self.devtools.on("Page.frameAttached", self._spoil)  # a frame may store things under another origin
        self.page.on("filechooser", self._spoil)

    def _spoil(self, _: object) -> None:
        self.can_be_wiped = False

    async def adopt(self, options: BrowserOptions) -> None:
        if options.look != self._look:
            self._look = options.look
            await self.page.set_viewport_size({"width": options.viewport.width, "height": options.viewport.height})
            await self.page.emulate_media(
                color_scheme=options.color_scheme,
                reduced_motion="reduce" if options.reduced_motion else "no-preference",
            )

    def listen(self, source: Any, handlers: Mapping[str, Callable[[Any], object]]) -> None:
        """Until the window is wiped or closed."""
        for event, handler in handlers.items():
            source.on(event, handler)
            self._listeners.callback(source.remove_listener, event, handler)

    async def processes(self) -> list[int]:
        """The ids of the browser's processes."""
        return [process["id"] for process in await self._process_info()]

    async def renderer_seconds(self) -> dict[int, float]:
        """The processor time that each process which runs pages has used, by its id."""
        return {each["id"]: each["cpuTime"] for each in await self._process_info() if each["type"] == "renderer"}

    async def _process_info(self) -> list[Json]:
        return list((await self.fetch.send("SystemInfo.getProcessInfo"))["processInfo"])

    async def go_to(self, url: str) -> None:
        """Begin to load the first page of a visit."""
        await self.page.goto(url, timeout=0, wait_until="commit")
        if script := self._wiping_script:
            self._wiping_script = None
            await self.devtools.send("Page.removeScriptToEvaluateOnNewDocument", {"identifier": script})

    async def wipe(self) -> None:
        """Leave nothing of the page for the next to find."""
        self._stop_listening()
        await self.page.goto("about:blank", timeout=0)  # first, since a page can write as it is left
        script = {"source": _WIPE_TAB, "worldName": WORLD}
        self._wiping_script = (await self.devtools.send("Page.addScriptToEvaluateOnNewDocument", script))["identifier"]
        await asyncio.gather(
            self.devtools.send("Storage.clearDataForOrigin", {"origin": ORIGIN, "storageTypes": "all"}),
            self.devtools.send("Network.clearBrowserCookies"),
            self.devtools.send("Page.resetNavigationHistory"),
            self.devtools.send("Debugger.disable"),
            self.page.mouse.move(-1, -1),  # or it would hover over the next page
            self._wipe_clipboard(),
        )

    async def _wipe_clipboard(self) -> None:
        """Only while the window shows about:blank."""
        await self.devtools.send("Runtime.evaluate", {"expression": _WIPE_CLIPBOARD, "userGesture": True})

    async def close(self) -> None:
        self._stop_listening()
        try:
            for close in self._to_close:
                await asyncio.wait_for(close(), _CLOSE_SECONDS)
        except Exception:  # the page may live on, so the next candidate gets a new browser
            with contextlib.suppress(Exception):
                await asyncio.wait_for(self.browser.close(), _CLOSE_SECONDS)

    def _stop_listening(self) -> None:
        self._listeners.close()
        self.on_request = self._refuse

    async def _refuse(self, event: Json) -> None:
        """A page that sends beacons as it leaves may have more on their way, which the next must not be blamed for."""
        if event["resourceType"] != "Other":  # the tab's icon
            self.can_be_wiped = False
        with contextlib.suppress(Error):
            await self.fetch.send("Fetch.failRequest", {"requestId": event["requestId"], "errorReason": "Aborted"})
