"""`forbidden`: a JavaScript regular expression does not match."""

from dataclasses import replace
from functools import cached_property
from itertools import islice

from htmleval.artifact import Artifact, Document
from htmleval.limits import MAX_MATCHES
from htmleval.options import option, options
from htmleval.patterns.pattern import Pattern
from htmleval.rules import Context, Kind, Outcome, failed, passed
from htmleval.rules.searching import Searching
from htmleval.verdict import Evidence


@options
class Forbidden(Searching):
    spells_its_id = True
    is_negation = True

    forbidden: str = option("This JavaScript regular expression does not match.")

    @cached_property
    def expression(self) -> Pattern:
        return Pattern(self.forbidden, "i" if self.flags is None else self.flags)

    @property
    def wants(self) -> str:
        return f"does not match {self.shown}"

    def on_source(self) -> Kind:
        return replace(self, scope="raw")

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        places = [place for document in artifact.documents for place in self._places(document)]
        if not places:
            return passed()
        distinct = list(dict.fromkeys(places))  # a reply's page and its files can show the same fence
        return failed(f"forbidden pattern: {self.shown}", distinct)

    def _places(self, document: Document) -> list[Evidence]:
        """One place a line: the views of a file mostly repeat each other's matches."""
        by_line: dict[int | None, Evidence] = {}
        for view in document.views(self.scope, self.expression.needs):
            for offset in islice(self.matches(view), MAX_MATCHES):
                place = view.evidence(offset)
                by_line.setdefault(place.line, place)
            if by_line and self.scope is None:
                break
        return sorted(by_line.values(), key=lambda place: place.line or 0) if by_line else []
