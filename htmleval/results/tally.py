"""Counting results, by model and eval."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from htmleval.results.result import DECIDED
from htmleval.results.statistics import pass_at_k, pass_hat_k, wilson
from htmleval.verdict import Json, Status, Verdict, json_line

_EVERY_K_UP_TO = 100


class TallyEntry(NamedTuple):
    """What the counts need of a verdict."""

    model: str | None
    eval: str
    status: Status
    share: float
    failed_rules: tuple[str, ...]
    error: str | None = None  # the message of the first rule that could not run

    @classmethod
    def of(cls, verdict: Verdict, model: str | None = None) -> TallyEntry:
        failed = tuple([rule.id for rule in verdict.rules if rule.status == "fail"])
        share = verdict.score / verdict.max_score if verdict.max_score else 0
        error = next((rule.message for rule in verdict.rules if rule.status == "error"), None)
        return cls(model, verdict.eval, verdict.status, share, failed, error)

    @property
    def cell(self) -> tuple[str | None, str]:
        return self.model, self.eval


@dataclass
class Cell:
    """Rows with no verdict are `errors`, and no part of `n`."""

    n: int = 0
    passed: int = 0
    errors: int = 0
    shares: float = 0

    @property
    def rate(self) -> float | None:
        return self.passed / self.n if self.n else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return wilson(self.n, self.passed) if self.n else None

    @property
    def rate_with_errors(self) -> float:
        return self.passed / (self.n + self.errors or 1)

    @property
    def mean_score(self) -> float | None:
        return self.shares / self.n if self.n else None

    def at_k(self, k: int) -> tuple[float | None, float | None]:
        """pass@k and pass^k, which fewer than k tries cannot estimate."""
        return (pass_at_k(self.n, self.passed, k), pass_hat_k(self.n, self.passed, k)) if k <= self.n else (None, None)

    def to_dict(self, more_k: Sequence[int] = ()) -> Json:
        estimates = {str(k): self.at_k(k) for k in sorted({*range(1, _EVERY_K_UP_TO + 1), *more_k}) if k <= self.n}
        return {
            "n": self.n,
            "passed": self.passed,
            "errors": self.errors,
            "passRate": self.rate,
            "interval": self.interval,
            **({"passRateWithErrors": self.rate_with_errors} if self.errors else {}),
            "meanScore": self.mean_score,
            "passAtK": {k: pair[0] for k, pair in estimates.items()},
            "passHatK": {k: pair[1] for k, pair in estimates.items()},
        }


def pooled(cells: Iterable[Cell]) -> Cell:
    total = Cell()
    for cell in cells:
        total = Cell(
            total.n + cell.n, total.passed + cell.passed, total.errors + cell.errors, total.shares + cell.shares
        )
    return total


@dataclass
class Tally:
    cells: dict[tuple[str | None, str], Cell] = field(default_factory=dict)
    failures: Counter[tuple[str, str]] = field(default_factory=Counter)  # by eval and rule
    errors: Counter[str] = field(default_factory=Counter)  # rows with no verdict, by message
    bad_rows: int = 0
    caveats: list[str] = field(default_factory=list)

    def add(self, entry: TallyEntry) -> None:
        cell = self.cells.get(entry.cell) or self.cells.setdefault(entry.cell, Cell())
        if entry.status not in DECIDED:
            cell.errors += 1
            self.errors.update([entry.error] if entry.error else [])
            return
        cell.n += 1
        cell.passed += entry.status == "pass"
        cell.shares += entry.share
        for rule in entry.failed_rules:
            self.failures[entry.eval, rule] += 1

    @property
    def total(self) -> Cell:
        return pooled(self.cells.values())

    def ordered(self) -> list[tuple[str | None, str, Cell]]:
        return sorted(((*key, cell) for key, cell in self.cells.items()), key=lambda item: (item[0] or "", item[1]))

    def by_model(self) -> dict[str | None, Cell]:
        return self._pooled_by(0)

    def by_eval(self) -> dict[str | None, Cell]:
        return self._pooled_by(1)

    def _pooled_by(self, part: int) -> dict[str | None, Cell]:
        groups: dict[str | None, Cell] = {}
        for key, cell in self.cells.items():
            groups[key[part]] = pooled([groups.get(key[part], Cell()), cell])
        return dict(sorted(groups.items(), key=lambda item: item[0] or ""))

    def worst_rules(self, count: int = 10) -> list[tuple[str, str, int, int]]:
        """The eval, the rule, how often it failed, and out of how many."""
        evals = self.by_eval()
        ranked = sorted(self.failures.items(), key=lambda item: (-item[1], item[0]))[:count]
        return [(eval_id, rule, failures, evals[eval_id].n) for (eval_id, rule), failures in ranked]

    def commonest_errors(self, count: int = 5) -> list[tuple[str, int]]:
        return sorted(self.errors.items(), key=lambda item: (-item[1], item[0]))[:count]

    def suspect_evals(self) -> list[str]:
        """Those that no model ever passed."""
        return [str(eval_id) for eval_id, cell in self.by_eval().items() if cell.n and not cell.passed]

    def json_lines(self, more_k: Sequence[int] = ()) -> Iterable[Json]:
        for model, eval_id, cell in self.ordered():
            yield json_line("summary", model=model, eval=eval_id, **cell.to_dict(more_k))
        for eval_id, rule, failures, n in self.worst_rules():
            yield json_line("failingRule", eval=eval_id, rule=rule, failures=failures, n=n)
        for eval_id in self.suspect_evals():
            yield json_line("suspectEval", eval=eval_id, message="every model fails it; the eval may be at fault")
        for caveat in self.caveats:
            yield json_line("caveat", message=caveat)
