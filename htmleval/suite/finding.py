"""Which suite file is meant, and which folder its paths start from."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from htmleval.errors import SuiteError

SUITE_NAMES = ("prompts.json", "prompts.yaml", "prompts.yml")
_PLACES = [folder + name for name in SUITE_NAMES for folder in ("", "evals/")]


def builtin_path() -> Path:
    package = Path(__file__).parent.parent
    shipped = package / "builtin" / "prompts.json"
    return shipped if shipped.exists() else package.parent / "prompts.json"  # the second is a source checkout


def find_suite(given: str | os.PathLike[str] | None) -> Path | None:
    """The suite that was named, else the nearest one. None leaves only the built-in one to fall back on."""
    named = given if given is not None else os.environ.get("HTMLEVAL_SUITE") or None
    if named == "builtin":
        return builtin_path()
    if named is not None:
        path = Path(named)
        found = _suite_in(path) if os.path.isdir(path) else path if os.path.lexists(path) else None
        if found is None:
            origin = "--suite" if given is not None else "HTMLEVAL_SUITE"
            raise SuiteError(f"{named}: no suite there. Set {origin} to a prompts.json, its folder, or builtin.")
        return found
    here = Path.cwd()
    return next((found for folder in (here, *here.parents) if (found := _suite_in(folder))), None)


def _suite_in(folder: Path) -> Path | None:
    return next((folder / name for name in _PLACES if os.path.lexists(folder / name)), None)


def choose_root(data: dict[str, Any], folder: Path) -> Path:
    """`root`, else the suite's folder, else its parent where the files are found only there."""
    if isinstance(data.get("root"), str):
        return Path(os.path.normpath(folder / data["root"]))
    names = [name for name in _file_names(data) if isinstance(name, str) and not os.path.isabs(name)]

    def found_in(base: Path) -> int:
        return sum(os.path.exists(base / name) for name in names)

    here = found_in(folder)
    return folder.parent if here < len(names) and found_in(folder.parent) > here else folder


def _file_names(data: dict[str, Any]) -> Iterator[Any]:
    """The suite may be malformed, since its root is needed to report its faults."""
    yield from _listed(data.get("assets"))
    yield from data["remote"].values() if isinstance(data.get("remote"), dict) else ()
    for owner in [data, *_listed(data.get("evals"))]:
        if isinstance(owner, dict) and isinstance(app := owner.get("app"), dict):
            yield from (app.get("project"), app.get("wrapper"))
    for owner in [*_listed(data.get("evals")), *_listed(data.get("sourceChecks"))]:
        if isinstance(owner, dict):
            for key in ("referenceFile", "inputFixture", "inputs", "fixtures", "file"):
                yield from (item.get("file") if isinstance(item, dict) else item for item in _listed(owner.get(key)))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
