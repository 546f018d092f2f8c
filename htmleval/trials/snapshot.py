"""A workspace as the agent found it, and what the agent changed."""

import difflib
import os
import re
import shutil
import stat
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from htmleval.artifact.baseline import Baseline, differing, digests_of
from htmleval.artifact.decoding import read_text
from htmleval.artifact.folder import NEVER_READ
from htmleval.artifact.generated import BUILD_OUTPUT, environments_and_caches
from htmleval.errors import CandidateError
from htmleval.system.private_files import is_private, secrets_in

_LONGEST_DIFFED = 500_000
_IGNORED_FOLDER = r"(?m)^(?:\*\*)?/?([\w.-]+(?:/[\w.-]+)*)(?:/\**)?[ \t\r]*$"
_INSTALLED = ("node_modules", "*/node_modules", "*/*/node_modules", "*/lib/*/site-packages")


class Snapshot:
    """Its copy is kept where the agent cannot write."""

    def __init__(self, workspace: Path, copy: Path, prompt: str) -> None:
        self.workspace, self.copy = workspace, copy
        digests = digests_of(workspace)
        self.baseline = Baseline(digests, _build_folders(workspace, digests, prompt))
        self._installed = self._installed_packages()
        copy_files(workspace, [name for name in digests if (workspace / name).stat().st_size <= _LONGEST_DIFFED], copy)

    def changes(self) -> tuple[list[str], str]:
        """The files that are new, changed or deleted, and a unified diff."""
        before, now = self.baseline.digests, digests_of(self.workspace)
        changed = differing(before, now)
        return changed, "".join(line for name in changed for line in self._diff(name, name in before, name in now))

    def secrets(self) -> Iterator[str]:
        """Those in its private files now. Unlike `list_files`, this walk copes with a workspace beyond the limits."""
        names: list[str] = []
        for folder, folders, files in self.workspace.walk():
            folders[:] = set(folders) - NEVER_READ
            names += map(partial(os.path.join, *folder.relative_to(self.workspace).parts), files)
        authored = set(names) - environments_and_caches(names).keys()
        return secrets_in(self.workspace, {*self.baseline.digests, *authored})

    def has_new_packages(self) -> bool:
        return self._installed_packages() != self._installed

    def _installed_packages(self) -> dict[Path, int]:
        """A folder's time changes when a package is added to it."""
        return {path: path.lstat().st_mtime_ns for glob in _INSTALLED for path in self.workspace.glob(glob)}

    def _diff(self, name: str, was_there: bool, is_there: bool) -> Iterator[str]:
        if is_private(name):
            yield f"Private files a/{name} and b/{name} differ\n"
            return
        try:
            before = read_text(self.copy / name) if was_there else ""
            after = read_text(self.workspace / name) if is_there else ""
            can_be_shown = len(after) <= _LONGEST_DIFFED
        except CandidateError:  # it is not text, or was too large to be copied
            can_be_shown = False
        if not can_be_shown:
            yield f"Binary or large files a/{name} and b/{name} differ\n"
            return
        old_name, new_name = f"a/{name}" if was_there else os.devnull, f"b/{name}" if is_there else os.devnull
        yield from difflib.unified_diff(_lines(before), _lines(after), old_name, new_name)


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []


def _build_folders(workspace: Path, files: Collection[str], prompt: str) -> list[str]:
    """The usual names that the project does not use for sources, and what its .gitignore lists.

    The .gitignore is read before the agent can edit it. A folder that the prompt names is part of the task.
    """
    in_use = {folder for name in files for folder in name.split("/")[:-1]}
    ignore_file = workspace / ".gitignore"
    ignored = (
        re.findall(_IGNORED_FOLDER, ignore_file.read_text("utf-8-sig", "replace")) if ignore_file.is_file() else []
    )
    names = {*ignored, *(name for name in BUILD_OUTPUT if name not in in_use)}
    return sorted(name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}/", prompt))


def copy_files(source: Path, names: Collection[str], target: Path) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, target / name)
        (target / name).chmod(0o755 if (source / name).stat().st_mode & stat.S_IXUSR else 0o644)
