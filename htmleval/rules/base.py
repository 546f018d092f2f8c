"""The interface that every rule kind implements.

A kind is a module with `build(spec, setup) -> Check`. Building happens when the suite loads and raises
RuleError for a rule that cannot work; `Check.run(artifact, context)` then gives an Outcome.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, NamedTuple

from htmleval.artifact import Artifact, Document, globs
from htmleval.artifact.decoding import read_text
from htmleval.artifact.tree import Tree
from htmleval.engines.settings import Settings
from htmleval.errors import CandidateError
from htmleval.lazy import cached_property
from htmleval.verdict import Evidence, Rating, Status

Spec = Mapping[str, Any]


class RuleError(Exception):
    """A rule that is well-formed but cannot work. The message gives the cause and the remedy."""


class Outcome(NamedTuple):
    """`evidence` is read only where it is wanted, so a generator keeps a pass cheap.

    "unmatched" is a failure for want of files to read: it costs no penalty, and `not` does not reverse it.
    """

    status: Status | Literal["unmatched"]
    message: str = ""
    evidence: Iterable[Evidence] = ()
    points: float | None = None  # of the level that was chosen
    ratings: tuple[Rating, ...] = ()
    lacks_files: bool = False  # a rule inside this one is unmatched


def held(evidence: Iterable[Evidence] = ()) -> Outcome:
    return Outcome("pass", "", evidence)


def failed(message: str, evidence: Iterable[Evidence] = ()) -> Outcome:
    return Outcome("fail", message, evidence)


# The first of these that any child has is the result.
_PRECEDENCE = {
    "all": ("fail", "unmatched", "error", "pending", "pass"),
    "any": ("pass", "error", "pending", "fail", "unmatched"),
}


def combine(kind: str, outcomes: Sequence[Outcome]) -> Outcome:
    leader = min(outcomes, key=lambda outcome: _PRECEDENCE[kind].index(outcome.status))
    deciding = [outcome for outcome in outcomes if outcome.status == leader.status]
    messages = list(dict.fromkeys(outcome.message for outcome in deciding if outcome.message))
    lead = "no alternative holds: " if kind == "any" and leader.status == "fail" and len(messages) > 1 else ""
    evidence = chain.from_iterable([outcome.evidence for outcome in deciding])
    ratings = tuple(rating for outcome in outcomes for rating in outcome.ratings)
    lacks_files = any(outcome.status == "unmatched" or outcome.lacks_files for outcome in outcomes)
    return Outcome(leader.status, lead + "; ".join(messages[:5]), evidence, ratings=ratings, lacks_files=lacks_files)


@dataclass
class Context:
    """What the rules of one grading share."""

    eval_id: str = ""
    settings: Settings = field(default_factory=Settings)
    notes: list[str] = field(default_factory=list)
    cleanup: ExitStack = field(default_factory=ExitStack)
    rendered: dict[tuple[str, str], Document] = field(default_factory=dict)  # by file and browser options
    scratch: Path | None = None  # the copy that commands run in


class Check(NamedTuple):
    run: Callable[[Artifact, Context], Outcome]
    wants: str  # what must be so, for people: "has component kit-card"
    needs_markup: bool = False
    children: tuple["Rule", ...] = ()
    reads: Literal["text", "pages", "any file", "nothing"] = "text"  # where there is none, the rule is unmatched
    level_points: tuple[float, ...] = ()


def _no_library(rule_id: str) -> "Rule":
    raise RuleError(f'no rule "{rule_id}" in the library.')


@dataclass(frozen=True)
class Setup:
    """What a kind may ask of the suite while it builds a rule."""

    root: Path
    path: Path = Path()  # of the suite file
    validated: bool = False  # this very suite loaded before, so slow checks of its text can be skipped
    assets: tuple[Path, ...] = ()
    suggest_source_match: bool = False
    library: Callable[[str], "Rule"] = _no_library
    files: dict[Path, str] = field(default_factory=dict)  # what rules have read: it is part of the suite
    modules: dict[Path, ModuleType] = field(default_factory=dict)

    @property
    def own_files(self) -> list[Path]:
        """The files that spell out rules."""
        return [self.path, *self.modules]

    def read(self, path: Path) -> str:
        if path not in self.files:
            try:
                self.files[path] = read_text(path)
            except CandidateError as error:
                raise RuleError(str(error)) from None
        return self.files[path]


@dataclass(frozen=True)
class Rule:
    id: str
    kind: str
    spec: Spec
    check: Check
    files: tuple[str, ...] = ()

    @cached_property
    def max_points(self) -> float:
        return max(self.check.level_points, default=self.spec.get("points", 0))  # type: ignore[no-any-return,unused-ignore]

    @cached_property
    def is_gate(self) -> bool:
        return not (self.check.level_points or "points" in self.spec or "penalty" in self.spec)

    @property
    def is_secret(self) -> bool:
        return bool(self.spec.get("secret"))

    @property
    def needs_browser(self) -> bool:
        return any(rule.kind in ("axe", "steps") or rule.spec.get("rendered") for rule in self.family())

    def family(self) -> Iterator["Rule"]:
        """This rule and all the rules inside it."""
        yield self
        for child in self.check.children:
            yield from child.family()


def trees(artifact: Artifact) -> Iterator[Tree]:
    """Where element rules look: in pages and templates, or in prose where there is nothing else."""
    for document in [d for d in artifact.documents if d.kind != "prose"] or artifact.documents:
        if tree := document.tree:
            yield tree


def listed(value: Any) -> list[Any]:
    """For keys that take one value or a list."""
    return value if isinstance(value, list) else [] if value is None else [value]


def check_glob(glob: str) -> str:
    try:
        alternatives = globs.expand(glob)
    except ValueError as error:
        raise RuleError(f"{error}. Use a * instead.") from None
    if glob.startswith("/") or any(".." in segments for segments in alternatives):
        raise RuleError(f'"{glob}" leads out of the candidate. Write it relative to the candidate\'s folder.')
    return glob
