"""Running a command so that it cannot hang, flood memory or leave a process behind."""

import contextlib
import os
import secrets
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Literal, NamedTuple

from htmleval.system import watchdog
from htmleval.system.posix import is_posix

Stop = Literal["exited", "timeout", "stalled", "outputLimit", "cancelled"]

_FAMILY = "HTMLEVAL_PROCESS_FAMILY"
_KEPT_BYTES = 64 * 1024
_KILLING_SIGNALS = (1, 2, 9, 15)  # HUP, INT, KILL and TERM; a crash, such as SEGV, is a program's own doing


class Finished(NamedTuple):
    stop: Stop
    code: int | None
    stdout: bytes  # the last `keep` bytes; with stderr too, unless that was asked for apart
    stderr: bytes
    seconds: float

    @property
    def ok(self) -> bool:
        return self.stop == "exited" and self.code == 0

    @property
    def killed_by(self) -> int | None:
        """The signal. A shell or a sandbox passes it on as an exit code of 128 more."""
        return next((number for number in _KILLING_SIGNALS if self.code in (-number, 128 + number)), None)

    def tail(self, characters: int = 2000) -> str:
        text = (self.stdout + self.stderr).decode("utf-8", "replace").strip()
        return text if len(text) <= characters else "..." + text[-characters:]


class Process:
    """A command in a session of its own. Leaving the `with` block kills it and all its descendants."""

    def __init__(
        self,
        command: str | Sequence[str],
        *,
        cwd: Path | None,
        env: Mapping[str, str] | None,
        stdin: IO[bytes] | int = subprocess.DEVNULL,
        stdout: IO[bytes] | int = subprocess.PIPE,
        stderr: int = subprocess.STDOUT,
    ) -> None:
        environment = dict(os.environ if env is None else env)
        # A daemon leaves the session, but keeps its environment, so this mark still finds it.
        self._mark = secrets.token_hex(8)
        environment[_FAMILY] = environment.get(_FAMILY, "") + self._mark
        self.popen = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=cwd,
            env=environment,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
        self._leftover = watchdog.Leftover(session=self.popen.pid, mark=self._mark)
        watchdog.watch(self._leftover)

    def __enter__(self) -> Process:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        for pipe in (self.popen.stdout, self.popen.stderr):
            if pipe:
                pipe.close()

    def kill(self) -> None:
        kill_family(self.popen.pid, self._mark)
        self.popen.wait()
        watchdog.forget(self._leftover)


def kill_family(session: int, mark: str) -> None:
    for _ in range(200):
        family = _family(session, mark)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(session, signal.SIGKILL)
        for pid in family:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)
        if not family:
            break
        time.sleep(0.005)


def _family(session: int, mark: str) -> set[int]:
    """Living processes that are in the session, carry the mark, or descend from one that does."""
    family, parents = set(), {}
    for pid in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc/self") else ()):
        with contextlib.suppress(OSError, ValueError):
            state, parent, _, its_session = Path("/proc", pid, "stat").read_bytes().rpartition(b")")[2].split()[:4]
            if state == b"Z":
                continue
            parents[int(pid)] = int(parent)
            if int(its_session) == session or mark.encode() in Path("/proc", pid, "environ").read_bytes():
                family.add(int(pid))
    while children := {pid for pid, parent in parents.items() if parent in family} - family:
        family |= children
    return family


def run(
    command: str | Sequence[str],
    *,
    timeout: float,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
    apart: bool = False,
    keep: int = _KEPT_BYTES,
    stall: float | None = None,
    max_output: int | None = None,
    on_output: Callable[[bytes], object] | None = None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Finished:
    """Run to the end or to a limit. A string goes to the shell. `apart` keeps stderr out of stdout."""
    if not is_posix():
        return _run_on_windows(command, timeout, cwd, env, stdin, apart, keep)
    with tempfile.TemporaryFile() as given:
        given.write(stdin)
        given.seek(0)
        stderr = subprocess.PIPE if apart else subprocess.STDOUT
        with Process(command, cwd=cwd, env=env, stdin=given, stderr=stderr) as process:
            output = _Output(process, keep, on_output)
            started = time.monotonic()
            stop: Stop | None = None
            while stop is None:
                output.read(0.05)
                now = time.monotonic()
                if max_output is not None and output.total > max_output:
                    stop = "outputLimit"
                elif process.popen.poll() is not None:
                    stop = "exited"
                elif now - started > timeout:
                    stop = "timeout"
                elif stall is not None and now - output.last_heard > stall:
                    stop = "stalled"
                elif cancelled():
                    stop = "cancelled"
            process.kill()
            output.drain()
    if stop == "exited" and max_output is not None and output.total > max_output:
        stop = "outputLimit"
    code = process.popen.returncode if stop == "exited" else None
    return Finished(stop, code, bytes(output.stdout[-keep:]), bytes(output.stderr[-keep:]), now - started)


def _run_on_windows(
    command: str | Sequence[str],
    timeout: float,
    cwd: Path | None,
    env: Mapping[str, str] | None,
    stdin: bytes,
    apart: bool,
    keep: int,
) -> Finished:
    """There a pipe cannot be polled, so output goes to files. Only time is limited, and only the command killed."""
    started, code = time.monotonic(), None
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        with contextlib.suppress(subprocess.TimeoutExpired):
            code = subprocess.run(
                command,
                shell=isinstance(command, str),
                cwd=cwd,
                env=env,
                input=stdin,
                stdout=stdout,
                stderr=stderr if apart else stdout,
                timeout=timeout,
                check=False,
            ).returncode
        for file in (stdout, stderr):
            file.seek(max(0, file.seek(0, os.SEEK_END) - keep))
        stop: Stop = "timeout" if code is None else "exited"
        return Finished(stop, code, stdout.read(), stderr.read(), time.monotonic() - started)


class _Output:
    def __init__(self, process: Process, keep: int, listener: Callable[[bytes], object] | None) -> None:
        self.popen, self.keep, self.listener = process.popen, keep, listener
        self.stdout, self.stderr = bytearray(), bytearray()
        self.total = 0
        self.last_heard = time.monotonic()
        self.selector = selectors.DefaultSelector()
        for pipe, kept in ((self.popen.stdout, self.stdout), (self.popen.stderr, self.stderr)):
            if pipe:
                self.selector.register(pipe, selectors.EVENT_READ, kept)

    def read(self, seconds: float) -> bool:
        if not self.selector.get_map():
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.popen.wait(seconds)
            return False
        ready = self.selector.select(seconds)
        for key, _ in ready:
            chunk = os.read(key.fd, 1 << 16)
            if not chunk:
                self.selector.unregister(key.fileobj)
                continue
            self.total += len(chunk)
            self.last_heard = time.monotonic()
            key.data.extend(chunk)
            if len(key.data) > 2 * self.keep:
                del key.data[: -self.keep]
            if self.listener:
                self.listener(chunk)
        return bool(ready)

    def drain(self) -> None:
        # Bounded, because a survivor that could not be found may still hold the pipe.
        for _ in range(64):
            if not self.read(0):
                break
        self.selector.close()
