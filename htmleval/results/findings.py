"""All that a report says about some results, in any format."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from htmleval.results.agreement import Agreement, Disagreement, rated_by_both
from htmleval.results.combined import ReportRow
from htmleval.results.comparison import Comparison
from htmleval.results.ranking import Ranking, rank
from htmleval.results.tally import Tally, TallyEntry
from htmleval.results.usage import Usage
from htmleval.verdict import Json


@dataclass(frozen=True)
class Findings:
    tally: Tally
    ranking: Ranking
    agreements: Sequence[Agreement] = ()
    comparison: Comparison | None = None
    without_browser: int = 0  # rows whose browser rules were left out

    def json_lines(self, more_k: Sequence[int] = ()) -> Iterator[Json]:
        yield from self.tally.json_lines(more_k)
        if self.comparison:
            yield self.comparison.to_dict()
            yield from (change.to_dict() for change in self.comparison.changes)
        if self.ranking.is_informative:
            yield from (standing.to_dict() for standing in self.ranking.standings)
            yield from (difference.to_dict() for difference in self.ranking.differences)
        yield from (agreement.to_dict() for agreement in self.agreements)


def findings_of(rows: Iterable[ReportRow], comparison: Comparison | None = None) -> Findings:
    tally = Tally()
    usage: dict[str | None, Usage] = defaultdict(Usage)
    agreements: dict[tuple[str, str], Agreement] = {}
    without_browser = 0
    for row in rows:
        verdict = row.result.verdict
        tally.add(TallyEntry.of(verdict, row.model))
        without_browser += bool(verdict.left_out)
        if row.result.trial:
            usage[row.model].add(row.result.trial)
        for rule, judge, person in rated_by_both(verdict.rules):
            agreement = agreements.setdefault((verdict.eval, rule), Agreement(verdict.eval, rule))
            agreement.levels.append((judge.level, person.level))
            if judge.level != person.level:
                agreement.disagreements.append(Disagreement(row.key, row.model, str(row.result.id), judge, person))
    return Findings(tally, rank(tally, usage), list(agreements.values()), comparison, without_browser)
