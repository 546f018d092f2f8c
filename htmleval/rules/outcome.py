"""How one rule came out, before it is scored."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from htmleval.verdict import Evidence, Rating, Status

LEFT_OUT = "it holds for the markup as written; what only run time can tell was left out"
_MOST_MESSAGES = 5


class Outcome(NamedTuple):
    """`evidence` is read only where it is wanted, so a generator keeps a pass cheap.

    "unmatched" is a failure for want of files to read: it costs no penalty, and `not` does not reverse it.
    """

    status: Status | Literal["unmatched"]
    message: str = ""
    evidence: Iterable[Evidence] = ()
    points: float | None = None  # of the level that was chosen
    ratings: tuple[Rating, ...] = ()
    lacks_files: bool = False  # a rule inside this one is unmatched
    faults: int | None = None  # for a penalty on each, where that is not the number of places in `evidence`
    is_unlikely: bool = False  # for an error: only run time can tell, and nothing in the code suggests that it holds
    headline: str | None = None  # the message without the near miss that it quotes from its evidence

    def reworded(self, before: str = "", after: str = "") -> Outcome:
        message, headline = (text and f"{before}{text}{after}" for text in (self.message, self.headline))
        return self._replace(message=message or "", headline=headline)


_PASSED = Outcome("pass")


def passed(evidence: Iterable[Evidence] | None = None) -> Outcome:
    return _PASSED if evidence is None else Outcome("pass", "", evidence)


def failed(message: str, evidence: Iterable[Evidence] = ()) -> Outcome:
    return Outcome("fail", message, evidence)


def all_of(outcomes: Sequence[Outcome]) -> Outcome:
    """One failure decides. Short of that, an outcome that is not decided keeps the whole from passing."""
    return _combined(outcomes, ("fail", "unmatched", "error", "pending", "pass"))


def any_of(outcomes: Sequence[Outcome]) -> Outcome:
    """One pass decides. Short of that, an outcome that is not decided keeps the whole from failing."""
    result = _combined(outcomes, ("pass", "error", "pending", "fail", "unmatched"))
    if result.status == "fail" and len(_messages(outcomes, "fail")) > 1:
        return result.reworded("no alternative holds: ")
    return result


def _combined(outcomes: Sequence[Outcome], precedence: tuple[str, ...]) -> Outcome:
    status = min((outcome.status for outcome in outcomes), key=precedence.index)
    messages = _messages(outcomes, status)[:_MOST_MESSAGES]
    headlines = {o.message: o.headline for o in outcomes if o.headline}
    return Outcome(
        status,
        "; ".join(messages),
        chain.from_iterable([outcome.evidence for outcome in outcomes if outcome.status == status]),
        ratings=tuple(rating for outcome in outcomes for rating in outcome.ratings),
        lacks_files=any(outcome.status == "unmatched" or outcome.lacks_files for outcome in outcomes),
        headline="; ".join(headlines.get(message, message) for message in messages) if headlines else None,
        is_unlikely=all(outcome.is_unlikely for outcome in outcomes if outcome.status == status),
    )


def _messages(outcomes: Sequence[Outcome], status: str) -> list[str]:
    return list(dict.fromkeys(outcome.message for outcome in outcomes if outcome.status == status and outcome.message))
