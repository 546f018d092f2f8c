"""From the outcomes of rules to a score and a status."""

from collections.abc import Sequence

from htmleval.verdict import Status


def worst(statuses: Sequence[Status]) -> Status:
    """A failure decides the matter; short of one, a check that did not run keeps it open."""
    order: tuple[Status, ...] = ("fail", "error", "pending")
    return next((status for status in order if status in statuses), "pass")
