"""Recording a person's ratings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from htmleval.artifact import Artifact
from htmleval.engines.reviews import Reviews
from htmleval.engines.settings import Settings
from htmleval.errors import UsageError, did_you_mean
from htmleval.grading import Eval
from htmleval.rules import Context, Rule, scoped
from htmleval.rules.rating import criterion, levels_of, reviewed


class Question(NamedTuple):
    rule: Rule
    work: Artifact  # the files that the rule rates

    def level(self, answer: str) -> int:
        """A level's number or label."""
        levels = levels_of(self.rule.spec)
        for number, level in levels.items():
            if answer.strip().lower() in (str(number), level.get("label", str(number)).lower()):
                return number
        raise UsageError(f'"{answer}" is not a level of {self.rule.id}. Choose from {", ".join(map(str, levels))}.')


class Review(NamedTuple):
    entry: Eval
    artifact: Artifact
    role: str
    file: Reviews

    def questions(self) -> list[Question]:
        if self.artifact.rejection:
            raise UsageError(f"{self.artifact.name}: {self.artifact.rejection}, so there is nothing to rate.")
        found = [question for rule in self.entry.rules for question in questions_in(rule, self.artifact)]
        if not found:
            raise UsageError(f"the eval {self.entry.id} has no rating rule, so there is nothing to review.")
        return found

    def parse(self, rates: Sequence[str]) -> list[tuple[Question, int]]:
        """Each RULE=LEVEL. All are checked before any is saved."""
        questions = {question.rule.id: question for question in self.questions()}
        answers = []
        for rule_id, _, level in (rate.rpartition("=") for rate in rates):
            if rule_id not in questions:
                raise UsageError(
                    f'--rate takes RULE=LEVEL, and "{rule_id or level}" is no rated rule.'
                    f"{did_you_mean(rule_id, questions)} They are: {', '.join(questions)}."
                )
            if not questions[rule_id].work.scope:
                raise UsageError(f"{rule_id} has no files to rate in {self.artifact.name}. Add them first.")
            answers.append((questions[rule_id], questions[rule_id].level(level)))
        return answers

    def briefing(self, question: Question) -> Iterator[str]:
        rule, work = question
        yield f"{rule.id}: {rule.spec['description']}" if "description" in rule.spec else rule.id
        yield from criterion(rule.spec).splitlines()
        yield f"Files: {', '.join(work.scope[:12])}" + (", and more" if len(work.scope) > 12 else "")
        context = Context(self.entry.id, Settings(reviews=self.file))
        for rating in reviewed({**rule.spec, "id": rule.id}, work, context):
            yield f"So far, {rating.by}: {rating.level}. {' '.join([rating.note, *rating.quotes])}".rstrip()

    def rate(self, question: Question, level: int, note: str = "", evidence: str = "") -> None:
        answer = {"rule": question.rule.id, "level": level, "note": note, "evidence": evidence}
        self.file.record("ratings", self._about(question.work) | answer)

    def remark(self, note: str) -> None:
        """A note on the work as a whole."""
        self.file.record("notes", self._about(self.artifact) | {"note": note})

    def _about(self, work: Artifact) -> dict[str, object]:
        return {"eval": self.entry.id, "candidate": self.artifact.name, "by": self.role, "sha256": work.digest()}


def questions_in(rule: Rule, artifact: Artifact) -> Iterator[Question]:
    work = scoped(rule, artifact)
    if rule.kind == "rating":
        yield Question(rule, work)
    for child in rule.check.children:
        yield from questions_in(child, work)
