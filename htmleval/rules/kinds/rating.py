"""`rating`: a model or a person picks a level. A mentor outranks the judge, who outranks the author."""

from typing import TYPE_CHECKING, Annotated

from htmleval.apps.failure import AppFailure
from htmleval.artifact import Artifact
from htmleval.errors import CheckError, RuleError
from htmleval.judge.criterion import Criterion
from htmleval.judge.pictures import Picture, picture_format
from htmleval.options import Keywords, option, options
from htmleval.rules import Context, Kind, Need, Outcome, Rule
from htmleval.rules.questions import Question, ranked, reviewed
from htmleval.rules.stepping.language import Assert, check_steps, flattened
from htmleval.rules.views import Device, View, as_view, screenshots
from htmleval.verdict import Evidence, Rating

if TYPE_CHECKING:
    from htmleval.judge.replies import Judgement
    from htmleval.judge.settings import Judge


@options
class RatingOptions(Criterion):
    """A question about the work, and what the judge is shown to answer it."""

    screenshots: tuple[Device | View, ...] = option("Pictures of the page for the judge.", default=(), maxItems=8)
    reference_image: str | None = option("A picture of the suite's to compare the work with.", default=None)
    show_source: bool = option("With false, the judge sees the screenshots alone.", default=True)
    show_prompt: bool = option("Tell the judge the eval's prompt.", default=False)
    samples: Annotated[int, Keywords({"minimum": 1, "maximum": 15})] = option(
        "How often the judge is asked. The majority counts.", default=1
    )


@options
class Rated(Kind):
    reads = "any file"  # a person can rate a picture

    rating: RatingOptions = option("A model or a person picks a level.")
    min_level: int | None = option("The rule holds from this level up. The default is the best.", default=None)

    @property
    def criterion(self) -> Criterion:
        return self.rating

    @property
    def needs(self) -> Need:
        return Need.JUDGE | (Need.MARKUP | Need.BROWSER if self.rating.screenshots else Need.NOTHING)

    @property
    def children(self) -> tuple[Rule, ...]:
        steps = [step for view in self._views for step, _ in flattened(view.steps)]
        return tuple(step.rule for step in steps if isinstance(step, Assert))

    @property
    def uses_hidden_files(self) -> bool:
        return bool(self.rating.reference_image)

    @property
    def _views(self) -> list[View]:
        return [as_view(written) for written in self.rating.screenshots]

    @property
    def wants(self) -> str:
        return f"is rated on: {self.rating.question}"

    @property
    def _least(self) -> int:
        named = (self.rating.min_level, self.min_level)
        return next((level for level in named if level is not None), self.rating.worst_first[-1])

    def validate(self) -> None:
        choices = self.rating.choices
        if len(choices) < len(self.rating.levels):
            raise RuleError("Two levels have the same number. Give each its own.")
        if self._least not in choices:
            numbers = ", ".join(map(str, choices))
            raise RuleError(f"minLevel {self._least} is not one of the levels {numbers}. Choose one of them.")
        if self.rating.by == "person" and (self._views or self.rating.reference_image):
            raise RuleError('Pictures are for the judge, whom "by": "person" never asks. Remove one or the other.')
        if not self.rating.show_source and not self._views:
            raise RuleError('With "showSource": false, the judge would see none of the work. Add "screenshots".')
        for view in self._views:
            check_steps(view.steps)
        self._reference()

    def _reference(self) -> Picture | None:
        if not self.rating.reference_image:
            return None
        data = self.setup.read_picture(self.setup.root / self.rating.reference_image)
        if not (form := picture_format(data)):
            raise RuleError(f'"{self.rating.reference_image}" is no PNG, JPEG, WebP or GIF. Save it as one of them.')
        return Picture("The reference picture:", data, form)

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        is_for_a_model = self.rating.by == "model"
        if is_for_a_model and not artifact.documents:
            return Outcome("unmatched", "there is no text file to read")
        ratings, evidence = reviewed(Question(self.rule_id, self.rating, artifact), context), list[Evidence]()
        if is_for_a_model and context.settings.judge:
            try:
                found = self._ask(context.settings.judge, artifact, context)
                ratings.append(self.rating.rating("judge", found.level, found.reason, found.quotes))
                evidence += found.evidence
            except (CheckError, AppFailure) as error:
                if all(rating.by != "mentor" for rating in ratings):  # the author's own is no stand-in for the judge's
                    raise
                context.notes.append(f"the judge could not rate {self.rule_id}: {error}")
        if not ratings:
            remedy = "a judge or a review" if is_for_a_model else "a review"
            return Outcome("pending", f"awaits {remedy}: {self.rating.question}")
        return self._outcome(ranked(ratings), evidence)

    def _ask(self, judge: Judge, artifact: Artifact, context: Context) -> Judgement:
        from htmleval.judge.asking import ask
        from htmleval.judge.request import Request

        request = Request(
            self.rating,
            artifact.documents if self.rating.show_source else (),
            names_files=artifact.is_folder,
            task=context.prompt if self.rating.show_prompt else None,
            screenshots=screenshots(self._views, artifact, context, self) if self._views else (),
            reference=self._reference(),
            dialects=self.setup.dialects,
        )
        return ask(judge, request, self.rating.samples)

    def _outcome(self, ratings: list[Rating], evidence: list[Evidence]) -> Outcome:
        chosen, worst_first = ratings[0], self.rating.worst_first
        message = f"rated {chosen.level}" + (f" ({chosen.label})" if chosen.label else "") + f" by {chosen.by}"
        message += f": {chosen.note}" if chosen.note else ""
        holds = worst_first.index(chosen.level) >= worst_first.index(self._least)
        return Outcome("pass" if holds else "fail", message, evidence, chosen.points, tuple(ratings))
