"""cdnjs and the hosts of single libraries, whose files are also on npm, under other names and in other folders."""

import re
from dataclasses import dataclass, replace

from htmleval.browser.answers import Content
from htmleval.browser.cdn.files import NoSuchFile, first_file, read_or_unminified
from htmleval.browser.cdn.libraries import COPIED_FROM_NPM, FORMER_NAMES, HOSTS, RENAMED
from htmleval.npm.package import NoSuchPackage, PackageUnavailable, satisfies, split_specifier
from htmleval.npm.store import PackageStore

_USUAL_FOLDERS = ("dist", "", "build", "lib", "umd", "min", "src", "dist/umd", "dist/js", "js")
_CDNJS = re.compile(r"(?:cdnjs\.cloudflare\.com|cdn\.bootcdn\.net)/ajax/libs/([^/]+)/([^/]+)/(.+)")


@dataclass(frozen=True)
class MirroredFile:
    name: str
    version: str
    paths: tuple[str, ...]  # where in the package it may be
    is_certain: bool = False  # that the host lacks a file which the package lacks


def locate(address: str) -> MirroredFile | None:
    """The file behind a host and path, if the host is one of these."""
    if match := _CDNJS.fullmatch(address):
        return _on_cdnjs(*match.groups())
    for pattern, package, paths in HOSTS:
        if match := re.fullmatch(pattern, address):
            name, usual_version, _ = split_specifier(match.expand(package))
            version = match.groupdict().get("version") or usual_version
            return MirroredFile(name, version, tuple(match.expand(paths).split()))
    return None


def _on_cdnjs(library: str, version: str, path: str) -> MirroredFile:
    name, folders = COPIED_FROM_NPM.get(library) or (RENAMED.get(library, library.lower()), _USUAL_FOLDERS)
    if name == "three":
        version = re.sub(r"^r?(\d+)$", r"0.\1.0", version)
    is_certain = library in COPIED_FROM_NPM
    if (former_name := _name_at(name, version)) != name:  # whose layout is not known
        name, folders, is_certain = former_name, _USUAL_FOLDERS, False
    return MirroredFile(name, version, tuple(f"{folder}/{path}".lstrip("/") for folder in folders), is_certain)


def _name_at(name: str, version: str) -> str:
    former, versions = FORMER_NAMES.get(name, (name, "*"))
    return former if satisfies(version, versions) else name


def mirrored(store: PackageStore, file: MirroredFile) -> Content:
    """These hosts have files that never were on npm, so a miss is a 404 only where that is certain."""
    try:
        package = store.find(file.name, file.version)
    except NoSuchPackage:
        if file.is_certain:
            store.find(file.name, f">={file.version}")  # raises for a version that has yet to be released
        raise _not_on_npm(f"npm has no {file.name}@{file.version}") from None
    for path in [first_file(package, *file.paths) or file.paths[0], *file.paths]:  # its very name, if that is there
        if content := read_or_unminified(package, path):
            return replace(content, is_equivalent=True)
    missing = NoSuchFile(package, file.paths[0])
    raise missing if file.is_certain else _not_on_npm(str(missing))


def _not_on_npm(cause: str) -> PackageUnavailable:
    return PackageUnavailable(f'{cause}, though the host may have it. Supply it with the suite\'s "remote" key')
