"""The packages that have been fetched. Any number of threads and processes may share the folder.

    versions/NAME/DIGEST     the version that a range or tag gave; empty if the registry had none
    packages/NAME/VERSION    the package alone
    installs/NAME/VERSION    a `node_modules` with the package and its dependencies
    derived/DIGEST           what was built from packages

Each entry is made elsewhere and renamed into place, so a reader needs no lock and never sees half of one.
"""

import contextlib
import hashlib
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from htmleval.npm import client
from htmleval.npm.package import NoSuchPackage, Package, PackageUnavailable
from htmleval.system.posix import require_posix
from htmleval.system.storage import cache_folder, write_atomically

_VERSION = re.compile(r"\d[\w.+-]*", re.ASCII)
_MISSING_SECONDS = 24 * 60 * 60  # after this the registry is asked again, since it may have been published


def packages_folder() -> Path:
    return (cache_folder() / "npm").resolve()


def derived(key: str, make: Callable[[], str]) -> str:
    path = packages_folder() / "derived" / hashlib.sha256(key.encode()).hexdigest()
    if path.is_file():
        return path.read_text(encoding="utf-8")
    text = make()
    with contextlib.suppress(OSError):  # a cache that is only read still serves
        write_atomically(path, text)
    return text


@dataclass(frozen=True)
class Cache:
    fetch: bool
    npmrc: Path | None  # the suite's settings for npm, such as a private registry
    root: Path = field(default_factory=packages_folder)

    def find(self, name: str, wanted: str) -> Package:
        package = self._recall(name, wanted)
        if package is None:
            with self._fetching(name, wanted) as draft:
                package = self._recall(name, wanted) or self._download(name, wanted, draft)
        return package

    def with_dependencies(self, package: Package) -> Package:
        if not package.table("dependencies") and not package.table("optionalDependencies"):
            return package
        place = self._entry("installs", package.name, package.version)
        if not place.is_dir():
            with self._fetching(package.name, package.version) as draft:
                if not place.is_dir():
                    client.install(package.id, draft, self.npmrc)
                    _publish(draft, place)
        return Package(package.name, place / "node_modules" / package.name, is_fetched=True)

    def _recall(self, name: str, wanted: str) -> Package | None:
        record = self._record(name, wanted)
        version = record.read_text(encoding="utf-8") if record.is_file() else wanted
        if _VERSION.fullmatch(version) and (folder := self._entry("packages", name, version)).is_dir():
            return Package(name, folder, is_fetched=True)
        if not version and not (self.fetch and time.time() - record.stat().st_mtime > _MISSING_SECONDS):
            raise NoSuchPackage(f"{name}@{wanted}")
        return None

    def _download(self, name: str, wanted: str, draft: Path) -> Package:
        record = self._record(name, wanted)
        try:
            fresh = Package(name, client.download(f"{name}@{wanted}", draft, self.npmrc))
        except NoSuchPackage:
            write_atomically(record, "")
            raise
        except PackageUnavailable:
            if record.is_file() and not record.stat().st_size:  # what the registry last said still stands
                raise NoSuchPackage(f"{name}@{wanted}") from None
            raise
        version = fresh.version.removeprefix("v")
        if not _VERSION.fullmatch(version):
            raise PackageUnavailable(f"the npm package {name}@{wanted} is broken: its package.json has no version")
        place = self._entry("packages", name, version)
        if not place.is_dir():
            _publish(fresh.folder, place)
        write_atomically(record, version)
        return Package(name, place, is_fetched=True)

    @contextlib.contextmanager
    def _fetching(self, name: str, wanted: str) -> Iterator[Path]:
        """An empty folder to work in, while no other job fetches this package."""
        if not self.fetch:
            raise PackageUnavailable(
                f"the npm package {name}@{wanted} is not in the suite's node_modules or the cache. "
                "Run with --fetch, or set HTMLEVAL_FETCH=1, to download it"
            )
        require_posix("fetching a package", PackageUnavailable)
        import fcntl

        lock = self._entry("versions", name, "lock")
        try:
            lock.parent.mkdir(parents=True, exist_ok=True)
            with open(lock, "w") as file, tempfile.TemporaryDirectory(prefix="draft-", dir=self.root) as drafts:
                fcntl.flock(file, fcntl.LOCK_EX)
                Path(drafts, "work").mkdir()
                yield Path(drafts, "work")
        except OSError as error:
            raise PackageUnavailable(
                f"{name}@{wanted} cannot be stored in {self.root}: {error.strerror}. "
                "Set HTMLEVAL_CACHE to a folder that can be written"
            ) from None

    def _record(self, name: str, wanted: str) -> Path:
        return self._entry("versions", name, hashlib.sha256(wanted.encode()).hexdigest()[:16])

    def _entry(self, section: str, name: str, key: str) -> Path:
        # Capitals are marked, because `JSZip` and `jszip` are two names, but one folder on macOS.
        return self.root / section / re.sub(r"[A-Z]", r"!\g<0>", name).replace("/", "+") / key


def _publish(draft: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    draft.rename(place)
