"""Steps as a job for `browse`. What takes them is imported only once there is a tab."""

from typing import TYPE_CHECKING

from htmleval.artifact import Artifact
from htmleval.rules import Context, Outcome
from htmleval.rules.stepping.language import Step

if TYPE_CHECKING:
    from htmleval.browser.tab import Tab


async def take_steps_on(tab: Tab, steps: tuple[Step, ...], artifact: Artifact, context: Context) -> Outcome:
    from htmleval.rules.on_tab import on_tab
    from htmleval.rules.stepping.running import take_steps
    from htmleval.rules.stepping.session import Session

    return await take_steps(Session(tab, lambda rule: on_tab(tab, rule, artifact, context)), steps)
