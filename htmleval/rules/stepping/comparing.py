"""`remember` and `changed`: what the matches show now, beside what they showed earlier."""

from htmleval.artifact.html.tree import Element
from htmleval.browser.pictures import picture_digest
from htmleval.rules.locating.finder import quoted
from htmleval.rules.locating.locator import as_locator
from htmleval.rules.stepping.language import Expect, Remember, memory_key
from htmleval.rules.stepping.scene import Scene
from htmleval.rules.stepping.session import Session, Setback, nothing_matches

_TICKS: dict[object, str] = {True: "[x]", False: "[ ]"}


async def remember(session: Session, step: Remember) -> Setback | None:
    locator = as_locator(step.remember)

    async def attempt() -> Setback | None:
        scene = await session.look([locator])
        matches = scene.find(locator)
        session.memory[memory_key(step.remember)] = await _readings(session, scene, matches)
        return None if matches else nothing_matches(scene, locator)

    return await session.keep_trying(step, attempt)


async def wrong_change(session: Session, scene: Scene, step: Expect, matches: list[Element]) -> Setback | None:
    if step.changed is None:
        return None
    before, now = session.memory.get(memory_key(step.expect), []), await _readings(session, scene, matches)
    if (before != now) == step.changed:
        return None
    places = [scene.tree.evidence(element) for element in matches[:1]]
    if matches and all(element.tag == "canvas" for element in matches):
        return Setback("its picture is still the same" if step.changed else "its picture changed", places)
    if step.changed:
        return Setback(f"it is still {quoted(', '.join(now))}", places)
    return Setback(f"it changed {_difference(', '.join(before), ', '.join(now))}", places)


async def _readings(session: Session, scene: Scene, matches: list[Element]) -> list[str]:
    """One for each match that is not hidden."""
    return [await _reading(session, scene, element) for element in matches if not scene.is_hidden(element)]


async def _reading(session: Session, scene: Scene, element: Element) -> str:
    """Its text and what the fields in it hold. A canvas has only its picture."""
    if element.tag == "canvas":
        return f"[picture {await picture_digest(session.tab, scene.id_of(element))}]"
    held = (scene.value(part) for part in (element, *element.select("*")))
    values = [_TICKS.get(value, str(value)) for value in held if value is not None]
    return " ".join([scene.text(element), *values]).strip()


def _difference(before: str, now: str) -> str:
    """From a little before where they part, since a long text often changes only at its end."""
    same = next((index for index, pair in enumerate(zip(before, now, strict=False)) if pair[0] != pair[1]), None)
    start = max(0, (min(len(before), len(now)) if same is None else same) - 20)
    cut = "…" if start else ""
    return f"from {quoted(cut + before[start:])} to {quoted(cut + now[start:])}"
