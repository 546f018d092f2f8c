"""Opening an artifact's pages in the browser."""

import hashlib
import json
import re
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from htmleval.apps.failure import AppFailure
from htmleval.apps.options import App, AppOptions
from htmleval.artifact import Artifact
from htmleval.browser.options import BrowserOptions
from htmleval.rules import Context, Kind, Outcome, Setup
from htmleval.verdict import Screenshot

if TYPE_CHECKING:
    from htmleval.apps.launching import Launcher
    from htmleval.browser.tab import Tab
    from htmleval.browser.visit_record import VisitRecord

NO_PAGE = Outcome("unmatched", "there is no page to open in the browser")
_NOTHING_REACHED = 'no page was changed, nor any file that a page loads. To open a page regardless, name it in "files"'


def pages(artifact: Artifact, context: Context) -> list[str]:
    """The names of what `browse` can open. An agent's changes to a workspace are met through what loads them."""
    from htmleval.apps.hosting import page_names

    candidate = context.candidate
    if not (candidate and is_an_agents_work(artifact, context)):
        return page_names(artifact, context.app)
    from htmleval.apps.dependents import with_dependents

    reached = artifact.narrowed(context.once(with_dependents, lambda: with_dependents(candidate)))
    names = page_names(reached, context.app)
    if not names and len(reached.scope) < len(candidate.files) and context.is_first(_NOTHING_REACHED):
        context.notes.append(_NOTHING_REACHED)
    return names


def is_an_agents_work(artifact: Artifact, context: Context) -> bool:
    """Whether it is all the changes to a workspace, as opposed to the files that a rule has picked."""
    whole = context.candidate
    return bool(whole and whole.is_folder and whole.changed is not None and artifact.scope == whole.scope)


def browse[T](
    name: str,
    artifact: Artifact,
    context: Context,
    kind: Kind,
    options: BrowserOptions,
    job: Callable[[Tab], Awaitable[T]],
) -> T:
    """Open the page of that name for a rule, and give it to `job`. Raises AppFailure if the candidate does not run."""
    if context.use_open_tab:
        return cast(T, context.use_open_tab(job))
    from htmleval.browser.loops import EndlessLoop
    from htmleval.browser.visit import SharedLoad, Visit

    candidate = context.candidate or artifact
    launcher = context.once("launcher", lambda: _launcher(candidate, context, kind.setup))
    from htmleval.browser.visit_record import VisitRecord

    record = VisitRecord()

    async def job_if_started(tab: Tab) -> T:
        await running.check_started(tab)
        return await job(tab)

    try:
        with launcher.blaming():
            running = launcher.launch_once(candidate, name, context.cleanup)
            record.notes += running.notes
            stem = _screenshot_stem(name, artifact, context, kind.rule_id)
            shared = context.once((SharedLoad, name, options.look), lambda: context.cleanup.enter_context(SharedLoad()))
            return Visit(running.site, options, stem, shared).run(job_if_started, record)
    except EndlessLoop as loop:
        raise AppFailure(str(loop), loop.places) from None
    finally:
        _report(record, name, artifact, context, kind.rule_id)


def _launcher(artifact: Artifact, context: Context, setup: Setup) -> Launcher:
    from htmleval.apps.launching import Launcher
    from htmleval.apps.project import Shell
    from htmleval.browser.remote import Remote
    from htmleval.browser.site import Files
    from htmleval.rules.confinement import confined

    folder = artifact.path if artifact.is_folder or not artifact.path else artifact.path.absolute().parent
    files = Files(artifact.files_in_memory(), folder, setup.assets, setup.root, setup.own_files)
    shell = Shell(partial(confined, setup, context), context.settings.cancelled)
    remote = Remote(context.package_store(setup), setup.remote)
    return Launcher(context.app or App(AppOptions(), setup.root), files, remote, shell)


def _report(record: VisitRecord, name: str, artifact: Artifact, context: Context, rule_id: str) -> None:
    """Put what the visit saw into the verdict."""
    notes = record.notes + [f"screenshot: {shot.path}" for shot in record.screenshots]
    context.notes += [f"{name}: {note}" for note in notes] if artifact.is_folder else notes
    context.packages.update(record.packages)
    context.screenshots += [
        Screenshot(str(shot.path.absolute()), rule_id, name, shot.moment) for shot in record.screenshots
    ]


def _screenshot_stem(name: str, artifact: Artifact, context: Context, rule_id: str) -> Path | None:
    if not context.settings.screenshots:
        return None
    readable = re.sub(r"[^\w-]+", "-", f"{context.eval_id}-{name}-{rule_id}", flags=re.ASCII)[:100]
    # With the digest, as two models' answers can have the same name.
    identity = [context.eval_id, artifact.name, artifact.digest(), name, rule_id]
    unique = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:12]
    return context.settings.screenshots / f"{readable}-{unique}"
