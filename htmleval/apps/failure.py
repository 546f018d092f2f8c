"""The candidate's own fault that leaves nothing to look at."""

from collections.abc import Sequence

from htmleval.verdict import Evidence


class AppFailure(Exception):
    """It does not compile, start or draw. Every browser rule fails, and `not` does not reverse that."""

    def __init__(self, message: str, evidence: Sequence[Evidence] = (), *, for_the_suite: str | None = None) -> None:
        """`for_the_suite` says more than a candidate may learn. It is shown where the suite proves to be at fault."""
        super().__init__(message)
        self.evidence = tuple(evidence)
        self.for_the_suite = for_the_suite or message
