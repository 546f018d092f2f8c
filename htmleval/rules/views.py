"""The screenshots that a rating is shown."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal

from htmleval.apps.failure import AppFailure
from htmleval.artifact import Artifact
from htmleval.browser.options import BrowserOptions, Viewport
from htmleval.errors import CheckError
from htmleval.judge.pictures import Picture
from htmleval.limits import MAX_EVIDENCE, MAX_SCREENSHOT_HEIGHT
from htmleval.options import option, options
from htmleval.rules import Context, Kind, Outcome
from htmleval.rules.browsing import NO_PAGE, browse
from htmleval.rules.entry import entry_pages
from htmleval.rules.stepping.job import take_steps_on
from htmleval.rules.stepping.language import Step

if TYPE_CHECKING:
    from htmleval.browser.tab import Tab

_SCREENSHOT_SECONDS = 10
Device = Literal["phone", "tablet", "desktop"]
_DEVICES = {"phone": Viewport(width=375, height=667), "tablet": Viewport(width=768, height=1024), "desktop": Viewport()}


@options
class View(BrowserOptions):
    """One screenshot."""

    name: str = option("What the judge is told that it shows.")
    steps: tuple[Step, ...] = option("What is done first. The picture is then of the window.", default=())


def as_view(written: Device | View) -> View:
    return View(name=written, viewport=_DEVICES[written]) if isinstance(written, str) else written


def screenshots(views: Sequence[View], artifact: Artifact, context: Context, kind: Kind) -> list[Picture]:
    """Of the entry page. Raises AppFailure where the candidate is why there is nothing to show."""
    names = entry_pages(artifact, context)
    if not names:
        raise AppFailure(NO_PAGE.message)
    pictures = []
    for number, view in enumerate(views, 1):
        taken = browse(names[0], artifact, context, kind, view, partial(_take, view, number, artifact, context))
        if isinstance(taken, Outcome):
            cause = f'the screenshot "{view.name}" could not be taken: {taken.message}'
            if taken.status in ("error", "pending"):
                raise CheckError(cause)
            raise AppFailure(cause, list(islice(taken.evidence, MAX_EVIDENCE)))
        pictures.append(taken)
    return pictures


async def _take(view: View, number: int, artifact: Artifact, context: Context, tab: Tab) -> Picture | Outcome:
    """The picture, or else the outcome of the steps that did not lead to it."""
    width, height = view.viewport.width, view.viewport.height
    caption = f'Screenshot "{view.name}", in a window of {width} by {height} pixels'
    if view.steps:
        outcome = await take_steps_on(tab, view.steps, artifact, context)
        if outcome.status != "pass":
            return outcome
        await tab.settle()
        tab.check_still_here()
        caption += ", after these steps: " + "; ".join(map(str, view.steps))
    elif (length := await tab.call("document.scrollingElement?.scrollHeight ?? 0")) > height:
        height = max(height, min(length, MAX_SCREENSHOT_HEIGHT))
        caption += ", of the whole page" if height == length else f", of the top {height} of the page's {length} pixels"
    area: Any = {"x": 0, "y": 0, "width": width, "height": height}
    shot = tab.page.screenshot(clip=area, full_page=height > view.viewport.height, caret="initial", timeout=0)
    data = await tab.limited(shot, max(tab.seconds, _SCREENSHOT_SECONDS))
    tab.keep_screenshot(f"view-{number}", data)
    return Picture(f"{caption}:", data)
