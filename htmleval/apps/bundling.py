"""Bundling a candidate's own code with esbuild. Its imports of packages are left for `libraries.py`."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from htmleval.apps.failure import AppFailure
from htmleval.apps.overlay import Overlay
from htmleval.apps.source_map import origin_of
from htmleval.npm.esbuild import Diagnostic, esbuild
from htmleval.npm.store import PackageStore
from htmleval.verdict import Evidence, Json

_ENTRY = "__htmleval__.js"
_WRAPPING = "__htmleval_wrapper__.js"
INLINE_ASSETS = [
    f"--loader:.{suffix}=dataurl"
    for suffix in "png jpg jpeg gif webp avif svg ico woff woff2 ttf otf eot mp3 wav mp4 webm".split()
]
_ENVIRONMENT = {"MODE": "development", "DEV": True, "PROD": False, "SSR": False, "BASE_URL": "/"}
# Given in full, so that no tsconfig.json of the candidate's is read.
_TYPESCRIPT = {"compilerOptions": {"baseUrl": ".", "paths": dict.fromkeys(("@/*", "~/*"), ("./src/*", "./*"))}}
_OPTIONS = [
    "--bundle",
    "--format=esm",
    "--packages=external",
    "--jsx=automatic",
    "--jsx-dev",  # each element then carries its file, line and column
    "--loader:.js=jsx",
    "--sourcemap=external",
    "--sources-content=false",
    f"--tsconfig-raw={json.dumps(_TYPESCRIPT)}",
    f"--define:import.meta.env={json.dumps(_ENVIRONMENT)}",
    '--define:process.env={"NODE_ENV":"development"}',
    "--banner:js=var require = htmleval.require;",
    *(f"--external:/{devices}/*" for devices in ("dev", "proc", "sys")),  # reading one may never end
    *INLINE_ASSETS,
]
_CSS_URL = re.compile(r"""url\(\s*["']?([./][^"')*]*?)["']?\s*\)""")
_NO_PACKAGE = re.compile(r"(?:https?|data|blob):|[./<]")  # a URL, a path, or a part of esbuild such as <runtime>
_OUTSIDE = "it imports a file that is neither its own nor the project's"


@dataclass(frozen=True)
class Bundle:
    overlay: Overlay
    script: bytes
    styles: str
    source_map: bytes
    packages: dict[str, str]  # each specifier that names no file, in order, with the path of a file that imports it

    def locate(self, line: int, column: int) -> Evidence | None:
        """From a place in `script`, counted from 1, to the candidate's source."""
        origin = origin_of(json.loads(self.source_map), line, column - 1)
        if origin is None:
            return None
        folder = self.overlay.folder
        path = origin.source.partition(f"{folder.parent.name}/{folder.name}/")[2]
        return self.overlay.evidence(path, origin.line, origin.column)

    def import_of(self, specifier: str) -> list[Evidence]:
        return _import_of(self.overlay, self.packages.get(specifier, ""), specifier)


def bundle(overlay: Overlay, entry: str, wrapper: Path | None, store: PackageStore) -> Bundle:
    """`entry` is the text of a module at the top of the overlay. Only `wrapper` may import files from elsewhere."""
    # A module of its own, since imports run before all else and the candidate may mount itself as it loads.
    wrapping = f"import Wrapper from {json.dumps(str(wrapper))}; htmleval.Wrapper = Wrapper;" if wrapper else ""
    (overlay.folder / _WRAPPING).write_text(wrapping, encoding="utf-8")
    (overlay.folder / _ENTRY).write_text(f'import "./{_WRAPPING}";\n{entry}', encoding="utf-8")
    build = esbuild(store, [f"app={_ENTRY}", *_OPTIONS, *_absent_images(overlay)], overlay.folder)
    if build.errors:
        raise _compile_failure(overlay, build.errors)
    imports = {path: about["imports"] for path, about in build.metafile["inputs"].items() if path[0] != "<"}
    _check_confined(overlay, imports)
    importers = {each["path"]: path for path, own in imports.items() for each in own if _names_a_package(each)}
    # TypeScript drops an import that is unused, and the output alone shows which are left.
    kept = [each["path"] for output in build.metafile["outputs"].values() for each in output["imports"]]
    packages = {specifier: importers[specifier] for specifier in kept if specifier in importers}
    files = build.files
    return Bundle(overlay, files["app.js"], files.get("app.css", b"").decode(), files["app.js.map"], packages)


def _names_a_package(imported: Json) -> bool:
    return (
        bool(imported.get("external")) and imported["kind"] != "url-token" and not _NO_PACKAGE.match(imported["path"])
    )


def _check_confined(overlay: Overlay, imports: dict[str, list[Json]]) -> None:
    """By what esbuild read, and not by the imports as written, which can be computed or escaped."""
    outside = {path for path in imports if _is_outside(overlay, path)}
    pending = [_WRAPPING]
    wrappers_own: set[str] = set()
    while pending:
        reached = {each["path"] for each in imports[pending.pop()]} & outside - wrappers_own
        wrappers_own |= reached
        pending += reached
    if forbidden := outside - wrappers_own:
        written = [(path, each) for path, own in imports.items() for each in own if each["path"] in forbidden]
        places = [_import_of(overlay, path, each.get("original", "")) for path, each in written]
        raise AppFailure(_OUTSIDE, [place for found in places for place in found])


def _is_outside(overlay: Overlay, path: str) -> bool:
    return not Path(os.path.realpath(overlay.folder / path)).is_relative_to(overlay.folder)


def _absent_images(overlay: Overlay) -> Iterator[str]:
    """A stylesheet's image that is not there is for the browser to ask for, and no compile error."""
    for sheet in overlay.folder.rglob("*.css"):
        if sheet.is_file():
            for url in set(_CSS_URL.findall(sheet.read_text(encoding="utf-8", errors="replace"))):
                if url.isprintable() and (url.startswith("/") or not os.path.isfile(sheet.parent / url)):
                    yield f"--external:{url}"


def _compile_failure(overlay: Overlay, errors: tuple[Diagnostic, ...]) -> AppFailure:
    places = [
        overlay.evidence(error.file or "", error.line or 1, error.column or 0, error.text, encoding="utf-8")
        for error in errors
    ]
    if evidence := [place for place in places if place]:
        return AppFailure(f"it does not compile: {evidence[0].note}", evidence)
    file, text = errors[0].file, errors[0].text
    if file and _is_outside(overlay, file):
        return AppFailure(_OUTSIDE, for_the_suite=f"{Path(file).name}:{errors[0].line}: {text}")
    return AppFailure(
        f"it does not compile: {text}" + (f" ({file}:{errors[0].line})" if file not in (_ENTRY, _WRAPPING) else "")
    )


def _import_of(overlay: Overlay, path: str, specifier: str) -> list[Evidence]:
    document = overlay.artifact.load(overlay.names[path]) if path in overlay.names else None
    quoted = document and re.search(rf"""["'(]{re.escape(specifier)}["')]""", document.content.text)
    return [document.content.evidence(quoted.start())] if document and quoted else []
