"""One trial: set up, let the agent work, grade what it left, and clear away."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from htmleval.artifact.baseline import Baseline
from htmleval.artifact.reply.private import without_private_values
from htmleval.errors import CandidateError, CheckError
from htmleval.grading.grade import ungraded
from htmleval.results.folder import RESULTS
from htmleval.results.result import DECIDED, Result, TrialRecord
from htmleval.results.sources import CandidateSource
from htmleval.suite.dependencies import runs_own_code
from htmleval.system.keys import masker
from htmleval.system.sandbox import Sandbox
from htmleval.system.services import Service
from htmleval.trials import keeping
from htmleval.trials.answer import Answer, frozen_copy, grade_answer, is_in_workspace
from htmleval.trials.briefing import write_briefing
from htmleval.trials.isolation import agent_sandbox
from htmleval.trials.preparation import prepared
from htmleval.trials.scratch import Scratch, make_scratch
from htmleval.trials.snapshot import Snapshot
from htmleval.trials.solvers import Attempt, ask_model, run_agent
from htmleval.trials.task import Task
from htmleval.trials.toolsets import check_alive, toolset_of
from htmleval.verdict import Status, Verdict


class Trial:
    def __init__(self, task: Task, earlier: Result | None) -> None:
        """`earlier` is a result of the same trial that has no verdict."""
        self.task, self.earlier = task, earlier
        self.record = TrialRecord(task.number, "bubblewrap" if task.plan.bubblewrap else "none")  # filled in as it goes
        self.source: CandidateSource | None = None  # taken before the workspace goes

    def run(self) -> Result:
        """An answer that was given stands, even with no verdict: drawing anew until one passes would skew the rate."""
        task, earlier = self.task, self.earlier
        if earlier and earlier.verdict.rules:
            if not self.needs_live_services:
                return self._grade_again(earlier)
            if earlier.verdict.status == "pending":
                return earlier
        try:
            task.folder.start_anew()
            task.folder.write(keeping.PROMPT, task.prompt)
            verdict = self.verdict()
        except (CheckError, OSError) as error:
            verdict = self.ungraded(f"the trial could not be run: {error}", "error")
        except Exception as error:  # a fault of ours on one trial must not cost the others
            verdict = self.ungraded(f"the grader failed: {type(error).__name__}: {error}", "error")
        plan = task.plan
        return Result(verdict, task.row, f"{task.eval.id}/{task.number}", plan.model, None, self.record, plan.label)

    @property
    def needs_live_services(self) -> bool:
        """Whether its rules may ask about a state that is gone once the trial is over."""
        suite, eval_ = self.task.plan.suite, self.task.eval
        return bool(toolset_of(suite, eval_).services) and runs_own_code(eval_.rules, suite.setup)

    def ungraded(self, cause: str, status: Status) -> Verdict:
        return ungraded(self.task.eval, self.task.folder.name, cause, status)

    def verdict(self) -> Verdict:
        task = self.task
        with make_scratch(task.plan.suite, task.eval, task.number) as scratch, prepared(task, scratch) as services:
            try:
                snapshot = Snapshot(scratch.workspace, scratch.root / "before", task.prompt)
            except CandidateError as error:
                raise CheckError(str(error)) from None
            attempt = self.attempt(scratch, snapshot.baseline)
            # What a private file holds is masked where the agent printed it, but not in the code, which it would break.
            mask = masker(snapshot.secrets())
            self._note(attempt, mask)
            if attempt.stop_reason == "outage":
                return self.ungraded(attempt.why, "error")
            try:
                return self._grade(attempt, scratch, snapshot, services, mask)
            except CandidateError as error:  # a missing, binary or oversized answer is the agent's failure
                return self.ungraded(str(error), "fail")

    def attempt(self, scratch: Scratch, baseline: Baseline) -> Attempt:
        task, plan = self.task, self.task.plan
        if not plan.agent:
            return ask_model(task)
        briefing = write_briefing(task, scratch, baseline)
        task.folder.write(keeping.PROMPT, briefing.prompt)
        before = self.earlier.trial if self.earlier else None
        if not plan.bubblewrap:
            return run_agent(plan.agent, task, briefing, scratch, before)
        sandbox = agent_sandbox(plan.bubblewrap, task, scratch, [plan.agent, *briefing.server_commands])
        self._check_hidden(sandbox, "before", baseline)
        command = sandbox.for_agent(["/bin/sh", "-c", plan.agent], scratch.workspace)
        attempt = run_agent(command, task, briefing, scratch, before)
        self._check_hidden(sandbox, "after", baseline)
        return attempt

    def _check_hidden(self, sandbox: Sandbox, when: str, baseline: Baseline) -> None:
        """A secret file that the sandbox was not told to hide is no error, but the scorer is then not hidden."""
        secrets, digest = self.task.secrets, self.task.plan.suite.identity["sha256"]
        scorer = {*secrets.secret_files, *secrets.known}
        hidden = scorer.intersection(sandbox.hidden)
        copies = (name for name, its_digest in baseline.digests.items() if its_digest == digest)
        results = [folder / RESULTS for folder in sandbox.emptied]
        leak = sandbox.leak([*hidden, *results], Path("/")) or next(
            (f'the workspace has a copy of the suite, {name}. List it under "remove"' for name in copies), None
        )
        is_hidden = leak is None and hidden == scorer
        self.record = replace(self.record, scorer_hidden={**(self.record.scorer_hidden or {}), when: is_hidden})
        if leak:
            raise CheckError(f"the scorer was not hidden {when} the agent ran: {leak}")

    def _note(self, attempt: Attempt, mask: Callable[[str], str]) -> None:
        self.record = replace(
            self.record,
            stop_reason=attempt.stop_reason,
            seconds=round(attempt.seconds, 3),
            agent_ran=attempt.by_agent,
            exit_code=attempt.exit_code,
            tokens=attempt.usage.tokens,
            cost=attempt.usage.cost,
            transcript=self.task.folder.write(keeping.TRANSCRIPT, mask(without_private_values(attempt.transcript))),
        )

    def _grade(
        self,
        attempt: Attempt,
        scratch: Scratch,
        snapshot: Snapshot,
        services: Mapping[str, Service],
        mask: Callable[[str], str],
    ) -> Verdict:
        folder = self.task.folder
        changed, diff = snapshot.changes()
        if attempt.by_agent:
            self.record = replace(self.record, diff=folder.write(keeping.DIFF, mask(diff)))
        if attempt.stop_reason != "finished":
            return self.ungraded(attempt.why, "fail")
        for name, service in services.items():
            check_alive(name, service, "during the trial")
        reply = None if is_in_workspace(self.task.eval, by_agent=attempt.by_agent) else attempt.reply
        with frozen_copy(scratch.workspace) as workspace:
            if attempt.by_agent:
                has_new_packages = not attempt.is_runnable or snapshot.has_new_packages()
                keeping.keep_changes(folder, workspace, changed, attempt.withheld, has_new_packages=has_new_packages)
            verdict, self.source = grade_answer(self.task, scratch, Answer(workspace, snapshot.baseline, reply))
            if verdict.status not in DECIDED and not self.needs_live_services:
                keeping.keep_undecided(folder, workspace, changed, snapshot.baseline)
        return verdict

    def _grade_again(self, earlier: Result) -> Result:
        task = self.task
        has_reply = not is_in_workspace(task.eval, by_agent=bool(earlier.trial and earlier.trial.agent_ran))
        try:
            with make_scratch(task.plan.suite, task.eval, task.number) as scratch:
                if (restored := keeping.restore_undecided(task.folder, scratch.workspace)) is None:
                    return earlier
                baseline, withheld = restored
                reply = (task.folder.path / keeping.REPLY).read_bytes() if has_reply else None
                with frozen_copy(scratch.workspace) as workspace:
                    verdict, self.source = grade_answer(task, scratch, Answer(workspace, baseline, reply))
            if doubt := keeping.rule_in_doubt(
                task.eval, earlier.verdict, verdict, [*withheld, *keeping.masked_reply(reply)]
            ):
                verdict = replace(earlier.verdict, notes=tuple(dict.fromkeys([doubt, *earlier.verdict.notes])))
        except CandidateError as error:
            verdict = self.ungraded(str(error), "fail")
        except OSError:
            return earlier
        return replace(earlier, verdict=verdict)
