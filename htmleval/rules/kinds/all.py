"""`all`: every rule inside holds."""

from htmleval.artifact import Artifact
from htmleval.options import option, options
from htmleval.rules import Context, Kind, Need, Outcome, Rule, Rules, all_of, evaluate


@options
class All(Kind):
    reads = "nothing"
    can_be_rendered = True

    all: Rules = option("Every one of these holds.")

    @property
    def children(self) -> tuple[Rule, ...]:
        return self.all

    @property
    def needs(self) -> Need:
        return Need.MARKUP if any(Need.MARKUP in child.needs for child in self.all) else Need.NOTHING

    @property
    def wants(self) -> str:
        return f"({' and '.join(child.wants for child in self.all)})"

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        return all_of([evaluate(child, artifact, context) for child in self.all])
