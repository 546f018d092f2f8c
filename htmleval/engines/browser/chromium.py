"""The process's one browser. It lives on a thread of its own, so any thread or event loop can use it."""

import asyncio
import atexit
import contextlib
import os
import shutil
import threading
from collections.abc import Awaitable, Callable
from typing import TypeVar

from playwright.async_api import Browser, Error, Playwright, async_playwright

from htmleval.engines.keys import environment_without
from htmleval.errors import CheckError

T = TypeVar("T")

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
_HOW_TO_INSTALL = (
    "Install Chromium (apt install chromium, or python -m playwright install chromium), "
    "or set HTMLEVAL_CHROMIUM to its path"
)
# Requests are answered by interception. These stop whatever escapes it: WebSockets, preconnects and WebRTC.
_NO_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://no-network.invalid:1",
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
]
_START_SECONDS = 60
_STOP_SECONDS = 5


class _Host:
    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        self.loop.set_exception_handler(lambda *_: None)  # calls abandoned on a hung page fail later, unread
        self.turn = asyncio.Lock()
        self.playwright: Playwright | None = None
        self.browser: Browser | None = None
        threading.Thread(target=self.loop.run_forever, name="htmleval-browser", daemon=True).start()
        atexit.register(self.close)

    async def run(self, job: Callable[[Browser], Awaitable[T]]) -> T:
        # One page at a time, so that a page that spins cannot use up another's time limit.
        async with self.turn:
            if self.browser is None or not self.browser.is_connected():
                await self._stop()
                self.browser = await self._launch()
            try:
                return await job(self.browser)
            finally:
                if self.browser.contexts:  # one would not close, so the next candidate gets a new browser
                    await self._stop()

    async def _launch(self) -> Browser:
        named = os.environ.get("HTMLEVAL_CHROMIUM")
        program = next(filter(None, map(shutil.which, [named] if named else _PROGRAMS)), None)
        if named and not program:
            raise CheckError(f"HTMLEVAL_CHROMIUM names no program: {named}. {_HOW_TO_INSTALL}")
        self.playwright = await async_playwright().start()
        try:
            return await self.playwright.chromium.launch(
                executable_path=program,
                args=_NO_NETWORK,
                chromium_sandbox=not hasattr(os, "geteuid") or os.geteuid() != 0,  # it cannot start as root
                env=dict(environment_without()),
                timeout=_START_SECONDS * 1000,
            )
        except Error as error:
            cause = (
                "its sandbox is not available"
                if "sandboxing failed" in error.message
                else error.message.splitlines()[0]
            )
            raise CheckError(f"Chromium did not start: {cause}. {_HOW_TO_INSTALL}") from None

    async def _stop(self) -> None:
        browser, playwright, self.browser, self.playwright = self.browser, self.playwright, None, None
        for stop in (browser and browser.close, playwright and playwright.stop):
            with contextlib.suppress(Exception):
                if stop:
                    await asyncio.wait_for(stop(), _STOP_SECONDS)

    def close(self) -> None:
        with contextlib.suppress(Exception):
            if _hosts.get(os.getpid()) is self:
                asyncio.run_coroutine_threadsafe(self._stop(), self.loop).result(3 * _STOP_SECONDS)


_hosts: dict[int, _Host] = {}  # by process, since a forked child inherits no thread
_creating = threading.Lock()


def with_browser(job: Callable[[Browser], Awaitable[T]]) -> T:
    with _creating:
        if os.getpid() not in _hosts:
            _hosts[os.getpid()] = _Host()
        host = _hosts[os.getpid()]
    return asyncio.run_coroutine_threadsafe(host.run(job), host.loop).result()
