"""A grader for the HTML, prose and code that AI agents write.

The names in `__all__` are the public API. Submodules are private, except the adapters that the docs name.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from htmleval.errors import CandidateError, HtmlevalError, SuiteError, UsageError
from htmleval.version import __version__

if TYPE_CHECKING:
    from htmleval.judge.settings import Judge
    from htmleval.reports.feedback import feedback
    from htmleval.suite import Suite, load_suite
    from htmleval.verdict import Evidence, Rating, RuleResult, Verdict

__all__ = [
    "CandidateError",
    "Evidence",
    "HtmlevalError",
    "Judge",
    "Rating",
    "RuleResult",
    "Suite",
    "SuiteError",
    "UsageError",
    "Verdict",
    "__version__",
    "feedback",
    "load_suite",
]

_HOMES = {
    "Evidence": "verdict",
    "Judge": "judge.settings",
    "Rating": "verdict",
    "RuleResult": "verdict",
    "Suite": "suite",
    "Verdict": "verdict",
    "feedback": "reports.feedback",
    "load_suite": "suite",
}


def __getattr__(name: str) -> object:
    # On demand, so that `import htmleval` does not pay for the parser.
    if name not in _HOMES:
        raise AttributeError(f"module 'htmleval' has no attribute {name!r}")
    return getattr(import_module(f"htmleval.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
