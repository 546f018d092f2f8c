"""A trial's temporary folders, and the variables that lead to them."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from htmleval.grading.eval import Eval
from htmleval.suite import Definition
from htmleval.system.scripts import SUITE_VARIABLE
from htmleval.system.temporary import temporary_folder
from htmleval.trials.toolsets import free_ports, toolset_of


@dataclass(frozen=True)
class Scratch:
    root: Path
    workspace: Path
    given: Path  # what the agent may read but not write: its prompt, its MCP configuration and its self-check
    state: Path  # the services' own
    tmp: Path  # the agent's TMPDIR
    public_variables: Mapping[str, str]  # those that the agent gets too
    variables: Mapping[str, str]  # for services, set-up and rules

    @property
    def cache(self) -> Path:
        return self.tmp / "htmleval"

    @property
    def usage_file(self) -> Path:
        return self.tmp / "htmleval-usage.json"


@contextlib.contextmanager
def make_scratch(suite: Definition, eval_: Eval, number: int) -> Iterator[Scratch]:
    with (
        temporary_folder("htmleval-trial-") as root,
        temporary_folder("htmleval-state-") as state,  # apart, so that no path leads to it from the workspace
        free_ports(toolset_of(suite, eval_)) as ports,
    ):
        workspace, given, tmp = folders = [root / name for name in ("workspace", "given", "tmp")]
        for folder in folders:
            folder.mkdir()
        public = {"HTMLEVAL_EVAL": eval_.id, "HTMLEVAL_TRIAL": str(number), "HTMLEVAL_WORKSPACE": str(workspace)}
        private = {SUITE_VARIABLE: str(suite.path.parent), "HTMLEVAL_STATE_DIR": str(state)}
        yield Scratch(root, workspace, given, state, tmp, public | ports, public | ports | private)
