"""Taking a `steps` rule's steps as a user would."""

import asyncio
import contextlib
import json
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, NamedTuple

from playwright.async_api import Error, Locator
from playwright.async_api import TimeoutError as GaveUp

from htmleval.artifact.reader import fold
from htmleval.engines.browser.tab import Tab
from htmleval.errors import CheckError
from htmleval.verdict import Evidence

Step = Mapping[str, Any]
_PATIENCE_SECONDS = 2
_MOST_TABS = 200
_MOST_MATCHES = 50


class Setback(NamedTuple):
    cause: str
    element: Locator | None = None
    about_focus: bool = False


async def take_steps(tab: Tab, steps: Sequence[Step]) -> tuple[int, str, list[Evidence]] | None:
    """The number, cause and evidence of the first step that fails."""
    tab.is_in_use = True
    for number, step in enumerate(steps, 1):
        patience = step.get("timeout", tab.options.get("timeout", _PATIENCE_SECONDS))
        action = next(action for key, action in _ACTIONS.items() if key in step)
        await tab.finish_loading()
        was_here = tab.left_for is None
        limit = patience + (max(tab.seconds, 20) if "tabOrder" in step else min(tab.seconds, 3))
        setback = await tab.limited(action(tab, step, patience), limit) if was_here else None
        if not was_here or (tab.left_for is not None and ("expect" in step or "tabOrder" in step)):
            setback = Setback(f"the page navigated away, to {tab.left_for}")
        if setback:
            evidence = await _evidence(tab, setback)  # which also tells a frozen page from a wrong one
            await tab.save_screenshot(f"step-{number}")
            return number, setback.cause, evidence
    await tab.finish_loading()
    await tab.call("0")
    return None


async def _evidence(tab: Tab, setback: Setback) -> list[Evidence]:
    if setback.element:
        with contextlib.suppress(Error):
            await tab.limited(setback.element.dispatch_event("htmleval-pick", timeout=500))
    picked, focused = await tab.call("[probe.takePicked(), probe.focused()]")
    places = [tab.evidence(picked)] if picked else []
    return places + ([tab.evidence(focused, "focus is here")] if setback.about_focus and focused else [])


def _find(tab: Tab, selector: str) -> Locator:
    return tab.page.locator(f"css={selector}")


async def _operate(tab: Tab, selector: str, operation: Callable[[Locator], Awaitable[object]]) -> Setback | None:
    """On the first match that a user can see."""
    matches = _find(tab, selector)
    try:
        await operation(matches.filter(visible=True).first)
    except GaveUp:
        if not await matches.count():
            return Setback("nothing matches")
        return Setback("it is hidden, disabled or covered", matches.first)
    except Error as error:
        if "Element is not an" not in error.message and "cannot be filled" not in error.message:
            raise
        return Setback("it is not a field that takes text", matches.first)
    await _let_the_page_react(tab)
    return None


async def _let_the_page_react(tab: Tab) -> None:
    """Long enough for `close` events and a form's submission, which come a frame later."""
    with contextlib.suppress(Error):  # a link within the site replaces the document
        await tab.call("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 20)))")


async def _click(tab: Tab, step: Step, patience: float) -> Setback | None:
    return await _operate(tab, step["click"], lambda element: element.click(timeout=patience * 1000))


async def _fill(tab: Tab, step: Step, patience: float) -> Setback | None:
    async def fill(element: Locator) -> None:
        await element.wait_for(timeout=patience * 1000)
        if await element.and_(_find(tab, "select")).count():
            await element.select_option(str(step["value"]), timeout=patience * 1000)
        else:
            await element.fill(str(step["value"]), timeout=patience * 1000)

    return await _operate(tab, step["fill"], fill)


async def _press(tab: Tab, step: Step, patience: float) -> None:
    try:
        await tab.page.keyboard.press(step["press"])
    except Error as error:
        if "Unknown key" in error.message:
            raise CheckError(f"{step['press']} is not a key. Use names such as Enter, Escape or Shift+Tab") from None
        raise
    await _let_the_page_react(tab)


async def _has_focus(tab: Tab, element: Locator) -> bool:
    return await element.and_(_find(tab, ":focus")).count() > 0


