"""A time limit for a call into C, which no signal or thread of Python's can interrupt."""

import os
import signal
import warnings
from collections.abc import Callable
from typing import NoReturn

_WALL_CLOCK_FACTOR = 20  # a backstop for a child that waits instead of working


def call_within[T](seconds: float, function: Callable[[], T]) -> T:
    """Call it in a forked child, for that much CPU time. Raises TimeoutError, or what the function raises.

    The result must be picklable. Where there is no `fork`, there is no limit.
    """
    if not hasattr(os, "fork"):
        return function()
    import pickle

    reading, writing = os.pipe()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # about threads, whose locks the child does not take
        child = os.fork()
    if child == 0:
        os.close(reading)
        _answer(writing, seconds, function)
    os.close(writing)
    try:
        with open(reading, "rb") as pipe:
            result, error = pickle.load(pipe)
    except EOFError, pickle.UnpicklingError:
        raise TimeoutError from None
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    if error:
        raise error
    return result  # type: ignore[no-any-return]


def _answer(pipe: int, seconds: float, function: Callable[[], object]) -> NoReturn:
    import pickle

    try:
        # The child's own timers end it, so it cannot outlive its parent for long.
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, seconds * _WALL_CLOCK_FACTOR)
        answer: tuple[object, Exception | None]
        try:
            answer = function(), None
        except Exception as error:
            answer = None, error
        with open(pipe, "wb") as file:
            pickle.dump(answer, file)
    finally:
        os._exit(0)
