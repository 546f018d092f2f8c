"""Checking that the rows which a batch has finished would still get the same verdicts."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from htmleval.batch.rows import Row, content_digest
from htmleval.results.identity import changed_error
from htmleval.results.recorder import Recorder
from htmleval.results.result import Result
from htmleval.results.store import Store
from htmleval.rules import Context
from htmleval.rules.questions import questions_in, reviewed
from htmleval.rules.settings import Settings
from htmleval.suite import Definition
from htmleval.verdict import Problem, Rating

Ratings = Mapping[str, Sequence[Rating]]  # by rule


class _Digests:
    """The first eight bytes of each row's digest, so that a million rows take 8 MB."""

    def __init__(self) -> None:
        self._bytes = bytearray()

    def __bool__(self) -> bool:
        return bool(self._bytes)

    def add(self, row: int, digest: str) -> None:
        self._bytes.extend(bytes(max(0, 8 * row + 8 - len(self._bytes))))
        self._bytes[8 * row : 8 * row + 8] = bytes.fromhex(digest[:16])

    def matches(self, row: int, digest: str | None) -> bool:
        return (digest or "")[:16] == self._bytes[8 * row : 8 * row + 8].hex()


def resume(
    store: Store, rows: Callable[[], Iterator[Row | Problem]], suite: Definition, settings: Settings
) -> Recorder:
    """Raises UsageError where a finished row's file or rating has changed."""
    digests = _Digests()
    rated: dict[int, Ratings] = {}

    def remember(result: Result) -> None:
        if not result.is_decided:
            return
        if result.sha256:
            digests.add(result.row, result.sha256)
        if settings.reviews and (ratings := {rule.id: rule.ratings for rule in result.verdict.rules if rule.ratings}):
            rated[result.row] = ratings

    recorder = Recorder(store, remember)
    if not digests and not rated:
        return recorder
    for row in rows():
        if isinstance(row, Problem) or row.number not in recorder.done:
            continue
        if row.path and not digests.matches(row.number, content_digest(row.path)):
            raise changed_error(store.path, f"input {row.name}")
        if row.number in rated and _is_rerated(row, suite, settings, rated[row.number]):
            raise changed_error(store.path, f"rating of {row.name}")
    return recorder


def _is_rerated(row: Row, suite: Definition, settings: Settings, before: Ratings) -> bool:
    """Whether a person has since given another level than the one that the row's verdict rests on."""
    eval_ = suite.evals[row.eval]
    artifact, context = row.artifact(suite), Context(eval_.id, settings)
    return any(
        _overturns(now, before[rule.id])
        for rule in eval_.rules
        if rule.id in before
        for question in questions_in(rule, artifact)
        for now in reviewed(question, context)[:1]
        if now.by == "mentor" or not (settings.judge and question.criterion.by == "model")  # else the judge's counts
    )


def _overturns(now: Rating, before: Sequence[Rating]) -> bool:
    is_new = all((old.by, old.level) != (now.by, now.level) for old in before)
    return is_new and now.level != before[0].level
