"""Recording a person's ratings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from htmleval.artifact import Artifact
from htmleval.errors import UsageError, did_you_mean
from htmleval.grading.eval import Eval
from htmleval.judge.reviews import Reviews
from htmleval.rules import Context
from htmleval.rules.questions import Question, questions_in, reviewed
from htmleval.rules.settings import Settings


def level_of(question: Question, answer: str) -> int:
    """A level's number or label."""
    choices = question.criterion.choices
    for number, level in choices.items():
        if answer.strip().lower() in (str(number), (level.label or str(number)).lower()):
            return number
    raise UsageError(f'"{answer}" is not a level of {question.rule_id}. Choose from {", ".join(map(str, choices))}.')


class Review(NamedTuple):
    eval_: Eval
    artifact: Artifact
    role: str
    file: Reviews

    def questions(self) -> list[Question]:
        if self.artifact.rejection:
            raise UsageError(f"{self.artifact.name}: {self.artifact.rejection}, so there is nothing to rate.")
        found = [question for rule in self.eval_.rules for question in questions_in(rule, self.artifact)]
        if not found:
            raise UsageError(f"the eval {self.eval_.id} has no rating rule, so there is nothing to review.")
        return found

    def parse(self, rates: Sequence[str]) -> list[tuple[Question, int]]:
        """Each RULE=LEVEL. All are checked before any is saved."""
        questions = {question.rule_id: question for question in self.questions()}
        answers = []
        for rule_id, _, level in (rate.rpartition("=") for rate in rates):
            if rule_id not in questions:
                raise UsageError(
                    f'--rate takes RULE=LEVEL, and "{rule_id or level}" is no rated rule.'
                    f"{did_you_mean(rule_id, questions)} They are: {', '.join(questions)}."
                )
            if not questions[rule_id].work.scope:
                raise UsageError(f"{rule_id} has no files to rate in {self.artifact.name}. Add them first.")
            answers.append((questions[rule_id], level_of(questions[rule_id], level)))
        return answers

    def briefing(self, question: Question) -> Iterator[str]:
        rule_id, criterion, work, description = question
        yield f"{rule_id}: {description}" if description else rule_id
        yield from criterion.wording.splitlines()
        yield f"Files: {', '.join(work.scope[:12])}" + (", and more" if len(work.scope) > 12 else "")
        context = Context(self.eval_.id, Settings(reviews=self.file))
        for rating in reviewed(question, context):
            yield f"So far, {rating.by}: {rating.level}. {' '.join([rating.note, *rating.quotes])}".rstrip()

    def rate(self, question: Question, level: int, note: str = "", evidence: str = "") -> None:
        answer = {"rule": question.rule_id, "level": level, "note": note, "evidence": evidence}
        self.file.record("ratings", self._about(question.work) | answer)

    def remark(self, note: str) -> None:
        """A note on the work as a whole."""
        self.file.record("notes", self._about(self.artifact) | {"note": note})

    def _about(self, work: Artifact) -> dict[str, object]:
        return {"eval": self.eval_.id, "candidate": self.artifact.name, "by": self.role, "sha256": work.digest()}
