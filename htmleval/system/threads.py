"""Threads that Ctrl-C need not wait for, as it must for those of a ThreadPoolExecutor."""

import contextlib
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from queue import SimpleQueue


def in_threads[T](functions: Sequence[Callable[[], T]], at_a_time: int) -> Generator[T]:
    """Yield their results as they finish, or raise their errors. Once this is closed, no other is started."""
    waiting = deque(functions)
    finished: SimpleQueue[tuple[T] | BaseException] = SimpleQueue()

    def work() -> None:
        with contextlib.suppress(IndexError):  # none is left
            while True:
                function = waiting.popleft()
                try:
                    finished.put((function(),))
                except BaseException as error:
                    finished.put(error)

    try:
        for _ in range(min(at_a_time, len(functions))):
            threading.Thread(target=work, daemon=True).start()
        for _ in functions:
            if isinstance(outcome := finished.get(), BaseException):
                raise outcome
            yield outcome[0]
    finally:
        waiting.clear()