async def _tab_order(tab: Tab, step: Step, patience: float) -> Setback | None:
    """Other stops may come between. The first may have focus already. Only a repeat may lie past the page's end."""
    names = step["tabOrder"]
    wanted = [_find(tab, selector) for selector in names]
    reached = int(await _has_focus(tab, wanted[0]))
    began_midway, here = await tab.call("[probe.isFocusOnPage(), probe.focused()]")
    seen: list[object] = []
    while reached < len(wanted) and len(seen) < _MOST_TABS:
        await tab.page.keyboard.press("Tab")
        before, (is_on_page, here) = here, await tab.call("[probe.isFocusOnPage(), probe.focused()]")
        if await _has_focus(tab, wanted[reached]):
            reached += 1
            seen.clear()
            continue
        if reached and not is_on_page and names[reached] not in names[:reached]:
            return Setback(f"Tab leaves the page after {names[reached - 1]}, without reaching {names[reached]}")
        if here != before and (reached or not began_midway):
            for later in range(reached + 1, len(wanted)):
                if await _has_focus(tab, wanted[later]):
                    return Setback(f"Tab reaches {names[later]} before {names[reached]}", None, True)
        seen.append(here)
        if seen.count(seen[-1]) > 8:  # round and round; a date field alone takes several presses
            break
    return Setback(f"Tab never reaches {names[reached]}", None, True) if reached < len(wanted) else None


async def _expect(tab: Tab, step: Step, patience: float) -> Setback | None:
    deadline = time.monotonic() + patience
    while True:
        try:
            setback = await _unmet(tab, step)
        except (Error, CheckError):
            if not tab.is_loading:
                raise
        if tab.is_loading:  # what was seen belongs to a page that is going, or to half of the next
            await tab.finish_loading()
        elif not setback or time.monotonic() >= deadline or tab.left_for is not None:
            return setback
        await asyncio.sleep(0.05)


async def _unmet(tab: Tab, step: Step) -> Setback | None:
    matches = _find(tab, step["expect"])
    # "Not visible" and "not focused" are claims about every match, and hold if there is none.
    denied = [key for key in ("visible", "focused") if step.get(key) is False]
    wants = {
        key: step[key] for key in ("visible", "focused", "hasText", "property") if key in step and key not in denied
    }
    if "visible" in denied:
        for element in await matches.filter(visible=True).all():
            try:
                if await _is_shown(tab, element):
                    return Setback("it is visible", element)
            except GaveUp:
                return Setback("it keeps changing")
    if "focused" in denied and await _has_focus(tab, matches):
        return Setback("it has focus", None, True)
    if denied and not wants and "count" not in step:
        return None
    found = total = await matches.count()
    objections = []
    if wants:
        for index in range(total if "count" in step else min(total, _MOST_MATCHES)):
            objections.append(await _objection(tab, matches.nth(index), wants, shown_only="visible" not in denied))
        found = objections.count(None)
    count = step.get("count", {"min": 1})
    least, most = (count.get("min", 0), count.get("max", found)) if isinstance(count, dict) else (count, count)
    if least <= found <= most:
        return None
    first = next(filter(None, objections), None)
    return (
        first
        if first and not found
        else Setback(f"{found} match" if total else "nothing matches", matches.first if total else None)
    )


async def _ask(tab: Tab, element: Locator, question: str) -> Any:
    await element.dispatch_event("htmleval-pick", timeout=1000)
    return await tab.call(question)


async def _is_shown(tab: Tab, element: Locator, *, to_the_eye: bool = True) -> bool:
    """What is hidden only to the eye still reaches a screen reader."""
    question = f"probe.pickedIsPutAway({str(to_the_eye).lower()})"
    return await element.is_visible() and not await _ask(tab, element, question)


async def _objection(tab: Tab, element: Locator, wants: Step, *, shown_only: bool) -> Setback | None:
    try:
        must_show = wants.get("visible") or ("hasText" in wants and shown_only)
        if must_show and not await _is_shown(tab, element, to_the_eye=bool(wants.get("visible"))):
            return Setback("it is not visible", element)
        if wants.get("focused") and not await _has_focus(tab, element):
            return Setback("it does not have focus", element, True)
        if "hasText" in wants:
            text = fold(await _ask(tab, element, f"probe.pickedText({json.dumps(shown_only)})"))
            if fold(wants["hasText"]) not in text:
                return Setback(f'its text is "{text[:80]}"', element)
        for name, value in wants.get("property", {}).items():
            found = await element.evaluate("(element, name) => element[name]", name, timeout=500)
            if found != value or isinstance(found, bool) != isinstance(value, bool):
                return Setback(f"its {name} is {json.dumps(found, default=str)[:80]}", element)
    except GaveUp:
        return Setback("it was removed")
    return None


_ACTIONS: dict[str, Callable[[Tab, Step, float], Awaitable[Setback | None]]] = {
    "click": _click,
    "fill": _fill,
    "press": _press,
    "tabOrder": _tab_order,
    "expect": _expect,
}
