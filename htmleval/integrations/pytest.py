"""A pytest plugin. It has no entry point, so only runs that ask for it with `-p` load it."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

from htmleval.audit.expectations import proofs
from htmleval.errors import HtmlevalError
from htmleval.judge.settings import choose_judge
from htmleval.reports import Style
from htmleval.reports.cases import case_of
from htmleval.reports.feedback import feedback
from htmleval.rules.settings import Settings
from htmleval.suite import Suite, load_suite, read_suite
from htmleval.suite.finding import SUITE_NAMES, find_suite
from htmleval.verdict import Record, Verdict

__all__ = ["assert_passes"]


def assert_passes(suite: Suite, eval_id: str, candidate: str | os.PathLike[str]) -> Verdict:
    """Grade a Path, or a str as text, and fail the test with the reasons unless it passes."""
    __tracebackhide__ = True
    verdict = suite.grade_text(eval_id, candidate) if isinstance(candidate, str) else suite.grade(eval_id, candidate)
    if not verdict.passed:
        raise AssertionError(feedback(verdict))
    return verdict


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--htmleval-suite", metavar="PATH|builtin", help="Collect this suite's fixtures and references.")


def pytest_configure(config: pytest.Config) -> None:
    if path := _named_suite(config):
        config.args.append(str(path))


def _named_suite(config: pytest.Config) -> Path | None:
    named = config.getoption("htmleval_suite")
    try:
        path = find_suite(named) if named else None
    except HtmlevalError as error:
        raise pytest.UsageError(str(error)) from None
    return Path(os.path.abspath(path)) if path else None


@pytest.fixture(scope="session")
def htmleval_suite(pytestconfig: pytest.Config) -> Suite:
    """The suite of --htmleval-suite, else the nearest one."""
    return load_suite(_named_suite(pytestconfig))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    named = _named_suite(parent.config)
    if file_path == named or (file_path.name in SUITE_NAMES and (not named or parent.session.isinitpath(file_path))):
        return _SuiteFile.from_parent(parent, path=file_path)
    return None


class _SuiteFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            suite = read_suite(self.path)
        except HtmlevalError as error:
            raise self.CollectError(str(error)) from None
        for name, prove in proofs(suite, suite.choose(), Settings(judge=choose_judge())):
            yield _Proof.from_parent(self, name=name, prove=prove)


class _Proof(pytest.Item):
    def __init__(self, *, prove: Callable[[], Record], **keywords: Any) -> None:
        super().__init__(**keywords)
        self.prove = prove

    def runtest(self) -> None:
        case = case_of(self.prove(), Style())
        if case.status == "skip":
            pytest.skip(case.name)
        if case.status != "pass":
            pytest.fail(case.details, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
