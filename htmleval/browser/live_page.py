"""Lending a tab to a suite's Python function, as a page of Playwright's synchronous API.

Our own connection to the browser is asynchronous. The function gets a second one, on a thread of its own, so that it
has Playwright's real classes, and `expect`, event handlers and `with` blocks all work as they are documented.
"""

import asyncio
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import lru_cache
from queue import SimpleQueue

from playwright.sync_api import Page, Playwright, sync_playwright
from playwright.sync_api import TimeoutError as GaveUp

from htmleval.browser.tab import Tab
from htmleval.errors import CheckError

_ACTION_SECONDS = 5  # as Playwright's `expect` waits
_FUNCTION_SECONDS = 120
UNMET = (GaveUp, AssertionError)  # what a function raises when the page does not do as it should


async def lend_page[T](tab: Tab, function: Callable[[Page], T]) -> T | Exception:
    """The function's result, or the error of UNMET that it raised."""
    tab.is_in_use = True
    tab.hand_over()
    browser = tab.window.browser
    endpoint = (await browser.bind("htmleval"))["endpoint"]
    seconds = tab.timeout or _ACTION_SECONDS
    limit = max(_FUNCTION_SECONDS, 2 * seconds)
    since = tab.clock.deadline(limit)
    try:
        return await tab.clock.within(limit, _call_on_driver(endpoint, seconds, function))
    except TimeoutError:
        _driver.cache_clear()  # its thread is still busy
        raise CheckError(f"the function did not return within {limit:g} s. The page may be frozen") from None
    except UNMET as error:
        await tab.call("0")  # a frozen page is an error
        since.check_machine_kept_up()  # Playwright's own time limits know nothing of a busy machine
        return error
    finally:
        tab.take_back()
        await browser.unbind()


class _Driver:
    """A thread that keeps a synchronous Playwright between calls. It is a daemon, since a function may never return."""

    def __init__(self) -> None:
        self._work: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._playwright: Playwright | None = None
        threading.Thread(target=self._serve, name="htmleval-live-page", daemon=True).start()

    def _serve(self) -> None:
        while True:
            self._work.get()()

    async def call[T](self, endpoint: str, seconds: float, function: Callable[[Page], T]) -> T:
        result: Future[T] = Future()
        result.set_running_or_notify_cancel()

        def work() -> None:
            try:
                result.set_result(self._call(endpoint, seconds, function))
            except Exception as error:
                result.set_exception(error)

        self._work.put(work)
        return await asyncio.wrap_future(result)

    def _call[T](self, endpoint: str, seconds: float, function: Callable[[Page], T]) -> T:
        try:
            self._playwright = self._playwright or sync_playwright().start()
            browser = self._playwright.chromium.connect(endpoint)
        except Exception as error:  # a dead driver raises no type of its own
            raise _DriverFailure(f"Playwright could not reach the page: {error}") from None
        with browser:  # leaving only disconnects
            page = browser.contexts[0].pages[0]
            page.set_default_timeout(seconds * 1000)
            return function(page)


class _DriverFailure(CheckError):
    """It is worth one more try, with a new driver."""


@lru_cache(maxsize=1)
def _driver(process: int) -> _Driver:
    """By process, since a forked child inherits no thread."""
    return _Driver()


async def _call_on_driver[T](endpoint: str, seconds: float, function: Callable[[Page], T]) -> T:
    try:
        return await _driver(os.getpid()).call(endpoint, seconds, function)
    except _DriverFailure:
        _driver.cache_clear()
        return await _driver(os.getpid()).call(endpoint, seconds, function)
