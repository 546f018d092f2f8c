"""The packages that a component imports, as one script. It is cached, since it takes most of the time to bundle."""

import contextlib
import hashlib
import json
import os
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from htmleval.apps.bundling import INLINE_ASSETS, Bundle
from htmleval.apps.failure import AppFailure
from htmleval.errors import CheckError
from htmleval.npm.esbuild import Diagnostic, esbuild
from htmleval.npm.package import LATEST, NoSuchPackage, Package, is_registry_spec, split_specifier
from htmleval.npm.store import PackageStore
from htmleval.system.storage import cache_folder, write_atomically

_REACT = ("react", "react-dom", "react-dom/client", "react/jsx-dev-runtime")
_OLDEST_REACT = 18
_ENTRY = "libraries.js"
_OPTIONS = [
    "--bundle",
    "--format=iife",
    "--minify",
    "--legal-comments=none",
    "--jsx=automatic",
    '--define:process.env.NODE_ENV="development"',  # React's errors are then in words
    "--define:global=globalThis",
    *INLINE_ASSETS,
]


class Libraries(NamedTuple):
    script: str  # it passes each module to `htmleval.provide`
    styles: str


def libraries_for(bundle: Bundle, imported: Iterable[str], store: PackageStore) -> Libraries:
    specifiers = sorted(dict.fromkeys([*_REACT, *imported]), key=_stylesheets_last)
    packages = _find_packages(bundle, specifiers, store)
    with tempfile.TemporaryDirectory(prefix="htmleval-libraries-") as scratch:
        modules = store.link(packages, Path(scratch))  # this also finds their peers, which a verdict must list
        linked = sorted(map(os.path.realpath, [*modules.glob("[!@]*"), *modules.glob("@*/*")]))
        key = hashlib.sha256(json.dumps([specifiers, linked, _OPTIONS]).encode()).hexdigest()
        cached = cache_folder() / "components" / f"{key[:32]}.json"
        if libraries := _recall(cached):
            return libraries
        libraries, inputs = _build(bundle, specifiers, modules, store)
    with contextlib.suppress(OSError):  # a cache that cannot be written only costs time
        write_atomically(cached, json.dumps({**libraries._asdict(), "inputs": _stamps(inputs)}))
    return libraries


def _stylesheets_last(specifier: str) -> tuple[bool, str]:
    """They keep their order, which matters. Sorting the rest lets more candidates share a script."""
    return (True, "") if "css" in specifier else (False, specifier)


def _find_packages(bundle: Bundle, specifiers: list[str], store: PackageStore) -> list[Package]:
    """The suite's version of each, else the one that the candidate's package.json asks for, else the latest."""
    for specifier in specifiers:
        name, version, path = split_specifier(specifier)
        if version != LATEST or not is_registry_spec(name, version) or ".." in re.split(r"[/\\]", path):
            raise _no_such_package(bundle, specifier)
    react = _find_react("react", LATEST, store)
    if int(react.version.partition(".")[0]) < _OLDEST_REACT:
        raise CheckError(f"the suite has {react.id}. Install React {_OLDEST_REACT} or later, or give the app a build")
    found = {"react": react, "react-dom": _find_react("react-dom", react.version, store)}
    declared = _declared_versions(bundle.overlay.folder)
    unavailable = None
    for specifier in specifiers:
        name = split_specifier(specifier)[0]
        wanted = str(declared.get(name))
        if name not in declared or not is_registry_spec(name, wanted) or store.installed(name):
            wanted = LATEST
        try:
            found[name] = found.get(name) or store.find(name, wanted, dependencies=True)
        except NoSuchPackage:
            raise _no_such_package(bundle, specifier, wanted) from None
        except CheckError as error:  # a later import may yet prove the candidate wrong
            unavailable = unavailable or error
    if unavailable:
        raise unavailable
    return list(found.values())


def _find_react(name: str, wanted: str, store: PackageStore) -> Package:
    try:
        return store.find(name, LATEST if store.installed(name) else wanted, dependencies=True)
    except NoSuchPackage:
        raise CheckError(f"npm's registry has no {name}@{wanted}. Install it in the suite's node_modules") from None


def _no_such_package(bundle: Bundle, specifier: str, wanted: str = LATEST) -> AppFailure:
    version = "" if wanted == LATEST else f" in version {wanted}"
    message = f'it imports "{specifier}", which is neither a file nor an npm package{version}'
    return AppFailure(message, bundle.import_of(specifier))


def _declared_versions(folder: Path) -> dict[str, object]:
    try:
        manifest = json.loads((folder / "package.json").read_bytes())
        return {**manifest.get("devDependencies", {}), **manifest.get("dependencies", {})}
    except OSError, ValueError, TypeError, AttributeError:
        return {}


def _build(bundle: Bundle, specifiers: list[str], modules: Path, store: PackageStore) -> tuple[Libraries, list[str]]:
    """With the real paths of the files that went into it."""
    quoted = list(map(json.dumps, specifiers))
    imports = [f"import * as m{number} from {name};" for number, name in enumerate(quoted)]
    table = ", ".join(f"{name}: m{number}" for number, name in enumerate(quoted))
    (modules.parent / _ENTRY).write_text("\n".join([*imports, f"htmleval.provide({{{table}}});"]), encoding="utf-8")
    build = esbuild(store, [_ENTRY, *_OPTIONS], modules.parent, node_path=modules)
    if build.errors:
        raise _failure(bundle, specifiers, build.errors)
    inputs = [os.path.realpath(modules.parent / path) for path in build.metafile["inputs"] if path != _ENTRY]
    styles = build.files.get("libraries.css", b"").decode()
    return Libraries(build.files[_ENTRY].decode(), styles), list(filter(os.path.isfile, inputs))


def _failure(bundle: Bundle, specifiers: list[str], errors: tuple[Diagnostic, ...]) -> Exception:
    for error in errors:
        if error.file == _ENTRY and error.line:  # it has one import a line
            specifier = specifiers[error.line - 1]
            return AppFailure(f"it does not compile: {error.text}", bundle.import_of(specifier))
    file = (errors[0].file or "").rpartition("node_modules/")[2]
    return CheckError(f"a package cannot be bundled for a browser: {file}: {errors[0].text}. Install it again")


def _recall(cached: Path) -> Libraries | None:
    """Only while no file in it has changed, as those of a library under development do without a new version."""
    try:
        stored = json.loads(cached.read_bytes())
        return Libraries(stored["script"], stored["styles"]) if _stamps(stored["inputs"]) == stored["inputs"] else None
    except OSError, ValueError:
        return None


def _stamps(paths: Iterable[str]) -> dict[str, int]:
    return {path: os.stat(path).st_ctime_ns for path in paths}
