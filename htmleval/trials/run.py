"""A run: every chosen eval, tried several times, into a results folder."""

import contextlib
import hashlib
import json
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

from htmleval.errors import UsageError, did_you_mean, require_extra
from htmleval.grading.eval import Eval
from htmleval.results.digests import digests_by_eval
from htmleval.results.identity import grader_identity
from htmleval.results.manifest import Manifest
from htmleval.results.recorder import EncodedResult, Recorder
from htmleval.results.result import Result
from htmleval.results.store import Store
from htmleval.results.tally import Tally
from htmleval.suite.dependencies import trial_files
from htmleval.system.threads import in_threads
from htmleval.trials.keeping import discard_undecided
from htmleval.trials.plan import Plan
from htmleval.trials.secrecy import secrets_of
from htmleval.trials.task import Task
from htmleval.trials.trial import Trial

NO_TOOLSET = "none"
TOOLSET = "toolset"
_REQUEST = "request parameters or system prompt"
ANSWERER = ("agent or model", "input", "set of guards", _REQUEST, TOOLSET)  # the part of a job that shaped its answers


class Progress(NamedTuple):
    """How a run tells the user what is going on."""

    resumed: Callable[[int], object]
    result: Callable[[Result], object]


def run_trials(plan: Plan, evals: Sequence[Eval], trials: int, jobs: int, progress: Progress) -> Tally:
    if not plan.agent:
        _check_fit_for_a_model([_with_toolset(plan, eval_) for eval_ in evals])
    tries = [(eval_.id, number) for number in range(1, trials + 1) for eval_ in evals]
    return run_tasks(plan, manifest_of(plan, trials), tries, Trial, jobs, progress)


def run_tasks(
    plan: Plan,
    manifest: Manifest,
    tries: Sequence[tuple[str, int]],
    make_trial: Callable[[Task, Result | None], Trial],
    jobs: int,
    progress: Progress,
) -> Tally:
    """`tries` holds each trial's eval and number."""
    suite, stop = plan.suite, threading.Event()
    evals = {eval_.id: _with_toolset(plan, eval_) for eval_ in suite.evals.values()}
    prompts = {eval_.id: suite.prompt(eval_) for eval_ in evals.values()}
    with contextlib.closing(Store(plan.results, manifest)) as store:
        recorder = Recorder(store)
        undecided = {result.row: result for result in store.results() if not result.is_decided}
        (plan.results / "trials").mkdir(exist_ok=True)
        secrets = secrets_of(suite, plan.results, plan.job_files)
        tasks = [Task(plan, secrets, evals[name], number, prompts[name], stop.is_set) for name, number in tries]
        waiting = {
            task.row: make_trial(task, undecided.get(task.row)) for task in tasks if task.row not in recorder.done
        }
        progress.resumed(len(tasks) - len(waiting))
        try:
            with contextlib.closing(in_threads([trial.run for trial in waiting.values()], jobs)) as results:
                for result in results:
                    _record(recorder, waiting.pop(result.row), result)
                    progress.result(result)
        finally:
            stop.set()  # the watchdog ends whatever a trial is too slow to
        store.mark_finished()
    return recorder.tally


def _with_toolset(plan: Plan, eval_: Eval) -> Eval:
    toolsets = plan.suite.options.toolsets
    if plan.toolset is None:
        return eval_
    if plan.toolset not in (*toolsets, NO_TOOLSET):
        raise UsageError(
            f'{plan.suite.path} has no toolset "{plan.toolset}".{did_you_mean(plan.toolset, toolsets)} '
            f"Choose from: {', '.join([*toolsets, NO_TOOLSET])}."
        )
    return eval_.with_options(toolset=plan.toolset if plan.toolset in toolsets else None)


def _check_fit_for_a_model(evals: Sequence[Eval]) -> None:
    require_extra("judge", "openai")
    if unfit := [e.id for e in evals if e.options.toolset or (e.options.workspace and not e.options.output)]:
        raise UsageError(f"{', '.join(unfit)}: a bare model cannot edit files or use tools. Use --agent.")


def manifest_of(plan: Plan, trials: int) -> Manifest:
    suite = plan.suite
    job = grader_identity(suite, plan.settings) | {
        "agent or model": _digest([plan.agent, plan.model, plan.url]),  # a hash, since a command line can hold a key
        "input": _digest({eval_.id: suite.prompt(eval_) for eval_ in suite.evals.values()}),
        "set of guards": _digest([plan.guards, plan.self_check]),
    }
    request = [sorted(plan.parameters.items()), plan.system_prompt]
    chosen = {_REQUEST: _digest(request) if any(request) else None, TOOLSET: plan.toolset, "label": plan.label}
    paths = {eval_.id: trial_files(suite, _with_toolset(plan, eval_)) for eval_ in suite.evals.values()}
    return Manifest(
        kind="run",
        job=job | {name: value for name, value in chosen.items() if value},
        suite=suite.identity,
        match=suite.match,
        model=plan.model,
        trials=trials,
        label=plan.label,
        files=digests_by_eval(suite, paths, [plan.results, *plan.job_files]),
    )


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _record(recorder: Recorder, trial: Trial, result: Result) -> None:
    recorder.record([(EncodedResult.of(result), lambda: trial.source)])
    if result.is_decided:
        discard_undecided(trial.task.folder)
