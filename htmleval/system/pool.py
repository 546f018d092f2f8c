"""Processes of this machine that share some work, and that end when their parent does."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any

from htmleval.system.workers import Workers

_SECONDS_TO_STOP = 5  # for a worker to end its command and remove its copy


class LocalPool(Workers):
    def __init__(self, jobs: int) -> None:
        self.jobs, self.slots = jobs, 3 * jobs
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("fork" if _can_fork() else "spawn")
        self._pool = ProcessPoolExecutor(self.jobs, context, _become_worker, (os.getpid(),))

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        try:
            return self._pool.submit(_work, function, *arguments)
        except RuntimeError as error:  # a worker died meanwhile; that is dealt with when this result is wanted
            lost: Future[Any] = Future()
            lost.set_exception(error)
            return lost

    def recover(self) -> None:
        self.shutdown()
        self._start()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        processes = multiprocessing.active_children()
        for process in processes:
            process.terminate()
        # A signal that comes just as a worker starts to wait for its next task is not handled until that wait ends.
        deadline = time.monotonic() + _SECONDS_TO_STOP
        for process in processes:
            process.join(max(0, deadline - time.monotonic()))
            process.kill()
        self._pool.shutdown(cancel_futures=True)


def _can_fork() -> bool:
    """A fork starts at once, with the suite loaded. But a lock that another thread holds would stay locked in it."""
    return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1


_busy = False


def _become_worker(parent: int) -> None:
    def stop(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if not _busy:
            os._exit(0)
        raise KeyboardInterrupt  # so that a running command is killed and its copy removed

    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(_SECONDS_TO_STOP)
        os._exit(0)

    signal.signal(signal.SIGINT, lambda *_: None)  # not SIG_IGN, which commands would inherit
    signal.signal(signal.SIGTERM, stop)
    threading.Thread(target=follow_parent, daemon=True).start()


def _work(function: Callable[..., Any], *arguments: Any) -> Any:
    global _busy  # noqa: PLW0603
    try:
        _busy = True
        result = function(*arguments)
        _busy = False
        return result
    except KeyboardInterrupt:
        os._exit(0)
    finally:
        _busy = False
