"""The interface that every rule kind implements.

A kind is a module with `build(spec, setup) -> Check`. Building happens when the suite loads and raises
RuleError for a rule that cannot work; `Check.run(artifact, context)` then gives an Outcome.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, NamedTuple

from htmleval.artifact import Artifact, Page
from htmleval.artifact.decoding import read_text
from htmleval.artifact.tree import Tree
from htmleval.errors import CandidateError
from htmleval.verdict import Evidence, Status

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


def held(evidence: Iterable[Evidence] = ()) -> Outcome:
    return Outcome("pass", "", evidence)


def failed(message: str, evidence: Iterable[Evidence] = ()) -> Outcome:
    return Outcome("fail", message, evidence)


@dataclass
class Context:
    """What the rules of one grading share."""

    notes: list[str] = field(default_factory=list)


class Check(NamedTuple):
    run: Callable[[Artifact, Context], Outcome]
    wants: str  # what must be so, for people: "has component kit-card"
    needs_markup: bool = False
    children: tuple["Rule", ...] = ()


def _no_library(rule_id: str) -> "Rule":
    raise RuleError(f'no rule "{rule_id}" in the library.')


@dataclass(frozen=True)
class Setup:
    """What a kind may ask of the suite while it builds a rule."""

    root: Path
    validated: bool = False  # this very suite loaded before, so slow checks of its text can be skipped
    suggest_source_match: bool = False
    library: Callable[[str], "Rule"] = _no_library
    files: dict[Path, str] = field(default_factory=dict)  # what rules have read: it is part of the suite
    modules: dict[Path, ModuleType] = field(default_factory=dict)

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

    @property
    def is_secret(self) -> bool:
        return bool(self.spec.get("secret"))

    def family(self) -> Iterator["Rule"]:
        """This rule and all the rules inside it."""
        yield self
        for child in self.check.children:
            yield from child.family()


def trees(artifact: Artifact) -> Iterator[Tree]:
    """Where element rules look: in the pages or, where there is none, in the prose."""
    pages = [document for document in artifact.documents if isinstance(document, Page)]
    for document in pages or artifact.documents:
        if tree := document.tree:
            yield tree
