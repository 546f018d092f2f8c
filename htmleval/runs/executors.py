"""Where chunks are graded. Each place is a `concurrent.futures.Executor`."""

import contextlib
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from typing import Any

from htmleval.errors import UsageError, require_extra

_CONNECT_SECONDS = 15
_WORKER_WAIT_SECONDS = 60


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers(Executor):
    """This process alone. The subclasses add others."""

    slots = 1
    shares_disk = True

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> "Future[Any]":
        future: Future[Any] = Future()
        future.set_result(function(*arguments, **keywords))
        return future

    def share(self, data: bytes) -> Any:
        """Something to pass to `submit` in place of data that every task needs."""
        return data

    def wait_for(self, future: "Future[Any]") -> Any:
        return future.result()

    def recover(self) -> None:
        """After a task was lost with its worker."""


class LocalPool(Workers):
    def __init__(self, jobs: int) -> None:
        self.jobs, self.slots = jobs, 3 * jobs
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self._pool = ProcessPoolExecutor(self.jobs, context, _become_worker, (os.getpid(),))

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> "Future[Any]":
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
        for process in multiprocessing.active_children():
            process.terminate()
        self._pool.shutdown(cancel_futures=True)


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
        time.sleep(5)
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


class Cluster(Workers):
    shares_disk = False

    def __init__(self, address: str) -> None:
        require_extra("cluster", "distributed")
        from distributed import Client

        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs tracebacks for what is reported here
        self.address = address
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"{address}: no Dask scheduler answers there ({error}). Check the address.") from None
        self._executor = self._client.get_executor(pure=False)
        self._check()

    def _check(self) -> None:
        try:
            if self._client.status != "running":
                raise ConnectionError
            self._client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
            self.slots = 3 * max(sum(self._client.nthreads().values()), 1)
        except Exception:
            raise UsageError(
                f"{self.address}: the scheduler is gone or has no workers. Start them, then run this again."
            ) from None

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> "Future[Any]":
        if self._client.status != "running":
            self._check()
        future: Future[Any] = self._executor.submit(function, *arguments)
        return future

    def share(self, data: bytes) -> Any:
        # As a task, not scattered data, so that the scheduler can make it again when its worker dies.
        return self._client.submit(bytes, data)

    def wait_for(self, future: "Future[Any]") -> Any:
        from concurrent.futures import wait

        while not wait([future], timeout=5).done:
            self._check()
        return future.result()

    def recover(self) -> None:
        self._check()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        with contextlib.suppress(Exception):
            self._client.close(timeout=5)


def choose_workers(jobs: int | None, scheduler: str | None) -> Workers:
    if scheduler:
        return Cluster(scheduler)
    jobs = jobs or cores()
    return LocalPool(jobs) if jobs > 1 else Workers()
