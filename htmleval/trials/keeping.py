"""Keeping a trial's answer in its folder, so that it can be graded again."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from htmleval.artifact.baseline import Baseline, digests_of
from htmleval.artifact.folder import file_inside, list_files
from htmleval.limits import MAX_FILE_BYTES
from htmleval.system.copying import copy_folder
from htmleval.system.temporary import remove_folder
from htmleval.trials.folder import TrialFolder
from htmleval.trials.snapshot import copy_files

PROMPT, REPLY, TRANSCRIPT, DIFF = "prompt.txt", "answer.txt", "transcript.txt", "changes.diff"
_FILES, _LISTING, _UNDECIDED = "answer", "answer.json", "undecided"


@dataclass(frozen=True)
class KeptChanges:
    """What an agent did to its workspace."""

    files: dict[str, Path]  # each kept copy, by its name in the workspace
    deleted: Sequence[str]
    lost: Sequence[str]  # changed, but not kept
    is_runnable: bool  # False where commands may miss something: installed packages, or permissions

    def apply(self, workspace: Path) -> None:
        for name in (*self.deleted, *self.files):
            remove_folder(workspace / name)
            if os.path.lexists(workspace / name):
                (workspace / name).unlink()
        for name, copy in self.files.items():
            copy_files(copy.parent, [copy.name], (workspace / name).parent)


def keep_changes(folder: TrialFolder, workspace: Path, changed: Sequence[str], *, has_new_packages: bool) -> None:
    sizes = {name: path.stat().st_size for name in changed if (path := file_inside(workspace, name))}
    kept = [name for name, size in sizes.items() if size <= MAX_FILE_BYTES]
    copy_files(workspace, kept, folder.path / _FILES)
    listing = {
        "deleted": [name for name in changed if name not in sizes],
        "tooLarge": [name for name, size in sizes.items() if size > MAX_FILE_BYTES],
        "installedPackages": has_new_packages,
    }
    folder.write(_LISTING, json.dumps(listing))


def kept_changes(folder: Path) -> KeptChanges:
    """Raises OSError, ValueError, KeyError or TypeError for a folder that is damaged."""
    names = list_files(folder / _FILES, _FILES) if (folder / _FILES).is_dir() else []
    files = {name: folder / _FILES / name for name in names}
    if not (folder / _LISTING).exists():
        return _changes_by_diff(files, (folder / DIFF).read_text("utf-8", "replace"))
    listing = json.loads((folder / _LISTING).read_bytes())
    deleted = [name for name in listing["deleted"] if _stays_inside(name)]
    return KeptChanges(files, deleted, listing["tooLarge"], not listing["installedPackages"])


def _changes_by_diff(files: dict[str, Path], diff: str) -> KeptChanges:
    """Version 0.1.0 kept no listing and no permissions, and an `output` file alone, under its last name."""
    deleted = re.findall(rf"(?m)^--- a/(.+)\n\+\+\+ {os.devnull}$", diff)
    written = re.findall(r"(?m)^(?:--- .+\n\+\+\+|Binary or large files a/.+ and) b/(.+?)(?: differ)?$", diff)
    for name in filter(_stays_inside, written):
        if name not in files and (last := os.path.basename(name)) in files and last not in written:
            files[name] = files.pop(last)
    lost = [name for name in written if name not in files]
    return KeptChanges(files, list(filter(_stays_inside, deleted)), lost, is_runnable=False)


def _stays_inside(name: str) -> bool:
    return not os.path.isabs(name) and ".." not in Path(name).parts


def keep_undecided(folder: TrialFolder, workspace: Path, changed: Sequence[str], baseline: Baseline) -> None:
    """Keep the whole workspace too, until the answer has a verdict."""
    copy_folder(workspace, folder.path / _UNDECIDED / "workspace")
    folder.write(f"{_UNDECIDED}/answer.json", json.dumps({"changed": changed, "buildFolders": baseline.build_folders}))


def restore_undecided(folder: TrialFolder, workspace: Path) -> Baseline | None:
    """Fill the workspace, and give a baseline by which the same files count as changed. None if nothing was kept."""
    try:
        about = json.loads((folder.path / _UNDECIDED / "answer.json").read_bytes())
        changed, build_folders = about["changed"], about.get("buildFolders", ())
    except OSError, ValueError, KeyError, TypeError:
        return None
    copy_folder(folder.path / _UNDECIDED / "workspace", workspace)
    return Baseline(digests_of(workspace) | dict.fromkeys(changed, ""), build_folders)


def discard_undecided(folder: TrialFolder) -> None:
    remove_folder(folder.path / _UNDECIDED)
