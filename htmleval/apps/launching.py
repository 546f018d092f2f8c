"""From a candidate to a site that can be visited, and whose fault it is if there is none."""

import contextlib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property

from htmleval.apps.component import framed, mounted
from htmleval.apps.failure import AppFailure
from htmleval.apps.hosting import hosted_modules, page_names
from htmleval.apps.modules import main_component
from htmleval.apps.options import App
from htmleval.apps.overlay import Overlay, lay_over
from htmleval.apps.project import ProgramMissing, Project, Shell
from htmleval.apps.running import Running
from htmleval.artifact import Artifact, Page, Shape, from_path, from_text
from htmleval.browser.options import BrowserOptions
from htmleval.browser.remote import Remote
from htmleval.browser.site import Files, page_site
from htmleval.browser.visit import Visit
from htmleval.browser.visit_record import VisitRecord
from htmleval.errors import CandidateError, CheckError
from htmleval.system.temporary import temporary_folder

_SIMPLEST_COMPONENT = "export default () => <p>Hello</p>;"
_WARM_UP_SECONDS = 30


@dataclass(frozen=True)
class Launcher:
    """Make one for each grading."""

    app: App
    files: Files  # the suite's assets, and what lies beside a plain page
    remote: Remote
    shell: Shell
    _launched: dict[str, Running | AppFailure | CheckError] = field(default_factory=dict)

    def launch_once(self, artifact: Artifact, name: str, cleanup: ExitStack) -> Running:
        """`name` is one of `page_names`. What is started stops when `cleanup` closes. A failure is remembered too."""
        if name not in self._launched:
            try:
                self._launched[name] = self._launch(artifact, name, cleanup)
            except (AppFailure, CheckError) as failure:
                self._launched[name] = failure
        if isinstance(launched := self._launched[name], Exception):
            raise launched
        return launched

    def _launch(self, artifact: Artifact, name: str, cleanup: ExitStack) -> Running:
        if self.app.options.has_own_server:
            running = Project(self._overlay(artifact, cleanup), self.app, self.shell).run(
                self.files, self.remote, cleanup
            )
            if running.site.has_server:
                _warm_up(running, self.app.options.timeout)
            return running
        page = artifact.load(name)
        if not isinstance(page, Page):
            main = main_component(artifact.narrowed([name]))
            assert main
            return mounted(self._overlay(artifact, cleanup), main, self.app, self.files, self.remote)
        if hosted := hosted_modules(artifact, name, page):
            return framed(self._overlay(artifact, cleanup), name, hosted, self.app, self.files, self.remote)
        if self.app.project:
            overlay = self._overlay(artifact, cleanup)
            files = replace(self.files, in_memory={}, folder=overlay.folder)
            return Running(page_site(page, overlay.path_of(name), files, self.remote))
        return Running(page_site(page, name, self.files, self.remote))

    def _overlay(self, artifact: Artifact, cleanup: ExitStack) -> Overlay:
        folder = cleanup.enter_context(temporary_folder("htmleval-app-")) / "app"
        folder.mkdir()
        return lay_over(artifact, self.app, folder)

    @contextlib.contextmanager
    def blaming(self) -> Iterator[None]:
        """An AppFailure becomes a CheckError unless a right answer runs in the same surroundings."""
        try:
            yield
        except AppFailure as failure:
            if self._surroundings_fault:
                raise CheckError(self._surroundings_fault) from None
            if isinstance(failure, ProgramMissing) and not self.app.reference:
                raise CheckError(str(failure)) from None
            raise

    def _control(self) -> Artifact | None:
        app = self.app
        if app.reference and (app.project or app.options.has_own_server):
            try:
                return from_path(app.reference, Shape(wants_page=True), app.reference.name)
            except CandidateError as error:
                raise CheckError(f"the reference cannot be read: {error}") from None
        return from_text(_SIMPLEST_COMPONENT, Shape(), "App.jsx", "App.jsx") if app.wrapper else None

    @cached_property
    def _surroundings_fault(self) -> str | None:
        if (control := self._control()) is None:
            return None
        try:
            with ExitStack() as cleanup:
                for name in page_names(control, self.app)[:1]:
                    running = self._launch(control, name, cleanup)
                    Visit(running.site).run(running.check_started, VisitRecord())
        except (ProgramMissing, CheckError) as failure:
            return str(failure)
        except AppFailure as failure:
            answer = "the reference" if control.path else "the simplest component"
            return f'the suite\'s "app" does not run even with {answer}: {failure.for_the_suite}'
        return None


def _warm_up(running: Running, seconds: float) -> None:
    """A dev server compiles on the first visit, and may reload the page once it has. No rule should see that."""
    with contextlib.suppress(CheckError, AppFailure):
        Visit(running.site, BrowserOptions(timeout=min(seconds, _WARM_UP_SECONDS))).run(
            running.check_started, VisitRecord()
        )
