"""Keeping a trial's answer in its folder, so that it can be graded again."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from htmleval.artifact.baseline import Baseline, digests_of
from htmleval.artifact.folder import file_inside, list_files
from htmleval.grading.eval import Eval
from htmleval.limits import MAX_FILE_BYTES
from htmleval.results.result import DECIDED
from htmleval.rules import Need
from htmleval.system import globs
from htmleval.system.copying import copy_folder
from htmleval.system.keys import MASK, mask_file
from htmleval.system.private_files import is_private
from htmleval.system.temporary import remove_folder
from htmleval.trials.folder import TrialFolder
from htmleval.trials.snapshot import copy_files
from htmleval.verdict import Verdict

PROMPT, REPLY, TRANSCRIPT, DIFF = "prompt.txt", "answer.txt", "transcript.txt", "changes.diff"
_FILES, _LISTING, _UNDECIDED = "answer", "answer.json", "undecided"


@dataclass(frozen=True)
class KeptChanges:
    """What an agent did to its workspace."""

    files: dict[str, Path]  # each kept copy, by its name in the workspace
    deleted: Sequence[str]
    lost: Sequence[str]  # changed, but not kept
    is_runnable: bool  # False where commands may miss something: installed packages, or permissions
    withheld: Sequence[str] = ()  # left out as private, or kept with a key masked

    def apply(self, workspace: Path) -> None:
        for name in (*self.deleted, *self.files):
            remove_folder(workspace / name)
            if os.path.lexists(workspace / name):
                (workspace / name).unlink()
        for name, copy in self.files.items():
            copy_files(copy.parent, [copy.name], (workspace / name).parent)


def keep_changes(
    folder: TrialFolder, workspace: Path, changed: Sequence[str], withheld: Sequence[str], *, has_new_packages: bool
) -> None:
    """`withheld` lists the files that lost their secrets when an earlier run kept them."""
    sizes = {name: path.stat().st_size for name in changed if (path := file_inside(workspace, name))}
    kept = [name for name, size in sizes.items() if size <= MAX_FILE_BYTES]
    copy_files(workspace, [name for name in kept if not is_private(name)], folder.path / _FILES)
    listing = {
        "deleted": [name for name in changed if name not in sizes],
        "tooLarge": [name for name, size in sizes.items() if size > MAX_FILE_BYTES],
        "installedPackages": has_new_packages,
    }
    if withheld := sorted({*withheld, *_withhold(folder.path / _FILES, kept)}):
        listing["withheld"] = withheld
    folder.write(_LISTING, json.dumps(listing))


def _withhold(copy: Path, names: Iterable[str]) -> list[str]:
    """Remove the private files from a copy, and mask the keys in the others. Gives those that it changed."""
    withheld = []
    for name in names:
        if is_private(name):
            (copy / name).unlink(missing_ok=True)
            withheld.append(name)
        elif (copy / name).stat().st_size <= MAX_FILE_BYTES and mask_file(copy / name):
            withheld.append(name)
    return withheld


def masked_reply(reply: bytes | None) -> list[str]:
    """Its name, as one more file that was withheld in part, if it was."""
    return [REPLY] if reply and re.search(rb"(?<![\w\])])" + re.escape(MASK.encode()), reply) else []


def rule_in_doubt(eval_: Eval, before: Verdict, now: Verdict, withheld: Sequence[str]) -> str | None:
    """Why a kept answer's verdict cannot stand: a rule is new or has changed its mind, and may read what is missing."""
    decided = {rule.id: rule.status for rule in before.rules if rule.status in DECIDED}
    undecided = {rule.id for rule in before.rules} - decided.keys()
    for rule, result in zip(eval_.rules, now.rules, strict=False):
        if result.status in DECIDED and decided.get(rule.id) != result.status:
            reads = globs.select(rule.terms.files, withheld) if rule.terms.files and REPLY not in withheld else withheld
            sees_no_secrets = rule.kind.reads == "pages" or Need.JUDGE in rule.needs or rule.id in undecided
            if reads and not sees_no_secrets:
                return f"{rule.id} may depend on {reads[0]}, which holds secrets and so was not kept whole"
    return None


def kept_changes(folder: Path) -> KeptChanges:
    """Raises OSError, ValueError, KeyError or TypeError for a folder that is damaged."""
    names = list_files(folder / _FILES, _FILES) if (folder / _FILES).is_dir() else []
    files = {name: folder / _FILES / name for name in names}
    if not (folder / _LISTING).exists():
        return _changes_by_diff(files, (folder / DIFF).read_text("utf-8", "replace"))
    listing = json.loads((folder / _LISTING).read_bytes())
    deleted = [name for name in listing["deleted"] if _stays_inside(name)]
    return KeptChanges(
        files, deleted, listing["tooLarge"], not listing["installedPackages"], listing.get("withheld", ())
    )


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
    copy = folder.path / _UNDECIDED / "workspace"
    names = list(digests_of(workspace))
    copy_folder(workspace, copy, without={str(workspace / name) for name in names if is_private(name)})
    withheld = _withhold(copy, [name for name in names if is_private(name) or (copy / name).is_file()])
    if withheld:  # the agent may have committed them
        remove_folder(copy / ".git")
    about = {"changed": changed, "buildFolders": baseline.build_folders, "withheld": withheld}
    folder.write(f"{_UNDECIDED}/answer.json", json.dumps(about))


def restore_undecided(folder: TrialFolder, workspace: Path) -> tuple[Baseline, Sequence[str]] | None:
    """Fill the workspace. Gives a baseline by which the same files count as changed, and the files that were withheld.

    None if nothing was kept.
    """
    try:
        about = json.loads((folder.path / _UNDECIDED / "answer.json").read_bytes())
        changed, build_folders, withheld = about["changed"], about.get("buildFolders", ()), about.get("withheld", ())
    except OSError, ValueError, KeyError, TypeError:
        return None
    copy_folder(folder.path / _UNDECIDED / "workspace", workspace)
    return Baseline(digests_of(workspace) | dict.fromkeys(changed, ""), build_folders), withheld


def discard_undecided(folder: TrialFolder) -> None:
    remove_folder(folder.path / _UNDECIDED)
