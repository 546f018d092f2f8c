"""Remembering that a suite loaded cleanly, so that the next start can skip jsonschema and the rules' slow checks."""

import contextlib
import hashlib
from collections.abc import Mapping
from pathlib import Path

from htmleval.rules.registry import kind_modules
from htmleval.system.storage import cache_folder
from htmleval.version import __version__

SCHEMA_PATH = Path(__file__).with_name("schema.json")


class Receipt:
    """Its name stands for the suite's text and this htmleval, and its content for the files that the rules read."""

    def __init__(self, suite_hash: str, match: str) -> None:
        grader = f"{__version__} {' '.join(kind_modules())}".encode() + SCHEMA_PATH.read_bytes()
        self._path = cache_folder() / "valid" / hashlib.sha256(f"{match} {suite_hash}".encode() + grader).hexdigest()
        try:
            self._kept = self._path.read_bytes()
        except OSError:
            self._kept = b""

    @property
    def covers_text(self) -> bool:
        return bool(self._kept)

    def covers(self, files: Mapping[Path, str]) -> bool:
        return self._kept == _digest(files)

    def keep(self, files: Mapping[Path, str]) -> None:
        with contextlib.suppress(OSError):  # a read-only home only costs time
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_bytes(_digest(files))


def _digest(files: Mapping[Path, str]) -> bytes:
    """Without their folders, or two checkouts of one suite would keep overwriting each other's receipt."""
    parts = [f"{path.name}\0{text}" for path, text in files.items()]
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).digest()
