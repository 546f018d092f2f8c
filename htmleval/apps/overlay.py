"""Laying a candidate over a copy of the suite's project, and finding the way back from the copy to its lines."""

import os
import posixpath
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from htmleval.apps.failure import AppFailure
from htmleval.apps.modules import main_component
from htmleval.apps.options import App
from htmleval.artifact import Artifact
from htmleval.artifact.filetypes import ending
from htmleval.errors import CheckError
from htmleval.system.copying import copy_folder
from htmleval.verdict import Evidence


@dataclass(frozen=True)
class Overlay:
    folder: Path
    artifact: Artifact
    names: Mapping[str, str]  # the artifact's name for each of its files, by path in the folder

    def path_of(self, name: str) -> str:
        return next(path for path, own in self.names.items() if own == name)

    def evidence(
        self, path: str, line: int, column: int, note: str | None = None, *, encoding: str = "utf-16-le"
    ) -> Evidence | None:
        """None unless the file is the candidate's. Lines count from 1, and columns from 0 in units of `encoding`."""
        document = self.artifact.load(self.names[path]) if path in self.names else None
        if document is None:
            return None
        code = document.content
        if not 1 <= line <= len(code.line_starts):
            return code.evidence(len(code.text.rstrip()), note)
        start = code.line_starts[line - 1]
        text = code.text[start : start + column].partition("\n")[0]
        unit_bytes = len(" ".encode(encoding))
        before = text.encode(encoding, "replace")[: column * unit_bytes].decode(encoding, "ignore")
        return code.evidence(start + len(before), note)


def lay_over(artifact: Artifact, app: App, folder: Path) -> Overlay:
    """Fill `folder` with the project, less its packages, and then with all the candidate's files."""
    if app.project:
        left_out = [
            str(app.project / "node_modules"),
            str(app.project / ".git"),
            *map(os.path.realpath, app.off_limits),
        ]
        try:
            copy_folder(app.project, folder, without=left_out)
        except OSError as error:
            raise CheckError(f"the project {app.options.project} could not be copied: {error}") from None
    names = _placed(artifact, app.options.into)
    for path, name in names.items():
        target = folder / path
        if "node_modules" in Path(path).parts or not target.resolve().is_relative_to(folder):
            raise AppFailure(f"{name} is no place for a file of the app")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            _write(artifact, name, target)
        except FileExistsError, IsADirectoryError, NotADirectoryError:
            raise AppFailure(f"{name} clashes with a file or folder of the project") from None
    return Overlay(folder, artifact, names)


def _write(artifact: Artifact, name: str, target: Path) -> None:
    target.unlink(missing_ok=True)
    if artifact.is_folder and artifact.path:
        original = artifact.path / name
        shutil.copyfile(original, target)
        target.chmod(original.stat().st_mode & 0o777 | 0o600)
    else:
        target.write_bytes(artifact.read_bytes(name) or b"")


def _placed(artifact: Artifact, into: str | None) -> dict[str, str]:
    """The main file goes to `into`, and the files beside and below it move with it."""
    files = [name for name in artifact.files if name != artifact.alias]
    if not into or (into := posixpath.normpath(into)) in files:
        return {name: name for name in files}
    main = _main_file(artifact, files, into)
    old, new = posixpath.dirname(main), posixpath.dirname(into)

    def moved(name: str) -> str:
        is_near = Path(name).is_relative_to(old)
        return posixpath.join(new, Path(name).relative_to(old).as_posix()) if is_near else name

    return {moved(name): name for name in files if name != main} | {into: main}


def _main_file(artifact: Artifact, files: list[str], into: str) -> str:
    namesakes = [name for name in files if posixpath.basename(name) == posixpath.basename(into)]
    for choice in (files, namesakes, [name for name in files if ending(name) == ending(into)]):
        if len(choice) == 1:
            return choice[0]
    if component := main_component(artifact.narrowed(files)):
        return component.name
    if not artifact.is_folder and ending(files[0]) == ending(into):
        return files[0]
    # Otherwise the project's own placeholder would be graded.
    raise AppFailure(f"the answer has no file that could be {into}")
