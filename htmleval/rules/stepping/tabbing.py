"""`tabOrder`: the Tab key reaches some elements in order."""

from htmleval.artifact.html.snapshot import Sight
from htmleval.browser import actions
from htmleval.rules.stepping.language import TabOrder
from htmleval.rules.stepping.scene import Scene
from htmleval.rules.stepping.session import Session, Setback

_MOST_TABS = 200
_MOST_RETURNS = 8  # to one element before Tab is going round and round; a date field alone takes several presses


async def tab_order(session: Session, step: TabOrder) -> Setback | None:
    """Other stops may come between. The first may have focus already. Only a repeat may lie past the page's end."""
    wanted = step.locators
    names = [locator.description for locator in wanted]

    def has_focus(scene: Scene, index: int) -> bool:
        return not set(scene.focused).isdisjoint(scene.find(wanted[index]))

    await actions.wait_for_rest(session.tab)
    scene = await session.look_at_rest(wanted, Sight.PUT_AWAY)
    reached = int(has_focus(scene, 0))
    began_midway = _stop(scene) is not None
    stops: list[int | None] = []
    while reached < len(wanted) and len(stops) < _MOST_TABS:
        before = _stop(scene)
        await actions.press_tab(session.tab)
        scene = await session.look_at_rest(wanted, Sight.PUT_AWAY)
        here = _stop(scene)
        if has_focus(scene, reached):
            reached += 1
            stops.clear()
            continue
        if reached and here is None and names[reached] not in names[:reached]:
            return Setback(f"Tab leaves the page after {names[reached - 1]}, without reaching {names[reached]}")
        if here != before and (reached or not began_midway):
            for later in range(reached + 1, len(wanted)):
                if has_focus(scene, later):
                    return Setback(f"Tab reaches {names[later]} before {names[reached]}").with_focus(scene)
        stops.append(here)
        if stops.count(here) > _MOST_RETURNS:
            break
    return Setback(f"Tab never reaches {names[reached]}").with_focus(scene) if reached < len(wanted) else None


def _stop(scene: Scene) -> int | None:
    """The id of the element with focus, unless focus has left the page."""
    return scene.id_of(scene.focused[-1]) if scene.focused and scene.focused[-1].tag != "body" else None
