"""Telling whether a page shows anything at all."""

from htmleval.browser.pictures import picture
from htmleval.browser.tab import Tab

_SECONDS_TO_DRAW = 1  # an animation may begin with an empty frame


async def is_blank(tab: Tab) -> bool:
    deadline = tab.clock.deadline(_SECONDS_TO_DRAW)
    while not await tab.call("probe.showsContent()"):
        is_late = deadline.has_passed()
        drawings = await tab.call("probe.shownDrawings()")
        if drawings and await _paint_anything(tab, drawings):
            break
        if is_late or not drawings:
            return True
    return False


async def _paint_anything(tab: Tab, drawings: list[int]) -> bool:
    """Whether the window looks any different without them."""
    await tab.call("probe.scrollToOutlying", drawings)
    with_them = await picture(tab)
    await tab.call("probe.veil", drawings)
    without_them = await picture(tab)
    await tab.call("probe.unveil()")
    return with_them != without_them
