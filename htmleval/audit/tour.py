"""Using a reference and its mutant in the same way, to see whether and where they differ."""

import hashlib
from collections.abc import Iterator
from dataclasses import field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from htmleval.artifact import Artifact
from htmleval.browser.options import BrowserOptions
from htmleval.options import options
from htmleval.rules import Context, Kind, Need, Outcome, passed
from htmleval.rules.browsing import NO_PAGE, browse, pages
from htmleval.verdict import Json

if TYPE_CHECKING:
    from htmleval.browser.tab import Tab

_MOST_STEPS = 16
_LINES_TRIED = 2


class Moment(NamedTuple):
    """The page after one step, or as it loaded."""

    step: Json
    lines: tuple[str, ...]
    state: str  # a hash of all else
    fault_ran: bool

    @property
    def seen(self) -> object:
        """All that a visitor could tell."""
        return self.step, self.lines, self.state


@options
class Tour(Kind):
    """It is run as a rule, so that the page is built and served just as for the suite's own."""

    reads = "nothing"

    moments: list[Moment] = field(default_factory=list)

    @property
    def needs(self) -> Need:
        return Need.MARKUP | Need.BROWSER

    @property
    def wants(self) -> str:
        return "can be toured"

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        for name in pages(artifact, context):
            return browse(name, artifact, context, self, BrowserOptions(), self._take)
        return NO_PAGE

    async def _take(self, tab: Tab) -> Outcome:
        act, observe = (Path(__file__).with_name(name).read_text("utf-8") for name in ("tour.js", "observe.js"))
        tab.is_in_use, tab.dialog_answer = True, True
        while len(self.moments) <= _MOST_STEPS:
            step = await tab.limited(tab.page.evaluate(act, not self.moments))
            if step is None:
                break
            await tab.settle()
            seen = await tab.limited(tab.page.evaluate(observe))
            outside = [tab.dialogs, tab.left_for, len(tab.record.page_errors)]
            state = hashlib.sha256(repr([seen["state"], outside]).encode(errors="replace")).hexdigest()
            self.moments.append(Moment(step, tuple(seen["lines"]), state, seen["ran"]))
        return passed()


def changes_nothing(reference: list[Moment], mutant: list[Moment]) -> bool:
    """The fault was reached, and yet the two pages were the same at every moment."""
    same = [moment.seen for moment in reference] == [moment.seen for moment in mutant]
    return same and any(moment.fault_ran for moment in mutant)


def telling_rules(reference: list[Moment], mutant: list[Moment]) -> Iterator[Json]:
    """Rules that repeat the tour up to the first difference in text, the shortest first."""
    pairs = enumerate(zip(reference, mutant, strict=False))
    index = next((index for index, (good, bad) in pairs if set(good.lines) != set(bad.lines)), None)
    if index is None:
        return
    good, bad = reference[index].lines, mutant[index].lines
    checks: list[Json] = [{"text": line} for line in good if line not in bad]
    checks += [{"not": {"text": line}} for line in bad if line not in good]
    steps = [moment.step for moment in reference[1 : index + 1]]
    for check in checks[:_LINES_TRIED]:
        if not steps:
            yield check | {"rendered": True}
        for count in sorted({1, len(steps)}) if steps else ():
            yield {"steps": [*steps[-count:], {"assert": check}]}
