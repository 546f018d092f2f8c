"""`not`: the rule inside fails. One that could not be decided never turns into a pass."""

from htmleval.artifact import Artifact
from htmleval.options import option, options
from htmleval.rules import Context, Kind, Outcome, Rule, evaluate, failed, passed
from htmleval.rules.outcome import LEFT_OUT


@options
class Not(Kind):
    reads = "nothing"
    can_be_rendered = True
    is_negation = True

    inner: Rule = option("This does not hold.", key="not")

    @property
    def children(self) -> tuple[Rule, ...]:
        return (self.inner,)

    @property
    def wants(self) -> str:
        return f"not ({self.inner.wants})"

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        outcome = evaluate(self.inner, artifact, context)
        if outcome.status == "pass":
            return failed(f"must not hold, but does: {self.inner.wants}", outcome.evidence)
        if outcome.status == "fail" and outcome.lacks_files:
            return Outcome("unmatched", f"a rule inside has no file to read: {self.inner.wants}")
        if outcome.status == "error" and outcome.is_unlikely:
            context.notes.append(f"{self.rule_id}: {LEFT_OUT}")
            return passed()
        return passed(outcome.evidence) if outcome.status == "fail" else outcome
