"""The files that a command reads, which its --output must not overwrite."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from htmleval.artifact import Shape, from_path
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
    """With `output` itself, if it lies beside a lone file that may load it: a script, a picture or some data."""
    for candidate in candidates:
        yield "/dev/stdin" if candidate == "-" else candidate
        if output and os.path.isfile(candidate) and holds(Path(candidate).parent, output):
            with contextlib.suppress(CandidateError):
                artifact = from_path(Path(candidate), Shape(wants_page=True))
                documents = filter(None, map(artifact.load, artifact.files))
                if any(output.resolve().name in document.source.text for document in documents):
                    yield output
