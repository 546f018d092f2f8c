"""An eval: a prompt and its rules, ready to grade with."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from htmleval.apps.options import App
from htmleval.artifact import Artifact, Shape, from_path
from htmleval.artifact.assets import NO_ASSETS, Assets
from htmleval.artifact.reply.reasoning import DIALECTS, Dialect
from htmleval.errors import CandidateError
from htmleval.grading.options import EvalOptions
from htmleval.rules import Need, Rule
from htmleval.verdict import RuleResult


class Fixture(NamedTuple):
    path: Path
    breaks: tuple[str, ...] = ()


class LeftOut(NamedTuple):
    """The rules that an eval is graded without for want of a browser, and the note that says so."""

    rules: tuple[Rule, ...]
    note: str


@dataclass(frozen=True, eq=False, repr=False)
class Eval:
    options: EvalOptions
    rules: tuple[Rule, ...]
    suite: Mapping[str, str]  # its name and hash, for verdicts
    references: tuple[Path, ...] = ()
    fixtures: tuple[Fixture, ...] = ()
    inputs: tuple[Path, ...] = ()
    assets: Assets = NO_ASSETS
    dialects: tuple[Dialect, ...] = DIALECTS
    left_out: LeftOut | None = None
    app: App | None = None

    @classmethod
    def of(cls, eval_id: str, rules: Sequence[Rule], suite: Mapping[str, str] | None = None) -> Eval:
        """For rules that no eval of the suite holds, such as a checklist's."""
        return cls(EvalOptions(id=eval_id, prompt=""), tuple(rules), suite or {})

    def with_options(self, **changes: Any) -> Eval:
        return replace(self, options=replace(self.options, **changes))

    def without(self, dropped: Collection[Rule]) -> Eval:
        """Its verdicts are partial. A reply is still read in the same way, which a dropped rule may have decided."""
        if not dropped:
            return self
        artifact = "html" if self.shape.wants_page else self.options.artifact
        kept = tuple(rule for rule in self.rules if rule not in dropped)
        return replace(self, rules=kept).with_options(artifact=artifact, partial=True)

    @property
    def id(self) -> str:
        return self.options.id

    @property
    def prompt(self) -> str:
        return self.options.prompt

    @property
    def tags(self) -> list[str]:
        return list(self.options.tags)

    @cached_property
    def needs(self) -> Need:
        needs = Need.NOTHING
        for rule in self.rules:
            needs |= rule.needs
        return needs

    @cached_property
    def asks_for_changes(self) -> bool:
        return any(member.terms.changed for rule in self.rules for member in rule.family())

    def read_reference(self) -> Artifact | None:
        """The first one, if it can be read."""
        try:
            return from_path(self.references[0], self.shape) if self.references else None
        except CandidateError:
            return None

    @cached_property
    def shape(self) -> Shape:
        declared = self.options.artifact
        wants_page = declared == "html" if declared else Need.MARKUP in self.needs
        fences = self.options.fences
        return Shape(
            wants_page, declared == "prose", fences == "last", self.assets, self.dialects, reads_fences=fences != "none"
        )

    @cached_property
    def passed_gates(self) -> dict[str, RuleResult]:
        """A gate that holds always gives the same result, and most results are of that sort, so `grade` keeps them."""
        return {}
