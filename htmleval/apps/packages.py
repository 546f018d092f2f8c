"""Lending a `node_modules` to a copy of a project, in which tools may write, without letting them alter it."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from htmleval.apps.options import App
from htmleval.npm.tree import node_modules_above

CACHES = (".vite", ".vite-temp", ".cache", ".tmp")
_MOUNT_POINT = ".htmleval/node_modules"  # inside the project, since Turbopack and Vite refuse links that leave it


def folders_to_lend(app: App, candidate: Path | None) -> list[Path]:
    """The two nearest `node_modules`: the candidate's own, the project's, or those above the project and the suite."""
    if app.commands and re.match(r"\s*npm ci\b", app.commands[0]):  # it would try to delete what is lent
        return []
    own = [candidate.resolve() / "node_modules"] if candidate else []
    own = [path for path in own if os.path.isdir(path) and path.resolve().name == path.name]  # a link can lead anywhere
    found = [*own, *node_modules_above(app.project or app.root), *node_modules_above(app.root)]
    return list(dict.fromkeys(found))[:2]


def lend_packages(original: Path, target: Path, copies: Mapping[Path, Path], *, can_mount: bool) -> list[str]:
    """Fill `target` with a link to each package. Returns the mounts that bubblewrap must make for them.

    `copies` has the copy of each folder that a link, such as a workspace's, may lead into.
    """
    original = original.resolve()
    target.mkdir()  # which fails if a link to the original is there
    stand_in = target / _MOUNT_POINT
    if can_mount:
        stand_in.mkdir(parents=True)
    else:  # which is slower, but the only other way to protect it
        shutil.copytree(original, stand_in, symlinks=True, ignore=shutil.ignore_patterns(*CACHES))
    for entry in _entries(original):
        link = target / entry.relative_to(original)
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(_moved(Path(os.path.realpath(entry)), {original: stand_in, **copies}))
    return ["--ro-bind", str(original), str(stand_in)] if can_mount else []


def _entries(node_modules: Path) -> Iterator[Path]:
    """Each package and each program."""
    for entry in node_modules.iterdir():
        if entry.is_dir() and (entry.name == ".bin" or entry.name.startswith("@")):
            yield from entry.iterdir()
        elif entry.name not in (*CACHES, ".htmleval", ".package-lock.json"):
            yield entry


def _moved(path: Path, copies: Mapping[Path, Path]) -> Path:
    for original, copy in copies.items():
        if path.is_relative_to(original):
            return copy / path.relative_to(original)
    return path
