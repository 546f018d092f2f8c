"""What Windows lacks: a POSIX shell, process groups and file locks."""

import os

from htmleval.errors import HtmlevalError, UsageError


def is_posix() -> bool:
    return hasattr(os, "killpg")


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def require_posix(what: str, error: type[HtmlevalError] = UsageError) -> None:
    if not is_posix():
        raise error(f"{what} needs Linux or macOS. On Windows, run htmleval under WSL.")
