"""What can go wrong, and helpers for saying how to put it right."""

import sys
from collections.abc import Iterable
from importlib import import_module

# An eval with one of these ids can only be graded through `htmleval grade`.
RESERVED_WORDS = (
    "grade",
    "list",
    "show",
    "checklist",
    "init",
    "audit",
    "review",
    "batch",
    "run",
    "report",
    "mcp",
    "hook",
)


class HtmlevalError(Exception):
    """A problem that the user can fix. The message names the place, the cause and the remedy."""


class UsageError(HtmlevalError):
    """A request that cannot be met, such as an unknown eval."""


class SuiteError(HtmlevalError):
    """A suite that cannot be found or used."""


class CandidateError(HtmlevalError):
    """A candidate that cannot be read, or is beyond a limit."""


class RuleError(Exception):
    """A rule that is well-formed but cannot work. The message gives the cause and the remedy."""


class CheckError(HtmlevalError):
    """A check that could not run. Its rule gets the status `error`."""


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The choice that `word` is most likely a slip for."""
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower()[:200], by_lower, n=1, cutoff=cutoff)
    return by_lower[close[0]] if close else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing."""
    choice = nearest(word, choices)
    return f' Did you mean "{choice}"?' if choice else ""


def require_extra(extra: str, *modules: str, error: type[HtmlevalError] = UsageError) -> None:
    try:
        for module in modules:
            import_module(module)
    except ImportError:
        raise error(f'this needs the "{extra}" extra. Install it with: {install_command(extra)}') from None


def install_command(extra: str) -> str:
    """It names the extra's own packages: this project is not on PyPI, so its name would install nothing."""
    import shlex
    from importlib.metadata import requires
    from importlib.util import find_spec

    wanted = [line.partition(";") for line in requires("htmleval-grader") or ()]
    packages = [name.strip() for name, _, marker in wanted if f"extra == '{extra}'" in marker.replace('"', "'")]
    python = [sys.executable, "-m", "pip", "install"]
    installer = python if find_spec("pip") else ["uv", "pip", "install", "--python", sys.executable]
    return shlex.join(installer + packages)
