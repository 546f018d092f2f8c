"""Keeping stdout for the report alone, whatever a suite's Python and the programs that it starts may print."""

import contextlib
import os
import sys
from collections.abc import Iterator
from typing import TextIO


@contextlib.contextmanager
def reserved() -> Iterator[TextIO]:
    """Gives the only stream that still leads to stdout. Any other output goes to stderr meanwhile."""
    stdout, is_replaced = sys.stdout, sys.stdout is not sys.__stdout__
    with contextlib.redirect_stdout(sys.stderr):
        if is_replaced:  # by a caller, so a program that we start cannot write to it
            yield stdout
            return
        stdout.flush()
        with open(os.dup(1), "w", encoding=stdout.encoding, errors=stdout.errors) as ours:
            os.dup2(2, 1)
            try:
                yield ours
            finally:
                stdout.flush()
                os.dup2(ours.fileno(), 1)


def write(stream: TextIO, text: str) -> None:
    try:
        stream.write(text)
        stream.flush()
    except BrokenPipeError:  # the reader has seen enough; carry on, so that the exit code is still right
        silence(stream.fileno())


def silence(descriptor: int = 1) -> None:
    """Python flushes a stream again when it closes, which would fail again, noisily."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
