"""Letting the timers that a page has set run, to see what they do."""

import asyncio
import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from playwright.async_api import Error

if TYPE_CHECKING:
    from htmleval.browser.tab import Tab

_SECONDS_AHEAD = 3
_MOST_SECONDS = _SECONDS_AHEAD + 1  # frames and requests can set new timers without end
_POLL_SECONDS = 0.05


@cache
def tracker_source() -> str:
    return f"{Path(__file__).with_suffix('.js').read_text(encoding='utf-8')}({_SECONDS_AHEAD * 1000})"


async def outlast_timers(tab: Tab) -> bool:
    """Until those that are due soon have run and got what they ask for. It gives whether there were any."""
    if await _timers(tab) != "due":
        return False
    tab.forget_how_it_loaded()
    deadline = tab.clock.deadline(_MOST_SECONDS)
    is_due = True
    while is_due:
        await asyncio.sleep(_POLL_SECONDS)
        if not tab.has_moved_on and (deadline.has_passed() or await _timers(tab) != "due"):
            await tab.settle()  # after which an answer may have set another timer
            is_due = not deadline.has_passed() and await _timers(tab) == "due"
        is_due = is_due and not tab.has_moved_on
    return True


async def has_timers(tab: Tab) -> bool:
    return await _timers(tab) != "none"


async def _timers(tab: Tab) -> str:
    """One of "due", "later" and "none"."""
    expression = f"__htmlevalTimers({json.dumps(tab.is_held)})"
    try:
        answer = await tab.send("Runtime.evaluate", {"expression": expression, "silent": True})
    except Error:  # the page is being replaced
        return "due"
    return str(answer["result"].get("value", "none"))
