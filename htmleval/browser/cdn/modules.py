"""esm.sh and the like, which serve any npm package as a module.

A browser runs a module once for each URL. So every URL that a page may write gets a stub, which re-exports from the one
URL of that file and version. That is how a page and its libraries come to share one React.
"""

import json
import re
from dataclasses import replace
from urllib.parse import parse_qs, quote

from htmleval.browser.answers import Content, file_content
from htmleval.browser.cdn.conversion import NODE_BUILT_INS, convert
from htmleval.browser.cdn.files import NoSuchFile, first_file, read
from htmleval.npm.exports import exported
from htmleval.npm.package import LATEST, NoSuchPackage, Package, satisfies, split_specifier
from htmleval.npm.store import PackageStore

# Paths of our own, which no package's name can begin with.
_FILE = ".file/"
_DEPENDENCY = ".dependency/"
_CONDITIONS = ("browser", "module", "import", "default")
_SCRIPT = re.compile(r".*\.(?:[cm]?js|[jt]sx?|json)")
_EMPTY_MODULE = "data:text/javascript,export default {}"


def is_internal(path: str) -> bool:
    return path.startswith((_FILE, _DEPENDENCY))


class ModuleHost:
    """One host, for one page. What the page asks for in one URL holds for the libraries that it loads by others."""

    def __init__(self, store: PackageStore, origin: str) -> None:
        self._store = store
        self._origin = origin
        self._wanted: dict[str, str] = {}  # the first version of each package that the page asked for
        self._aliases: dict[str, str] = {}
        self._external: set[str] = set()  # left to the page's import map
        self._all_external: set[str] = set()  # packages whose every import is
        self._mode = "production"

    def answer(self, path: str, query: str) -> Content:
        if path.startswith(_FILE):
            return self._file(path.removeprefix(_FILE))
        if path.startswith(_DEPENDENCY):
            name, wanted, subpath = split_specifier(path.removeprefix(_DEPENDENCY))
            return self._stub(self._shared(name, wanted), subpath)
        name, wanted, subpath = split_specifier(path.removeprefix("*"))
        wanted, _, more = wanted.partition("&")  # the form of a query that can end in a slash, for import maps
        options = parse_qs(f"{query}&{more}", keep_blank_values=True)
        self._remember(name, wanted, options, all_external=path.startswith("*"))
        package = self._store.find(name, wanted)
        subpath = options.get("path", [subpath])[0].strip("/")
        if "raw" in options and (found := first_file(package, subpath)):
            return read(package, found)
        return self._stub(package, subpath)

    def _remember(self, name: str, wanted: str, options: dict[str, list[str]], *, all_external: bool) -> None:
        def listed(option: str) -> list[str]:
            return [item for value in options.get(option, ()) for item in value.split(",") if item]

        self._wanted.setdefault(name, wanted)
        self._wanted.update(split_specifier(pinned)[:2] for pinned in listed("deps"))
        self._aliases.update(alias.partition(":")[::2] for alias in listed("alias"))
        self._external.update(listed("external"))
        if all_external or "*" in listed("external"):
            self._all_external.add(name)
        if "dev" in options:
            self._mode = "development"

    def _shared(self, name: str, wanted: str) -> Package:
        """The page's own version, if it will do. Not another library's, which would depend on which loaded first."""
        try:
            package = self._store.find(name, self._wanted.get(name, wanted))
        except NoSuchPackage:
            return self._store.find(name, wanted)
        return package if satisfies(package.version, wanted) else self._store.find(name, wanted)

    def _stub(self, package: Package, subpath: str) -> Content:
        path = _entry_point(package, subpath)
        if not _SCRIPT.fullmatch(path):
            return read(package, path)
        url = json.dumps(self._file_url(package, path))
        code = f"export * from {url};"
        if convert(self._store, package, path, self._mode).has_default:
            code += f"export {{ default }} from {url};"
        return _script(code)

    def _file(self, specifier: str) -> Content:
        name, version, wanted_path = split_specifier(specifier)
        package = self._store.find(name, version)
        path = first_file(package, wanted_path)
        if path is None:
            raise NoSuchFile(package, wanted_path)
        if not _SCRIPT.fullmatch(path):
            return read(package, path)
        module = convert(self._store, package, path, self._mode)
        return _script(
            module.linked(lambda other: self._import_url(package, other), lambda file: self._file_url(package, file))
        )

    def _file_url(self, package: Package, path: str) -> str:
        return f"{self._origin}/{_FILE}{package.id}/{quote(path)}"

    def _import_url(self, importer: Package, specifier: str) -> str:
        name, _, subpath = split_specifier(specifier.removeprefix("node:"))
        if name != importer.name and (name in self._external or importer.name in self._all_external):
            return specifier
        if subpath.endswith(".css") or importer.table("browser").get(name) is False:
            return _EMPTY_MODULE
        wanted = importer.version if name == importer.name else importer.dependencies.get(name)
        if name in self._aliases:
            name, wanted, within = split_specifier(self._aliases[name])
            subpath = "/".join(filter(None, (within, subpath)))
        elif wanted is None and name in NODE_BUILT_INS:
            if NODE_BUILT_INS[name] is None:
                return _EMPTY_MODULE
            name = str(NODE_BUILT_INS[name])
        elif wanted and wanted.startswith("npm:"):
            name, wanted, _ = split_specifier(wanted.removeprefix("npm:"))
        return f"{self._origin}/{_DEPENDENCY}{name}@{quote(wanted or LATEST, safe='')}/{quote(subpath)}"


def _entry_point(package: Package, subpath: str) -> str:
    """As a bundler finds it, except that a file which the package does not export can be had too."""
    targets = [exported(package, subpath, _CONDITIONS), exported(package, subpath, (*_CONDITIONS, "require"))]
    folder = Package(package.name, package.folder / subpath)
    if first_file(package, f"{subpath}/package.json"):
        fields = (folder.manifest.get(field) for field in ("module", "browser", "main"))
        targets += [f"{subpath}/{field}" for field in fields if isinstance(field, str)]
    endings = ("", ".mjs", ".js", "/index.mjs", "/index.js")
    found = first_file(
        package, *(target + end for target in [*targets, subpath] if target is not None for end in endings)
    )
    if found is None:
        raise NoSuchFile(package, subpath)
    for_browsers = package.table("browser")
    return first_file(package, for_browsers.get(f"./{found}"), for_browsers.get(found)) or found


def _script(code: str) -> Content:
    return replace(file_content("module.js", code.encode()), is_equivalent=True)
