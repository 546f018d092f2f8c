"""A command that keeps running while it is needed, such as a trial's tool server or an app's dev server."""

import contextlib
import http.client
import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from htmleval.system.keys import mask
from htmleval.system.process import Process

_ANSWER_SECONDS = 2
_ports_in_use: set[int] = set()  # a port is free between being chosen and being bound, so services must not share one
_choosing = threading.Lock()


@dataclass(frozen=True)
class Service:
    process: Process
    log: Path

    @property
    def exit_code(self) -> int | None:
        """None while it runs."""
        return self.process.popen.poll()

    def output(self, characters: int) -> str:
        """The end of what it has printed."""
        with open(self.log, "rb") as log:
            log.seek(max(0, self.log.stat().st_size - 4 * characters))
            return mask(log.read().decode("utf-8", "replace"))[-characters:].strip()

    def becomes_ready(self, is_ready: Callable[[], bool], seconds: float, cancelled: Callable[[], bool]) -> bool:
        """False if it exits first, or the time runs out."""
        deadline = time.monotonic() + seconds
        while not is_ready():
            if self.exit_code is not None or time.monotonic() > deadline or cancelled():
                return False
            time.sleep(0.05)
        return True


@contextlib.contextmanager
def started(command: str | Sequence[str], *, cwd: Path, env: Mapping[str, str], log: Path) -> Iterator[Service]:
    """It is killed on the way out, with all that it started."""
    with open(log, "wb") as output, Process(command, cwd=cwd, env=env, stdout=output) as process:
        yield Service(process, log)


@contextlib.contextmanager
def free_port() -> Iterator[int]:
    """A loopback port that nothing listens on, and that this process gives to no one else meanwhile."""
    with _choosing:
        while (port := _unbound_port()) in _ports_in_use:
            pass
        _ports_in_use.add(port)
    try:
        yield port
    finally:
        _ports_in_use.discard(port)


def _unbound_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=_ANSWER_SECONDS).close()
    except OSError:
        return False
    return True


def http_status(url: str) -> int | None:
    """None if there is no answer in time. No proxy is used, and no redirect followed."""
    try:
        parts = urlsplit(url)
        with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=_ANSWER_SECONDS)) as connection:
            connection.request("GET", f"{parts.path or '/'}?{parts.query}".removesuffix("?"))
            return connection.getresponse().status
    except OSError, ValueError, http.client.HTTPException:
        return None


def tethered(command: Sequence[str], bubblewrap: str | None, mounts: Sequence[str] = ()) -> list[str]:
    """Where it can be, the command is tied to this process, so that it ends even after kill -9."""
    if not bubblewrap:
        return list(command)
    tether = ["--die-with-parent", "--unshare-pid", "--dev-bind", "/", "/", "--proc", "/proc"]
    return [bubblewrap, *tether, *mounts, "--", *command]
