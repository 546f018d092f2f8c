"""Where an agent works, when that is not the project that its hook was started in."""

import contextlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from htmleval.system.process import run

_GIT_SECONDS = 10


@dataclass(frozen=True)
class Workplace:
    """What the project has under `original`, the agent has under `copy`. The paths have their links resolved."""

    project: Path
    original: Path
    copy: Path
    worktrees: tuple[Path, ...]  # of the project's repository

    def counterpart(self, path: str | Path) -> Path:
        """The agent's own version of a path of the project. A path outside the project is left as it is."""
        if self.copy == self.original:
            return Path(path)
        if not os.path.isabs(path):
            return self.copy / self.project.relative_to(self.original) / path
        whole = Path(os.path.normpath(path))
        for folder in (whole, *whole.parents):  # the project may be named through a link
            real = Path(os.path.realpath(folder))
            if real == self.original:
                return self.copy / whole.relative_to(folder)
            if real in self.worktrees:
                break
        return whole


def find_workplace(project: Path, cwd: object) -> Workplace:
    """`cwd` is what the client gave as the agent's working folder."""
    project = project.resolve()
    worktrees = _worktrees(project)
    if isinstance(cwd, str) and os.path.isabs(cwd) and os.path.isdir(cwd):
        folder = Path(cwd).resolve()
        if worktree := _innermost(worktrees, folder):
            return Workplace(project, _innermost(worktrees, project) or project, worktree, worktrees)
        if not folder.is_relative_to(project):
            return Workplace(project, project, folder, worktrees)
    return Workplace(project, project, project, worktrees)


def _worktrees(project: Path) -> tuple[Path, ...]:
    with contextlib.suppress(OSError):  # with no git, there are none
        listed = run(["git", "worktree", "list", "--porcelain"], cwd=project, timeout=_GIT_SECONDS, apart=True)
        lines = os.fsdecode(listed.stdout).splitlines()
        return tuple(Path(line.removeprefix("worktree ")).resolve() for line in lines if line.startswith("worktree "))
    return ()


def _innermost(worktrees: Iterable[Path], folder: Path) -> Path | None:
    return max(filter(folder.is_relative_to, worktrees), key=lambda root: len(root.parts), default=None)
