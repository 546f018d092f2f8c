"""Finding, validating and loading a suite."""

from htmleval.suite.loading import load_suite, read_suite
from htmleval.suite.model import Definition, Suite

__all__ = ["Definition", "Suite", "load_suite", "read_suite"]
