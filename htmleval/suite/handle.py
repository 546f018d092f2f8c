"""Finding a loaded suite again in a worker. The suite itself cannot be pickled, since it may hold Python modules."""

import threading
from pathlib import Path
from typing import NamedTuple

from htmleval.errors import UsageError
from htmleval.suite.definition import Definition
from htmleval.suite.loading import read_suite

_suites: dict[SuiteHandle, Definition] = {}
_reading = threading.Lock()  # a cluster's worker may have several threads


class SuiteHandle(NamedTuple):
    path: Path
    match: str
    browser: str
    fingerprint: str

    @classmethod
    def of(cls, suite: Definition) -> SuiteHandle:
        """This process, and any that is forked from it later, will find the suite without reading it."""
        handle = cls(suite.path, suite.match, suite.browser_mode, suite.fingerprint)
        _suites[handle] = suite
        return handle

    def find(self) -> Definition:
        with _reading:
            if self not in _suites:
                suite = read_suite(self.path, self.match, self.browser)
                if suite.fingerprint != self.fingerprint:
                    raise UsageError(f"{self.path}: the suite changed while it was in use. Restore it and run again.")
                _suites[self] = suite
            return _suites[self]
