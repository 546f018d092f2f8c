"""The interface that every rule kind implements, and the rule that holds one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Flag, auto
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, NamedTuple

from htmleval.artifact import Artifact
from htmleval.artifact.html.tree import Tree
from htmleval.options import Keywords, Natural, Points, Strings, option, options, to_json
from htmleval.rules.context import Context, Setup
from htmleval.rules.outcome import Outcome
from htmleval.verdict import Json

if TYPE_CHECKING:
    from htmleval.judge.criterion import Criterion
    from htmleval.rules.rendering import Rendering

Reads = Literal["text", "pages", "any file", "nothing"]


class Need(Flag):
    """What a rule cannot do without."""

    NOTHING = 0
    MARKUP = auto()  # a reply must hold a page
    BROWSER = auto()
    ROLES = auto()  # where it is rendered, the browser's accessibility tree, which is slow to read
    SHELL = auto()  # it runs commands, and through them the candidate's code
    JUDGE = auto()  # a model or a person rates
    SUITE_FOLDER = auto()  # it runs the suite's own code, which may read any file beside the suite


class Clues(NamedTuple):
    """What a cheat could learn from reading a rule. The audit builds its attacks from these."""

    literals: tuple[str, ...] = ()  # the strings that a substring grader would look for
    classes: tuple[str, ...] = ()
    attributes: tuple[tuple[str, str], ...] = ()
    phrases: tuple[str, ...] = ()


@options
class Kind:
    """One way to check an artifact. Each module of `kinds/` has a subclass, whose fields are the kind's options.

    The first required option has the key that names the kind, and the module has that name too.
    """

    reads: ClassVar[Reads] = "text"  # where the artifact has none of these, the rule is unmatched
    can_be_rendered: ClassVar[bool] = False  # whether "rendered": true may turn it on the live DOM
    spells_its_id: ClassVar[bool] = False  # as "missing text: Hello" does for the default id, text:Hello
    is_negation: ClassVar[bool] = False  # it holds when its children, or its clues, are absent

    setup: Setup = field()
    rule_id: str = field()

    @property
    def wants(self) -> str:
        """What must be so, for people: "has component kit-card"."""
        raise NotImplementedError

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        """Raises CheckError when the check cannot run."""
        raise NotImplementedError

    def validate(self) -> None:
        """Runs whenever the suite loads. It reads the files that the rule names. Raises RuleError for a bad rule."""

    def validate_once(self) -> None:
        """For slow checks. It is skipped until the suite, or a file that its rules read, changes."""

    @property
    def needs(self) -> Need:
        return Need.NOTHING

    @property
    def warnings(self) -> tuple[str, ...]:
        """What is allowed, but probably not meant."""
        return ()

    @property
    def children(self) -> tuple[Rule, ...]:
        return ()

    @property
    def criterion(self) -> Criterion | None:
        """What a judge or a person is asked, if anything."""
        return None

    @property
    def suite_files(self) -> tuple[Path, ...]:
        """The files of the suite that it has read."""
        return ()

    @property
    def commands(self) -> tuple[str, ...]:
        """The shell commands that it runs."""
        return ()

    @property
    def uses_hidden_files(self) -> bool:
        """Whether it reaches for files that an agent may not see, and so cannot be part of a self-check."""
        return False

    @property
    def clues(self) -> Clues:
        return Clues()

    def on_source(self) -> Kind:
        """The same demand as a substring grader makes it, for `--match source`."""
        return self


@options
class PenaltyPerFinding:
    """A penalty that grows with the number of faults."""

    each: Points = option("Lost for each finding.")
    max: Points = option("The most that can be lost.")


@options
class Terms:
    """The options that a rule of any kind takes."""

    id: str | None = option("Its name in results and in breaks.", default=None)
    description: str | None = option("What the rule asks for.", default=None)
    hint: str | None = option("How to fix a failure.", default=None)
    secret: bool | None = option("Never shown to an agent.", default=None)
    files: Strings = option("Globs for the files that it reads. Its children inherit them.", default=())
    changed: bool | None = option("Only the files that the agent added or changed count.", default=None)
    per: Literal["someFile", "everyFile"] | None = option("Judge the whole rule file by file.", default=None)
    group: str | None = option("The subtotal that it counts towards.", default=None)
    points: Points | None = option("Earned by holding.", default=None)
    penalty: Points | PenaltyPerFinding | None = option("Lost by failing.", default=None)
    max_findings: Natural | Literal["all"] | None = option(
        "How many places a result lists. The default is 10.", default=None
    )


@dataclass(frozen=True, eq=False, repr=False)
class Rule:
    id: str
    kind: Kind
    terms: Terms
    written: Json  # as the suite has it
    rendering: Rendering | None = None  # set where it judges the live DOM

    @property
    def wants(self) -> str:
        return f"{self.kind.wants}, once rendered" if self.rendering else self.kind.wants

    @cached_property
    def needs(self) -> Need:
        """With those of the rules inside it. Whether their markup is needed is for the kind to say."""
        needs = self.kind.needs | (Need.MARKUP | Need.BROWSER if self.rendering else Need.NOTHING)
        for child in self.kind.children:
            needs |= child.needs & ~Need.MARKUP
        return needs

    @cached_property
    def level_points(self) -> tuple[float, ...]:
        """What each level earns, for a rule that is rated in levels."""
        criterion = self.kind.criterion
        return tuple(level.points for level in criterion.levels) if criterion else ()

    @cached_property
    def max_points(self) -> float:
        return max(self.level_points, default=self.terms.points or 0)

    @property
    def max_penalty(self) -> float | None:
        penalty = self.terms.penalty
        return penalty.max if isinstance(penalty, PenaltyPerFinding) else penalty

    @cached_property
    def is_gate(self) -> bool:
        return not self.level_points and self.terms.points is None and self.terms.penalty is None

    @property
    def is_secret(self) -> bool:
        return bool(self.terms.secret)

    def family(self) -> Iterator[Rule]:
        """This rule and all the rules inside it."""
        yield self
        for child in self.kind.children:
            yield from child.family()

    def to_json(self) -> Json:
        """With the library's rules written in place, so that it stands alone."""
        rendering = to_json(self.rendering) if self.rendering else {}
        return {**to_json(self.kind), **rendering, **to_json(self.terms), "id": self.id}


Rules = Annotated[tuple[Rule, ...], Keywords({"minItems": 1})]


def trees(artifact: Artifact) -> Iterator[Tree]:
    """Where element rules look: in pages and templates, or in prose where there is nothing else."""
    for document in [d for d in artifact.documents if d.kind != "prose"] or artifact.documents:
        for part in document.parts:
            if tree := part.tree:
                yield tree
