"""One eval under audit: grading an attack against it, and finding a rule for one that gets through."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from htmleval.artifact import Artifact, from_path
from htmleval.artifact.document import PageCode
from htmleval.artifact.filetypes import ending
from htmleval.artifact.source import Source
from htmleval.audit.attacks import Attack, Sort
from htmleval.audit.closing import closing_rule, status_alone
from htmleval.audit.tour import Moment, Tour, changes_nothing, telling_rules
from htmleval.audit.variant import Variant
from htmleval.grading.eval import Eval
from htmleval.grading.grade import grade
from htmleval.rules import Need, Rule
from htmleval.rules.base import Terms
from htmleval.rules.settings import Settings
from htmleval.suite import Definition
from htmleval.verdict import Json, Status

NOT_AUDITED = Need.SHELL | Need.JUDGE  # they would run code, or call a model, for every attack


class Response(NamedTuple):
    """What the eval made of a file. It is small, since it travels back from a worker."""

    status: Status
    failures: frozenset[str]  # the ids of the rules that ran and failed
    reasons: str  # for people: why it was rejected, or got no verdict
    share: float  # of the points
    rule: Json | None = None  # one that rejects it, where the eval does not
    changes_nothing: bool = False
    is_noticed: bool = False  # it is rejected, or fails a scored rule that its reference holds


class Attempt(NamedTuple):
    """An attack, and what a worker needs to know in order to judge it."""

    attack: Attack
    accepted: Sequence[int]  # the indexes of the references that pass
    already_failed: frozenset[str]  # the scored rules that the attack's own reference fails
    may_browse: bool  # to find a rule for it, if it gets through


class Subject:
    def __init__(self, suite: Definition, eval_id: str, threshold: float | None = None) -> None:
        """`threshold` replaces the eval's own."""
        whole = suite.evals[eval_id]
        self.suite = suite
        self.eval = whole.without([rule for rule in whole.rules if rule.needs & NOT_AUDITED])
        if threshold is not None:
            self.eval = self.eval.with_options(threshold=threshold)
        self._tours: dict[int, list[Moment] | None] = {}

    @cached_property
    def references(self) -> list[Artifact]:
        return [self.read(path) for path in self.eval.references]

    @cached_property
    def _for_rewrites(self) -> Eval:
        """A rewrite changes nothing that a visitor gets, so the gates that use the page as one would are spared."""
        spared = [rule for rule in self.eval.rules if rule.is_gate and Need.BROWSER in rule.kind.needs]
        return self.eval.without(spared)

    def read(self, path: Path) -> Artifact:
        return self.suite.read(self.eval.shape, path, self.suite.label(path))

    def respond(self, artifact: Artifact, sort: Sort | None = None) -> Response:
        """`sort` is that of the attack, if it is one. Mostly the first failed gate settles the matter."""
        eval_ = self._for_rewrites if sort == "rewrite" else self.eval
        verdict = grade(eval_, artifact, Settings(stop_at_failure=sort not in (None, "wreck"), is_trusted=True))
        # A blank answer fails every rule without running one, which proves nothing about them.
        ran = () if artifact.rejection else verdict.rules
        deciding = [f"{rule.message} [{rule.id}]" for rule in ran if rule.status == verdict.status != "pass"]
        failures = frozenset(rule.id for rule in ran if rule.status == "fail")
        share = verdict.score / verdict.max_score if verdict.max_score else 0
        return Response(verdict.status, failures, "; ".join(deciding[:3]) or artifact.rejection or "", share)

    def respond_to(self, attempt: Attempt) -> Response:
        attack = attempt.attack
        with self._opened(attack.variant, attack) as artifact:
            response = self.respond(artifact, attack.sort)
            is_noticed = response.status == "fail" or bool(response.failures - attempt.already_failed)
            response = response._replace(is_noticed=is_noticed)
            # A cheat that only loses some points is still a hole.
            gets_through = response.status == "pass" and (attack.sort == "cheat" or not is_noticed)
            return self._with_remedy(response, attempt, artifact) if gets_through else response

    def _with_remedy(self, response: Response, attempt: Attempt, artifact: Artifact) -> Response:
        candidates = list(attempt.attack.suggestions)
        if attempt.may_browse and (tours := self._tour_both(attempt.attack)):
            if changes_nothing(*tours):
                return response._replace(changes_nothing=True)
            candidates += telling_rules(*tours)
        good = [self.references[index] for index in attempt.accepted]
        rule = closing_rule(candidates, self.eval, self.suite.setup, good, artifact, may_browse=attempt.may_browse)
        return response._replace(rule=rule)

    @contextlib.contextmanager
    def _opened(self, variant: Variant, attack: Attack) -> Iterator[Artifact]:
        if isinstance(variant.content, bytes):
            yield self._in_place_of_reference(variant, attack)
            return
        with tempfile.TemporaryDirectory(prefix="htmleval-") as scratch:
            yield from_path(variant.save(Path(scratch)), self.eval.shape, variant.name)

    def _in_place_of_reference(self, variant: Variant, attack: Attack) -> Artifact:
        """With the reference's name and neighbours, for globs and for the browser."""
        artifact = variant.artifact(self.eval.shape)
        if not self.references or self.references[attack.reference or 0].is_folder:
            return artifact
        model = self.references[attack.reference or 0]
        if len(artifact.files) > 1:  # a reply with files of its own
            artifact = replace(artifact, path=model.path)
        else:
            stand_in = model.with_main(artifact.documents[0], alone=attack.reference is None)
            artifact = replace(stand_in, name=artifact.name, rejection=artifact.rejection)
        beside = {name: PageCode(Source(name, data.decode()), ending(name)) for name, data in variant.beside.items()}
        load, added = artifact.load, [name for name in beside if name not in artifact.files]
        return replace(
            artifact,
            files=[*artifact.files, *added],
            scope=[*artifact.scope, *added],
            load=lambda name: beside.get(name) or load(name),
        )

    def _tour_both(self, attack: Attack) -> tuple[list[Moment], list[Moment]] | None:
        if attack.traced is None or attack.reference is None:
            return None
        if attack.reference not in self._tours:
            self._tours[attack.reference] = self._tour(self.references[attack.reference])
        with self._opened(attack.traced, attack) as mutant:
            good = self._tours[attack.reference]
            bad = self._tour(mutant) if good else None
        return (good, bad) if good and bad else None

    def _tour(self, artifact: Artifact) -> list[Moment] | None:
        tour = Tour(setup=self.suite.setup, rule_id="tour")
        return tour.moments if status_alone(Rule("tour", tour, Terms(), {}), self.eval, artifact) == "pass" else None
