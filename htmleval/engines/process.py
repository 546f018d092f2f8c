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

Stop = Literal["exited", "timeout", "stalled", "outputLimit", "cancelled"]

_FAMILY = "HTMLEVAL_PROCESS_FAMILY"
_KEPT_BYTES = 64 * 1024


class Finished(NamedTuple):
    stop: Stop
    code: int | None
    stdout: bytes  # the last `keep` bytes; with stderr too, unless that was asked for apart
    stderr: bytes
    seconds: float

    @property
    def ok(self) -> bool:
        return self.stop == "exited" and self.code == 0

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

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        for pipe in (self.popen.stdout, self.popen.stderr):
            if pipe:
                pipe.close()

    def kill(self) -> None:
        for _ in range(200):
            family = self._family()
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.popen.pid, signal.SIGKILL)
            for pid in family:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.kill(pid, signal.SIGKILL)
            if not family:
                break
            time.sleep(0.005)
        self.popen.wait()

    def _family(self) -> set[int]:
        """Living processes that are in the session, carry the mark, or descend from one that does."""
        family, parents = set(), {}
        for entry in os.listdir("/proc") if os.path.isdir("/proc/self") else ():
            if entry.isdigit():
                with contextlib.suppress(OSError, ValueError):
                    state, parent, _, session = (
                        Path("/proc", entry, "stat").read_bytes().rpartition(b")")[2].split()[:4]
                    )
                    if state == b"Z":
                        continue
                    parents[int(entry)] = int(parent)
                    in_session = int(session) == self.popen.pid
                    if in_session or self._mark.encode() in Path("/proc", entry, "environ").read_bytes():
                        family.add(int(entry))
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
    cancelled: Callable[[], bool] = bool,
) -> Finished:
    """Run to the end or to a limit. A string goes to the shell. `apart` keeps stderr out of stdout."""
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
    return Finished(stop, code, bytes(output.kept[0][-keep:]), bytes(output.kept[1][-keep:]), now - started)


class _Output:
    def __init__(self, process: Process, keep: int, listener: Callable[[bytes], object] | None) -> None:
        self.popen, self.keep, self.listener = process.popen, keep, listener
        self.kept = (bytearray(), bytearray())
        self.total = 0
        self.last_heard = time.monotonic()
        self.selector = selectors.DefaultSelector()
        for pipe, kept in zip((self.popen.stdout, self.popen.stderr), self.kept, strict=True):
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
