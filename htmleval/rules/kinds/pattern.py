"""`pattern`: a JavaScript regular expression matches."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from htmleval.artifact import Artifact
from htmleval.options import option, options
from htmleval.patterns.pattern import Pattern
from htmleval.rules import Context, Outcome, passed
from htmleval.rules.near_miss import missing
from htmleval.rules.searching import Searching
from htmleval.verdict import Evidence

_MISPLACED_TRIED = 5


@options
class RequiredPattern(Searching):
    spells_its_id = True

    pattern: str = option("This JavaScript regular expression matches.")

    @cached_property
    def expression(self) -> Pattern:
        return Pattern(self.pattern, self.flags or "")

    @property
    def wants(self) -> str:
        return f"matches {self.shown}"

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        for document in artifact.documents:
            for view in document.views(self.scope, self.expression.needs):
                for offset in self.matches(view):
                    return passed(map(view.evidence, [offset]))
        return missing(f"missing pattern: {self.shown}", self._misplaced(artifact))

    def _misplaced(self, artifact: Artifact) -> Iterator[Evidence]:
        for document in artifact.documents:
            for start, _ in islice(self.expression.spans(document.source), _MISPLACED_TRIED):
                if where := document.describe_place(start):
                    yield document.source.evidence(start, f"it appears only in {where}")
