"""Running a rule against a tab as it is at this moment, for the step `assert`."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from htmleval.artifact import Artifact
from htmleval.rules import Context, Outcome, Rule, evaluate
from htmleval.rules.browsing import pages
from htmleval.rules.rendering import Rendering

if TYPE_CHECKING:
    from htmleval.browser.tab import Tab


async def on_tab(tab: Tab, rule: Rule, artifact: Artifact, context: Context) -> Outcome:
    """Rules are not asynchronous, so this one runs in a thread and sends its jobs back to the browser's loop."""
    await tab.settle()
    loop = asyncio.get_running_loop()

    def use_tab[T](job: Callable[[Tab], Awaitable[T]]) -> T:
        async def do() -> T:
            return await job(tab)

        return asyncio.run_coroutine_threadsafe(do(), loop).result()

    if rule.kind.can_be_rendered and not rule.rendering:
        rule = replace(rule, rendering=Rendering(rendered=True))
    names = pages(artifact, context)
    if len(names) > 1:  # each would stand for the same tab
        artifact = artifact.narrowed([tab.site.entry if tab.site.entry in names else names[0]])
    return await asyncio.to_thread(evaluate, rule, artifact, context.on_open_tab(use_tab))
