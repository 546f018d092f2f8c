"""Keeping an answer that has no verdict yet, so that it can be graded again."""

import json
import shutil
from pathlib import Path

from htmleval.artifact import Artifact, from_path, from_text
from htmleval.artifact.decoding import read_text
from htmleval.engines.copying import copy_folder
from htmleval.grading import Eval

_HELD = "undecided"


def held_workspace(folder: Path) -> Path:
    return folder / _HELD / "workspace"


def hold(folder: Path, workspace: Path, answer: Artifact) -> None:
    """Keep the whole workspace in the trial's folder, until the answer has a verdict."""
    copy_folder(workspace, held_workspace(folder))
    form = "folder" if answer.is_folder else "file" if answer.path else "reply"
    about = {"form": form, "name": answer.name, "changed": list(answer.scope)}
    (folder / _HELD / "answer.json").write_text(json.dumps(about), encoding="utf-8")


def held_answer(folder: Path, entry: Eval) -> Artifact | None:
    try:
        about = json.loads((folder / _HELD / "answer.json").read_bytes())
    except (OSError, ValueError):
        return None
    workspace, name = held_workspace(folder), about["name"]
    if about["form"] == "folder":
        return from_path(workspace, entry.shape, name).changes(about["changed"])
    if about["form"] == "file":
        return from_path(workspace / name, entry.shape, name)
    return from_text(read_text(folder / "answer.txt"), entry.shape, name, entry.spec.get("output"))


def release(folder: Path) -> None:
    shutil.rmtree(folder / _HELD, ignore_errors=True)
