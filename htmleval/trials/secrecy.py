"""What an agent must not see, and what it needs to see all the same."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from htmleval.artifact.folder import NEVER_READ
from htmleval.results.folder import own_files
from htmleval.rules import Rule
from htmleval.suite import Definition
from htmleval.suite.dependencies import rule_files
from htmleval.system.sandbox import real, too_wide_to_hide
from htmleval.system.scripts import is_script, named_by, with_imports
from htmleval.system.storage import cache_folder, is_results_folder, remembered_results
from htmleval.system.toolchains import is_tool_folder, python_installation


class Secrets(NamedTuple):
    scorer: list[Path]  # the suite file and the rule files, references and fixtures that it names
    records: list[Path]  # results, histories and clones, which hold copies of those
    scripts: list[Path]  # secret rules' scripts, what they and Python rules import, and the job's own reports
    secret_files: list[Path]  # those scripts, and the data that secret rules name
    rule_files: list[Path]  # all that any rule's code reaches for
    folders: list[Path]  # hidden whole, for the scripts and tests that the suite does not name
    needed: list[Path]  # tools, which stay readable inside those folders

    @property
    def known(self) -> list[Path]:
        """What no option can show to an agent."""
        return list(dict.fromkeys([*self.scorer, *self.records]))


class EarlierResults(NamedTuple):
    folders: list[Path]  # hidden whole, with any reports in them
    parts: list[Path]  # the results in a folder that has other uses


def earlier_results(needed: Sequence[Path]) -> EarlierResults:
    """Ask for each trial, since another job may have made one meanwhile."""
    shared = {up for path in real([*needed, Path.home(), Path(tempfile.gettempdir())]) for up in (path, *path.parents)}
    known = remembered_results()
    parts = real(part for folder in known if folder in shared for part in own_files(folder))
    return EarlierResults([folder for folder in known if folder not in shared], parts)


def all_rules(suite: Definition) -> list[Rule]:
    return [*suite.library.values(), *(rule for eval_ in suite.evals.values() for rule in eval_.rules)]


def secrets_of(suite: Definition, results: Path, job_files: Sequence[Path]) -> Secrets:
    setup, rules, needed = suite.setup, all_rules(suite), _tools()
    workspaces = filter(None, (eval_.options.workspace for eval_ in suite.evals.values()))
    origins = real({setup.root / workspace.origin.removeprefix("file://") for workspace in workspaces})
    scorer = real([*setup.own_files, *suite.examples, *(check.path for check in suite.source_checks)])
    scripts = _less_tools([*_secret_scripts(suite, rules), *_imported_modules(suite)], suite, needed)
    records = [*own_files(results), *_other_results(results, origins), _clones_folder()]
    records += (found for path in [*scorer, *origins] for found in _histories(path))
    records += (path.with_name("__pycache__") for path in [*setup.modules, *scripts] if path.suffix == ".py")
    folders = real([suite.path.parent, setup.root, results, cache_folder(), *origins])
    return Secrets(
        scorer=scorer,
        records=real(records),
        scripts=[*scripts, *real(job_files)],
        secret_files=[*scripts, *_secret_data(suite, rules, [*origins, *needed])],
        rule_files=_less_tools(rule_files(rules, setup), suite, needed),
        folders=[folder for folder in folders if not too_wide_to_hide(folder)],
        needed=needed,
    )


def _secret_data(suite: Definition, rules: Sequence[Rule], given: Sequence[Path]) -> list[Path]:
    """A script's words may also name what the agent is meant to have, such as a file of its workspace."""
    inputs = [path for eval_ in suite.evals.values() for path in eval_.inputs]
    named = rule_files([rule for rule in rules if rule.is_secret], suite.setup)
    return _less_tools(filter(os.path.isfile, named), suite, [*given, *inputs, *suite.setup.served])


def _tools() -> list[Path]:
    """Python, and the virtual environments and node_modules on the PATH. A hidden folder may hold them."""
    on_path = map(Path, os.get_exec_path())
    return [*python_installation(), *(folder.parent for folder in on_path if is_tool_folder(folder))]


def _clones_folder() -> Path:
    """It must exist to be hidden, and a later trial may fill it."""
    folder = cache_folder() / "clones"
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def _less_tools(paths: Iterable[Path], suite: Definition, tools: Sequence[Path]) -> list[Path]:
    """Without what is installed, and without the suite's whole folder, which a command may name."""
    tools = real(tools)
    return [
        path
        for path in real(path for path in paths if not any(map(_is_installed, (path, *path.parents))))
        if not suite.path.resolve().is_relative_to(path) and not any(map(path.is_relative_to, tools))
    ]


def _is_installed(folder: Path) -> bool:
    return folder.name in NEVER_READ or os.path.exists(folder / "pyvenv.cfg")


def _secret_scripts(suite: Definition, rules: Sequence[Rule]) -> Iterator[Path]:
    folder = suite.path.parent
    commands = [c for rule in rules if rule.is_secret for member in rule.family() for c in member.kind.commands]
    for path in {path for command in commands for path in named_by(command, folder)}:
        # A script that sets its own path does so to import the agent's modules, which the workspace must keep.
        imports_the_answer = is_script(path) and b"sys.path" in path.read_bytes()
        yield from [path] if imports_the_answer else with_imports([path], folder)


def _imported_modules(suite: Definition) -> Iterator[Path]:
    """By their text, for imports inside functions, and as Python found them, for a changed `sys.path`."""
    setup = suite.setup
    yield from with_imports(setup.modules, setup.root)
    for module in list(sys.modules.values()) if setup.modules else ():
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and Path(file).is_relative_to(setup.root):
            yield Path(file)


def _other_results(results: Path, origins: Sequence[Path]) -> Iterator[Path]:
    """Those beside this run's, such as another experiment's, and those that a workspace would be copied with."""
    with contextlib.suppress(OSError):
        yield from (folder for folder in results.parent.iterdir() if folder != results and is_results_folder(folder))
    for origin in origins:
        for place, folders, names in os.walk(origin):
            folders[:] = [name for name in folders if name not in NEVER_READ]
            if "run.json" in names and is_results_folder(Path(place)):
                folders.clear()
                if Path(place) != results:
                    yield Path(place)


def _histories(path: Path) -> Iterator[Path]:
    """A repository holds every file that was ever committed to it."""
    for folder in (path, *path.parents):
        marker = folder / ".git"
        if os.path.isdir(marker):
            yield marker
        elif os.path.isfile(marker):  # a worktree or a submodule points at the real one
            elsewhere = folder / marker.read_text(encoding="utf-8", errors="replace").removeprefix("gitdir:").strip()
            yield next((up for up in elsewhere.parents if up.name == ".git"), elsewhere)
