"""Globs in which only `*`, `**`, `?`, `{a,b}` and a leading `!` are special.

Brackets are literal, so that `app/[id]/(auth)/page.tsx` names itself. wcmatch is imported on first use.
"""

import os
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

_MAX_ALTERNATIVES = 1000


def check(glob: str) -> None:
    """Raise ValueError, with the cause and the remedy, for a glob that cannot pick a candidate's files."""
    if re.search(r"^!?/|(?:^!?|[/{,])\.\.(?:[/},]|$)", glob):
        raise ValueError(f'"{glob}" leads out of the candidate. Write it relative to the candidate\'s folder.')
    if "{" in glob:
        _regexes(glob.removeprefix("!"))


def select(globs: Sequence[str], paths: Iterable[str]) -> list[str]:
    """The paths that match a glob, and none that starts with `!`. If all do, the rest of the paths."""
    wanted, excluded = _split(globs)
    return [path for path in paths if _matches_any(wanted or ["**"], path) and not _matches_any(excluded, path)]


def matches(glob: str, path: str) -> bool:
    return bool(select([glob], [path]))


def match_name(pattern: str, name: str) -> bool:
    """For names that are not paths, such as CSS properties."""
    return fnmatchcase(name, pattern.replace("[", "[[]"))


def find_all(root: Path, globs: Sequence[str]) -> list[Path]:
    """The suite's own files. Unlike a candidate's, they may lie in node_modules or above the root.

    Raises ValueError where a glob gives no file.
    """
    wanted, excluded = _split(globs)
    if not wanted:
        raise ValueError("every glob starts with !, so there is nothing to exclude from.")
    paths: list[Path] = []
    for glob in wanted:
        # `**` never matches `..`, yet `!**/*.min.css` is meant for the files of `../kit` too.
        kept = [
            path
            for path in _find(root, glob)
            if not _matches_any(excluded, path) and not _matches_any(excluded, _below(path))
        ]
        if not kept:
            raise ValueError(f'"{glob}" matches no file under {root}.')
        paths += sorted(root / path for path in kept)
    return list(dict.fromkeys(paths))


def _find(root: Path, glob: str) -> list[str]:
    if not re.search(r"[*?{]|/$", glob):  # a plain path needs no import
        return [glob.removeprefix("./")] if os.path.isfile(root / glob) else []
    from wcmatch import glob as wcmatch

    _regexes(glob)  # which refuses too many alternatives
    return wcmatch.glob(_escaped(glob), flags=_flags() | wcmatch.NODIR, root_dir=root)


def _below(path: str) -> str:
    """Without the `../` or `/` that it starts with."""
    return re.sub(r"^(?:\.\./|/)+", "", path)


def _split(globs: Sequence[str]) -> tuple[list[str], list[str]]:
    return [glob for glob in globs if not glob.startswith("!")], [glob[1:] for glob in globs if glob.startswith("!")]


def _matches_any(globs: Sequence[str], path: str) -> bool:
    return any(regex.match(path) for glob in globs for regex in _regexes(glob))


@lru_cache(maxsize=1024)
def _regexes(glob: str) -> list[re.Pattern[str]]:
    from wcmatch import glob as wcmatch
    from wcmatch._wcparse import PatternLimitException

    try:
        regexes, _ = wcmatch.translate(_escaped(glob), flags=_flags(), limit=_MAX_ALTERNATIVES)
    except PatternLimitException:
        raise ValueError(f"the glob has over {_MAX_ALTERNATIVES} alternatives. Use a * instead.") from None
    return [re.compile(regex) for regex in regexes]


def _flags() -> int:
    from wcmatch import glob as wcmatch

    return wcmatch.GLOBSTAR | wcmatch.DOTGLOB | wcmatch.BRACE | wcmatch.CASE


def _escaped(glob: str) -> str:
    """In wcmatch's terms, with `./` dropped and a folder's name standing for all that is in it."""
    glob = re.sub(r"(?<![^/{,])\./", "", glob)
    glob = re.sub(r"/(?=$|[,}](?:[^{]*\})?$)", "/**", glob)
    return re.sub(r"[\\\[]", r"\\\g<0>", glob)
