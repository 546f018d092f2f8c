"""Which rows a page keeps when it has no room for all."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from htmleval.verdict import Status


class Claim(NamedTuple):
    """What decides a row's place in the queue."""

    key: str
    model: str | None
    eval: str
    status: Status
    is_urgent: bool  # a regression, or a broken expectation
    has_source: bool


def queue(claims: Iterable[Claim]) -> list[str]:
    """The rows' keys, so ordered that a cut at any point is fair.

    Urgent rows come first. Then each model's passes, failures and errors take turns, as do the evals within those.
    """
    ordered = sorted(claims, key=lambda claim: not claim.has_source)
    ordered = _in_turns(ordered, lambda claim: (claim.is_urgent, claim.model, claim.status, claim.eval))
    ordered = _in_turns(ordered, lambda claim: (claim.is_urgent, claim.model, claim.status))
    return [claim.key for claim in sorted(ordered, key=lambda claim: not claim.is_urgent)]


def _in_turns(claims: list[Claim], group_of: Callable[[Claim], Hashable]) -> list[Claim]:
    """The first of each group, then the second of each, and so on."""
    seen: Counter[Hashable] = Counter()
    turns = {}
    for claim in claims:
        seen[group_of(claim)] += 1
        turns[claim.key] = seen[group_of(claim)]
    return sorted(claims, key=lambda claim: turns[claim.key])
