"""`expect`: the step that waits for the page to be as it should."""

import json
from collections.abc import Callable
from functools import partial

from htmleval.artifact.folding import fold
from htmleval.artifact.html.snapshot import Box
from htmleval.artifact.html.tree import Element
from htmleval.artifact.phrases import has_phrase
from htmleval.browser import actions
from htmleval.browser.settling import scroll_through
from htmleval.browser.snapshot import read_property
from htmleval.count import as_count
from htmleval.rules.locating.finder import quoted
from htmleval.rules.locating.locator import Locator, Target, as_locator
from htmleval.rules.locating.nearest import Remark, element_in_words
from htmleval.rules.stepping.comparing import wrong_change
from htmleval.rules.stepping.language import Expect
from htmleval.rules.stepping.ordering import order_fault
from htmleval.rules.stepping.scene import Scene
from htmleval.rules.stepping.session import Session, Setback, nothing_matches

_STEADY_SECONDS = 1  # for which "changed": false must hold
_MOST_SCROLLS = 30
_MOST_MATCHES = 50  # whose properties are read, where one is enough
_OVERLAP = 2  # pixels by which neighbours may overlap, as collapsed borders do


async def expect(session: Session, step: Expect) -> Setback | None:
    locator = as_locator(step.expect)

    async def attempt() -> Setback | None:
        for _ in range(_MOST_SCROLLS):
            scene, setback = await _judge_when_still(session, step)
            if setback is None and not _claims_absence(step):
                break
            if not await actions.reveal_by_scrolling(session.tab, list(map(scene.id_of, scene.candidates(locator)))):
                break
        return setback

    setback = await session.keep_trying(step, attempt)
    if setback and _may_come_with_scrolling(step):
        scene = await session.look_at_rest([locator])
        if await session.tab.call("probe.scrollToOutlying", list(map(scene.id_of, scene.candidates(locator)))):
            return await session.keep_trying(step, attempt)
        await scroll_through(session.tab)
        return await session.try_once(attempt)
    if step.changed is False and not setback:
        return await session.keep_holding(step.timeout or _STEADY_SECONDS, attempt)
    return setback


async def _judge_when_still(session: Session, step: Expect) -> tuple[Scene, Setback | None]:
    """What holds in the middle of a short transition must still hold at its end."""
    scene = await session.look(step.locators)
    if setback := await _unmet(session, scene, step):
        return scene, setback
    locator = as_locator(step.expect)
    concerned = scene.candidates(locator) if _claims_absence(step) else scene.find(locator)
    if not await actions.wait_if_was_moving(session.tab, list(map(scene.id_of, concerned))):
        return scene, None
    scene = await session.look(step.locators)
    return scene, await _unmet(session, scene, step)


def _claims_absence(step: Expect) -> bool:
    """That cannot be told before all that might fade in has been scrolled to."""
    return step.visible is False or as_count(step.count).max is not None


def _may_come_with_scrolling(step: Expect) -> bool:
    """Content may be loaded as it comes into view. A state that our scrolling brought about would prove nothing."""
    asks_for_a_state = step.focused is not None or step.properties or as_locator(step.expect).states
    return not _claims_absence(step) and not asks_for_a_state and step.changed is None and step.order is None


async def _unmet(session: Session, scene: Scene, step: Expect) -> Setback | None:
    locator = as_locator(step.expect)
    is_denial = step.visible is False or step.focused is False
    matches = scene.find(locator, even_unexposed=is_denial)
    if setback := _denied(scene, step, matches):
        return setback
    if is_denial and not _asks_for_a_match(step):
        return None
    kept, rejected = await _sifted(session, scene, step, matches)
    if not as_count(step.count).allows(len(kept)):
        return _miscounted(scene, locator, kept, rejected)
    return _out_of_order(scene, step, kept) or await wrong_change(session, scene, step, kept)


