"""The steps that do something to the page."""

import json
import textwrap
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from htmleval.browser import actions
from htmleval.browser.actions import Obstacle
from htmleval.rules.locating.finder import quoted
from htmleval.rules.locating.locator import Target, as_locator
from htmleval.rules.locating.nearest import Remark, element_in_words
from htmleval.rules.stepping.language import PAGE_ENDS, Action, Answer, Click, Fill, Hover, Press, Scroll, Timed
from htmleval.rules.stepping.scene import Scene
from htmleval.rules.stepping.session import Session, Setback, nothing_matches
from htmleval.rules.stepping.targeting import Search, worth_trying

_ANY_NAME = "*"
_QUIET_SECONDS = 0.3  # for a form that must not be submitted


async def act(session: Session, step: Click | Fill | Press) -> Setback | None:
    """The answer to dialogs stands until the next action, since a page may ask a moment later."""
    tab = session.tab
    tab.dialog_answer = step.dialog.answer if isinstance(step.dialog, Answer) else step.dialog == "accept"
    if step.submits is not None:
        await tab.call("probe.watchForms()")
    if isinstance(step, Click):
        setback = await _operate(session, step, step.click, lambda id: actions.click(tab, id))
    elif isinstance(step, Fill):
        setback = await _operate(session, step, step.fill, lambda id: actions.fill(tab, id, str(step.value)))
    else:
        await actions.wait_for_rest(tab)
        await actions.press(tab, step.press)
        setback = None
    if step.submits is not None and not setback:
        setback = await _check_submission(session, step)
        await tab.call("probe.stopWatchingForms()")
    return setback


async def hover(session: Session, step: Hover) -> Setback | None:
    return await _operate(session, step, step.hover, lambda id: actions.hover(session.tab, id))


async def scroll(session: Session, step: Scroll) -> Setback | None:
    if isinstance(step.scroll, str) and step.scroll in PAGE_ENDS:
        await actions.wait_for_rest(session.tab)
        await actions.scroll(session.tab, step.scroll)
        return None
    return await _operate(session, step, step.scroll, lambda id: actions.scroll(session.tab, id))


async def _operate(
    session: Session, step: Timed, target: Target, operation: Callable[[int], Awaitable[Obstacle | None]]
) -> Setback | None:
    locator = as_locator(target)
    search = Search(session, locator)
    is_done = False

    async def attempt() -> Setback | None:
        nonlocal is_done
        if is_done:  # it led to another page
            return None
        scene = await search.look()
        matches = scene.find(locator)
        if all(map(scene.is_hidden, matches)):
            await actions.reveal_by_scrolling(session.tab, list(map(scene.id_of, scene.candidates(locator))))
        if not matches:
            return nothing_matches(scene, locator)
        for element in worth_trying(scene, locator, matches):
            obstacle = await operation(scene.id_of(element))
            if is_done := obstacle is None:
                break
        if obstacle is None:
            return None
        await search.hover_around(scene, [element])  # for the next attempt
        return Setback.of(Remark(scene, element, _in_words(scene, obstacle)))

    return await session.keep_trying(step, attempt)


def _in_words(scene: Scene, obstacle: Obstacle) -> str:
    covers = scene.elements([] if obstacle.cover is None else [obstacle.cover])
    return " by ".join([obstacle.predicate, *(element_in_words(scene, cover) for cover in covers)])


async def _check_submission(session: Session, step: Action) -> Setback | None:
    async def attempt() -> Setback | None:
        fields = await session.tab.call("probe.submittedFields()")
        if step.submits is False:
            return None if fields is None else Setback("a form was submitted")
        if fields is None:
            return _not_submitted(await session.tab.call("probe.refusedField()"))
        return _wrong_field(fields, step.submits) if isinstance(step.submits, Mapping) else None

    if step.submits is False:
        return await session.keep_holding(step.timeout or _QUIET_SECONDS, attempt)
    return await session.keep_trying(step, attempt)


def _not_submitted(refused: list[str] | None) -> Setback:
    """`refused` is the name of the first field that the browser found invalid, and its message."""
    if not refused:
        return Setback("no form was submitted")
    name, message = refused
    field = f"the field {quoted(name)}" if name else "a field"
    return Setback(f"no form was submitted, as the browser says of {field}: {quoted(message or '')}")


def _wrong_field(fields: list[list[str]], wanted: Mapping[str, Any]) -> Setback | None:
    for name, value in wanted.items():
        sent = [text.replace("\r\n", "\n") for field, text in fields if name in (field, _ANY_NAME)]
        if name == _ANY_NAME and not isinstance(value, bool):
            if lacking := [text for text in _texts(value) if text not in sent]:
                return Setback(f"the form sent no field with the value {quoted(lacking[0])}")
            continue
        if _is_as_wanted(sent, value):
            continue
        if sent:
            return Setback(
                f"the form sent {name} as {json.dumps(sent if sent[1:] else sent[0], ensure_ascii=False)[:80]}"
            )
        names = ", ".join(dict.fromkeys(field for field, _ in fields))
        others = textwrap.shorten(names, 80, placeholder=" …") or "none at all"
        return Setback(f"the form sent no field named {name}, but {others}")
    return None


def _is_as_wanted(sent: list[str], wanted: object) -> bool:
    """True stands for any value, and false or null for none."""
    if isinstance(wanted, bool) or wanted is None:
        return bool(sent) == bool(wanted)
    return sent == _texts(wanted)


def _texts(wanted: object) -> list[str]:
    return [str(value) for value in (wanted if isinstance(wanted, list) else [wanted])]
