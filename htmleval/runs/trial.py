"""One trial: set up, let the agent work, grade what it left, and clear away."""

import contextlib
import json
import os
import re
import shlex
import shutil
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from htmleval.artifact import Artifact, from_path, from_text
from htmleval.artifact.decoding import decode
from htmleval.artifact.folder import file_inside
from htmleval.engines.copying import copy_folder
from htmleval.engines.keys import JUDGE_KEYS, environment_without, mask
from htmleval.engines.process import run
from htmleval.engines.settings import Settings
from htmleval.errors import MAX_FILE_BYTES, CandidateError, CheckError
from htmleval.grading import Eval, grade, unruled
from htmleval.runs import toolsets
from htmleval.runs.answers import held_answer, held_workspace, hold
from htmleval.runs.contestants import Attempt, Guards, ask_model, run_agent
from htmleval.runs.exhibits import exhibit
from htmleval.runs.isolation import Sandbox
from htmleval.runs.secrecy import Secrets, launched, programs
from htmleval.runs.self_check import write_self_check
from htmleval.runs.store import DECIDED
from htmleval.runs.workspace import Snapshot, copy_files, fill
from htmleval.suite import Definition
from htmleval.suite.model import input_text
from htmleval.verdict import Json, Verdict

_SETUP_SECONDS = 1800


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What all the trials of a run share."""

    suite: Definition
    results: Path
    settings: Settings
    model: str
    agent: str | None
    url: str | None
    guards: Guards
    bubblewrap: str | None
    self_check: bool
    allow_read: Sequence[Path]
    allow_write: Sequence[Path]


class Trial:
    def __init__(
        self, plan: Plan, secrets: Secrets, entry: Eval, number: int, prompt: str, stop: threading.Event
    ) -> None:
        self.plan, self.secrets, self.stop = plan, secrets, stop
        self.entry, self.number, self.prompt = entry, number, prompt
        position = list(plan.suite.evals).index(entry.id) + 1
        slug = entry.id if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,80}", entry.id) else f"eval.{position}"
        self.name = f"trials/{slug}/{number}"
        self.folder = plan.results / self.name
        self.toolset = plan.suite.data.get("toolsets", {}).get(entry.spec.get("toolset"), {})
        self.facts: Json = {"stopReason": None, "seconds": 0, "isolation": "bubblewrap" if plan.bubblewrap else "none"}
        self.shown: Json | None = None  # the exhibit, taken before the workspace goes

    def run(self, earlier: Json | None) -> Json:
        """An answer that was given stands, even with no verdict: drawing anew until one passes would skew the rate."""
        if earlier and earlier["rules"]:
            return self._regrade(earlier)
        shutil.rmtree(self.folder, ignore_errors=True)  # what an interrupted or errored try left
        self.folder.mkdir(parents=True)
        self._keep("prompt.txt", self.prompt)
        with contextlib.ExitStack() as self._cleanup:
            try:
                verdict = self._attempt_and_grade()
            except (CheckError, OSError) as error:
                verdict = unruled(self.entry, self.name, f"the trial could not be run: {error}")
        about = {"id": f"{self.entry.id}/{self.number}", "model": self.plan.model, "trial": self.number}
        return verdict.to_dict() | about | self.facts

    def _regrade(self, earlier: Json) -> Json:
        with contextlib.ExitStack() as self._cleanup, contextlib.suppress(CandidateError):
            if artifact := held_answer(self.folder, self.entry):
                self._make_scratch()
                if artifact.path:
                    self.private["HTMLEVAL_WORKSPACE"] = str(held_workspace(self.folder))
                return earlier | self._grade(artifact).to_dict()
        return earlier

    def _keep(self, name: str, text: str) -> str:
        (self.folder / name).write_bytes(text.encode(errors="replace"))
        return f"{self.name}/{name}"

    def _attempt_and_grade(self) -> Verdict:
        services = self._set_up()
        try:
            snapshot = Snapshot(self.workspace, self.scratch / "before")
        except CandidateError as error:
            raise CheckError(str(error)) from None
        plan = self.plan
        attempt = (
            self._run_agent(plan.agent, snapshot)
            if plan.agent
            else ask_model(plan.url or "", plan.model, self.prompt, plan.guards)
        )
        self.facts |= attempt.facts | {"stopReason": attempt.stop_reason, "seconds": round(attempt.seconds, 3)}
        self.facts["transcript"] = self._keep("transcript.txt", attempt.transcript)
        try:
            changed, diff = snapshot.changes()
            if plan.agent:
                self.facts["diff"] = self._keep("changes.diff", mask(diff))
            if attempt.stop_reason != "finished":
                return unruled(self.entry, self.name, attempt.why, "fail")
            for service in services:
                service.check_alive("during the trial")
            verdict = self._grade(answer := self._answer(attempt, changed))
            if verdict.status not in DECIDED and not services:  # their state will be gone
                hold(self.folder, self.workspace, answer)
            return verdict
        except CandidateError as error:  # a missing, binary or oversized answer is the agent's failure
            return unruled(self.entry, self.name, str(error), "fail")

    def _make_scratch(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="htmleval-trial-", ignore_cleanup_errors=True)
        self.scratch = Path(self._cleanup.enter_context(scratch)).resolve()
        self.workspace = self.scratch / "workspace"
        for name in ("workspace", "given", "state", "tmp"):
            (self.scratch / name).mkdir()
        self.public = {"HTMLEVAL_EVAL": self.entry.id, "HTMLEVAL_TRIAL": str(self.number)}
        self.public |= self._cleanup.enter_context(toolsets.free_ports(self.toolset))
        self.public["HTMLEVAL_WORKSPACE"] = str(self.workspace)
        self.private = self.public | {
            "HTMLEVAL_SUITE_DIR": str(self.plan.suite.path.parent),
            "HTMLEVAL_STATE_DIR": str(self.scratch / "state"),
        }

    def _set_up(self) -> list[toolsets.Service]:
        self._make_scratch()
        spec, setup = self.entry.spec.get("workspace", {}), self.plan.suite.setup
        if spec:
            fill(self.workspace, spec, setup.root, [*self.secrets.known, *self.secrets.folders])
        for path in self.entry.inputs:  # text goes in the prompt too
            if not os.path.lexists(copy := self.workspace / path.name) and (not spec or input_text(path) is None):
                (copy_folder if path.is_dir() else shutil.copyfile)(path, copy)
        environment = environment_without(JUDGE_KEYS) | self.private
        starting = toolsets.services(
            self.toolset, setup.root, environment, self.folder, self._tethered, self.stop.is_set
        )
        services = self._cleanup.enter_context(starting)
        for stage in ("setup", "baseline"):
            for command in spec.get(stage, ()):
                seconds = spec.get("timeout", _SETUP_SECONDS)
                finished = run(
                    command, timeout=seconds, cwd=self.workspace, env=environment, cancelled=self.stop.is_set
                )
                if not finished.ok:
                    how = f"exited with {finished.code}" if finished.stop == "exited" else "did not finish"
                    output = mask(finished.tail(500))
                    raise CheckError(f"the eval's {stage} `{command}` {how}, before the agent started. {output}")
        return services

    def _tethered(self, command: str) -> str | list[str]:
        """Where it can be, a service is tied to this process, so that it ends even after kill -9."""
        if not self.plan.bubblewrap:
            return command
        return [
            self.plan.bubblewrap,
            "--die-with-parent",
            "--unshare-pid",
            "--dev-bind",
            "/",
            "/",
            "--proc",
            "/proc",
            "/bin/sh",
            "-c",
            command,
        ]

    def _run_agent(self, command: str, snapshot: Snapshot) -> Attempt:
        plan, given = self.plan, self.scratch / "given"
        inherited = environment_without(JUDGE_KEYS).items()
        environment = {
            name: value for name, value in inherited if not name.startswith("HTMLEVAL_") and name != "OLDPWD"
        }
        environment |= self.public | {"PWD": str(self.workspace), "TMPDIR": str(self.scratch / "tmp")}
        environment |= {
            "GIT_CEILING_DIRECTORIES": str(self.scratch),
            "HTMLEVAL_CACHE": str(self.scratch / "tmp/htmleval"),
        }
        environment |= {
            "HTMLEVAL_PROMPT_FILE": str(given / "prompt.txt"),
            "HTMLEVAL_MCP_CONFIG": str(given / "mcp.json"),
        }
        if plan.self_check:
            environment |= write_self_check(plan.suite, self.entry, given / "suite", snapshot.digests)
            answer = self.entry.spec.get("output") or ("." if "workspace" in self.entry.spec else "FILE")
            self.prompt += f"\n\nTo check your work, run: {shlex.join(['htmleval', 'grade', self.entry.id, answer])}"
            self._keep("prompt.txt", self.prompt)
        servers = toolsets.expanded(self.toolset.get("mcpServers", {}), self.private)
        (given / "prompt.txt").write_bytes(self.prompt.encode(errors="replace"))
        (given / "mcp.json").write_text(json.dumps({"mcpServers": servers}), encoding="utf-8")
        circumstances = (self.prompt, self.workspace, environment, plan.guards, self.stop.is_set, launched(command))
        if not plan.bubblewrap:
            return run_agent(command, *circumstances)

        commands = [
            command,
            *([server["command"], *server.get("args", ())] for server in servers.values() if "command" in server),
        ]
        readable = [
            given,
            *self.secrets.needed,
            *plan.allow_read,
            *(path for each in commands for path in programs(each)),
        ]
        readable += plan.suite.setup.assets if plan.self_check else ()
        writable = [self.workspace, self.scratch / "tmp", *plan.allow_write]
        # A hidden folder can be allowed whole. The files that the suite names stay hidden inside it.
        folders = [path for path in self.secrets.folders if path not in (*plan.allow_read, *plan.allow_write)]
        sandbox = Sandbox(plan.bubblewrap, [*self.secrets.known, *folders], readable, writable)
        self._check_hidden(sandbox, "before")
        wrapped = sandbox.for_agent(["/bin/sh", "-c", command], self.workspace)
        attempt = run_agent(wrapped, *circumstances)
        self._check_hidden(sandbox, "after")
        return attempt

    def _check_hidden(self, sandbox: Sandbox, when: str) -> None:
        leak = sandbox.leak(self.secrets.known, Path("/"))
        self.facts.setdefault("scorerHidden", {})[when] = leak is None
        if leak:
            raise CheckError(f"the scorer was not hidden {when} the agent ran: {leak}")

    def _answer(self, attempt: Attempt, changed: list[str]) -> Artifact:
        shape, output = self.entry.shape, self.entry.spec.get("output")
        if self.plan.agent and output:
            if (path := file_inside(self.workspace, output)) is None:
                raise CandidateError(f"the agent did not write {output}")
            artifact = from_path(self.workspace / output, shape, output)
            copy_files(path.parent, [path.name], self.folder / "answer")
            return artifact
        if self.plan.agent and "workspace" in self.entry.spec:
            paths = {name: file_inside(self.workspace, name) for name in changed}
            small = [name for name, path in paths.items() if path and path.stat().st_size <= MAX_FILE_BYTES]
            copy_files(self.workspace, small, self.folder / "answer")
            return from_path(self.workspace, shape, self.name).changes(changed)
        text = decode(attempt.answer, "the agent's output")
        return from_text(text, shape, self._keep("answer.txt", mask(text)), output)

    def _grade(self, artifact: Artifact) -> Verdict:
        plan = self.plan
        judge = plan.settings.judge and replace(plan.settings.judge, cache=False)
        settings = plan.settings._replace(judge=judge, environment=self.private, cancelled=self.stop.is_set)
        if plan.bubblewrap:
            settings = settings._replace(confine=self._confined)
        verdict = grade(self.entry, artifact, settings)
        self.shown = exhibit(artifact, verdict.to_dict())
        return verdict

    def _confined(self, command: str, copy: Path) -> list[str]:
        """A command rule runs the agent's code, which must not get to write the results or the suite."""
        protected = [*self.secrets.folders, *self.secrets.known]
        sandbox = Sandbox(self.plan.bubblewrap or "", [], protected, [copy, self.scratch, *self.plan.allow_write])
        return sandbox.for_trusted(["/bin/sh", "-c", command], copy)
