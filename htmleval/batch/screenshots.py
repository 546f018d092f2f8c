"""Bringing the screenshots of a cluster's worker to the client."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from htmleval.verdict import Verdict


def as_if_saved_in(wanted: Path, verdict: Verdict, used: Path) -> Verdict:
    """The verdict with the paths that its screenshots will have on the client."""
    shots = tuple(replace(shot, path=str(wanted / Path(shot.path).name)) for shot in verdict.screenshots)
    notes = tuple(note.replace(str(used), str(wanted)) for note in verdict.notes)
    return replace(verdict, screenshots=shots, notes=notes)


def collect(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def save(pictures: Mapping[str, bytes], folder: Path) -> None:
    for name, data in pictures.items():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / Path(name).name).write_bytes(data)
