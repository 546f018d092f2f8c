"""Keeping the browser's one window from visit to visit, and its page from rule to rule."""

import contextlib
from functools import lru_cache

from playwright.async_api import Browser

from htmleval.browser.clock import Clock
from htmleval.browser.options import BrowserOptions
from htmleval.browser.site import Site
from htmleval.browser.tab import Tab
from htmleval.browser.window import Window
from htmleval.errors import CheckError

_OPEN_SECONDS = 30
_WIPE_SECONDS = 2
_MOST_WIPES = 200  # a renderer's memory grows with use


class Keeper:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._clock = Clock()
        self._window: Window | None = None
        self._wipes = 0
        self._tab: Tab | None = None
        self._owner: object | None = None  # who may be given `_tab` again

    async def loaded_tab(self, owner: object | None) -> Tab | None:
        """The page that was opened for `owner`, if it is still just as it loaded."""
        if owner is not None and owner is self._owner and self._tab and await self._tab.is_as_loaded():
            return self._tab
        return None

    async def blank_tab(self, site: Site, options: BrowserOptions, owner: object | None) -> Tab:
        await self.release(self._owner)
        if site.has_server:  # which ports a context may reach is settled when it is made
            await self.discard()
        self._clock = Clock(self._clock.processes)
        self._clock.start()
        try:
            window = await self._clock.within(_OPEN_SECONDS, self._ready_window(site, options))
        except TimeoutError:
            raise CheckError(f"the browser opened no tab within {_OPEN_SECONDS} s. Run fewer jobs at once") from None
        self._tab, self._owner = Tab(window, site, self._clock), owner
        return self._tab

    async def _ready_window(self, site: Site, options: BrowserOptions) -> Window:
        if not (self._window and self._window.can_be_wiped):
            await self._close_window()
            self._window, self._wipes = Window(self._browser), 0
            await self._window.open(site)
        await self._window.adopt(options)
        return self._window

    async def release(self, owner: object | None) -> None:
        """End the page of `owner`, unless it has already made way for another."""
        if owner is not self._owner or not self._tab or not self._window:
            return
        self._tab = self._owner = None
        self._wipes += 1
        if self._window.can_be_wiped and self._wipes <= _MOST_WIPES:
            with contextlib.suppress(Exception):  # whatever went wrong, a new window puts it right
                await self._clock.within(_WIPE_SECONDS, self._window.wipe())
                self._clock.stop()
                return
        await self.discard()

    async def discard(self) -> None:
        self._tab = self._owner = None
        self._clock.stop()
        await self._close_window()

    async def _close_window(self) -> None:
        window, self._window = self._window, None
        if window:
            await window.close()


@lru_cache(maxsize=1)
def keeper_of(browser: Browser) -> Keeper:
    return Keeper(browser)
