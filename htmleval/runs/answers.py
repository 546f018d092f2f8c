"""What a trial leaves to be graded, and keeping it so that it can be graded again."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

from htmleval.artifact import Artifact, Code, Document, from_path, from_text
from htmleval.artifact.decoding import read_text
from htmleval.artifact.source import Source
from htmleval.engines.copying import copy_folder
from htmleval.grading import Eval

_HELD = "undecided"


def workspace_answer(entry: Eval, workspace: Path, name: str, changed: list[str]) -> Artifact:
    artifact = from_path(workspace, entry.shape, name)
    if scope := sorted(set(changed) & set(artifact.files)):
        return artifact.narrowed(scope)

    # Deleting is work too. A deleted file reads as empty, so that a ban holds; with no change at all, nothing does.
    def load(file: str) -> Document | None:
        return Code(Source(file, ""), "") if file in changed else artifact.load(file)

    return replace(artifact, scope=changed, load=load)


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
        return workspace_answer(entry, workspace, name, about["changed"])
    if about["form"] == "file":
        return from_path(workspace / name, entry.shape, name)
    return from_text(read_text(folder / "answer.txt"), entry.shape, name, entry.spec.get("output"))


def release(folder: Path) -> None:
    shutil.rmtree(folder / _HELD, ignore_errors=True)
