"""Getting the two programs that pip cannot bring: a browser, and bubblewrap for the sandbox."""

import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator

from htmleval.cli import complain
from htmleval.system.posix import is_root

type Commands = list[list[str]]  # one way to get a program


def install(ways: Iterator[Commands], is_working: Callable[[], bool]) -> None:
    """Try each way in turn until the program works."""
    while not is_working() and (commands := next(ways, None)):
        for command in commands:
            complain(shlex.join(command), "running")
            subprocess.run(command, stdout=2, check=False)  # not `process.run`: sudo needs the terminal


def ways_to_a_browser() -> Iterator[Commands]:
    """Root gets the system's own, with its libraries. Others are asked for a password only as a last resort."""
    download = [sys.executable, "-m", "playwright", "install", "chromium"]
    packaged = _apt("chromium", "fonts-liberation")
    if not is_root():
        yield [download]
    yield from packaged
    yield [[*download, "--with-deps"]]


def ways_to_a_sandbox() -> Iterator[Commands]:
    return _apt("bubblewrap")


def _apt(*packages: str) -> Iterator[Commands]:
    if shutil.which("apt-get") and (is_root() or shutil.which("sudo")):
        apt = [*([] if is_root() else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        yield [[*apt, "update"], [*apt, "install", "-y", "--no-install-recommends", *packages]]
