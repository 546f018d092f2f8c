"""The review file: people's ratings, each tied to a hash of the files that it rated."""

import contextlib
import json
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from htmleval.artifact.decoding import read_text
from htmleval.errors import CandidateError, UsageError
from htmleval.system.storage import write_atomically
from htmleval.verdict import Json

FORMAT_VERSION = 1
_FIELDS: dict[str, dict[str, type]] = {
    "ratings": {"eval": str, "rule": str, "by": str, "sha256": str, "level": int},
    "notes": {"eval": str, "by": str, "sha256": str, "note": str},
}


class Reviews:
    def __init__(self, path: Path, *, must_exist: bool = True) -> None:
        self.path = path
        if must_exist and not os.path.lexists(path):
            raise UsageError(f"{path}: no such review file. Check the path, or start one with htmleval review.")
        self.data = self._read()

    def _read(self) -> Json:
        if not os.path.lexists(self.path):
            return {"type": "reviews", "schemaVersion": FORMAT_VERSION, "ratings": [], "notes": []}
        try:
            data = json.loads(read_text(self.path))
        except (CandidateError, ValueError, RecursionError) as error:
            raise UsageError(f"{self.path}: not a review file ({error}). Repair it or name another.") from None
        version = data.get("schemaVersion") if isinstance(data, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise UsageError(f"{self.path}: written by a newer htmleval. Upgrade htmleval.")
        if version != FORMAT_VERSION or not all(_is_list_of(data.get(key), fields) for key, fields in _FIELDS.items()):
            raise UsageError(f"{self.path}: not a review file, or a damaged one. Repair it or name another.")
        return dict(data)

    def ratings(self, eval_id: str, rule_id: str) -> list[Json]:
        """Oldest first, the lapsed ones included."""
        return [entry for entry in self.data["ratings"] if (entry["eval"], entry["rule"]) == (eval_id, rule_id)]

    def notes(self, eval_id: str, digest: str) -> list[Json]:
        return [entry for entry in self.data["notes"] if (entry["eval"], entry["sha256"]) == (eval_id, digest)]

    def record(self, section: str, entry: Json) -> None:
        """Save at once. It replaces the same person's earlier answer on the same files, and nothing else."""
        identity = ("eval", "rule", "by", "sha256")
        with _locked(self.path.absolute().parent):
            self.data = self._read()  # a second reviewer may have saved meanwhile
            others = [old for old in self.data[section] if any(old.get(key) != entry.get(key) for key in identity)]
            self.data[section] = [*others, entry | {"time": datetime.now(UTC).isoformat(timespec="seconds")}]
            write_atomically(self.path, json.dumps(self.data, indent=2, ensure_ascii=False) + "\n")


def _is_list_of(entries: object, fields: dict[str, type]) -> bool:
    def is_sound(entry: object) -> bool:
        if not isinstance(entry, dict) or entry.get("by") not in ("self", "mentor"):
            return False
        texts = all(isinstance(entry.get(key, ""), str) for key in ("note", "evidence"))
        return texts and all(type(entry.get(key)) is kind for key, kind in fields.items())

    return isinstance(entries, list) and all(map(is_sound, entries))


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    import fcntl

    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