def _denied(scene: Scene, step: Expect, matches: list[Element]) -> Setback | None:
    """ "Not visible" and "not focused" are claims about every match, and hold if there is none."""
    for element in matches:
        if step.visible is False and scene.is_visible(element):
            return Setback.of(Remark(scene, element, "is visible"))
        if step.focused is False and element in scene.focused:
            return Setback.of(Remark(scene, element, "has focus"))
    return None


def _asks_for_a_match(step: Expect) -> bool:
    conditions = (step.has_text, step.count, step.properties, step.above, step.beside, step.changed, step.order)
    return bool(step.visible or step.focused) or any(condition is not None for condition in conditions)


async def _sifted(
    session: Session, scene: Scene, step: Expect, matches: list[Element]
) -> tuple[list[Element], Setback | None]:
    """The matches that meet the step's conditions, and what is wrong with the first that does not."""
    kept, rejected = [], None
    for element in matches[:_MOST_MATCHES] if step.properties and step.count is None else matches:
        fault = _fault(scene, step, element) or await _wrong_property(session, scene, step, element)
        if fault is None:
            kept.append(element)
        elif rejected is None:
            rejected = Setback.of(Remark(scene, element, fault))
    return kept, rejected.with_focus(scene) if rejected and step.focused else rejected


def _fault(scene: Scene, step: Expect, element: Element) -> str | None:
    if (step.visible or step.above or step.beside) and not scene.is_visible(element):
        return "is not visible"
    if step.focused and element not in scene.focused:
        return "does not have focus"
    if step.has_text is not None:
        read, wanted = partial(scene.text, element, include_hidden=step.visible is False), fold(step.has_text)
        if not has_phrase(text := read(), wanted) and not has_phrase(read(at_seams=True), wanted):
            return f"shows {quoted(text)}" if text else "is not visible" if scene.is_hidden(element) else "is empty"
    return _misplaced(scene, element, step.above, "above", _is_above) or _misplaced(
        scene, element, step.beside, "beside", _is_beside
    )


def _misplaced(
    scene: Scene, element: Element, target: Target | None, relation: str, holds: Callable[[Box, Box], bool]
) -> str | None:
    if target is None:
        return None
    others = [other for other in scene.find(as_locator(target)) if scene.is_visible(other) and other != element]
    if not others:
        return f"has no visible {as_locator(target).description} to be {relation}"
    box, other_box = scene.box(element), scene.box(others[0])
    return (
        None
        if box and other_box and holds(box, other_box)
        else f"is not {relation} {element_in_words(scene, others[0])}"
    )


def _is_above(box: Box, other: Box) -> bool:
    return box.bottom <= other.top + _OVERLAP


def _is_beside(box: Box, other: Box) -> bool:
    is_level = not _is_above(box, other) and not _is_above(other, box)
    return is_level and (box.right <= other.left + _OVERLAP or other.right <= box.left + _OVERLAP)


async def _wrong_property(session: Session, scene: Scene, step: Expect, element: Element) -> str | None:
    for name, wanted in (step.properties or {}).items():
        found = await read_property(session.tab, scene.id_of(element), name)
        if found != wanted or isinstance(found, bool) != isinstance(wanted, bool):
            return f"has the {name} {json.dumps(found)[:80]}"
    return None


def _miscounted(scene: Scene, locator: Locator, kept: list[Element], rejected: Setback | None) -> Setback:
    if kept:
        places = [scene.tree.evidence(element) for element in kept[:10]]
        return Setback(f"found {len(kept)}", places)
    return rejected or nothing_matches(scene, locator)


def _out_of_order(scene: Scene, step: Expect, matches: list[Element]) -> Setback | None:
    if step.order is None:
        return None
    shown = [element for element in matches if not scene.is_hidden(element)]
    if not shown:
        return Setback("no match is visible")
    values = [value if isinstance(value := scene.value(element), str) else scene.text(element) for element in shown]
    fault = order_fault(values, descending=step.order == "descending")
    return Setback.of(Remark(scene, shown[fault[0]], fault[1])) if fault else None
