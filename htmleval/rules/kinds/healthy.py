"""`healthy`: every page shows something, throws nothing, gets its own files and fits its window."""

from typing import TYPE_CHECKING, Literal

from htmleval.artifact import Artifact
from htmleval.browser.options import BrowserOptions
from htmleval.options import option, options
from htmleval.rules import Context, Kind, Need, Outcome, all_of, failed, passed
from htmleval.rules.browsing import NO_PAGE, browse, pages

if TYPE_CHECKING:
    from htmleval.browser.tab import Tab


@options
class Healthy(Kind, BrowserOptions):
    healthy: Literal[True] = option(
        "The page shows something, throws no uncaught error, gets its own files and does not overflow sideways."
    )

    @property
    def needs(self) -> Need:
        return Need.MARKUP | Need.BROWSER

    @property
    def wants(self) -> str:
        return "shows something, throws no uncaught error, gets its own files and does not overflow sideways"

    @property
    def judges_scripts(self) -> bool:
        return True

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        names = pages(artifact, context)
        outcomes = [browse(name, artifact, context, self, self, _examine) for name in names]
        if len(names) > 1:
            outcomes = [outcome.reworded(f"{name}: ") for name, outcome in zip(names, outcomes, strict=True)]
        return all_of(outcomes or [NO_PAGE])


async def _examine(tab: Tab) -> Outcome:
    from htmleval.browser.health import find_faults

    if faults := await find_faults(tab):
        return failed("; ".join(fault.message for fault in faults), [at for fault in faults for at in fault.places])
    return passed()
