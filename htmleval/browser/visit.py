"""One rule's visit to a page: open it, or take it over from an earlier rule, and do a job there."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from playwright.async_api import Browser, Error

from htmleval.browser.chromium import tidy_later, with_browser
from htmleval.browser.options import BrowserOptions
from htmleval.browser.reuse import keeper_of
from htmleval.browser.site import Site
from htmleval.browser.tab import Tab
from htmleval.browser.visit_record import VisitRecord
from htmleval.errors import CheckError


class SharedLoad(AbstractContextManager["SharedLoad"]):
    """Visits that are given the same one use one load of their page, for as long as nothing changes it."""

    def __exit__(self, *_: object) -> None:
        tidy_later(lambda browser: keeper_of(browser).release(self))


@dataclass(frozen=True)
class Visit:
    site: Site
    options: BrowserOptions = field(default_factory=BrowserOptions)
    screenshot_stem: Path | None = None
    shared: SharedLoad | None = None

    def run[T](self, job: Callable[[Tab], Awaitable[T]], record: VisitRecord) -> T:
        """The job's result. What the page did goes into `record`, also where the visit ends in a CheckError."""
        return with_browser(lambda browser: self._run(browser, job, record))

    async def _run[T](self, browser: Browser, job: Callable[[Tab], Awaitable[T]], record: VisitRecord) -> T:
        keeper = keeper_of(browser)
        try:
            loaded = await keeper.loaded_tab(self.shared)
            tab = loaded or await keeper.blank_tab(self.site, self.options, self.shared)
            tab.begin_visit(self.options.timeout, self.screenshot_stem)
            try:
                result = await _do(tab, job, self.options, is_loaded=bool(loaded))
            finally:
                record.copy_from(tab.record)
        except Exception as error:
            await keeper.discard()
            if isinstance(error, Error):
                raise CheckError(f"the browser failed: {error.message.splitlines()[0][:200]}") from None
            raise
        if not self.shared:
            await keeper.release(None)
        return result


async def _do[T](tab: Tab, job: Callable[[Tab], Awaitable[T]], options: BrowserOptions, *, is_loaded: bool) -> T:
    try:
        if options.judges_scripts:
            await tab.watch_for_loops()
        if not is_loaded:
            await tab.open()
        await tab.save_screenshot("page", whole=True)
        result = await job(tab)
    except Error:
        tab.check_still_here()
        raise
    # A script that the last step asked for may yet prove to be unavailable.
    await tab.wait_while(lambda: tab.traffic.is_fetching_code, tab.seconds)
    if tab.is_in_use:
        tab.check_loaded()
    else:
        tab.check_still_here()
    return result
