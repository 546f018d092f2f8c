"""Where a grading gets its packages: the suite's `node_modules` first, then the cache."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

from htmleval.npm.cache import Cache, derived
from htmleval.npm.package import LATEST, NoSuchPackage, Package, PackageUnavailable, is_registry_spec, satisfies
from htmleval.npm.tree import installed_copies, with_dependencies
from htmleval.version import __version__

FETCH_VARIABLE = "HTMLEVAL_FETCH"


def may_fetch() -> bool:
    return os.environ.get(FETCH_VARIABLE, "").strip().lower() in ("1", "true", "yes")


class PackageSource(Protocol):
    """This machine or, for a cluster's worker, the client's."""

    def find(self, name: str, wanted: str, dependencies: bool) -> Package: ...

    def installed(self, name: str) -> bool: ...


class LocalPackages:
    def __init__(self, base: Path, fetch: bool) -> None:
        self._base = base.resolve()
        settings = (folder / ".npmrc" for folder in (self._base, *self._base.parents))
        self._cache = Cache(fetch, next(filter(os.path.isfile, settings), None))

    def find(self, name: str, wanted: str, dependencies: bool) -> Package:
        for package in installed_copies(name, self._base):
            if satisfies(package.version, wanted):
                return package
        package = self._cache.find(name, wanted)
        return self._cache.with_dependencies(package) if dependencies else package

    def installed(self, name: str) -> bool:
        return any(installed_copies(name, self._base))


class PackageStore:
    """Make one for each grading, since it remembers what was used. It is cheap, and threads may share it."""

    def __init__(self, base: Path, *, fetch: bool | None = None, source: PackageSource | None = None) -> None:
        self._source = source or LocalPackages(base, may_fetch() if fetch is None else fetch)
        self._failures: dict[tuple[str, str, bool], PackageUnavailable] = {}
        self._derived: dict[str, str] = {}
        self._used: set[str] = set()

    @property
    def used(self) -> tuple[str, ...]:
        """Each package that was found, as `name@version`."""
        return tuple(sorted(self._used))

    def installed(self, name: str) -> bool:
        """Whether the suite has its own copy."""
        return is_registry_spec(name, LATEST) and self._source.installed(name)

    def find(self, name: str, wanted: str = LATEST, *, dependencies: bool = False) -> Package:
        """The package for a version, range or tag. With `dependencies`, they can be resolved from its folder.

        This may wait for npm. It raises `NoSuchPackage` or `PackageUnavailable`.
        """
        if not is_registry_spec(name, wanted):
            raise NoSuchPackage(f"{name}@{wanted}")
        request = (name, wanted, dependencies)
        if request in self._failures:  # a registry that is down is waited for once, not by every rule
            raise self._failures[request]
        try:
            package = self._source.find(*request)
        except PackageUnavailable as error:
            self._failures[request] = error
            raise
        self._used.add(package.id)
        return package

    def link(self, packages: Iterable[Package], folder: Path) -> Path:
        """Make `folder/node_modules`, with one copy of each package and of each peer that they need.

        The packages must have been found with `dependencies`. Give the result to esbuild as `node_path`.
        """
        chosen = {package.name: package for package in packages}
        waiting = list(chosen.values())
        while waiting:
            for name, wanted in _missing_peers(waiting.pop()):
                if name not in chosen:
                    chosen[name] = self.find(name, wanted, dependencies=True)
                    waiting.append(chosen[name])
        modules = folder / "node_modules"
        modules.mkdir(parents=True, exist_ok=True)
        for name, package in chosen.items():
            (modules / name).parent.mkdir(exist_ok=True)
            (modules / name).symlink_to(package.folder)
        return modules

    def derived(self, packages: Sequence[Package], recipe: str, make: Callable[[], str]) -> str:
        """Text that depends on the packages and the recipe alone, such as a bundle. It is made once and kept."""
        key = json.dumps([__version__, recipe, *(package.id for package in packages)])
        if key not in self._derived:
            can_be_kept = all(package.is_fetched for package in packages)
            self._derived[key] = derived(key, make) if can_be_kept else make()
        return self._derived[key]


def _missing_peers(package: Package) -> Iterator[tuple[str, str]]:
    """The peers that a fetched package, or a dependency that came with it, needs and does not have."""
    for member, found in with_dependencies(package).items() if package.is_fetched else ():
        for name in member.table("peerDependencies"):
            about = member.table("peerDependenciesMeta").get(name)
            if name not in found and not (isinstance(about, dict) and about.get("optional")):
                yield name, member.dependencies[name]
