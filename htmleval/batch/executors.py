"""Where chunks are graded. Each place is a `concurrent.futures.Executor`."""

import contextlib
import logging
import warnings
from collections.abc import Callable, Collection
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from htmleval.batch.worker import Client
from htmleval.errors import UsageError, require_extra
from htmleval.suite import Definition
from htmleval.system.workers import Workers, local_workers
from htmleval.version import __version__

_CONNECT_SECONDS = 15
_WORKER_WAIT_SECONDS = 60


class Cluster(Workers):
    def __init__(self, address: str) -> None:
        require_extra("cluster", "distributed")
        import distributed

        for name in ("distributed", "distributed.client", "tornado.application"):  # each has a level of its own
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)  # they log tracebacks for what is reported here
        self.address = address
        try:
            self._client: Any = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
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

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        if self._client.status != "running":
            self._check()
        try:
            future: Future[Any] = self._executor.submit(function, *arguments)
        except Exception:
            self._check()  # the scheduler may have gone just now
            raise
        return future

    def send(self, suite: Definition, leave_out: Collection[Path]) -> tuple[Client, Any]:
        """What a job needs here. Passed to `submit`, the second arrives as the suite's archive."""
        from htmleval.batch.installed import this_platform
        from htmleval.batch.package_service import PackageService
        from htmleval.batch.packing import pack_suite
        from htmleval.npm.store import LocalPackages, may_fetch

        packed = pack_suite(suite, leave_out)
        with warnings.catch_warnings(action="ignore"):  # Dask advises against a large task
            # As a task, not scattered data, so that the scheduler can make it again when its worker dies.
            archive = self._client.submit(bytes, packed.archive, key=f"htmleval-suite-{packed.digest}")
        service = PackageService(self._client, LocalPackages(suite.setup.root, may_fetch()))
        return Client(__version__, this_platform(), packed.digest, service.name), archive

    def wait_for(self, future: Future[Any]) -> Any:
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
    return Cluster(scheduler) if scheduler else local_workers(jobs)
