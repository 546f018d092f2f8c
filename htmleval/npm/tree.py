"""Packages as they lie in `node_modules` folders, found the way Node finds them."""

import os
from collections.abc import Iterator
from pathlib import Path

from htmleval.npm.package import LATEST, Package, is_registry_spec


def node_modules_above(start: Path) -> list[Path]:
    """Those that code in the folder can see, nearest first."""
    start = start.resolve()
    return [folder / "node_modules" for folder in (start, *start.parents) if os.path.isdir(folder / "node_modules")]


def installed_copies(name: str, start: Path) -> Iterator[Package]:
    """Those that code in the folder can see, nearest first."""
    for folder in (start, *start.parents):
        if os.path.isfile(os.path.join(folder, "node_modules", name, "package.json")):
            yield Package(name, (folder / "node_modules" / name).resolve())


def with_dependencies(package: Package) -> dict[Package, dict[str, Package]]:
    """The package and all that it leads to, each with the dependencies and peers that it can find."""
    tree: dict[Package, dict[str, Package]] = {}
    waiting = [package]
    while waiting:
        if (member := waiting.pop()) in tree:
            continue
        names = [*member.dependencies, *member.table("optionalDependencies")]
        nearest = (
            next(installed_copies(name, member.folder), None) for name in names if is_registry_spec(name, LATEST)
        )
        tree[member] = {found.name: found for found in nearest if found}
        waiting += tree[member].values()
    return tree


def linked_packages(node_modules: Path) -> list[Path]:
    """Where those that are only links, such as a workspace's, really lie, with the node_modules that they see there."""
    links = (entry for glob in ("*", "@*/*") for entry in node_modules.glob(glob) if entry.is_symlink())
    outside = [place for link in links if not (place := link.resolve()).is_relative_to(node_modules.resolve())]
    return [path for place in outside for path in (place, *node_modules_above(place))]
