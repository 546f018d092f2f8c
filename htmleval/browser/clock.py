"""Time as it counts against a page: the time on the wall, less what the machine and the grader took from it."""

import asyncio
import contextlib
import os
from collections.abc import Awaitable, Iterable, Iterator
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from htmleval.errors import CheckError

_TICK_SECONDS = 0.05
_SLOW_FETCH_SECONDS = 0.1  # quicker answers count, or a page could stop its clock by asking for files without end
_MOST_FETCH_SECONDS = 600
_MOST_SLOWDOWN = 5  # a wait is stretched to this many times its length, and a grace, before the machine is blamed
_GRACE_SECONDS = 10
_FAIR_SHARE = 0.4
_FAIR_SECONDS = 2  # what a step is given


class Clock:
    """It runs on the browser's event loop, from `start` to `stop`."""

    def __init__(self, processes: Iterable[int] = ()) -> None:
        self.processes = list(processes)  # the browser's, whose waits for a core are not the page's fault
        self.fetching = 0.0  # seconds in which the site was getting a file for the page
        self.stalled = 0.0  # seconds in which this process could not run
        self._fetches: list[float] = []  # when each that is under way began
        self._read_at = monotonic()
        self._ticker: asyncio.TimerHandle | None = None

    def start(self) -> None:
        self._read_at = monotonic()
        self._tick()

    def stop(self) -> None:
        if self._ticker:
            self._ticker.cancel()

    def _tick(self) -> None:
        self.read()
        self._ticker = asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)

    def read(self) -> float:
        """The time on the wall, less fetching. It brings `fetching` and `stalled` up to date."""
        now = monotonic()
        gap, self._read_at = now - self._read_at, now
        if self._fetches and now - self._fetches[0] > _SLOW_FETCH_SECONDS and self.fetching < _MOST_FETCH_SECONDS:
            self.fetching += gap
        else:
            self.stalled += max(0, gap - 2 * _TICK_SECONDS)
        return now - self.fetching

    @contextlib.contextmanager
    def paused_for_fetch(self) -> Iterator[None]:
        began = monotonic()
        self._fetches.append(began)
        try:
            yield
        finally:
            self.read()
            self._fetches.remove(began)

    def deadline(self, seconds: float) -> Deadline:
        return Deadline(self, seconds)

    async def within[T](self, seconds: float, action: Awaitable[T]) -> T:
        """As `asyncio.wait_for`, by this clock."""
        deadline = self.deadline(seconds)
        task = asyncio.ensure_future(action)
        try:
            while not task.done():
                if deadline.has_passed():
                    raise TimeoutError
                await asyncio.wait([task], timeout=2 * _TICK_SECONDS)
            return task.result()
        finally:
            task.cancel()


class Deadline:
    def __init__(self, clock: Clock, seconds: float) -> None:
        self._clock = clock
        self._seconds = seconds
        self._began = clock.read()
        self._stalled = clock.stalled
        self._at_start = _schedules(clock.processes)
        self._when_due: dict[int, _Schedule] | None = None

    def has_passed(self) -> bool:
        """Whether the page has had its time. Raises CheckError if the machine is too busy ever to give it that."""
        elapsed = self._clock.read() - self._began
        if elapsed < self._seconds:
            return False
        have_all_run = self._have_all_run()
        if elapsed - self._lost(elapsed) < self._seconds:
            self._when_due = None
        elif have_all_run:
            return True
        if elapsed > _MOST_SLOWDOWN * self._seconds + _GRACE_SECONDS:
            raise CheckError(
                f"the machine is too busy to judge the page, which got less than {self._seconds:g} s "
                f"of the last {elapsed:.0f} s. Run fewer jobs at once, and grade it again"
            )
        return False

    def check_machine_kept_up(self) -> None:
        """For waits that are timed by the wall. Raises CheckError unless the page had a fair share of the time."""
        elapsed = self._clock.read() - self._began
        if elapsed - self._lost(elapsed) < min(_FAIR_SECONDS, _FAIR_SHARE * elapsed):
            raise CheckError("the machine is too busy to judge the page. Run fewer jobs at once, and grade it again")

    def _have_all_run(self) -> bool:
        """Linux counts a wait only when it ends, so a process that has got no core at all seems not to have waited."""
        now = _schedules(self._at_start)
        due = self._when_due = self._when_due or now
        return not any(due.get(process) == schedule and _has_work(process) for process, schedule in now.items())

    def _lost(self, elapsed: float) -> float:
        """The processes wait side by side, so the longest wait is the delay."""
        waits = [now.queued - self._at_start[process].queued for process, now in _schedules(self._at_start).items()]
        waited = max(waits) if waits else elapsed * _share_lost_to_load()
        return max(self._clock.stalled - self._stalled, waited)


class _Schedule(NamedTuple):
    """The seconds that a process's main thread has spent on a core, and waiting for one."""

    running: float
    queued: float


def _schedules(processes: Iterable[int]) -> dict[int, _Schedule]:
    """Only Linux tells."""
    found = {}
    for process in processes:
        with contextlib.suppress(OSError):
            running, queued, _ = Path(f"/proc/{process}/schedstat").read_bytes().split()
            found[process] = _Schedule(int(running) / 1e9, int(queued) / 1e9)
    return found


def _has_work(process: int) -> bool:
    """Whether it is ready to run, waiting for the disk or suspended, as opposed to idle."""
    try:
        return Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].split()[0] in (b"R", b"D", b"T")
    except OSError:
        return False


def _share_lost_to_load() -> float:
    cores = os.cpu_count() or 1
    return 1 - cores / max(cores, os.getloadavg()[0]) if hasattr(os, "getloadavg") else 0
