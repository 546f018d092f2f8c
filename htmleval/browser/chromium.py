"""The process's one browser. It lives on a thread of its own, so any thread or event loop can use it."""

import asyncio
import atexit
import contextlib
import os
import threading
from collections.abc import Awaitable, Callable

from playwright.async_api import Browser, Playwright, async_playwright

from htmleval.browser.launching import launch
from htmleval.errors import CheckError

type Job[T] = Callable[[Browser], Awaitable[T]]

_ANSWER_SECONDS = 15
_STOP_SECONDS = 5


class _Host:
    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        self.loop.set_exception_handler(lambda *_: None)  # calls abandoned on a hung page fail later, unread
        self.turn = asyncio.Lock()  # one page at a time, so that a page that spins cannot use up another's time
        self.playwright: Playwright | None = None
        self.browser: Browser | None = None
        threading.Thread(target=self.loop.run_forever, name="htmleval-browser", daemon=True).start()
        atexit.register(self.close)

    async def run[T](self, job: Job[T]) -> T:
        """If the browser or Playwright's driver dies, the job gets one more try with new ones."""
        async with self.turn:
            for _ in range(2):
                browser = self.browser or await self._start()
                try:
                    return await job(browser)
                except Exception:  # a dead driver raises no type of its own
                    if await _answers(browser):
                        raise
                await self._stop()
        raise CheckError("the browser died twice on this page. The machine may be out of memory")

    async def tidy(self, job: Job[None]) -> None:
        async with self.turn:
            if self.browser:
                await job(self.browser)

    async def _start(self) -> Browser:
        await self._stop()
        try:
            self.playwright = await async_playwright().start()
        except Exception as error:
            raise CheckError(f"Playwright's driver did not start: {error}. Install playwright again") from None
        self.browser = await launch(self.playwright)
        return self.browser

    async def _stop(self) -> None:
        browser, playwright, self.browser, self.playwright = self.browser, self.playwright, None, None
        if browser:
            with contextlib.suppress(Exception):
                await asyncio.wait_for(browser.close(), _STOP_SECONDS)
        if playwright:
            with contextlib.suppress(Exception):
                await asyncio.wait_for(playwright.stop(), _STOP_SECONDS)

    def close(self) -> None:
        with contextlib.suppress(Exception):
            if _hosts.get(os.getpid()) is self:
                asyncio.run_coroutine_threadsafe(self._stop(), self.loop).result(3 * _STOP_SECONDS)


async def _answers(browser: Browser) -> bool:
    """`is_connected` stays true when the driver has died."""
    try:
        async with asyncio.timeout(_ANSWER_SECONDS):
            await (await browser.new_browser_cdp_session()).detach()
    except Exception:
        return False
    return True


_hosts: dict[int, _Host] = {}  # by process, since a forked child inherits no thread
_creating = threading.Lock()


def _host() -> _Host:
    with _creating:
        if os.getpid() not in _hosts:
            _hosts[os.getpid()] = _Host()
        return _hosts[os.getpid()]


def with_browser[T](job: Job[T]) -> T:
    host = _host()
    return asyncio.run_coroutine_threadsafe(host.run(job), host.loop).result()


def tidy_later(job: Job[None]) -> None:
    """Do a job before the next that `with_browser` gets, without waiting for it or starting a browser."""
    host = _host()
    asyncio.run_coroutine_threadsafe(host.tidy(job), host.loop)
