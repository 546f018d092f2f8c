"""What the steps of one trial share."""

from collections.abc import Callable
from dataclasses import dataclass

from htmleval.grading.eval import Eval
from htmleval.trials.folder import TrialFolder
from htmleval.trials.plan import Plan
from htmleval.trials.secrecy import Secrets


@dataclass(frozen=True)
class Task:
    """One try at one eval."""

    plan: Plan
    secrets: Secrets
    eval: Eval
    number: int
    prompt: str
    cancelled: Callable[[], bool]

    @property
    def folder(self) -> TrialFolder:
        return TrialFolder.of(self.plan.results, self.plan.suite, self.eval, self.number)

    @property
    def row(self) -> int:
        """Rows count over the whole suite, so that trials or evals can be added to a folder."""
        evals = list(self.plan.suite.evals)
        return (self.number - 1) * len(evals) + evals.index(self.eval.id) + 1
