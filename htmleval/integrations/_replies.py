"""What the adapters for evaluation harnesses share."""

import os
from typing import NamedTuple

import htmleval


class Outcome(NamedTuple):
    """`verdict` is None where the reply could not be read."""

    passed: bool
    reason: str
    verdict: htmleval.Verdict | None = None

    @property
    def decided(self) -> bool:
        return self.verdict is None or self.verdict.status in ("pass", "fail")

    @property
    def points(self) -> dict[str, float]:
        return {"points": self.verdict.score, "max_points": self.verdict.max_score} if self.verdict else {}


def locate(suite: str | os.PathLike[str]) -> str:
    """A name that holds when the harness changes folder. An absent one must not mean the built-in suite."""
    if not suite:
        raise htmleval.UsageError('no suite is named. Set "suite" to a prompts.json, its folder, or builtin.')
    return "builtin" if suite == "builtin" else os.path.abspath(suite)


def grade_reply(suite: htmleval.Suite, eval_id: str, reply: str) -> Outcome:
    try:
        verdict = suite.grade_text(eval_id, reply)
    except htmleval.CandidateError as error:  # the model's fault: an oversized reply must not drop out of the count
        return Outcome(False, str(error))
    return Outcome(verdict.passed, htmleval.feedback(verdict), verdict)
