"""Files that tools made rather than the author: virtual environments, caches and build output.

Each function gives such files by name, with the folder that makes them so.
"""

import posixpath
import re
from collections.abc import Collection, Iterable

CACHES = frozenset(
    {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox", ".gradle"}
    | {".cache", ".npm", ".pnpm-store", ".next", ".nuxt", ".svelte-kit", ".astro", ".turbo", ".parcel-cache", ".vite"}
)
BUILD_OUTPUT = ("dist", "build", "out", "target", "coverage", "htmlcov", "storybook-static")
_PROJECT_FILES = ("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "pom.xml", "build.gradle", "Makefile")
# Only these parts, so that a pyvenv.cfg among the sources does not hide them.
_IN_AN_ENVIRONMENT = r"(?:lib(?:64)?/[^/]+|Lib)/site-packages/|(?:bin|Scripts|include|share)/|pyvenv\.cfg$"


def environments_and_caches(names: Collection[str]) -> dict[str, str]:
    found = {}
    for name in names:
        folders = name.split("/")[:-1]
        if not CACHES.isdisjoint(folders) and (folders[-1] != "__pycache__" or name.endswith(".pyc")):
            depth = next(depth for depth, folder in enumerate(folders, 1) if folder in CACHES)
            found[name] = "/".join(folders[:depth])
    for marker in [name for name in names if name.endswith("/pyvenv.cfg")]:
        folder = posixpath.dirname(marker)
        part = re.compile(rf"{re.escape(folder)}/(?:{_IN_AN_ENVIRONMENT})")
        found |= {name: folder for name in names if part.match(name)}
    return found


def build_output(names: Collection[str], folder_names: Collection[str]) -> dict[str, str]:
    """In folders of those names, or an .egg-info, at the top or beside a project's own file."""
    projects = {"", *(posixpath.dirname(name) for name in names if posixpath.basename(name) in _PROJECT_FILES)}
    found = {}
    for name in names:
        folders = name.split("/")[:-1]
        for depth, folder in enumerate(folders):
            parent, path = "/".join(folders[:depth]), "/".join(folders[: depth + 1])
            if path in folder_names or (folder in folder_names and parent in projects) or folder.endswith(".egg-info"):
                found[name] = path
                break
    return found


def left_out_note(folders: Iterable[str]) -> tuple[str, ...]:
    """Python's bytecode goes without saying."""
    shown = sorted({folder for folder in folders if posixpath.basename(folder) != "__pycache__"})
    listed = ", ".join(shown[:5]) + (f" and {len(shown) - 5} more" if len(shown) > 5 else "")
    return (f"left out as made by tools, unless a glob names them: {listed}",) if shown else ()
