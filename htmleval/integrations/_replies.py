"""What the adapters for evaluation harnesses share."""

import os
from typing import NamedTuple

import htmleval
from htmleval.judge.completion import BROKEN_OFF, CUT_SHORT, FILTERED


class GradedReply(NamedTuple):
    """`verdict` is None where the reply could not be read, or was not whole."""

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


def grade_reply(
    suite: htmleval.Suite, eval_id: str, reply: str, stop_reason: str | None = None, *, first_hand: bool = True
) -> GradedReply:
    """`stop_reason` is why the model stopped, in the harness's words. Only a whole reply is graded, as in a trial."""
    if stop_reason in CUT_SHORT:
        return GradedReply(False, "the reply reached its length limit")
    if stop_reason == "content_filter":
        return GradedReply(False, FILTERED)
    if stop_reason in BROKEN_OFF:
        raise htmleval.HtmlevalError(f"htmleval reached no verdict: the server broke off its reply ({stop_reason})")
    try:
        verdict = suite.grade_text(eval_id, reply, first_hand=first_hand)
    except htmleval.CandidateError as error:  # the model's fault: an oversized reply must not drop out of the count
        return GradedReply(False, str(error))
    return GradedReply(verdict.passed, htmleval.feedback(verdict), verdict)
