"""`command`: a shell command exits 0 in a throwaway copy of the artifact. This runs the candidate's code."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from htmleval.artifact import Artifact
from htmleval.errors import CandidateError, CheckError
from htmleval.options import Seconds, option, options
from htmleval.rules import Context, Kind, Need, Outcome, Setup, failed, passed
from htmleval.rules.blame import Execution, broken_tool, others_fault
from htmleval.rules.confinement import confined, unconfined
from htmleval.system import process
from htmleval.system.keys import mask
from htmleval.system.posix import require_posix
from htmleval.system.private_files import secrets_in
from htmleval.system.sandbox import Access, Launch
from htmleval.system.scripts import SUITE_VARIABLE
from htmleval.system.shell import COULD_NOT_START
from htmleval.system.temporary import is_caused_by_content, temporary_folder
from htmleval.system.toolchains import pythons_of
from htmleval.verdict import Evidence

type Start = Callable[[Setup, Context, str, Path, Access], Launch]

_WITHHELD = 'Name the variables that it needs in the suite\'s "env", and its files with --allow-read or --allow-write'
_OUTPUT_SHOWN = 2000
_SPARE_SECONDS = 2


@options
class Command(Kind):
    reads = "nothing"

    command: str = option("This shell command exits 0 in a throwaway copy. It runs the candidate's code.")
    timeout: Seconds = option("The time limit in seconds.", default=120)

    @property
    def needs(self) -> Need:
        return Need.SHELL | Need.SUITE_FOLDER

    @property
    def wants(self) -> str:
        return f"`{self.command}` exits 0"

    @property
    def commands(self) -> tuple[str, ...]:
        return (self.command,)

    @property
    def uses_hidden_files(self) -> bool:
        return SUITE_VARIABLE in self.command or "HTMLEVAL_STATE_DIR" in self.command

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        require_posix("a command rule", CheckError)
        try:
            copy = context.once(Command, lambda: _Copy.of(artifact, context))
            execution = copy.run(self)
            fault = None if execution.finished.ok else self._others_fault(execution, copy, context)
        except OSError as error:
            raise CheckError(f"`{self.command}` could not be run: {error}") from None
        finished = execution.finished
        output = mask(finished.tail(4 * _OUTPUT_SHOWN), secrets_in(copy.folder, artifact.files))
        output = output if len(output) <= _OUTPUT_SHOWN else "..." + output[-_OUTPUT_SHOWN:]
        evidence = [Evidence(artifact.name, None, None, output, "its output:")] if output else []
        if finished.ok:
            return passed(evidence)
        if fault:
            return Outcome("error", f"could not check: in `{self.command}`, {fault}", evidence)
        how = f"exited with {finished.code}" if finished.stop == "exited" else f"timed out after {self.timeout:g} s"
        cause = ": a script or program was not found or is not executable" if finished.code in COULD_NOT_START else ""
        return failed(f"`{self.command}` {how}{cause}", evidence)

    def _others_fault(self, failure: Execution, copy: _Copy, context: Context) -> str | None:
        def again() -> Execution:
            # What kills itself does so after about the same time.
            return copy.execute(self, min(self.timeout, 2 * failure.finished.seconds + _SPARE_SECONDS))

        fault = others_fault(failure, again, lambda: copy.on_reference(confined))
        return fault or (self._sandboxs_fault(failure, copy, context) if failure.launch.is_confined else None)

    def _sandboxs_fault(self, failure: Execution, copy: _Copy, context: Context) -> str | None:
        """It is at fault if what is no part of the candidate works without it, and not in it."""
        if tool := broken_tool(failure):
            return f"{tool} does not work in the sandbox. {_WITHHELD}"
        key = context.eval_id, failure.launch.environment.get("PATH"), context.settings.isolation
        if key not in self._needs_more:
            inside = copy.on_reference(confined)
            outside = inside and not inside.finished.ok and copy.on_reference(unconfined)
            self._needs_more[key] = bool(outside and outside.finished.ok)
        return f"even the reference passes only outside the sandbox. {_WITHHELD}" if self._needs_more[key] else None

    @cached_property
    def _needs_more(self) -> dict[object, bool]:
        """Kept from one grading to the next, so that a batch tries the reference once."""
        return {}


@dataclass
class _Copy:
    """The folder that the commands of one grading share."""

    folder: Path
    artifact: Artifact
    context: Context
    start: Start
    history: dict[Command, Execution] = field(default_factory=dict)

    @classmethod
    def of(cls, artifact: Artifact, context: Context, start: Start = confined) -> _Copy:
        folder = context.cleanup.enter_context(temporary_folder())
        try:
            artifact.write_to(folder)
        except OSError as error:
            if is_caused_by_content(error):
                raise CandidateError(
                    f"{artifact.name}: cannot be copied ({error.strerror}). Mend or trim it."
                ) from None
            raise
        return cls(folder, artifact, context, start)

    def run(self, rule: Command) -> Execution:
        self.history.pop(rule, None)  # the latest stands last
        self.history[rule] = self.execute(rule, rule.timeout)
        return self.history[rule]

    def on_reference(self, start: Start) -> Execution | None:
        """The latest command. The earlier ones come first, since it may need what they build."""
        context = self.context
        if (reference := context.reference()) is None:
            return None
        control = context.once((Command, start), lambda: _Copy.of(reference, context, start))
        return [control.history.get(rule) or control.run(rule) for rule in self.history][-1]

    def execute(self, rule: Command, seconds: float) -> Execution:
        artifact, packages = self.artifact, Path(os.path.realpath(self.folder / "node_modules"))
        variables = {} if artifact.is_folder else {"HTMLEVAL_FILE": artifact.files[0]}
        is_borrowed = packages.name == "node_modules" and not packages.is_relative_to(self.folder)
        readable = [*([packages] if is_borrowed else []), *pythons_of(self.folder)]
        original = artifact.path.resolve() if artifact.is_folder and artifact.path else None
        access = Access(readable, [self.folder], variables=variables, original=original)
        launch = self.start(rule.setup, self.context, rule.command, self.folder, access)
        cancelled = self.context.settings.cancelled
        finished = process.run(
            launch.words, cwd=self.folder, env=launch.environment, timeout=seconds, cancelled=cancelled
        )
        return Execution(rule.command, self.folder, launch, finished)
