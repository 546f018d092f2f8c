"""How a command that runs the answer's code is started: in a sandbox, and without the user's variables."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from htmleval.errors import CheckError
from htmleval.npm.tree import linked_packages, node_modules_above
from htmleval.rules.context import Context, Setup
from htmleval.system.isolation import HOW_TO_DO_WITHOUT, Isolation, chosen_isolation
from htmleval.system.private_files import is_private, private_files_in
from htmleval.system.sandbox import Access, Launch, Sandbox, find_bubblewrap, real, too_wide_to_hide
from htmleval.system.scripts import SUITE_VARIABLE, command_files
from htmleval.system.toolchains import basic_environment, is_part_of_the_system, programs

_ABSOLUTE_PATH = r"""(?<![^\s"'=<])/[^\s"';|&<>()*$]+"""
_NEVER_BY_NAME = (Path("/proc"), Path("/dev"), Path("/run"))


def confined(setup: Setup, context: Context, line: str, copy: Path, access: Access) -> Launch:
    """`line` will run in `copy`. Raises CheckError where there is no sandbox, unless the user has turned it off."""
    settings = context.settings
    isolation = settings.isolation or chosen_isolation()
    access = access.plus(settings.access(line, copy)) if settings.access else access
    passed_on = {name: os.environ[name] for name in setup.variables if name in os.environ}
    environment = basic_environment() | passed_on | _own_variables(setup, context, copy, access)
    words = ["/bin/sh", "-c", line]
    program, cause = (None, "") if isolation.is_off else find_bubblewrap()
    if program:
        sandbox = _sandbox(program, setup, isolation, line, access)
        # A trial's answer must stay unknown, and the copy must not cover what it lacks.
        original = None if settings.access else access.original
        covered = real([setup.path, *isolation.allow_read, *isolation.allow_write])
        if original and (too_wide_to_hide(original) or any(path.is_relative_to(original) for path in covered)):
            original = None
        return Launch(sandbox.for_answer(words, copy, original), environment)
    if not (isolation.is_off or settings.is_trusted):
        raise CheckError(f"the answer's code needs a sandbox, and {cause}. {HOW_TO_DO_WITHOUT}")
    context.ran_unconfined = True
    return Launch(words, environment, is_confined=False)


def unconfined(setup: Setup, context: Context, line: str, copy: Path, access: Access) -> Launch:
    """As the user would run it. It is for a reference alone, to learn whether the sandbox is what stops it."""
    settings = context.settings
    access = access.plus(settings.access(line, copy)) if settings.access else access
    environment = {**os.environ, **_own_variables(setup, context, copy, access)}
    return Launch(["/bin/sh", "-c", line], environment, is_confined=False)


def _own_variables(setup: Setup, context: Context, copy: Path, access: Access) -> dict[str, str]:
    own = {"PWD": str(copy), SUITE_VARIABLE: str(setup.path.parent)}
    return {**context.settings.environment, **access.variables, **own}


def _sandbox(program: str, setup: Setup, isolation: Isolation, line: str, access: Access) -> Sandbox:
    folders = list(dict.fromkeys([setup.path.parent, setup.root]))  # mostly one, and each is searched for secrets
    named = [path for path in command_files(line, setup.path.parent) if not is_private(str(path))]
    installed = {modules for folder in folders for modules in node_modules_above(folder)}
    packages = [path for modules in installed for path in (modules, *linked_packages(modules))]
    wanted = [*folders, *packages, *setup.served, *named, *programs(line), *_spelled_out(line)]
    allowed = real([*isolation.allow_read, *isolation.allow_write])
    # A suite often lies in its user's project, with that project's secrets.
    secrets = [path for folder in _narrow(folders) for path in (*private_files_in(folder, 3), folder / ".git/config")]
    on_path = (Path(folder) for folder in os.get_exec_path() if os.path.isabs(folder))
    own_tools = [folder for folder in on_path if not is_part_of_the_system(folder)]
    secrets = real([*secrets, *(path for folder in own_tools for path in private_files_in(folder))])
    return Sandbox(
        program,
        hidden=[*access.hidden, *(path for path in secrets if not any(map(path.is_relative_to, allowed)))],
        readable=[*_narrow([*wanted, *access.readable]), *isolation.allow_read],
        writable=[*access.writable, *isolation.allow_write],
    )


def _spelled_out(line: str) -> Iterator[Path]:
    """The files that the suite's author wrote into the command, unless they are the user's own."""
    for word in re.findall(_ABSOLUTE_PATH, line):
        path = Path(os.path.realpath(word))
        if not is_private(word) and not any(map(path.is_relative_to, (*real([Path.home()]), *_NEVER_BY_NAME))):
            yield Path(os.path.normpath(word))


def _narrow(paths: Sequence[Path]) -> list[Path]:
    return [path for path in paths if not too_wide_to_hide(Path(os.path.realpath(path)))]
