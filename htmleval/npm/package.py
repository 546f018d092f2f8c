"""A package on disk, the names and versions that can ask for one, and the two ways of not getting it."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from htmleval.errors import CheckError
from htmleval.verdict import Json

LATEST = "latest"

_NAME = re.compile(r"(?:@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*", re.ASCII | re.IGNORECASE)
_TAG = re.compile(r"[a-z][\w.-]*", re.ASCII | re.IGNORECASE)
_RANGE = re.compile(r"[\w^~<>=*][\w^~<>=*|+. -]*", re.ASCII)
_ARCHIVE = re.compile(r".*\.(?:tgz|tar.gz|tar)", re.IGNORECASE)  # npm takes these for local files
_LONGEST_NAME = 214  # npm's own limit


class NoSuchPackage(Exception):
    """The registry has no such package or version, which is the mistake of whoever asked for it."""

    def __str__(self) -> str:
        return f"there is no {self.args[0]}"


class PackageUnavailable(CheckError):
    """A package that may well exist, but is not here. The message names the remedy."""


@dataclass(frozen=True)
class Package:
    name: str
    folder: Path  # with no links in it
    is_fetched: bool = field(default=False, compare=False)  # then it never changes, as a suite's own package may

    @cached_property
    def manifest(self) -> Json:
        path = self.folder / "package.json"
        try:
            manifest = json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise PackageUnavailable(f"{path} cannot be read: {error}. Install the package again") from None
        return manifest if isinstance(manifest, dict) else {}

    @property
    def version(self) -> str:
        return str(self.manifest.get("version", "0.0.0"))

    @property
    def id(self) -> str:
        return f"{self.name}@{self.version}"

    def table(self, key: str) -> Json:
        """A field of the manifest that should be an object, such as `dependencies`."""
        value = self.manifest.get(key)
        return value if isinstance(value, dict) else {}

    @property
    def dependencies(self) -> dict[str, str]:
        """The range of each package that it needs, peers included."""
        declared = self.table("peerDependencies") | self.table("dependencies")
        return {name: str(wanted).strip() or LATEST for name, wanted in declared.items()}


def split_specifier(specifier: str) -> tuple[str, str, str]:
    """The name, version and path in `@scope/name@version/path`. With no version, it is the latest."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    head = "/".join(parts[:length])
    name, _, wanted = head[1:].partition("@")
    return head[:1] + name, wanted or LATEST, "/".join(parts[length:])


def is_registry_spec(name: str, wanted: str) -> bool:
    """Whether npm can only take `name@wanted` for a package of the registry: not a flag, path, URL or repository."""
    if not _NAME.fullmatch(name) or max(len(name), len(wanted)) > _LONGEST_NAME or _ARCHIVE.fullmatch(wanted):
        return False
    return bool(_TAG.fullmatch(wanted) or (_RANGE.fullmatch(wanted) and _is_range(wanted)))


def _is_range(wanted: str) -> bool:
    from nodesemver import valid_range

    return valid_range(wanted, loose=True) is not None


def satisfies(version: str, wanted: str) -> bool:
    """Whether a version that is at hand will do. Any does for `latest`, and none for another tag."""
    if wanted in (LATEST, "*", version):
        return True
    import nodesemver

    try:
        return bool(nodesemver.satisfies(version, wanted, loose=True))
    except ValueError:
        return False
