"""`command`: a shell command exits 0 in a throwaway copy of the artifact. This runs the candidate's code."""

from dataclasses import dataclass, field
from pathlib import Path

from htmleval.artifact import Artifact
from htmleval.errors import CandidateError, CheckError
from htmleval.options import Seconds, option, options
from htmleval.rules import Context, Kind, Need, Outcome, failed, passed
from htmleval.rules.blame import Execution, others_fault
from htmleval.system import process
from htmleval.system.keys import environment_without_keys, mask
from htmleval.system.posix import require_posix
from htmleval.system.scripts import SUITE_VARIABLE
from htmleval.system.shell import COULD_NOT_START
from htmleval.system.temporary import is_caused_by_content, temporary_folder
from htmleval.verdict import Evidence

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
        output = mask(finished.tail(4 * _OUTPUT_SHOWN))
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

        def on_reference() -> Execution | None:
            if (reference := context.reference()) is None:
                return None
            control = context.once((Command, "control"), lambda: _Copy.of(reference, context))
            # The earlier commands come first, since this one may need what they build.
            executions = [control.run(command) for command in copy.history[len(control.history) :]]
            return executions[-1]

        return others_fault(failure, again, on_reference)


@dataclass
class _Copy:
    """The folder that the commands of one grading share."""

    folder: Path
    artifact: Artifact
    context: Context
    history: list[Command] = field(default_factory=list)

    @classmethod
    def of(cls, artifact: Artifact, context: Context) -> _Copy:
        folder = context.cleanup.enter_context(temporary_folder())
        try:
            artifact.write_to(folder)
        except OSError as error:
            if is_caused_by_content(error):
                raise CandidateError(
                    f"{artifact.name}: cannot be copied ({error.strerror}). Mend or trim it."
                ) from None
            raise
        return cls(folder, artifact, context)

    def run(self, rule: Command) -> Execution:
        self.history.append(rule)
        return self.execute(rule, rule.timeout)

    def execute(self, rule: Command, seconds: float) -> Execution:
        settings = self.context.settings
        environment = {**environment_without_keys(), **settings.environment, "PWD": str(self.folder)}
        environment[SUITE_VARIABLE] = str(rule.setup.path.parent)
        if not self.artifact.is_folder:
            environment["HTMLEVAL_FILE"] = self.artifact.files[0]
        command = settings.confine(rule.command, self.folder) if settings.confine else rule.command
        finished = process.run(command, cwd=self.folder, env=environment, timeout=seconds, cancelled=settings.cancelled)
        return Execution(rule.command, self.folder, environment, finished)
