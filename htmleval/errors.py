"""What can go wrong, and the limits."""

import sys
from collections.abc import Iterable
from importlib import import_module

MAX_FILE_BYTES = 20 * 1024 * 1024
MAX_NESTING = 500  # Browsers flatten a tree at 512 levels, after which it is no longer what the author wrote.
MAX_TAGS = 1_000_000
MAX_LXML_ATTRIBUTES = 5_000  # lxml takes quadratic time to add them to one element
MAX_MARKDOWN_CHARACTERS = 2_000_000
MAX_MARKDOWN_NESTING = 100
MAX_FOLDER_FILES = 20_000
MAX_FOLDER_BYTES = 100 * 1024 * 1024
MAX_RENDERED_NODES = 200_000
MAX_PARCEL_BYTES = 200 * 1024 * 1024
MAX_JSON_NESTING = 50
MAX_EVIDENCE = 10
PATTERN_SECONDS = 1.0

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
    """Name the extra's own packages in the remedy: this project is not on PyPI, so its name would install nothing."""
    try:
        for module in modules:
            import_module(module)
    except ImportError:
        import shlex
        from importlib.metadata import requires
        from importlib.util import find_spec

        wanted = [line.partition(";") for line in requires("htmleval-grader") or ()]
        packages = [name.strip() for name, _, marker in wanted if f"extra == '{extra}'" in marker.replace('"', "'")]
        python = [sys.executable, "-m", "pip", "install"]
        installer = python if find_spec("pip") else ["uv", "pip", "install", "--python", sys.executable]
        raise error(f'this needs the "{extra}" extra. Install it with: {shlex.join(installer + packages)}') from None
