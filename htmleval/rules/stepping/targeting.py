"""Choosing the element that an action is meant for, and bringing out one that shows only under the mouse."""

from collections.abc import Sequence

from htmleval.artifact.folding import fold
from htmleval.artifact.html.snapshot import Sight
from htmleval.artifact.html.tree import Element
from htmleval.browser import actions
from htmleval.rules.locating.locator import Locator
from htmleval.rules.stepping.scene import Scene
from htmleval.rules.stepping.session import Session

_MOST_HOVERS = 8  # in one attempt
_MOST_HIDDEN = 5  # of the matches, to hover around


class Search:
    """One action's search for its target. The mouse goes to each place only once."""

    def __init__(self, session: Session, locator: Locator) -> None:
        self._session = session
        self._locator = locator
        self._hovered: set[int] = set()

    async def look(self) -> Scene:
        """With the mouse on the row or the menu of a hidden match, if that brings out a better one."""
        scene = await self._look_when_still()
        for _ in range(_MOST_HOVERS):
            if not await self.hover_around(scene, _better_but_hidden(scene, self._locator)[:_MOST_HIDDEN]):
                break
            scene = await self._look_when_still()
        return scene

    async def hover_around(self, scene: Scene, elements: Sequence[Element]) -> bool:
        """Whether the mouse went to a new place, on what can be seen around one of them."""
        tab = self._session.tab
        hosts = await tab.call("probe.hoverHosts", list(map(scene.id_of, elements))) if elements else []
        for host in hosts:
            if host not in self._hovered and not await actions.hover(tab, host):
                self._hovered.add(host)
                return True
        return False

    async def _look_when_still(self) -> Scene:
        scene = await self._session.look([self._locator], Sight.PUT_AWAY)
        if await actions.wait_if_was_moving(self._session.tab):
            return await self._session.look([self._locator], Sight.PUT_AWAY)
        return scene


def worth_trying(scene: Scene, locator: Locator, matches: list[Element]) -> list[Element]:
    """A person takes a match that they can see, and "Delete" for "Delete" sooner than "Delete all".

    One that has just those words but cannot be seen is tried first, since it may appear under the mouse.
    """

    def has_more_words(element: Element) -> bool:
        return _has_more_words(scene, locator, element)

    def is_seen(element: Element) -> bool:
        return any(map(scene.is_visible, [element, *scene.accessibility.names.labels(element)]))

    best_worded = min(matches, key=lambda match: (scene.is_hidden(match), has_more_words(match), not is_seen(match)))
    best_seen = min(filter(is_seen, matches), key=has_more_words, default=best_worded)
    return list(dict.fromkeys([best_worded, best_seen]))


def _better_but_hidden(scene: Scene, locator: Locator) -> list[Element]:
    """The hidden elements that an action would prefer to its present matches, if they were shown."""
    present = [match for match in scene.find(locator) if not scene.is_hidden(match)]
    if not all(_has_more_words(scene, locator, match) for match in present):
        return []
    unhidden = _AllShown(scene.tree, Sight.NO_BOX, scene.scope)
    hidden = [match for match in unhidden.find(locator, even_unexposed=True) if scene.is_hidden(match)]
    exact = [match for match in hidden if not _has_more_words(unhidden, locator, match)]
    return exact if exact or present else hidden


class _AllShown(Scene):
    """The page as if nothing were hidden."""

    def is_visible(self, element: Element) -> bool:
        return True


def _has_more_words(scene: Scene, locator: Locator, element: Element) -> bool:
    wanted = {fold(wording.words) for wording in locator.wordings}
    return bool(wanted) and wanted.isdisjoint([scene.accessibility.name(element), scene.text(element)])
