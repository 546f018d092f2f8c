"""The row-by-row difference between some results and their baseline."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from htmleval.errors import UsageError
from htmleval.results.combined import Combined
from htmleval.results.result import DECIDED
from htmleval.results.statistics import paired_interval
from htmleval.results.tally import TallyEntry
from htmleval.verdict import Json, json_line


class Change(NamedTuple):
    kind: str  # "regression" or "fix"
    model: str | None
    eval: str
    id: str
    rules: tuple[str, ...]  # those that fail on the failing side
    key: str  # of the row
    baseline_key: str

    def to_dict(self) -> Json:
        return json_line(self.kind, model=self.model, eval=self.eval, id=self.id, rules=self.rules)


@dataclass
class Comparison:
    outcomes: Counter[tuple[bool, bool]] = field(default_factory=Counter)  # passed before, and passes now
    changes: list[Change] = field(default_factory=list)
    lost: int = 0  # rows that had a verdict, and now have none or are missing
    added: int = 0

    @property
    def pairs(self) -> int:
        return self.outcomes.total()

    @property
    def regressions(self) -> int:
        return self.outcomes[True, False]

    @property
    def fixes(self) -> int:
        return self.outcomes[False, True]

    @property
    def difference(self) -> float:
        return (self.fixes - self.regressions) / self.pairs

    @property
    def interval(self) -> tuple[float, float]:
        return paired_interval(self.outcomes[True, True], self.fixes, self.regressions, self.outcomes[False, False])

    def to_dict(self) -> Json:
        counts = {name: getattr(self, name) for name in ("pairs", "regressions", "fixes", "lost", "added")}
        return json_line("comparison", **counts, difference=self.difference, interval=self.interval)


class _Row(NamedTuple):
    key: str
    id: str
    entry: TallyEntry


def compare(results: Combined, baseline: Combined) -> Comparison:
    """Rows pair by model, eval and id. With one model on each side, they pair across models."""
    if shared := sorted(filter(None, results.shared_models)):
        raise UsageError(
            f"several folders hold {shared[0]}, so it is unclear which to compare with the baseline. Name one of them."
        )
    new_rows, old_rows = _rows(results), _rows(baseline)
    across_models = all(len({row.entry.model for row in rows}) == 1 for rows in (new_rows, old_rows))
    before = dict(_decided_by_key(old_rows, across_models))
    comparison = Comparison()
    for key, new in _decided_by_key(new_rows, across_models):
        if (old := before.pop(key, None)) is None:
            comparison.added += 1
            continue
        comparison.outcomes[old.entry.status == "pass", new.entry.status == "pass"] += 1
        if old.entry.status != new.entry.status:
            comparison.changes.append(_change(old, new))
    comparison.lost = len(before)
    if not comparison.pairs:
        raise UsageError(
            f"{baseline.paths}: no row has the model, eval and id of one in {results.paths}. Compare like with like."
        )
    comparison.changes.sort(key=lambda change: change.kind == "fix")
    return comparison


def _change(old: _Row, new: _Row) -> Change:
    kind, failing = ("fix", old) if new.entry.status == "pass" else ("regression", new)
    return Change(kind, new.entry.model, new.entry.eval, new.id, failing.entry.failed_rules, new.key, old.key)


def _rows(results: Combined) -> list[_Row]:
    return [_Row(row.key, str(row.result.id), TallyEntry.of(row.result.verdict, row.model)) for row in results.rows()]


def _decided_by_key(rows: list[_Row], across_models: bool) -> Iterator[tuple[tuple[object, ...], _Row]]:
    """Rows that share a key pair in the order in which they come."""
    seen: Counter[tuple[object, ...]] = Counter()
    for row in rows:
        key = (None if across_models else row.entry.model, row.entry.eval, row.id)
        seen[key] += 1
        if row.entry.status in DECIDED:
            yield (*key, seen[key]), row
