"""Taking steps one after another, until one fails."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import assert_never

from htmleval.artifact.html.snapshot import Sight
from htmleval.browser.health import has_late_faults
from htmleval.count import as_count
from htmleval.limits import MAX_EVIDENCE
from htmleval.rules import Outcome, failed, passed
from htmleval.rules.locating.locator import as_locator
from htmleval.rules.locating.nearest import element_in_words
from htmleval.rules.stepping.acting import act, hover, scroll
from htmleval.rules.stepping.comparing import remember
from htmleval.rules.stepping.expecting import expect
from htmleval.rules.stepping.language import (
    Assert,
    Click,
    Each,
    Expect,
    Fill,
    Hover,
    Press,
    Reload,
    Remember,
    Scroll,
    Step,
    TabOrder,
    asserts_health,
    flattened,
)
from htmleval.rules.stepping.session import Session, Setback, Turn, nothing_matches
from htmleval.rules.stepping.tabbing import tab_order


class _Undecided(Exception):
    """The rule of an `assert` neither holds nor fails, and so nor do the steps."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


async def take_steps(session: Session, steps: Sequence[Step]) -> Outcome:
    if not asserts_health(steps):
        return await _outcome(session, steps)
    await session.tab.watch_for_loops()
    outcome = await _outcome(session, steps)
    session.tab.check_loaded()  # the rule of an `assert` may have met a loop
    return outcome


async def _outcome(session: Session, steps: Sequence[Step]) -> Outcome:
    tab = session.tab
    tab.is_in_use = True
    try:
        failure = await _first_failure(session, steps) or await _late_failure(session, steps)
    except _Undecided as undecided:
        return undecided.outcome
    await tab.finish_loading()
    await tab.call("0")  # which tells a frozen page from one that is right or wrong
    if failure is None:
        return passed()
    number, setback = failure
    await tab.save_screenshot(f"step-{number}")
    return failed(setback.cause, setback.evidence)


async def _first_failure(session: Session, steps: Sequence[Step]) -> tuple[int, Setback] | None:
    tab = session.tab
    for number, step in enumerate(steps, 1):
        await tab.finish_loading()
        was_here = tab.left_for is None
        setback = await _take(session, step) if was_here else None
        # An action may lead away, and be the last step. What is seen after that proves nothing.
        if tab.left_for is not None and not (was_here and isinstance(step, Click | Fill | Press | Each)):
            setback = Setback(f"the page navigated away, to {tab.left_for}")
        if setback:
            return _failure(number, step, setback)
    return None


async def _late_failure(session: Session, steps: Sequence[Step]) -> tuple[int, Setback] | None:
    """Timers get their time only after the last step, so that no step sees it pass. Then health is asked again."""
    for number, step in reversed(list(enumerate(steps, 1))):
        for inner, _ in reversed(list(flattened([step]))):
            if not isinstance(inner, Assert | Expect | Remember | Each):
                return None  # what an action causes is no matter for an `assert` before it
            if isinstance(inner, Assert) and asserts_health([inner]):
                setback = await _assert(session, inner) if await has_late_faults(session.tab) else None
                return _failure(number, step, setback) if setback else None
    return None


def _failure(number: int, step: Step, setback: Setback) -> tuple[int, Setback]:
    shown = f"each {as_locator(step.each).description}" if isinstance(step, Each) else step
    return number, setback._replace(cause=f"step {number} ({shown}): {setback.cause}")


async def _take(session: Session, step: Step) -> Setback | None:
    match step:
        case Click() | Fill() | Press():
            return await act(session, step)
        case Hover():
            return await hover(session, step)
        case Scroll():
            return await scroll(session, step)
        case Reload():
            await session.tab.reload()
            return None
        case TabOrder():
            return await tab_order(session, step)
        case Remember():
            return await remember(session, step)
        case Expect():
            return await expect(session, step)
        case Assert():
            return await _assert(session, step)
        case Each():
            return await _each(session, step)
    assert_never(step)


async def _assert(session: Session, step: Assert) -> Setback | None:
    async def attempt() -> Setback | None:
        outcome = await session.evaluate(step.rule)
        if outcome.status == "fail":
            return Setback(outcome.message, list(islice(outcome.evidence, MAX_EVIDENCE)))
        if outcome.status != "pass":
            raise _Undecided(outcome)
        return None

    return await (session.keep_trying(step, attempt) if step.timeout else attempt())


async def _each(session: Session, step: Each) -> Setback | None:
    locator = as_locator(step.each)
    ids: list[int] = []

    async def gather() -> Setback | None:
        scene = await session.look([locator], Sight.PUT_AWAY)
        ids[:] = map(scene.id_of, scene.find(locator))
        if as_count(step.count).allows(len(ids)):
            return None
        return Setback(f"expected {as_count(step.count)}, found {len(ids)}") if ids else nothing_matches(scene, locator)

    if setback := await session.keep_trying(step, gather):
        return setback
    for index, id in enumerate(ids):
        scene = await session.look_at_rest([locator], Sight.PUT_AWAY)
        # Where the page has drawn its matches anew, those still to come are the last of them.
        matches, remaining = scene.find(locator), len(ids) - index
        turn = scene.elements([id]) or (matches[-remaining:] if len(matches) >= remaining else [])
        if not turn:
            return Setback(f"match {index + 1} of {len(ids)} is gone")
        inner = replace(
            session, turn=Turn(scene.id_of(turn[0]), locator, list(map(scene.id_of, matches)), session.turn)
        )
        if failure := await _first_failure(inner, step.steps):
            cause = f"for {element_in_words(scene, turn[0])}, {index + 1} of {len(ids)}, {failure[1].cause}"
            return Setback(cause, failure[1].evidence or [scene.tree.evidence(turn[0])])
    return None
