"""The installed npm packages that grading runs with Node.js, which a cluster's worker needs as they lie on disk.

Those that a page loads are another matter: see `package_service.py`.
"""

import json
import os
import platform
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from htmleval.apps.packages import CACHES, folders_to_lend
from htmleval.grading.eval import Eval
from htmleval.npm.tree import node_modules_above
from htmleval.rules import Need, Setup
from htmleval.suite.dependencies import rule_files, runs_own_code
from htmleval.system.scripts import SUITE_VARIABLE, command_files

_NODE_SCRIPTS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx")
_NODE_PROGRAM = re.compile(r"\b(?:node|node_modules|npm|npx|pnpm|yarn)\b")


def for_checkers(eval_: Eval, setup: Setup) -> Iterator[Path]:
    """The folders in which TypeScript and Tailwind are found. If either cannot run, the rule ends in `error`."""
    for member in (member for rule in eval_.rules for member in rule.family()):
        is_checker = Need.SUITE_FOLDER in member.kind.needs and not runs_own_code([member], setup)
        if is_checker:
            for start in (setup.root, *(file.resolve().parent for file in member.kind.suite_files)):
                yield from node_modules_above(start)


def for_commands(eval_: Eval, setup: Setup) -> Iterator[Path]:
    """The folders that the suite's own code uses. A command that lacks one just fails, as for a wrong answer."""
    commands = [command for rule in eval_.rules for member in rule.family() for command in member.kind.commands]
    files = rule_files(eval_.rules, setup)
    if (app := eval_.app) and _builds_an_app(eval_):
        commands += app.commands
        files.update(*(command_files(command, setup.path.parent) for command in app.commands))
        for candidate in (None, app.reference):  # the reference is run when the blame is in doubt
            yield from folders_to_lend(app, candidate)
        yield from _nested_in(app.project) if app.project else ()
    # Whether they run Node.js in the suite can only be told from their text.
    scripts = [file for file in files if file.suffix in _NODE_SCRIPTS or "node_modules" in file.parts]
    if scripts or any(SUITE_VARIABLE in command and _NODE_PROGRAM.search(command) for command in commands):
        for start in (setup.path.parent, *(script.resolve().parent for script in scripts)):
            yield from node_modules_above(start)


def runs_commands(eval_: Eval) -> bool:
    """Whether a candidate's own node_modules may be run."""
    return Need.SHELL in eval_.needs or _builds_an_app(eval_)


def _builds_an_app(eval_: Eval) -> bool:
    may_open_page = Need.BROWSER | Need.SUITE_FOLDER  # a Python rule can ask for the live page
    return bool(eval_.app and eval_.app.commands and eval_.needs & may_open_page)


def _nested_in(project: Path) -> Iterator[Path]:
    """Those of its subfolders, such as `client/node_modules`, which are copied with the project."""
    for place, folders, _ in os.walk(project):
        if "node_modules" in folders and place != str(project):
            yield Path(place, "node_modules")
        folders[:] = set(folders) - {"node_modules", ".git"}


def contents(folders: Iterable[Path]) -> Iterator[Path]:
    """Each file and link in the folders, and in the packages that they link to, such as those of a workspace."""
    waiting, seen = list(folders), set()
    while waiting:
        path = waiting.pop()
        if path in seen:
            continue
        seen.add(path)
        if path.is_symlink():
            yield path
            if "node_modules" in path.parts and path.exists():
                target = path.resolve()
                waiting += [target, *node_modules_above(target)]
        elif path.is_dir():
            waiting += filter(_is_installed, path.iterdir())
        elif path.is_file():
            yield path


def _is_installed(path: Path) -> bool:
    """A linked package is someone's working folder, whose hidden files, such as .env, are not for others."""
    return path.name not in CACHES if "node_modules" in path.parts else not path.name.startswith(".")


def this_platform() -> str:
    """All that compiled code depends on, such as "linux x86_64 glibc"."""
    return f"{sys.platform} {platform.machine()} {platform.libc_ver()[0]}".strip()


def compiled_package(folders: Iterable[Path]) -> str | None:
    """The place, within node_modules, of something that works on one platform only."""
    found = next(filter(_is_for_one_platform, contents(folders)), None)
    return str(found.parent).rpartition("node_modules/")[2] if found else None


def _is_for_one_platform(file: Path) -> bool:
    if file.name != "package.json":
        return file.suffix == ".node"
    try:
        return any(key in json.loads(file.read_bytes()) for key in ("os", "cpu"))
    except OSError, ValueError, TypeError:
        return False
