"""`"rendered": true`: a rule judges the live DOM in place of the markup."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from htmleval.apps.hosting import is_page
from htmleval.artifact import Artifact, Document
from htmleval.browser.options import BrowserOptions
from htmleval.options import option, options
from htmleval.rules import Context, Kind, Need, Outcome
from htmleval.rules.browsing import NO_PAGE, browse, pages

if TYPE_CHECKING:
    from htmleval.browser.tab import Tab


@options
class Rendering(BrowserOptions):
    """The options that a kind gains by being `can_be_rendered`."""

    rendered: bool = option("Judge the live DOM, after scripts and stylesheets.")

    def check(self, kind: Kind, artifact: Artifact, context: Context) -> Outcome:
        names = pages(artifact, context)
        if not names:
            return NO_PAGE
        asks_for_roles = Need.ROLES in kind.needs or any(Need.ROLES in child.needs for child in kind.children)

        def load(name: str) -> Document | None:
            """Any page, since a rule inside may have `files` of its own."""
            if name not in names and not is_page(artifact, name):
                return artifact.load(name)
            job = partial(_live, asks_for_roles)
            return context.once(
                (Rendering, name, self.look, asks_for_roles), lambda: browse(name, artifact, context, kind, self, job)
            )

        return kind.check(replace(artifact, scope=names, load=load), context)


async def _live(asks_for_roles: bool, tab: Tab) -> Document:
    from htmleval.artifact.html.rendered import RenderedPage
    from htmleval.browser.snapshot import take_snapshot

    return RenderedPage(tab.site.page, await take_snapshot(tab, accessibility=asks_for_roles))
