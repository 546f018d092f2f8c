"""Waiting until a page has finished loading and drawing itself."""

from typing import TYPE_CHECKING

from htmleval.errors import CheckError

if TYPE_CHECKING:
    from htmleval.browser.tab import Tab

# Some pages never stop changing, never stop asking for data, or use a tag that nothing defines.
_SECONDS_FOR_CHANGES = 1.5
_SECONDS_FOR_DATA = 5
_SECONDS_FOR_DEFINITIONS = 1.5


async def settle(tab: Tab) -> None:
    """Until no request is in flight, the custom elements are defined and the DOM has been still for a moment."""
    traffic, clock = tab.traffic, tab.clock
    for_code, for_data = clock.deadline(tab.seconds), clock.deadline(_SECONDS_FOR_DATA)
    for_changes, for_definitions = clock.deadline(_SECONDS_FOR_CHANGES), clock.deadline(_SECONDS_FOR_DEFINITIONS)
    while True:
        code_before, all_before = traffic.code_answered, traffic.answered
        is_still, undefined = await tab.call("probe.waitUntilStill()")
        tab.check_loaded()
        if traffic.is_fetching_code or traffic.code_answered > code_before:
            if for_code.has_passed():
                raise CheckError(
                    f"the page was still asking for scripts or stylesheets after {tab.seconds:g} s. "
                    'If it is only slow, raise "timeout"'
                )
            for_changes = clock.deadline(_SECONDS_FOR_CHANGES)
            for_definitions = clock.deadline(_SECONDS_FOR_DEFINITIONS)
            continue
        awaits_data = (traffic.in_flight or traffic.answered > all_before) and not for_data.has_passed()
        awaits_changes = not is_still and not for_changes.has_passed()
        awaits_definitions = set(undefined) - tab.never_defined and not for_definitions.has_passed()
        if not (awaits_data or awaits_changes or awaits_definitions):
            break
    if undefined:
        tab.never_defined.update(undefined)
        tab.note(f"no script defined {', '.join(f'<{name}>' for name in undefined[:5])}")
    for url in traffic.in_flight[:1]:
        tab.note(f"the page was judged while it waited for {url}")
    await tab.call("probe.finishAnimations()")


async def scroll_through(tab: Tab) -> None:
    """Let the page load and reveal what it would for a visitor who reads it to the end."""
    answered = tab.traffic.answered
    has_reacted = await tab.call("probe.scrollThrough()")
    if has_reacted or tab.traffic.in_flight or tab.traffic.answered > answered:
        await tab.settle()
