"""What an agent must not see, and what it needs to see all the same."""

import contextlib
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from htmleval.engines.storage import cache_folder
from htmleval.runs.isolation import python_installation, real, too_wide_to_hide
from htmleval.suite import Definition

_INTERPRETER = re.compile(r"(python|pypy|node|bun|deno|ruby|perl|(ba|da|z)?sh|env|exec|uv|npx|tsx|run)[\d.]*")


class Secrets(NamedTuple):
    known: list[Path]  # checked from inside the sandbox
    folders: list[Path]  # hidden whole, for the scripts and tests that the suite does not name
    needed: list[Path]


def secrets_of(suite: Definition, results: Path) -> Secrets:
    answers = [
        path for entry in suite.evals.values() for path in (*entry.references, *(f.path for f in entry.fixtures))
    ]
    origins = [
        suite.setup.root / place.removeprefix("file://")
        for entry in suite.evals.values()
        if (place := entry.spec.get("workspace", {}).get("path") or entry.spec.get("workspace", {}).get("git"))
    ]
    own = real([*suite.setup.own_files, *answers, *(check.path for check in suite.source_checks)])
    histories = [found for path in [*own, *real(origins)] for found in _histories(path)]
    compiled = [path.with_name("__pycache__") for path in suite.setup.modules]
    with contextlib.suppress(OSError):  # it must exist to be hidden, and a later trial may fill it
        (cache_folder() / "clones").mkdir(parents=True, exist_ok=True)
    kept = [results / "run.json", results / "results.jsonl", results / "trials", cache_folder() / "clones"]
    folders = real([suite.path.parent, suite.setup.root, results, cache_folder(), *origins])
    # A project's virtual environment and its node_modules are tools, not answers.
    tools = [folder.parent for folder in map(Path, os.get_exec_path()) if _is_tool_folder(folder)]
    return Secrets(
        list(dict.fromkeys(real([*own, *histories, *compiled, *kept]))),
        [folder for folder in folders if not too_wide_to_hide(folder)],
        [*python_installation(), *tools],
    )


def _is_tool_folder(folder: Path) -> bool:
    return folder.is_absolute() and (
        folder.parent.name == "node_modules" or os.path.exists(folder.parent / "pyvenv.cfg")
    )


def _histories(path: Path) -> Iterator[Path]:
    """A repository holds every file that was ever committed to it."""
    for folder in (path, *path.parents):
        marker = folder / ".git"
        if os.path.isdir(marker):
            yield marker
        elif os.path.isfile(marker):  # a worktree or a submodule points at the real one
            elsewhere = folder / marker.read_text(encoding="utf-8", errors="replace").removeprefix("gitdir:").strip()
            yield next((up for up in elsewhere.parents if up.name == ".git"), elsewhere)


def programs(command: str | Sequence[str]) -> list[Path]:
    """The program that a command starts, and its script. Its other arguments get no such pass."""
    try:
        words = shlex.split(os.path.expandvars(command)) if isinstance(command, str) else list(command)
    except ValueError:
        return []
    found = []
    for word in words:
        if os.path.isabs(word) and os.path.isfile(word):
            found.append(Path(word))
        if not (word.startswith("-") or "=" in word or _INTERPRETER.fullmatch(os.path.basename(word))):
            break
    return found
