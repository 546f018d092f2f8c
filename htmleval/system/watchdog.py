"""A small process that outlives a job, to kill its commands and remove its folders even after kill -9.

The job tells it through a pipe what is in use. The pipe closes however the job ends, and that is its signal.
"""

import contextlib
import json
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_CLEAN_UP_SECONDS = 2


class Leftover(NamedTuple):
    """A temporary folder, or a command's session and the mark in its environment."""

    folder: str = ""
    session: int = 0
    mark: str = ""


_watchdog: subprocess.Popen[bytes] | None = None


@contextlib.contextmanager
def started() -> Iterator[None]:
    """For the length of a job. Workers that are forked meanwhile share the watchdog."""
    global _watchdog  # noqa: PLW0603
    package_home = str(Path(__file__).parents[2])
    program = "import sys; sys.path.append(sys.argv[1]); from htmleval.system.watchdog import main; main()"
    _watchdog = process = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", program, package_home],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # out of reach of a signal to the job's group
    )
    try:
        yield
    finally:
        _watchdog = None
        assert process.stdin
        process.stdin.close()
        reaper = threading.Thread(target=process.wait, daemon=True)
        reaper.start()
        reaper.join(_CLEAN_UP_SECONDS)  # a large folder may take it longer, and it carries on alone


def watch(leftover: Leftover) -> None:
    """Outside a job it does nothing."""
    _tell(True, leftover)


def forget(leftover: Leftover) -> None:
    _tell(False, leftover)


def _tell(is_in_use: bool, leftover: Leftover) -> None:
    if pipe := _watchdog and _watchdog.stdin:
        with contextlib.suppress(OSError, ValueError):
            pipe.write(json.dumps([is_in_use, *leftover]).encode() + b"\n")  # so short a write is atomic


def main() -> None:
    in_use: set[Leftover] = set()
    for line in sys.stdin.buffer:
        is_in_use, *fields = json.loads(line)
        (in_use.add if is_in_use else in_use.discard)(Leftover(*fields))
    if not in_use:
        return
    from htmleval.system.process import kill_family
    from htmleval.system.temporary import remove_folder

    for leftover in in_use:
        if leftover.session:
            kill_family(leftover.session, leftover.mark)
    for leftover in in_use:
        if leftover.folder:
            remove_folder(Path(leftover.folder))
