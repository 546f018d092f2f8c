"""Building or starting a project with the suite's commands. This runs the candidate's code."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from htmleval.apps.failure import AppFailure
from htmleval.apps.options import App
from htmleval.apps.overlay import Overlay
from htmleval.apps.packages import folders_to_lend, lend_packages
from htmleval.apps.running import Running, with_routes
from htmleval.artifact import Page
from htmleval.artifact.source import Source
from htmleval.browser.remote import Remote
from htmleval.browser.site import ORIGIN, SERVER_HOST, Files, Site
from htmleval.errors import CheckError
from htmleval.npm.tree import linked_packages
from htmleval.system import process, services
from htmleval.system.keys import mask
from htmleval.system.posix import require_posix
from htmleval.system.private_files import secrets_in
from htmleval.system.sandbox import Access, Launch, find_bubblewrap
from htmleval.system.shell import COULD_NOT_START
from htmleval.verdict import Evidence

_QUIET = {
    "CI": "true",
    "NO_COLOR": "1",
    "BROWSER": "none",
    "NEXT_TELEMETRY_DISABLED": "1",
    "npm_config_update_notifier": "false",
}
_OUTPUT_READ = 16_000
_OUTPUT_SHOWN = 2000
_NOISE = re.compile(r"\x1b\[[\d;]*[A-Za-z]|^\s+at .*\n?|^npm (?:error|ERR!).*\n?", re.MULTILINE)
_COMPLAINT = re.compile(r"(?im)^.*(?:error|failed|not found).*")


@dataclass(frozen=True)
class Shell:
    """How a grading runs the suite's commands."""

    confined: Callable[[str, Path, Access], Launch]  # for a line that is to run in a folder
    cancelled: Callable[[], bool]


class ProgramMissing(AppFailure):
    """The machine's fault, unless the reference shows that the candidate asked for the program."""


class Project:
    def __init__(self, overlay: Overlay, app: App, shell: Shell) -> None:
        self.overlay, self.app, self.shell = overlay, app, shell
        self.seconds = app.options.timeout
        self.mounts: list[str] = []
        self.linked: list[Path] = []  # the packages of the suite's that lie outside its node_modules

    def run(self, files: Files, remote: Remote, cleanup: ExitStack) -> Running:
        require_posix("building or starting an app", CheckError)
        options = self.app.options
        page = Page(Source(self.overlay.artifact.name, ""))  # what is served is not the source, so it has no lines
        try:
            self._lend_packages()
            if options.build:
                self._build(options.build)
            if options.start:
                return self._start(options.start, Site(page, "", files.answer, remote), cleanup)
        except OSError as error:
            raise CheckError(f"the app could not be run: {error}") from None
        built = self.overlay.folder / (options.serve or "")
        if not (built / "index.html").is_file():
            raise AppFailure(f"there is no {options.serve}/index.html to serve")
        return Running(Site(page, "", with_routes(replace(files, in_memory={}, folder=built).answer, ORIGIN), remote))

    def _lend_packages(self) -> None:
        """The nearest `node_modules` goes into the copy, and the next above it, where Node looks next."""
        folder, artifact = self.overlay.folder, self.overlay.artifact
        copied = [path.resolve() for path in (artifact.path, self.app.project) if path and path.is_dir()]
        found = folders_to_lend(self.app, artifact.path)
        can_mount = find_bubblewrap()[0] is not None
        for original, home in zip(found, (folder, folder.parent), strict=False):
            copies = dict.fromkeys(copied, folder)
            self.mounts += lend_packages(original, home / "node_modules", copies, can_mount=can_mount)
            if not (artifact.path and original.is_relative_to(artifact.path.resolve())):
                self.linked += linked_packages(original)
        for original in filter(None, [self.app.project, *found]):
            if not folder.is_relative_to(original):
                self.mounts += ["--ro-bind", str(original.resolve()), str(original.resolve())]

    def _launch(self, line: str, **variables: str) -> Launch:
        folder = self.overlay.folder
        launch = self.shell.confined(line, folder, Access(self.linked, [folder.parent], variables=_QUIET | variables))
        return launch._replace(words=services.tethered(launch.words, find_bubblewrap()[0], self.mounts))

    def _build(self, line: str) -> None:
        launch = self._launch(line)
        finished = process.run(
            launch.words,
            cwd=self.overlay.folder,
            env=launch.environment,
            timeout=self.seconds,
            cancelled=self.shell.cancelled,
        )
        if not finished.ok:
            raise self._stopped(line, finished.code, "did not finish", finished.tail(_OUTPUT_READ))

    def _start(self, line: str, site: Site, cleanup: ExitStack) -> Running:
        folder = self.overlay.folder
        port = cleanup.enter_context(services.free_port())
        launch = self._launch(line, PORT=str(port), HOST="127.0.0.1")
        starting = services.started(launch.words, cwd=folder, env=launch.environment, log=folder.parent / "server.log")
        server = cleanup.enter_context(starting)
        if not server.becomes_ready(
            partial(services.is_listening, "localhost", port), self.seconds, self.shell.cancelled
        ):
            raise self._stopped(line, server.exit_code, "did not listen on $PORT", server.output(_OUTPUT_READ))
        return Running(
            replace(site, origin=f"http://{SERVER_HOST}:{port}"),
            server_failure=lambda cause: self._failure(cause, server.output(_OUTPUT_READ)),
        )

    def _stopped(self, line: str, code: int | None, unfinished: str, output: str) -> Exception:
        if self.shell.cancelled():
            return CheckError(f"`{line}` was interrupted")
        if code in COULD_NOT_START:
            remedy = "Install Node.js and the project's packages"
            return ProgramMissing(f"`{line}` could not start a program: {self._tidy(output)[-200:]}. {remedy}")
        how = f"{unfinished} within {self.seconds:g} s" if code is None else f"exited with {code}"
        return self._failure(f"`{line}` {how}", output)

    def _failure(self, cause: str, output: str) -> AppFailure:
        output = self._tidy(output)
        if not output:
            return AppFailure(cause)
        first = _COMPLAINT.search(output)
        complaint = output[first.start() :][:_OUTPUT_SHOWN] if first else output[-_OUTPUT_SHOWN:]
        printed = Evidence(self.overlay.artifact.name, None, None, complaint, "its output:")
        return AppFailure(f"{cause}: {' '.join(complaint.split())[:300]}", [*self._places(output), printed])

    def _tidy(self, output: str) -> str:
        """Without colours, stack traces, secrets and the name of the copy."""
        output = mask(output, secrets_in(self.overlay.folder, self.overlay.names))
        return _NOISE.sub("", output).replace(f"{self.overlay.folder}/", "").strip()

    def _places(self, output: str) -> list[Evidence]:
        """Compilers write a place as `path:3:5`, `path(3,5)` or `path (3:5)`."""
        found = re.findall(r"(?:\./)?([^\s:(\[\"']+)(?::| ?\()(\d{1,7})[:,](\d{1,7})", output)
        places = (self.overlay.evidence(path, int(line), int(column)) for path, line, column in found)
        # In reverse, so that the first place in each file is the one that stays.
        return list({place.file: place for place in reversed(list(places)) if place}.values())
