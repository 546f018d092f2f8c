"""Getting a trial ready for the agent: its workspace, its services, and the eval's own set-up commands."""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from htmleval.errors import CheckError
from htmleval.grading.eval import Eval
from htmleval.grading.options import Workspace
from htmleval.suite.definition import input_text
from htmleval.system.copying import copy_folder
from htmleval.system.keys import environment_without_judge, mask
from htmleval.system.process import run
from htmleval.system.services import Service
from htmleval.trials.scratch import Scratch
from htmleval.trials.task import Task
from htmleval.trials.toolsets import services, toolset_of
from htmleval.trials.workspace import fill

_SETUP_SECONDS = 1800


@contextlib.contextmanager
def prepared(task: Task, scratch: Scratch) -> Iterator[dict[str, Service]]:
    """Gives the running services, which are stopped on the way out."""
    plan, root = task.plan, task.plan.suite.setup.root
    _fill_workspace(task, scratch.workspace, root)
    environment = {**environment_without_judge(), **scratch.variables}
    toolset = toolset_of(plan.suite, task.eval)
    with services(toolset, root, environment, task.folder.path, plan.bubblewrap, task.cancelled) as running:
        _run_set_up(task.eval, scratch.workspace, environment, task.cancelled)
        yield running


def _fill_workspace(task: Task, workspace: Path, root: Path) -> None:
    origin, secrets = task.eval.options.workspace, task.secrets
    if origin:
        fill(workspace, origin, root, [*secrets.known, *secrets.scripts, *secrets.folders], task.cancelled)
    for path in task.eval.inputs:
        copy = workspace / path.name
        is_only_for_the_prompt = origin and input_text(path) is not None
        if not os.path.lexists(copy) and not is_only_for_the_prompt:
            (copy_folder if path.is_dir() else shutil.copyfile)(path, copy)


def _run_set_up(eval_: Eval, workspace: Path, environment: Mapping[str, str], cancelled: Callable[[], bool]) -> None:
    wanted = eval_.options.workspace or Workspace()
    seconds = wanted.timeout or _SETUP_SECONDS
    for stage, commands in (("setup", wanted.setup), ("baseline", wanted.baseline)):
        for command in commands:
            finished = run(command, timeout=seconds, cwd=workspace, env=environment, cancelled=cancelled)
            if not finished.ok:
                how = f"exited with {finished.code}" if finished.stop == "exited" else "did not finish"
                output = mask(finished.tail(500))
                raise CheckError(f"the eval's {stage} `{command}` {how}, before the agent started. {output}")
