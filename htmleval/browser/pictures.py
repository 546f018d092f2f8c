"""Pictures of the window, to compare with each other. A script cannot read back what WebGL has drawn."""

import hashlib

from htmleval.browser.tab import Tab
from htmleval.verdict import Json


async def picture(tab: Tab, clip: Json | None = None) -> str:
    area = {"clip": clip} if clip else {}
    return str((await tab.send("Page.captureScreenshot", {"optimizeForSpeed": True, **area}))["data"])


async def picture_digest(tab: Tab, element: int) -> str:
    """Of as much of the element as the window shows, once it is in view."""
    await tab.call("probe.scrollToOutlying", [element])
    clip = await tab.call("probe.partInWindow", element)
    return hashlib.sha256((await picture(tab, clip)).encode()).hexdigest()[:12] if clip else ""
