"""Finding, validating and loading a suite."""

from htmleval.suite.definition import Definition
from htmleval.suite.loading import load_suite, read_suite
from htmleval.suite.public import Suite

__all__ = ["Definition", "Suite", "load_suite", "read_suite"]
