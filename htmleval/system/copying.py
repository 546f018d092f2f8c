"""Copying a folder so that nothing done to the copy can reach the original."""

import os
import shutil
import stat
from collections.abc import Collection
from pathlib import Path

_INSTALLATIONS = frozenset({"node_modules", ".venv", "venv"})


def copy_folder(source: Path, target: Path, *, skip: Collection[str] = (), without: Collection[str] = ()) -> None:
    """`skip` holds names, and `without` real paths. Pipes and devices are left out, and the copy is writable."""
    root = os.path.realpath(source)
    pending = [(root, str(target))]
    while pending:
        folder, copy = pending.pop()
        os.makedirs(copy, exist_ok=True)
        with os.scandir(folder) as entries:
            for entry in entries:
                destination = os.path.join(copy, entry.name)
                if entry.name in skip or entry.path in without or entry.path == str(target):
                    continue
                if entry.is_symlink():
                    _copy_link(entry.path, destination, root)
                elif entry.is_dir():
                    pending.append((entry.path, destination))
                elif entry.is_file():
                    shutil.copy2(entry.path, destination)
                    os.chmod(destination, stat.S_IMODE(entry.stat().st_mode) & 0o777 | stat.S_IWUSR)


def _copy_link(link: str, destination: str, root: str) -> None:
    aim = Path(os.path.realpath(link))
    is_installed = not _INSTALLATIONS.isdisjoint(Path(link).relative_to(root).parts)
    if aim.is_relative_to(root):  # even an absolute link now stays in the copy
        os.symlink(os.path.relpath(aim, os.path.dirname(link)), destination)
    elif is_installed and not Path(root).is_relative_to(aim):
        os.symlink(aim, destination)  # an installed interpreter or package, without which commands cannot run
