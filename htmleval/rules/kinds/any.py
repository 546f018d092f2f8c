"""`any`: one of the rules inside holds."""

from htmleval.artifact import Artifact
from htmleval.options import option, options
from htmleval.rules import Context, Kind, Need, Outcome, Rule, Rules, any_of, evaluate


@options
class AnyOf(Kind):
    reads = "nothing"
    can_be_rendered = True

    any: Rules = option("One of these holds.")

    @property
    def children(self) -> tuple[Rule, ...]:
        return self.any

    @property
    def needs(self) -> Need:
        return Need.MARKUP if all(Need.MARKUP in child.needs for child in self.any) else Need.NOTHING

    @property
    def wants(self) -> str:
        return f"({' or '.join(child.wants for child in self.any)})"

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        outcomes = []
        for child in self.any:
            outcomes.append(evaluate(child, artifact, context))
            if outcomes[-1].status == "pass":
                break
        return any_of(outcomes)
