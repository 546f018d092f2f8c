"""What an installed package offers as a design system, and in which of its files."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from htmleval.artifact.decoding import read_text
from htmleval.artifact.folder import list_files
from htmleval.kits.node import package_json
from htmleval.limits import MAX_FILE_BYTES

_USUAL_MANIFESTS = ("custom-elements.json", "dist/custom-elements.json")
_NAMES = r"\.([a-zA-Z][\w-]*)(?=[^{};]{0,500}\{)|(--[\w-]+)\s*:"
_MOST_FILES_LISTED = 5
_LARGEST_SCRIPT = 300_000  # it is parsed whenever the suite is used
_MOST_PREFIXES = 40


class Survey(NamedTuple):
    """Paths are relative to the package's folder, and may be globs."""

    manifest: str | None
    is_react: bool
    tailwind_theme: str | None
    sources: list[str]  # stylesheets, with the script and the templates that add classes
    classes: set[str]
    variables: set[str]

    @property
    def prefixes(self) -> list[str]:
        """The one that most classes have, else the commonest of them, else that of the custom properties."""
        stems = Counter(name.partition("-")[0] + "-" for name in sorted(self.classes) if "-" in name).most_common()
        if stems and 2 * stems[0][1] > sum(count for _, count in stems):
            return [stems[0][0]]
        common = [stem for stem, count in stems if count >= 5 and len(stem) > 3][:_MOST_PREFIXES]
        of_variables = Counter(name[2:].partition("-")[0] + "-" for name in sorted(self.variables))
        return common or [stem for stem, _ in of_variables.most_common(1)]


def survey(folder: Path) -> Survey:
    described = package_json(folder)
    manifests = (str(described.get("customElements", "")), *_USUAL_MANIFESTS)
    manifest = next((os.path.normpath(name) for name in manifests if (folder / name).is_file()), None)
    files = _files(folder)
    is_react = "react" in (described.get("peerDependencies") or ()) and any(map(_has_types, files))
    sheets = {name: read_text(folder / name) for name in files if name.endswith(".css")}
    theme = next((name for name, text in sheets.items() if re.search(r"@theme\b", text)), None)
    needed, names = _fewest_with_every_name(sheets)
    variables = {name for name in names if name.startswith("--")}
    sources = needed if len(needed) <= _MOST_FILES_LISTED else [_glob(needed, "css")]
    if needed and not manifest and not is_react:
        main = folder / str(described.get("main", ""))
        if main.suffix == ".js" and main.is_file() and main.stat().st_size < _LARGEST_SCRIPT:
            sources.append(os.path.relpath(main, folder))
        if templates := [name for name in files if name.endswith(".njk")]:
            sources.append(_glob(templates, "njk"))
    return Survey(manifest, is_react, theme, sources, names - variables, variables)


def _files(folder: Path) -> list[str]:
    """The shortest paths first."""
    names = list_files(folder, str(folder))
    return sorted((name for name in names if (folder / name).stat().st_size < MAX_FILE_BYTES), key=len)


def _has_types(name: str) -> bool:
    return name.endswith((".d.ts", ".d.mts"))


def _fewest_with_every_name(sheets: dict[str, str]) -> tuple[list[str], set[str]]:
    """Packages ship the same CSS several times: whole, in parts, minified and mirrored."""
    offered = {name: {a or b for a, b in re.findall(_NAMES, text)} for name, text in sheets.items()}
    needed, names = [], set[str]()
    for name in sorted(offered, key=lambda name: -len(offered[name])):
        if offered[name] - names:
            needed.append(name)
            names |= offered[name]
    return needed, names


def _glob(files: list[str], ending: str) -> str:
    return os.path.join(os.path.commonpath([os.path.dirname(name) for name in files]), f"**/*.{ending}")
