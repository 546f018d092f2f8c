"""The files that a command reads, which its --output must not overwrite."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from htmleval.artifact import Shape, from_path
from htmleval.artifact.decoding import read_text
from htmleval.errors import CandidateError


def holds(path: str | Path, file: Path) -> bool:
    """Whether the path is that file, or a folder that has it under any name."""
    if not os.path.isdir(path):
        return os.path.exists(path) and file.samefile(path)
    if file.resolve().is_relative_to(os.path.realpath(path)):
        return True
    inside = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
    return file.stat().st_nlink > 1 and any(holds(other, file) for other in inside)


def candidate_files(candidates: Iterable[str | Path], output: Path | None) -> Iterator[str | Path]:
    """With `output` itself, if a lone file may load it: as a script, a picture or some data."""
    for candidate in candidates:
        yield "/dev/stdin" if candidate == "-" else candidate
        if output and os.path.isfile(candidate):
            with contextlib.suppress(CandidateError):
                if any(output.resolve().name in text for text in _texts(Path(candidate), output)):
                    yield output


def _texts(page: Path, output: Path) -> list[str]:
    """Its own, and those of the files that it loads, where they could reach the output."""
    if not holds(page.parent, output):
        return re.findall(r"""\.\./[^\s"'()]*""", read_text(page))
    artifact = from_path(page, Shape(wants_page=True))
    return [document.source.text for name in artifact.files if (document := artifact.load(name))]
