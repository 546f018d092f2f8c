"""Reading results folders: the tally of one, and the row-by-row difference between two."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from htmleval.errors import UsageError
from htmleval.runs.statistics import paired_interval
from htmleval.runs.store import DECIDED, PROBLEMS, Results
from htmleval.runs.tally import Gist, Tally
from htmleval.verdict import Json, json_line


def tally_of(results: Results) -> Tally:
    tally = Tally()
    for result in results.verdicts():
        tally.add(Gist.of(result))
    if results.damaged:
        tally.caveats.append(f"{results.damaged} damaged lines of results.jsonl were left out; run the job again")
    if not results.manifest.get("finished"):
        tally.caveats.append("the job has not finished; run it again to resume")
    tally.bad_rows = sum(1 for _ in results.lines(PROBLEMS))
    if tally.bad_rows:
        tally.caveats.append(f"bad rows, which {PROBLEMS} lists, were not graded: {tally.bad_rows}")
    if not tally.cells:
        raise UsageError(f"{results.folder}: it holds no results yet. Run its job again.")
    return tally


class Change(NamedTuple):
    kind: str  # "regression" or "fix"
    model: str | None
    eval: str
    id: str
    rules: tuple[str, ...]  # those that fail on the failing side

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


def compare(results: Results, baseline: Results) -> Comparison:
    """Rows pair by model, eval and id. Two folders of one model each pair across models."""
    across_models = all(len({row.get("model") for row in side.verdicts()}) == 1 for side in (results, baseline))
    before = {key: Gist.of(row) for key, row in _keyed(baseline, across_models) if row["status"] in DECIDED}
    comparison = Comparison()
    for key, row in _keyed(results, across_models):
        if row["status"] not in DECIDED:
            continue
        if (old := before.pop(key, None)) is None:
            comparison.added += 1
            continue
        comparison.outcomes[old.status == "pass", row["status"] == "pass"] += 1
        if old.status != row["status"]:
            kind, failing = ("fix", old) if row["status"] == "pass" else ("regression", Gist.of(row))
            comparison.changes.append(
                Change(kind, row.get("model"), row["eval"], str(row.get("id")), failing.failed_rules)
            )
    comparison.lost = len(before)
    if not comparison.pairs:
        raise UsageError(
            f"{baseline.folder}: no row has the model, eval and id of one in {results.folder}. Compare like with like."
        )
    comparison.changes.sort(key=lambda change: change.kind == "fix")
    return comparison


def _keyed(results: Results, across_models: bool) -> Iterator[tuple[tuple[object, ...], Json]]:
    seen: Counter[tuple[object, ...]] = Counter()
    for row in results.verdicts():
        key = (None if across_models else row.get("model"), row["eval"], str(row.get("id")))
        seen[key] += 1
        yield (*key, seen[key]), row
