"""Globs in which only `*`, `**`, `?` and `{a,b}` are special, so that `app/[id]/(auth)/page.tsx` names itself."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

_MAX_ALTERNATIVES = 1000


@lru_cache(maxsize=1024)
def expand(glob: str) -> tuple[tuple[str, ...], ...]:
    """The segments of each alternative. Raises ValueError where there are too many."""
    done, pending = [], [glob]
    while pending:
        current = pending.pop()
        if group := re.search(r"\{([^{},]*+,[^{}]*+)\}", current):
            pending += [current[: group.start()] + choice + current[group.end() :] for choice in group[1].split(",")]
        else:
            segments = [segment for segment in current.split("/") if segment not in ("", ".")]
            done.append((*segments, "**") if current.endswith("/") else tuple(segments))
        if len(done) + len(pending) > _MAX_ALTERNATIVES:
            raise ValueError(f"the glob has over {_MAX_ALTERNATIVES} alternatives")
    return tuple(done)


def matches(glob: str, path: str) -> bool:
    names = path.split("/")
    return any(_match_path(segments, names) for segments in expand(glob))


def _match_path(segments: Sequence[str], names: Sequence[str]) -> bool:
    reached = {0}  # how many of the names the segments so far can account for
    for position, segment in enumerate(segments):
        if segment == "**":
            reached = set(range(min(reached) + (position == len(segments) - 1), len(names) + 1))
        else:
            reached = {index + 1 for index in reached if index < len(names) and match_name(segment, names[index])}
        if not reached:
            return False
    return len(names) in reached


def match_name(pattern: str, name: str) -> bool:
    return _name_regex(pattern).fullmatch(name) is not None


@lru_cache(maxsize=1024)
def _name_regex(pattern: str) -> re.Pattern[str]:
    first, *rest = [re.escape(part).replace(r"\?", ".") for part in pattern.split("*")]
    # Atomic groups: the earliest place for each middle part is always good enough, so nothing backtracks.
    middle = "".join(f"(?>.*?{part})" for part in rest[:-1])
    return re.compile(first + middle + (f".*{rest[-1]}" if rest else ""), re.DOTALL)


def find(root: Path, glob: str) -> list[Path]:
    """The suite's own files. Unlike a candidate's, they may lie in node_modules or above the root."""
    base = Path("/") if glob.startswith("/") else root
    return sorted({path for segments in expand(glob) for path in _find(base, segments)})


def _find(base: Path, segments: tuple[str, ...]) -> Iterator[Path]:
    fixed = next((i for i, segment in enumerate(segments) if "*" in segment or "?" in segment), len(segments))
    base, rest = base.joinpath(*segments[:fixed]), segments[fixed:]
    if not rest and os.path.isfile(base):
        yield base
    for folder, folders, files in os.walk(base) if rest else ():
        parts = Path(folder).relative_to(base).parts
        if "**" not in rest and len(parts) + 1 >= len(rest):
            folders.clear()
        yield from (Path(folder, name) for name in files if _match_path(rest, (*parts, name)))
