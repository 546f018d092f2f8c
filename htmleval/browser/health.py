"""The faults that make any page a broken one, whatever it was meant to do."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from htmleval.browser.blankness import is_blank
from htmleval.browser.settling import scroll_through
from htmleval.browser.tab import Tab
from htmleval.browser.timers import has_timers, outlast_timers
from htmleval.browser.visit_record import FailedRequest
from htmleval.verdict import Evidence

_MOST_NAMED = 3


class Fault(NamedTuple):
    message: str
    places: Sequence[Evidence] = ()


async def find_faults(tab: Tab) -> list[Fault]:
    """Amid steps no time is let pass, since later steps would see that, unless the page has yet to show anything."""
    overflow = await _overflow(tab)  # before scrolling, which may slide the cause into place
    if not tab.is_in_use:
        await scroll_through(tab)
    blankness = await _blankness(tab)
    if not tab.is_in_use:
        tab.is_held = True
    has_waited = (blankness or not tab.is_in_use) and await outlast_timers(tab)
    # What timers keep changing, such as a slide show, would be caught at a different moment each time.
    if has_waited and not tab.has_moved_on and (blankness or not await has_timers(tab)):
        overflow = overflow or await _overflow(tab)
        blankness = await _blankness(tab)
    return [fault for fault in (blankness, *_recorded_faults(tab), overflow) if fault]


async def has_late_faults(tab: Tab) -> bool:
    """Whether the page has thrown, or lacks a file, once its timers have had their time. No step can follow this."""
    tab.is_held = True
    await outlast_timers(tab)
    return any(_recorded_faults(tab))


def _recorded_faults(tab: Tab) -> list[Fault | None]:
    return [_uncaught_errors(tab), _missing_files(tab), _blocked_files(tab)]


async def _blankness(tab: Tab) -> Fault | None:
    return Fault("the page shows nothing") if await is_blank(tab) else None


def _uncaught_errors(tab: Tab) -> Fault | None:
    if errors := tab.record.page_errors:
        places = [error.place for error in errors if error.place]
        return Fault(f"the page throws {_listed([error.message for error in errors])}", places)
    return None


def _missing_files(tab: Tab) -> Fault | None:
    urls = _failed_urls(tab, _is_a_missing_file)
    return Fault(f"the page does not get {urls}") if urls else None


def _blocked_files(tab: Tab) -> Fault | None:
    urls = _failed_urls(tab, lambda request: request.is_blocked)
    return Fault(f"the browser's integrity check blocks {urls}") if urls else None


def _failed_urls(tab: Tab, is_meant: Callable[[FailedRequest], bool]) -> str:
    urls = sorted({request.url for request in tab.record.failed_requests if is_meant(request)})
    return _listed([url.removeprefix(tab.site.origin)[:200] for url in urls])


def _is_a_missing_file(request: FailedRequest) -> bool:
    """Another host may be out of reach only here, and a server's 401 or 403 may be just what the page expects."""
    if not request.is_own:
        return request.status == 404 and request.resource_type in ("script", "stylesheet")
    return request.method == "GET" and (request.status in (None, 404) or (request.status or 0) >= 500)


async def _overflow(tab: Tab) -> Fault | None:
    if found := await tab.call("probe.sidewaysOverflow()"):
        return Fault(
            f"the page scrolls sideways: it is {found['width']} px wide in a window of {found['windowWidth']}",
            [tab.evidence(element, "sticks out") for element in found["culprits"]],
        )
    return None


def _listed(items: Sequence[str]) -> str:
    rest = len(items) - _MOST_NAMED
    return ", ".join(items[:_MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")
