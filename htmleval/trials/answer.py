"""Grading what an agent or a model left, as it was when they stopped."""

import contextlib
import posixpath
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from htmleval.artifact import Artifact, from_text
from htmleval.artifact.baseline import Baseline, digests_of, work_since
from htmleval.artifact.decoding import decode
from htmleval.artifact.folder import file_inside
from htmleval.artifact.reply.private import without_private_values
from htmleval.errors import CandidateError
from htmleval.grading.eval import Eval
from htmleval.grading.grade import grade
from htmleval.results.sources import CandidateSource, source_of
from htmleval.rules import Need
from htmleval.rules.settings import Settings
from htmleval.system.copying import copy_folder
from htmleval.system.keys import mask
from htmleval.system.temporary import is_caused_by_content, temporary_folder
from htmleval.trials.isolation import command_access
from htmleval.trials.keeping import REPLY
from htmleval.trials.scratch import Scratch
from htmleval.trials.task import Task
from htmleval.verdict import Verdict


class Answer(NamedTuple):
    workspace: Path  # a frozen copy
    baseline: Baseline
    reply: bytes | None  # None where the answer is in the workspace


def is_in_workspace(eval_: Eval, *, by_agent: bool) -> bool:
    return by_agent and bool(eval_.options.output or eval_.options.workspace)


@contextlib.contextmanager
def frozen_copy(workspace: Path) -> Iterator[Path]:
    """A copy whose path no command or service is told. Rules read files only when they need them."""
    with temporary_folder("htmleval-answer-") as copy:
        try:
            copy_folder(workspace, copy)
        except OSError as error:
            if is_caused_by_content(error):
                raise CandidateError(f"the workspace cannot be copied ({error.strerror})") from None
            raise
        yield copy


def grade_answer(task: Task, scratch: Scratch, answer: Answer) -> tuple[Verdict, CandidateSource]:
    """Raises CandidateError for a missing, binary or oversized answer."""
    artifact = _artifact(task, answer)
    # With no sandbox, the answer's own code could find the frozen copy and mend it for the rules that come later.
    is_within_reach = not task.plan.bubblewrap and (Need.SHELL in task.eval.needs or task.eval.app)
    before = digests_of(answer.workspace) if is_within_reach else {}
    verdict = grade(task.eval, artifact, _settings(task, scratch, answer))
    if is_within_reach and digests_of(answer.workspace) != before:
        raise CandidateError("the answer was changed while it was being graded")
    return verdict, source_of(artifact, verdict)


def _artifact(task: Task, answer: Answer) -> Artifact:
    suite, shape, output = task.plan.suite, task.eval.shape, task.eval.options.output
    if answer.reply is not None:
        text = decode(answer.reply, "the agent's output")
        return from_text(text, shape, task.folder.write(REPLY, mask(without_private_values(text))), output)
    if not output:
        return work_since(answer.baseline, suite.read(shape, answer.workspace, task.folder.name))
    if file_inside(answer.workspace, output) is None:
        raise CandidateError(f"the agent did not write {output}")
    artifact = suite.read(shape, answer.workspace / output, output)
    # The files that it links may be the workspace's own, which are not the agent's to answer for.
    paths = {name: posixpath.join(posixpath.dirname(output), name) for name in artifact.linked}
    now = digests_of(answer.workspace, [output, *paths.values()])
    changed = {path for path, digest in now.items() if answer.baseline.digests.get(path) != digest}
    scope = [name for name in artifact.scope if name not in paths or paths[name] in changed]
    return replace(artifact, scope=scope, changed=[n for n in artifact.files if paths.get(n, output) in changed])


def _settings(task: Task, scratch: Scratch, answer: Answer) -> Settings:
    settings = task.plan.settings
    return settings._replace(
        first_hand=True,
        judge=settings.judge and replace(settings.judge, cache=False),
        screenshots=settings.screenshots and settings.screenshots / task.folder.name,
        environment={**scratch.variables, "HTMLEVAL_WORKSPACE": str(answer.workspace)},
        cancelled=task.cancelled,
        access=partial(command_access, task, scratch),
    )
