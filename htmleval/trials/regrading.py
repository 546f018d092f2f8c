"""Grading the answers that a run kept under a changed suite, into a new folder."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from htmleval.artifact.baseline import Baseline
from htmleval.errors import CandidateError, CheckError, UsageError
from htmleval.grading.eval import Eval
from htmleval.results.folder import ResultsFolder
from htmleval.results.manifest import Manifest
from htmleval.results.result import Result, TrialRecord
from htmleval.results.tally import Tally
from htmleval.rules import Need
from htmleval.trials import keeping
from htmleval.trials.answer import is_in_workspace
from htmleval.trials.plan import Plan
from htmleval.trials.run import ANSWERER, TOOLSET, Progress, manifest_of, run_tasks
from htmleval.trials.scratch import Scratch
from htmleval.trials.solvers import Attempt
from htmleval.trials.task import Task
from htmleval.trials.trial import Trial
from htmleval.trials.usage import Usage
from htmleval.verdict import Verdict


def open_run(path: Path, results: Path) -> ResultsFolder:
    folder = ResultsFolder(path)
    if folder.manifest.kind != "run":
        raise UsageError(f"{path}: it holds a batch, which keeps no answers. Run the batch again into a new folder.")
    if results.is_relative_to(path.resolve()):
        raise UsageError(f"{results}: regrading leaves {path} as it is. Name a new folder with --results.")
    return folder


def regrade(
    old: ResultsFolder, plan: Plan, evals: Sequence[Eval], jobs: int, progress: Progress, warn: Callable[[str], object]
) -> Tally:
    plan = replace(plan, model=old.manifest.model or plan.model, label=plan.label or old.manifest.label)
    plan = replace(plan, toolset=old.manifest.job.get(TOOLSET), job_files=[*plan.job_files, old.path])
    originals = {(result.verdict.eval, result.trial.number): result for result in old.results() if result.trial}
    if gone := sorted({eval_id for eval_id, _ in originals} - plan.suite.evals.keys()):
        warn(f"the suite no longer has {', '.join(gone)}, so those answers are left out")
    if not old.manifest.finished:
        warn(f"{old.path} has not finished, so only the trials that it has are graded")
    chosen = {eval_.id for eval_ in evals}
    tries = [key for key in originals if key[0] in chosen]
    if not tries:
        raise UsageError(f"{old.path}: nothing to grade, as it has no trial of the chosen evals. Check --suite.")

    def trial(task: Task, earlier: Result | None) -> Trial:
        return _KeptTrial(task, earlier, old.path, originals[task.eval.id, task.number])

    return run_tasks(plan, _manifest(old, plan), tries, trial, jobs, progress)


def _manifest(old: ResultsFolder, plan: Plan) -> Manifest:
    """Who answered, and what they were asked, stay as they were, so that `run` can add trials to the new folder."""
    manifest = manifest_of(plan, old.manifest.trials or 0)
    answered = {name: value for name, value in old.manifest.job.items() if name in ANSWERER}
    origin = os.path.relpath(old.path.resolve(), plan.results)
    return replace(manifest, job={**manifest.job, **answered}, regraded_from=origin)


class _KeptTrial(Trial):
    """In place of the agent, its kept changes are made to a fresh workspace."""

    def __init__(self, task: Task, earlier: Result | None, old_results: Path, original: Result) -> None:
        super().__init__(task, earlier)
        assert original.trial
        self.original, self.old_record = original, original.trial
        self.record: TrialRecord = replace(original.trial, transcript=None, diff=None)
        self.old_folder = old_results / os.path.dirname(original.trial.transcript or "")
        self.is_runnable = True
        self.withheld: Sequence[str] = ()

    def verdict(self) -> Verdict:
        old = self.old_record
        if old.stop_reason is None:
            return self.ungraded(self._old_cause, "error")
        transcript = (self.old_folder / keeping.TRANSCRIPT).read_text("utf-8", "replace")
        self.record = replace(self.record, transcript=self.task.folder.write(keeping.TRANSCRIPT, transcript))
        prompt = (self.old_folder / keeping.PROMPT).read_bytes().decode("utf-8", "replace")
        self.task.folder.write(keeping.PROMPT, prompt)
        if old.agent_ran and (sign := self.task.plan.outages.sign_in(old.exit_code, transcript)):
            self.record = replace(self.record, stop_reason="outage")
            return self.ungraded(f"the agent had an outage: {sign}", "error")
        if old.stop_reason != "finished":
            return self.ungraded(self._old_cause, "error" if old.stop_reason == "outage" else "fail")
        if self.needs_live_services:
            raise CheckError("its rules may ask about its services, whose state is gone")
        verdict = self._unless_in_doubt(super().verdict())
        if not prompt.startswith(self.task.prompt):
            return replace(verdict, notes=(*verdict.notes, "the answer was given to an earlier form of the prompt"))
        return verdict

    @property
    def _old_cause(self) -> str:
        return next(iter(self.original.verdict.notes), "the trial gave no answer")

    def attempt(self, scratch: Scratch, baseline: Baseline) -> Attempt:
        old, eval_ = self.old_record, self.task.eval
        in_workspace = is_in_workspace(eval_, by_agent=old.agent_ran)
        try:
            reply = b"" if in_workspace else self._reply()
            if old.agent_ran:
                changes = keeping.kept_changes(self.old_folder)
                lost = [name for name in changes.lost if eval_.options.output in (None, name)]
                if in_workspace and lost:
                    raise CheckError(f"{lost[0]} was not kept with the answer")
                changes.apply(scratch.workspace)
                self.is_runnable, self.withheld = changes.is_runnable, changes.withheld
            self.withheld = [*self.withheld, *keeping.masked_reply(reply)]
        except ValueError, KeyError, TypeError, CandidateError:
            raise CheckError(f"the answer in {self.old_folder} is damaged") from None
        transcript = (self.task.folder.path / keeping.TRANSCRIPT).read_text("utf-8")
        usage = Usage(old.tokens, old.cost)
        attempt = Attempt("finished", "", reply, transcript, old.seconds, usage, old.agent_ran, old.exit_code)
        return attempt._replace(is_runnable=self.is_runnable, withheld=self.withheld)

    def _reply(self) -> bytes:
        if not (self.old_folder / keeping.REPLY).exists():
            raise CheckError("the agent's reply was not kept")
        return (self.old_folder / keeping.REPLY).read_bytes()

    def _unless_in_doubt(self, verdict: Verdict) -> Verdict:
        """A command that fails only now may be failing for want of something that was not kept."""
        eval_ = self.task.eval
        if doubt := keeping.rule_in_doubt(eval_, self.original.verdict, verdict, self.withheld):
            return self.ungraded(doubt, "error")
        runs_code = Need.SHELL | (Need.BROWSER if eval_.app else Need.NOTHING)
        failed_before = {rule.id for rule in self.original.verdict.rules if rule.status == "fail"}
        failing = {rule.id for rule in verdict.rules if rule.status == "fail"}
        in_doubt = (failing - failed_before) & {rule.id for rule in eval_.rules if rule.needs & runs_code}
        fails_anyway = any(rule.is_gate and rule.id in failing - in_doubt for rule in eval_.rules)
        if self.is_runnable or verdict.status != "fail" or not in_doubt or fails_anyway:
            return verdict
        cause = f"{min(in_doubt)} fails, but the agent's installed packages or file permissions were not kept"
        return self.ungraded(cause, "error")
