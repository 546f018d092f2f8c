"""Files that htmleval keeps: the user's cache folder, and writes that a crash cannot tear."""

import os
from pathlib import Path


def cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("HTMLEVAL_CACHE") or Path(base, "htmleval"))


def is_results_folder(folder: Path) -> bool:
    return os.path.isfile(folder / "run.json") and os.path.isfile(folder / "results.jsonl")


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
