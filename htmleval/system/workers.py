"""Where tasks run: in this process, or in others that a subclass provides."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from typing import Any


class Workers(Executor):
    """This process alone. The subclasses add others."""

    slots = 1

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*arguments, **keywords))
        return future

    def wait_for(self, future: Future[Any]) -> Any:
        return future.result()

    def in_order[T](self, function: Callable[..., T], arguments: Iterable[Sequence[Any]]) -> Iterator[T]:
        """The result for each set of arguments, with only a few under way at a time."""
        under_way: deque[Future[T]] = deque()
        for each in arguments:
            under_way.append(self.submit(function, *each))
            if len(under_way) >= self.slots:
                yield self.wait_for(under_way.popleft())
        yield from map(self.wait_for, under_way)

    def recover(self) -> None:
        """After a task was lost with its worker."""


def local_workers(jobs: int | None) -> Workers:
    """One a core, unless a number is given."""
    jobs = jobs or os.process_cpu_count() or 1
    if jobs == 1:
        return Workers()
    from htmleval.system.pool import LocalPool

    return LocalPool(jobs)
