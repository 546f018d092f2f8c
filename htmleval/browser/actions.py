"""What a hand does to a page, with real mouse and key events. Elements are named by their id in a snapshot."""

import contextlib
import re
from typing import NamedTuple

from playwright.async_api import Error

from htmleval.browser.keys import keys_of
from htmleval.browser.tab import Tab
from htmleval.errors import CheckError
from htmleval.verdict import Json

_MOST_KEYS = 60  # of a longer text, the start is pasted
_MOST_SCROLLS = 20
# By the names that the probe gives them.
_OBSTACLES = {
    "bad value": "does not take that value",
    "covered": "is covered",
    "cut off": "is where a visitor cannot scroll",
    "disabled": "is disabled",
    "hidden": "is hidden",
    "moving": "moves away from the mouse",
    "no field": "is not a field that takes text",
    "no focus": "cannot take focus",
    "no option": "has no such option to pick",
    "read-only": "is read-only",
    "removed": "was removed",
    "transparent": "is transparent",
    "unreachable": "is out of the mouse's reach",
}


class Obstacle(NamedTuple):
    """Why an element cannot be used just now."""

    predicate: str
    cover: int | None = None  # what lies over it


def _obstacle(answer: Json) -> Obstacle | None:
    return Obstacle(_OBSTACLES[answer["obstacle"]], answer.get("cover")) if "obstacle" in answer else None


async def hover(tab: Tab, element: int) -> Obstacle | None:
    if obstacle := await _point_at(tab, element):
        return obstacle
    await _let_the_page_react(tab)
    return None


async def click(tab: Tab, element: int) -> Obstacle | None:
    """It aims twice, since the mouse's arrival may reveal the element, move it or cover it."""
    if obstacle := await _point_at(tab, element):
        return obstacle
    spot = await tab.call("probe.aim", element, True)
    if obstacle := _obstacle(spot):
        return obstacle
    if spot["isOnCanvas"]:
        await _hold_the_button(tab, spot)
    else:  # at once, before a script can move the element
        await tab.limited(tab.page.mouse.click(spot["x"], spot["y"]))
    if await _ask_if_still_here(tab, "probe.endAim()"):
        return Obstacle(_OBSTACLES["moving"])
    await _let_the_page_react(tab)
    return None


async def _hold_the_button(tab: Tab, spot: Json) -> None:
    mouse = tab.page.mouse
    await tab.limited(mouse.move(spot["x"], spot["y"]))
    await tab.limited(mouse.down())
    try:
        await _hold(tab)
    finally:
        await tab.limited(mouse.up())


async def _point_at(tab: Tab, element: int) -> Obstacle | None:
    spot = await tab.call("probe.aim", element, False)
    if "x" in spot:
        await tab.limited(tab.page.mouse.move(spot["x"], spot["y"]))
    return _obstacle(spot)


async def fill(tab: Tab, element: int, value: str) -> Obstacle | None:
    answer = await tab.call("probe.beginFill", element, value)
    for spot in answer.get("waysIn", ()):  # stand-ins, which may give the field focus when they are clicked
        await tab.limited(tab.page.mouse.click(spot["x"], spot["y"]))
        answer = await tab.call("probe.beginFill", element, value)
        if "waysIn" not in answer:
            break
    if obstacle := _obstacle(answer):
        return obstacle
    if answer.get("wantsKeys"):
        await _type_over_selection(tab, value)
    await _let_the_page_react(tab)
    return None


async def _type_over_selection(tab: Tab, text: str) -> None:
    keyboard = tab.page.keyboard
    if not text:
        await tab.limited(keyboard.press("Delete"))
    if pasted := text[:-_MOST_KEYS]:
        await tab.limited(keyboard.insert_text(pasted))
    for character in re.sub("\r\n?", "\n", text[-_MOST_KEYS:]):
        # As keys, these two would send the form or leave the field.
        await tab.limited(keyboard.insert_text(character) if character in "\n\t" else keyboard.type(character))


async def press(tab: Tab, chord: str) -> None:
    """One key, or several at once, such as Shift+Tab."""
    keyboard = tab.page.keyboard
    try:
        async with contextlib.AsyncExitStack() as held:
            for key in keys_of(chord):
                await tab.limited(keyboard.down(key))
                held.push_async_callback(lambda key: tab.limited(keyboard.up(key)), key)
            await _hold(tab)
    except Error as error:
        if "Unknown key" in error.message:  # Playwright has one class for all its errors
            raise CheckError(
                f"{chord} is not a key. Use names such as Enter, ArrowUp, Shift+Tab or Control+k"
            ) from None
        raise
    await _let_the_page_react(tab)


async def press_tab(tab: Tab) -> None:
    """It is not held, since a walk through a page may take hundreds."""
    await tab.limited(tab.page.keyboard.press("Tab"))
    await _let_the_page_react(tab)


async def scroll(tab: Tab, place: int | str) -> Obstacle | None:
    """To an element, or to the "top" or "bottom"."""
    obstacle = _obstacle(await tab.call("probe.scrollToPlace", place))
    await _let_the_page_react(tab)
    return obstacle


async def reveal_by_scrolling(tab: Tab, elements: list[int]) -> bool:
    """Scroll until another part of them fades in. If none does, the page is left where it was."""
    for _ in range(_MOST_SCROLLS if elements else 0):
        is_revealed = await tab.call("probe.scrollToUnrevealed", elements)
        if is_revealed is not False:
            return bool(is_revealed)
    return False


async def wait_for_rest(tab: Tab) -> None:
    """Until what is opening or closing has done so. Many a widget ignores the mouse and the keys before that."""
    await _ask_if_still_here(tab, "probe.waitForRest()")


async def wait_if_was_moving(tab: Tab, elements: list[int] | None = None) -> bool:
    """Whether the last look caught these elements, or else any, in a short motion, which has now ended."""
    return bool(await tab.call("probe.waitIfWasMoving", elements))


async def _hold(tab: Tab) -> None:
    """As long as a finger does. A game looks once a frame, or on a timer, at which keys and buttons are down."""
    await _wait_past_a_frame(tab, milliseconds=50)


async def _let_the_page_react(tab: Tab) -> None:
    """Long enough for `close` events, observers and a form's submission, which come a frame later."""
    await _wait_past_a_frame(tab, milliseconds=20)


async def _wait_past_a_frame(tab: Tab, milliseconds: int) -> None:
    waiting = f"new Promise((done) => requestAnimationFrame(() => setTimeout(done, {milliseconds})))"
    await _ask_if_still_here(tab, waiting)


async def _ask_if_still_here(tab: Tab, expression: str) -> object:
    with contextlib.suppress(Error):  # a link within the site replaces the document
        return await tab.call(expression)
    return None
