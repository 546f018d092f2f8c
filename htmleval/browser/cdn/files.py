"""unpkg and jsDelivr, which serve the files of any npm package, each by its own rules."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote

from htmleval.artifact.folder import file_inside
from htmleval.browser.answers import JAVASCRIPT, OPEN_TO_ALL, Content, file_content
from htmleval.npm.exports import exported
from htmleval.npm.package import LATEST, NoSuchPackage, Package, split_specifier
from htmleval.npm.store import PackageStore

_MINIFIED = re.compile(r"\.min(\.(?:js|css|svg))$")
_OLDER_RELEASES = 4


class NoSuchFile(Exception):
    """The package exists, and has no such file."""

    def __init__(self, package: Package, path: str) -> None:
        super().__init__(f"{package.id} has no {path or 'default file'}")


def first_file(package: Package, *paths: object) -> str | None:
    """The first path that is a file of the package. Paths come from manifests too, so some may not be text."""
    found = (path for path in paths if isinstance(path, str) and file_inside(package.folder, path.lstrip("/")))
    return next((posixpath.normpath(path.lstrip("/")) for path in found), None)


def read(package: Package, path: str) -> Content:
    return file_content(path, (package.folder / path).read_bytes())


def read_or_unminified(package: Package, path: str) -> Content | None:
    """Where a host would minify a file on demand, the file as it is behaves the same."""
    found = first_file(package, path, _MINIFIED.sub(r"\1", path))
    return replace(read(package, found), is_equivalent=found != path) if found else None


def unpkg(store: PackageStore, specifier: str) -> Content:
    name, wanted, path = split_specifier(specifier)
    package = store.find(name.lower(), wanted)
    named = exported(package, path, ("unpkg", "default"), patterns=False)
    if not path:
        choices = (package.manifest.get("unpkg"), named, package.manifest.get("main"), "index")
        named = next(choice for choice in choices if isinstance(choice, str))
    target = named or path
    found = first_file(package, target, f"{target}.js", f"{target}/index.js")
    if found is None:
        raise NoSuchFile(package, path)
    if found == path:
        return read(package, found)
    # The file's own relative URLs start from where it is redirected to.
    return Content(b"", {**OPEN_TO_ALL, "location": f"https://unpkg.com/{package.id}/{quote(found)}"}, 302)


def jsdelivr(store: PackageStore, specifier: str) -> Content:
    name, wanted, path = split_specifier(specifier)
    newest = store.find(name, wanted)
    if not path:
        return _jsdelivr_default(newest)
    for package in _newest_then_older(store, newest, wanted):
        if content := read_or_unminified(package, path):
            return content
    raise NoSuchFile(newest, path)


def combined(store: PackageStore, specifiers: list[str]) -> Content:
    parts = [jsdelivr(store, specifier) for specifier in specifiers]
    separator = b"\n;\n" if parts[0].headers["content-type"].startswith(JAVASCRIPT) else b"\n"
    return replace(parts[0], body=separator.join(part.body for part in parts), is_equivalent=True)


def _jsdelivr_default(package: Package) -> Content:
    for field in ("jsdelivr", "browser", "main", "style"):
        if isinstance(path := package.manifest.get(field), str):
            minified = re.sub(r"(?:\.min)?(\.js|\.css)$", r".min\1", path)
            if found := first_file(package, minified, path, f"{path}.js"):
                return replace(read(package, found), is_equivalent=not _MINIFIED.search(found))
    raise NoSuchFile(package, "")


def _newest_then_older(store: PackageStore, package: Package, wanted: str) -> Iterator[Package]:
    """jsDelivr keeps serving a file that the newest version in a range has dropped, from an older one."""
    yield package
    is_open_range = wanted == LATEST or wanted.isdigit()
    if not is_open_range or not package.is_fetched:  # a suite's own copy pins the version
        return
    for _ in range(_OLDER_RELEASES):
        major, minor, *_ = package.version.split(".")
        if wanted == LATEST and major != "0":
            older = f"<{major}.0.0"
        elif minor != "0":
            older = f">={major}.0.0 <{major}.{minor}.0"
        else:
            return
        try:
            package = store.find(package.name, older)
        except NoSuchPackage:
            return
        yield package
