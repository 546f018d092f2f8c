"""Files that htmleval keeps: the user's cache folder, and writes that a crash cannot tear."""

import contextlib
import hashlib
import os
from pathlib import Path


def cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("HTMLEVAL_CACHE") or Path(base, "htmleval"))


def is_results_folder(folder: Path) -> bool:
    return os.path.isfile(folder / "run.json") and os.path.isfile(folder / "results.jsonl")


def remember_results(folder: Path) -> None:
    """So that later trials can hide it from their agents. Each is a link, which needs no lock."""
    place = os.path.realpath(folder)
    with contextlib.suppress(OSError):  # it is there already, or there is no cache
        _known_results().mkdir(parents=True, exist_ok=True)
        (_known_results() / hashlib.sha256(os.fsencode(place)).hexdigest()[:32]).symlink_to(place)


def remembered_results() -> list[Path]:
    """Those that are still there."""
    links = list(_known_results().iterdir()) if _known_results().is_dir() else []
    return [Path(os.path.realpath(link)) for link in links if is_results_folder(link)]


def _known_results() -> Path:
    return cache_folder() / "results"


def write_atomically(path: Path, text: str) -> None:
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "x", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
