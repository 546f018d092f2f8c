"""Whose fault it is that a command failed. An error leaves the pass rate's denominator, so a candidate must not be
able to bring one about; and a failure must not come of the machine."""

import os
import re
import shutil
import signal
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from htmleval.system.process import Finished, run
from htmleval.system.sandbox import Launch
from htmleval.system.scripts import SUITE_VARIABLE, is_script, named_by, with_imports
from htmleval.system.shell import COULD_NOT_START, launched, programs_of
from htmleval.system.temporary import is_out_of_space, temporary_folder
from htmleval.system.toolchains import is_part_of_the_system

_CONTROL_SECONDS = 30


@dataclass(frozen=True)
class Execution:
    """A command that has been run in a copy of a candidate."""

    command: str
    folder: Path
    launch: Launch
    finished: Finished

    @property
    def environment(self) -> Mapping[str, str]:
        return self.launch.environment

    @property
    def suite_folder(self) -> Path:
        return Path(self.environment[SUITE_VARIABLE])


def others_fault(
    failure: Execution, again: Callable[[], Execution], on_reference: Callable[[], Execution | None]
) -> str | None:
    """The cause and the remedy, or None where the candidate is at fault."""
    if failure.finished.stop == "cancelled":
        return "it was interrupted"
    if is_out_of_space(failure.folder):
        return "the temporary folder is full. Free some space"
    if script := _missing_script_of_the_suite(failure):
        return f"the suite has no {script}. Correct the command"
    if failure.finished.code in COULD_NOT_START:
        return _why_not_started(failure, on_reference)
    if number := failure.finished.killed_by:
        is_candidates = again().finished.killed_by and _runs_the_candidate(failure, on_reference())
        return None if is_candidates else f"it was killed from outside ({signal.Signals(number).name}). Try again"
    return None


def broken_tool(failure: Execution) -> str | None:
    """The sandbox itself, or a program of the user's own that answers outside the sandbox and not inside it."""

    def works_inside(*words: str) -> bool:
        return run(failure.launch.instead(words), env=failure.environment, timeout=_CONTROL_SECONDS).ok

    if failure.finished.stdout.startswith(b"bwrap:") and not works_inside("true"):
        return "the shell"
    for name in programs_of(failure.command, failure.environment):
        program = os.sep not in name and shutil.which(name)
        is_the_users = program and os.path.isabs(program) and not is_part_of_the_system(Path(os.path.realpath(program)))
        if is_the_users and not works_inside(name, "--version"):
            with temporary_folder() as empty:
                if run([name, "--version"], cwd=empty, timeout=_CONTROL_SECONDS).ok:
                    return name
    return None


def _missing_script_of_the_suite(failure: Execution) -> str | None:
    paths = (Path(word) for word in launched(failure.command, failure.environment))
    missing = (path for path in paths if path.is_relative_to(failure.suite_folder) and not os.path.exists(path))
    is_sure = " " not in str(failure.suite_folder)  # unquoted, such a path is several words
    return next((path.name for path in missing if is_sure and not re.search(r"[*?$]", str(path))), None)


def _why_not_started(failure: Execution, on_reference: Callable[[], Execution | None]) -> str | None:
    program = _first_missing_program(failure)
    if program and _is_the_candidates(program, failure):
        return None
    # A reference that lacks a file of the command's is only part of a workspace, and proves nothing.
    control = on_reference()
    if control and control.finished.code not in COULD_NOT_START:
        return None
    if program := program or _missing_in_suite_scripts(failure):
        return f"{program} was not found or is not executable (exit {failure.finished.code}). Install it"
    if control and not _lacks_own_file(control):
        return f"a program cannot be started (exit {failure.finished.code}), for the reference too. Install it"
    return None


def _first_missing_program(execution: Execution) -> str | None:
    path = execution.environment.get("PATH")
    for program in programs_of(execution.command, execution.environment):
        is_literal = not re.search(r"[$`*]", program)
        if is_literal and not shutil.which(execution.folder / program if os.sep in program else program, path=path):
            return program
    return None


def _is_the_candidates(program: str, execution: Execution) -> bool:
    return os.sep in program and (execution.folder / program).is_relative_to(execution.folder)


def _lacks_own_file(execution: Execution) -> bool:
    words = launched(execution.command, execution.environment)
    files = [word for word in words if re.search(r"[./]", word) and not shutil.which(word)]
    return any(not os.path.exists(execution.folder / word) for word in files)


def _missing_in_suite_scripts(failure: Execution) -> str | None:
    """One that the shell complains of, and that a script of the suite asks for. The output alone may be forged."""
    scripts = filter(is_script, with_imports(named_by(failure.command, failure.suite_folder), failure.suite_folder))
    code = "\n".join([failure.command, *(script.read_text(encoding="utf-8", errors="replace") for script in scripts)])
    asked_for = {word for line in code.splitlines() for word in (*programs_of(line, {}), *launched(line, {})[:2])}
    for program in re.findall(r"(?m)([\w.+-]+)\W?: (?:(?:command )?not found|No such file)", failure.finished.tail()):
        is_file_name = "." in program.rstrip("0123456789.")
        if (
            program in asked_for
            and not is_file_name
            and not shutil.which(program, path=failure.environment.get("PATH"))
        ):
            return str(program)
    return None


def _runs_the_candidate(failure: Execution, control: Execution | None) -> bool:
    """For a command that is killed every time. The suite's own script may be what kills it."""
    if control:
        return not control.finished.killed_by
    runs_suite_script = named_by(failure.command, failure.suite_folder)
    return bool(programs_of(failure.command, failure.environment)) and not runs_suite_script
