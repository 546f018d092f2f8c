"""What `axe`, `steps` and `"rendered": true` share: opening an artifact's pages in the browser."""

import hashlib
import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from htmleval.artifact import Artifact, Document, Page
from htmleval.errors import MAX_NESTING, MAX_RENDERED_NODES, CheckError, require_extra
from htmleval.rules.base import Check, Context, Outcome, Setup, Spec

if TYPE_CHECKING:
    from htmleval.engines.browser.tab import Tab

T = TypeVar("T")
NO_PAGE = Outcome("unmatched", "there is no page to open in the browser")
_LOOK = ("viewport", "colorScheme", "reducedMotion")


def pages(artifact: Artifact) -> dict[str, Page]:
    found = {name: artifact.load(name) for name in artifact.scope if not (artifact.is_folder and name.endswith(".svg"))}
    return {name: getattr(page, "original", page) for name, page in found.items() if isinstance(page, Page)}


def browse(
    name: str, artifact: Artifact, context: Context, spec: Spec, setup: Setup, job: Callable[["Tab"], Awaitable[T]]
) -> T:
    require_extra("browser", "playwright.async_api", error=CheckError)
    from htmleval.engines.browser.site import Site
    from htmleval.engines.browser.tab import visit

    folder = artifact.path if artifact.is_folder or not artifact.path else artifact.path.absolute().parent
    site = Site(pages(artifact)[name], name, folder, setup.assets, setup.root, setup.own_files)
    stem = None
    if context.settings.screenshots:
        parts = [context.eval_id, artifact.name, name, spec["id"]]
        readable = re.sub(r"[^\w-]+", "-", f"{context.eval_id}-{name}-{spec['id']}", flags=re.ASCII)[:100]
        stem = context.settings.screenshots / f"{readable}-{hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:6]}"
    result, notes = visit(site, spec, stem, job)
    context.notes += [f"{name}: {note}" for note in notes] if artifact.is_folder else notes
    return result


def rendered(check: Check, spec: Spec, setup: Setup) -> Check:
    """The same check, on the live DOM."""
    look = json.dumps([spec.get(option) for option in _LOOK])

    def run(artifact: Artifact, context: Context) -> Outcome:
        from htmleval.artifact.rendered import RenderedPage

        live: dict[str, Document] = {}
        for name, page in pages(artifact).items():
            if (name, look) not in context.rendered:
                snapshot = browse(name, artifact, context, spec, setup, _snapshot)
                context.rendered[name, look] = RenderedPage(page, snapshot)
            live[name] = context.rendered[name, look]
        if not live:
            return NO_PAGE
        return check.run(
            replace(artifact, scope=list(live), load=lambda name: live.get(name) or artifact.load(name)), context
        )

    return check._replace(run=run, wants=f"{check.wants}, once rendered", needs_markup=True)


async def _snapshot(tab: "Tab") -> Any:
    rows = json.loads(await tab.call(f"JSON.stringify(probe.snapshot({MAX_RENDERED_NODES}))"))
    depths: list[int] = []
    for parent, *_ in rows:
        depths.append(depths[parent] + 1 if parent >= 0 else 1)
    if len(rows) > MAX_RENDERED_NODES or max(depths, default=0) > MAX_NESTING + 1:
        raise CheckError(f"the rendered page has over {MAX_RENDERED_NODES:,} nodes, or nests over {MAX_NESTING} deep")
    return rows
