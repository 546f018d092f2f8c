"""The sandboxes of a trial: the agent's, and that of the commands which run its code."""

import os
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from htmleval.results.folder import own_files
from htmleval.system.copying import copy_folder
from htmleval.system.sandbox import Access, Sandbox, real
from htmleval.system.scripts import command_files
from htmleval.system.storage import remembered_results
from htmleval.system.toolchains import programs
from htmleval.trials.scratch import Scratch
from htmleval.trials.secrecy import earlier_results
from htmleval.trials.self_check import shared_paths
from htmleval.trials.task import Task


def agent_sandbox(bubblewrap: str, task: Task, scratch: Scratch, commands: Iterable[str | Sequence[str]]) -> Sandbox:
    """`commands` are the agent's own and those of its MCP servers, whose programs must stay readable."""
    plan, secrets = task.plan, task.secrets
    readable = [scratch.given, *secrets.needed, *plan.allow_read]
    readable += (path for command in commands for path in programs(command))
    readable += shared_paths(plan.suite) if plan.self_check else ()
    writable = [scratch.workspace, scratch.tmp, *plan.allow_write]
    # A hidden folder can be allowed whole. The files that the suite names stay hidden inside it.
    folders = [path for path in secrets.folders if path not in (*plan.allow_read, *plan.allow_write)]
    allowed = real([*readable, *writable])
    scripts = [path for path in (*secrets.scripts, *secrets.secret_files) if path not in allowed]
    earlier = earlier_results(allowed)
    hidden = [*secrets.known, *earlier.parts, *scripts, *folders]
    return Sandbox(bubblewrap, hidden, readable, writable, earlier.folders)


def command_access(task: Task, scratch: Scratch, command: str, copy: Path) -> Access:
    """A rule's command runs the agent's code, which must get no answers and leave no trace for another rule."""
    state = Path(tempfile.mkdtemp(prefix="state-", dir=scratch.root))
    copy_folder(scratch.state, state)
    variables = {"HTMLEVAL_STATE_DIR": str(state), "HTMLEVAL_WORKSPACE": str(scratch.workspace)}
    secrets, named = task.secrets, real(command_files(command, task.plan.suite.path.parent))
    if named:
        _remove_links_into([*secrets.scorer, *secrets.rule_files], copy)
    writable = [state]
    if "HTMLEVAL_WORKSPACE" in command:  # the suite's own choice; other kinds of rule read the frozen answer
        writable.append(scratch.workspace)
    return Access([scratch.workspace], writable, _hidden_from_command(task, named), variables)


def _remove_links_into(places: Sequence[Path], copy: Path) -> None:
    """An earlier command could not read them, but it could leave a link that this one would follow."""
    for folder, folders, files in os.walk(copy):
        for link in filter(os.path.islink, (Path(folder, name) for name in (*folders, *files))):
            if any(map(Path(os.path.realpath(link)).is_relative_to, places)):
                link.unlink()


def _hidden_from_command(task: Task, named: Sequence[Path]) -> list[Path]:
    """Of the suite's answers and the other rules' files, a command sees those that it names."""
    secrets, suite_folder = task.secrets, task.plan.suite.path.parent.resolve()
    parts = [path for path in named if path != suite_folder]
    others = [] if suite_folder in named else secrets.rule_files
    allowed = [*parts, *task.plan.allow_write]
    hidden = [path for path in secrets.scorer if not any(map(path.is_relative_to, parts))]
    hidden += (path for path in others if not any(map(path.is_relative_to, allowed)))
    # Only results in the suite's folder, or in one that the user allows, would be in sight.
    in_sight = real([suite_folder, task.plan.suite.setup.root, *task.plan.allow_read, *task.plan.allow_write])
    earlier = (folder for folder in remembered_results() if any(map(folder.is_relative_to, in_sight)))
    return [*hidden, *secrets.records, *(part for folder in earlier for part in own_files(folder))]
