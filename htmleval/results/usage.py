"""What a model's trials took: time, tokens and money."""

from collections import Counter

from htmleval.results.result import TrialRecord


class Usage:
    """Each mean is over the trials that report that figure, and is None if none does."""

    def __init__(self) -> None:
        self._totals: dict[str, float] = {}
        self._counts: Counter[str] = Counter()

    def add(self, trial: TrialRecord) -> None:
        figures = {
            "seconds": trial.seconds if trial.stop_reason else None,
            "tokens": sum(trial.tokens.get(kind, 0) for kind in ("input", "output")) if trial.tokens else None,
            "cost": trial.cost,
        }
        for name, value in figures.items():
            if value is not None:
                self._totals[name] = self._totals.get(name, 0) + value
                self._counts[name] += 1

    @property
    def seconds(self) -> float | None:
        return self._mean("seconds")

    @property
    def tokens(self) -> float | None:
        return self._mean("tokens")

    @property
    def cost(self) -> float | None:
        return self._mean("cost")

    def _mean(self, name: str) -> float | None:
        return self._totals[name] / self._counts[name] if self._counts[name] else None
