"""The public face of a suite."""

import os
from collections.abc import Sequence
from pathlib import Path

from htmleval.artifact import from_text
from htmleval.grading.eval import Eval
from htmleval.grading.grade import grade
from htmleval.judge.settings import Judge, choose_judge
from htmleval.rules import Need
from htmleval.rules.settings import Settings
from htmleval.suite.definition import Definition
from htmleval.verdict import Verdict

StrPath = str | os.PathLike[str]


class Suite:
    """A suite from `load_suite`. It is safe to share between threads, prints nothing and never exits."""

    def __init__(self, definition: Definition) -> None:
        self._definition = definition

    def __repr__(self) -> str:
        return f"<Suite {self.name} at {self.path}>"

    @property
    def name(self) -> str:
        return self._definition.identity["name"]

    @property
    def path(self) -> Path:
        return self._definition.path

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._definition.warnings

    def eval_ids(self, tags: Sequence[str] = ()) -> list[str]:
        """The ids of all evals, or of those that have any of the tags."""
        return [eval_.id for eval_ in self._definition.choose(tags=[tags] if isinstance(tags, str) else tags)]

    def prompt(self, eval_id: str) -> str:
        """What to send to a model: the eval's prompt and its input files."""
        return self._definition.prompt(self._definition.eval(eval_id))

    def redacted(self) -> Suite:
        """The suite for an agent's own use, without its secret rules. Verdicts that lack one are `partial`."""
        from htmleval.suite.redaction import redact

        return Suite(redact(self._definition))

    def grade(
        self,
        eval_id: str,
        path: StrPath,
        *,
        judge: Judge | None = None,
        reviews: StrPath | None = None,
        first_hand: bool = False,
    ) -> Verdict:
        """Grade a file or a folder. Raises UsageError for an unknown eval and CandidateError for an unreadable file.

        `judge` defaults to the one that HTMLEVAL_JUDGE_* names, if any. `reviews` is a review file.
        `first_hand` says that the answer is as its author wrote it, so that a leading "Thinking: " is not promptfoo's.
        """
        eval_ = self._definition.eval(eval_id)
        return grade(
            eval_, self._definition.read(eval_.shape, Path(path)), _settings(eval_, judge, reviews, first_hand)
        )

    def grade_text(
        self,
        eval_id: str,
        text: str,
        filename: str | None = None,
        *,
        judge: Judge | None = None,
        reviews: StrPath | None = None,
        first_hand: bool = False,
    ) -> Verdict:
        """Grade a reply or a page. The ending of `filename` decides how it is read; without one the content does."""
        eval_ = self._definition.eval(eval_id)
        artifact = from_text(text, eval_.shape, filename or "<text>", filename)
        return grade(eval_, artifact, _settings(eval_, judge, reviews, first_hand))


def _settings(eval_: Eval, judge: Judge | None, reviews: StrPath | None, first_hand: bool) -> Settings:
    if Need.JUDGE not in eval_.needs:
        return Settings(first_hand=first_hand)
    from htmleval.judge.reviews import Reviews

    given = Reviews(Path(reviews)) if reviews else None
    return Settings(first_hand=first_hand, judge=judge or choose_judge(), reviews=given)
