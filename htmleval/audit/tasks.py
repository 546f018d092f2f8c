"""The audit's work, in pieces that any process can do."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from htmleval.audit.subject import Attempt, Response, Subject
from htmleval.suite import Definition
from htmleval.suite.handle import SuiteHandle


class Target(NamedTuple):
    """Enough for a worker to find the eval again."""

    suite: SuiteHandle
    eval_id: str
    threshold: float | None = None

    def subject(self) -> Subject:
        return _subject(self.suite.find(), self.eval_id, self.threshold)


@lru_cache(maxsize=1)  # tasks come eval by eval
def _subject(suite: Definition, eval_id: str, threshold: float | None) -> Subject:
    return Subject(suite, eval_id, threshold)


def grade_file(target: Target, path: Path) -> Response:
    subject = target.subject()
    return subject.respond(subject.read(path))


def make_attempt(target: Target, attempt: Attempt) -> Response:
    return target.subject().respond_to(attempt)
