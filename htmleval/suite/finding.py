"""Which suite file is meant."""

import os
from pathlib import Path

from htmleval.errors import SuiteError

_NAMES = ("prompts.json", "evals/prompts.json")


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
    return next((folder / name for name in _NAMES if os.path.lexists(folder / name)), None)
