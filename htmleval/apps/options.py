"""The suite's `app` key, and what it means for one eval."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from htmleval.options import Seconds, option, options


@options
class AppOptions:
    """How the candidate becomes a site."""

    project: str | None = option("A folder of the suite. The candidate is laid over a copy of it.", default=None)
    into: str | None = option("Where in the project a single file goes.", default=None)
    build: str | None = option("A shell command that builds the project.", default=None)
    serve: str | None = option("The folder of the project that holds the built site.", default=None)
    start: str | None = option("A shell command that serves the project on $PORT.", default=None)
    wrapper: str | None = option("A module whose default export a React component is mounted in.", default=None)
    timeout: Seconds = option("The time limit of build and of start. The default is 180.", default=180)

    @property
    def has_own_server(self) -> bool:
        """Otherwise htmleval bundles the candidate."""
        return bool(self.start or self.serve or self.build)

    def faults(self, root: Path) -> Iterator[tuple[str, str]]:
        """Each key that cannot work, with the cause and the remedy."""
        for key, name, is_there in (
            ("project", self.project, os.path.isdir),
            ("wrapper", self.wrapper, os.path.isfile),
        ):
            if name and not is_there(root / name):
                sort = "folder" if key == "project" else "file"
                yield key, f'missing {sort} "{name}". Paths are relative to {root}; correct it or add the {sort}.'
        if self.serve and self.start:
            yield "serve", '"serve" and "start" are two ways to serve the app. Keep one.'
        if self.build and not (self.serve or self.start):
            yield "build", 'nothing serves what is built. Add "serve" with the output folder, or "start".'
        if self.wrapper and self.has_own_server:
            yield "wrapper", "a project that is built or started mounts the candidate itself. Move the wrapper there."
        if self.into and Path(self.into).name in ("", ".."):
            yield "into", f'"{self.into}" is not a file. Write a path such as "src/App.tsx".'
        for key, name in (("into", self.into), ("serve", self.serve)):
            if name and (os.path.isabs(name) or ".." in Path(name).parts):
                yield key, f'"{name}" leads out of the project. Write it relative to the project.'


@dataclass(frozen=True, eq=False, repr=False)
class App:
    options: AppOptions
    root: Path  # the suite's root
    reference: Path | None = None  # an answer that must run, or else the fault is not the candidate's
    off_limits: tuple[Path, ...] = ()  # the suite's rules and answers, which no copy of the project holds

    @property
    def commands(self) -> list[str]:
        return [command for command in (self.options.build, self.options.start) if command]

    @property
    def runs_suite_scripts(self) -> bool:
        return any("HTMLEVAL_SUITE_DIR" in command for command in self.commands)

    @property
    def uses_suite_files(self) -> bool:
        return bool(self.options.project or self.options.wrapper or self.runs_suite_scripts)

    @property
    def project(self) -> Path | None:
        return (self.root / self.options.project).resolve() if self.options.project else None

    @property
    def wrapper(self) -> Path | None:
        return (self.root / self.options.wrapper).resolve() if self.options.wrapper else None
