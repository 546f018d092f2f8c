"""What the steps of one rule share: the tab, looking at it, and waiting."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from playwright.async_api import Error

from htmleval.artifact.html.rendered import LiveTree
from htmleval.artifact.html.snapshot import Sight
from htmleval.artifact.html.tree import Element
from htmleval.browser.snapshot import take_snapshot
from htmleval.browser.tab import Tab
from htmleval.errors import CheckError
from htmleval.rules import Outcome, Rule
from htmleval.rules.locating.finder import Match
from htmleval.rules.locating.locator import BySelector, Locator
from htmleval.rules.locating.nearest import Remark, nearest
from htmleval.rules.stepping.language import Timed
from htmleval.rules.stepping.scene import Scene
from htmleval.verdict import Evidence

_PATIENCE_SECONDS = 2
_POLL_SECONDS = 0.05
_MOST_RETRIES = 10


class Setback(NamedTuple):
    """Why a step fails."""

    cause: str
    evidence: Sequence[Evidence] = ()

    @classmethod
    def of(cls, remark: Remark, lead: str = "") -> Setback:
        return cls(f"{lead}{remark}", [remark.finder.tree.evidence(remark.element)])

    def with_focus(self, scene: Scene) -> Setback:
        places = [scene.tree.evidence(element, note="focus is here") for element in scene.focused[-1:]]
        return self._replace(evidence=[*self.evidence, *places])


class PageChanged(Exception):
    """The page replaced an element while it was being read."""


@dataclass(frozen=True)
class Turn:
    """The match that an `each` has come to."""

    id: int
    locator: Locator
    match_ids: Sequence[int]  # of all the matches as the turn began
    outer: Turn | None

    @property
    def locators(self) -> list[Locator]:
        return [self.locator, *(self.outer.locators if self.outer else ())]

    def find(self, tree: LiveTree) -> list[Element]:
        """Where the page has drawn as many matches anew, it is the one in the same place."""
        if self.id in tree.by_live_id:
            return [tree.by_live_id[self.id]]
        matches = Scene(tree, Sight.PUT_AWAY, self.outer.find(tree) if self.outer else None).find(self.locator)
        is_redrawn = len(matches) == len(self.match_ids) and self.id in self.match_ids
        return [matches[self.match_ids.index(self.id)]] if is_redrawn else []


@dataclass(frozen=True)
class Session:
    tab: Tab
    evaluate: Callable[[Rule], Awaitable[Outcome]]  # on the page as it is now
    memory: dict[str, list[str]] = field(default_factory=dict)  # what `remember` steps saw
    turn: Turn | None = None

    async def look(self, locators: Sequence[Locator], least_sight: Sight = Sight.UNSEEN) -> Scene:
        """It reads only as much as these locators need."""
        needed = [*locators, *(self.turn.locators if self.turn else ())]
        parts = [part for locator in needed for part in locator.chain()]
        selectors = list({part.selector for part in parts if isinstance(part, BySelector)})
        asks_roles = any(locator.asks_for_roles for locator in needed)
        snapshot = await take_snapshot(self.tab, accessibility=asks_roles, by_eye=True, selectors=selectors)
        tree = LiveTree(self.tab.site.page, snapshot)
        if any(id not in tree.by_live_id for ids in snapshot.selected.values() for id in ids):
            raise PageChanged
        return Scene(tree, least_sight, self.turn.find(tree) if self.turn else None)

    async def look_at_rest(self, locators: Sequence[Locator], least_sight: Sight = Sight.UNSEEN) -> Scene:
        """For a step that looks once, and so cannot try again by itself."""
        for _ in range(_MOST_RETRIES):
            await self.tab.finish_loading()
            with contextlib.suppress(PageChanged):
                return await self.look(locators, least_sight)
        raise CheckError("the page replaces its elements faster than they can be read")

    def patience(self, step: Timed) -> float:
        return step.timeout or self.tab.timeout or _PATIENCE_SECONDS

    async def keep_trying(self, step: Timed, attempt: Callable[[], Awaitable[Setback | None]]) -> Setback | None:
        """Until it succeeds. The last attempt begins after the page has had all its time."""
        deadline = self.tab.clock.deadline(self.patience(step))
        while True:
            is_late = deadline.has_passed()
            setback = await self.try_once(attempt)
            if not setback or is_late or self.tab.left_for is not None:
                return setback
            await asyncio.sleep(_POLL_SECONDS)

    async def keep_holding(self, seconds: float, attempt: Callable[[], Awaitable[Setback | None]]) -> Setback | None:
        """Until it fails, or has held for that long."""
        deadline = self.tab.clock.deadline(seconds)
        while True:
            is_late = deadline.has_passed()
            if (setback := await self.try_once(attempt)) or is_late:
                return setback
            await asyncio.sleep(2 * _POLL_SECONDS)

    async def try_once(self, attempt: Callable[[], Awaitable[Setback | None]]) -> Setback | None:
        """What is seen of a page that is going, or of half of the next, does not count."""
        for _ in range(_MOST_RETRIES):
            try:
                setback = await attempt()
                if not self.tab.is_loading:
                    return setback
            except PageChanged:
                continue
            except Error, CheckError:
                if not self.tab.is_loading:
                    raise
            await self.tab.finish_loading()
        return Setback("the page keeps changing")


def nothing_matches(scene: Scene, locator: Locator) -> Setback:
    remark = nearest(scene, locator, [Match(element) for element in scene.candidates(locator)])
    return Setback.of(remark, "nothing matches: ") if remark else Setback("nothing matches")
