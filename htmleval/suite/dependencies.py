"""The files, beyond the suite file, on which an eval's verdicts depend."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from htmleval.artifact.folder import list_files
from htmleval.errors import CandidateError
from htmleval.grading.eval import Eval
from htmleval.grading.options import FolderWorkspace
from htmleval.rules import Need, Rule, Setup
from htmleval.suite.definition import Definition
from htmleval.system.scripts import command_files, is_script, named_by, scripts_among, with_imports, with_mentions
from htmleval.system.storage import is_results_folder

_LOCK_FILES = ("package-lock.json", "pnpm-lock.yaml", "yarn.lock")


def rule_files(rules: Iterable[Rule], setup: Setup) -> set[Path]:
    """The suite's own code that the rules run, with its imports and its data."""
    kinds = [member.kind for rule in rules for member in rule.family()]
    modules = {path for kind in kinds for path in kind.suite_files if path in setup.modules}
    commands = {command for kind in kinds for command in kind.commands}
    return with_mentions(modules, setup.root).union(
        *(command_files(command, setup.path.parent) for command in commands)
    )


def runs_own_code(rules: Iterable[Rule], setup: Setup) -> bool:
    """Whether any runs a command or a Python function, as opposed to a tool of ours, such as the type checker."""
    kinds = [member.kind for rule in rules for member in rule.family()]
    return any(kind.commands or not setup.modules.keys().isdisjoint(kind.suite_files) for kind in kinds)


def grading_files(suite: Definition, eval_: Eval) -> Iterator[Path]:
    setup = suite.setup
    yield from _spelled_out(rule_files(eval_.rules, setup), setup)
    yield from setup.served  # static rules read the sheets that a page links to as well
    if eval_.asks_for_changes:
        yield from _origin(eval_, setup)
    if eval_.needs & (Need.BROWSER | Need.SUITE_FOLDER):  # a Python rule can ask for the live page
        yield from (setup.root / name for name in _LOCK_FILES)
    if app := eval_.app:
        yield from filter(None, [app.project])
        yield from with_imports(filter(None, [app.wrapper]), setup.root)
        for command in app.commands:
            yield from _spelled_out(command_files(command, setup.path.parent), setup)


def trial_files(suite: Definition, eval_: Eval) -> Iterator[Path]:
    """Also what the agent is given: its workspace, its inputs and the scripts behind its tools."""
    setup, options = suite.setup, eval_.options
    yield from (*grading_files(suite, eval_), *_origin(eval_, setup), *eval_.inputs)
    commands = [*options.workspace.setup, *options.workspace.baseline] if options.workspace else []
    scripts: set[Path] = set()
    if options.toolset:
        toolset = suite.options.toolsets[options.toolset]
        commands += (service.command for service in toolset.services)
        commands += (
            "\n".join([server.get("command", ""), *server.get("args", ())]) for server in toolset.mcp_servers.values()
        )
        scripts = scripts.union(*(scripts_among(service.command, setup.root) for service in toolset.services))
    scripts = scripts.union(*(named_by(command, setup.path.parent) for command in commands))
    # Not their data, which a service may well write to.
    yield from _spelled_out(with_imports(scripts, setup.path.parent), setup)


def _spelled_out(paths: set[Path], setup: Setup) -> set[Path]:
    """The suite's whole folder stands for the scripts in it, since reports and notes lie there too."""
    folder = setup.path.parent
    if folder not in paths:
        return paths
    try:
        files = [folder / name for name in list_files(folder, str(folder), skip_hidden=True)]
    except CandidateError:
        files = []
    scripts = (file for file in files if is_script(file) or file.name == "Makefile")
    return paths - {folder} | {file for file in scripts if not any(map(is_results_folder, file.parents))}


def _origin(eval_: Eval, setup: Setup) -> Iterator[Path]:
    """A repository needs none, since the suite file names its commit."""
    if isinstance(workspace := eval_.options.workspace, FolderWorkspace):
        yield setup.root / workspace.path / (workspace.subdir or "")
