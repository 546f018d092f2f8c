"""What the user has said about isolation. It travels in variables, so that workers and servers hear of it too."""

import os
from pathlib import Path
from typing import NamedTuple

from htmleval.errors import UsageError

ISOLATION_VARIABLE = "HTMLEVAL_ISOLATION"
READ_VARIABLE, WRITE_VARIABLE = "HTMLEVAL_ALLOW_READ", "HTMLEVAL_ALLOW_WRITE"
HOW_TO_DO_WITHOUT = f"If you trust the code or are in a container, pass --no-isolation or set {ISOLATION_VARIABLE}=off"


class Isolation(NamedTuple):
    is_off: bool = False
    allow_read: tuple[Path, ...] = ()
    allow_write: tuple[Path, ...] = ()


def chosen_isolation() -> Isolation:
    mode = os.environ.get(ISOLATION_VARIABLE) or "required"
    if mode not in ("required", "off"):
        raise UsageError(f'{ISOLATION_VARIABLE} must be "required" or "off", not {mode!r}.')
    return Isolation(mode == "off", paths_in(READ_VARIABLE), paths_in(WRITE_VARIABLE))


def paths_in(variable: str) -> tuple[Path, ...]:
    names = os.environ.get(variable, "").split(os.pathsep)
    return tuple(Path(name).expanduser().absolute() for name in names if name)
