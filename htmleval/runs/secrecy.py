"""What an agent must not see, and what it needs to see all the same."""

import contextlib
import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from htmleval.engines.storage import cache_folder
from htmleval.runs.isolation import python_installation, real, too_wide_to_hide
from htmleval.suite import Definition

_LAUNCHER = re.compile(
    r"(python|pypy|node|bun|deno|ruby|perl|(ba|da|z)?sh|env|exec|uv|npx|tsx|run|time(out)?|nice|nohup|stdbuf)[\d.]*"
)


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


def launched(command: str | Sequence[str]) -> list[str]:
    """The words that name the programs that a command starts, and their scripts. No other argument does."""
    found = []
    for words in _simple_commands(command) if isinstance(command, str) else [command]:
        for previous, word in pairwise(["", *words]):
            if previous == "-c":
                found += launched(word)
                break
            if word.startswith("-") or re.fullmatch(r"\w+=.*|[\d.]+[smhd]?", word):  # an option, variable or limit
                continue
            found.append(os.path.expanduser(word))
            if not _LAUNCHER.fullmatch(os.path.basename(word)):
                break
    return found


def _simple_commands(line: str) -> list[list[str]]:
    """Each part of a pipeline or list, without its redirections."""
    lexer = shlex.shlex(os.path.expandvars(line), posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t", True, ""
    commands: list[list[str]] = [[]]
    with contextlib.suppress(ValueError):  # the shell will say what is wrong with it
        for word in lexer:
            if re.fullmatch(r"[<>|&]*[<>][|&]?", word):
                lexer.get_token()
            elif re.fullmatch(r"[();|&\n]+", word):
                commands.append([])
            else:
                commands[-1].append(word)
    return commands


def programs(command: str | Sequence[str]) -> list[Path]:
    """The files that a command needs in order to start, which stay readable in a hidden folder."""
    places = [Path(word if os.sep in word else shutil.which(word) or "") for word in launched(command)]
    files = [path for path in places if path.is_absolute() and os.path.isfile(path)]
    return [*files, *(path.parent.parent for path in files if _is_tool_folder(path.parent))]
