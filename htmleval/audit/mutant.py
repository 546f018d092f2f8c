"""A mutant: a reference with one small fault planted in it."""

from typing import Literal, NamedTuple

from htmleval.artifact.source import Source
from htmleval.verdict import Json

Operator = Literal[
    "script-throws",
    "script-empty",
    "dead-listener",
    "flipped-condition",
    "hidden-body",
    "hidden-part",
    "dropped-name",
    "swapped-rows",
    "changed-number",
    "negated-sentence",
]
TRACE = "globalThis.htmlevalMutantRan=1"  # it has no quote or space, so it also fits in an attribute
TRACE_ATTRIBUTE = "data-htmleval-mutant"  # on a field, whose fault is reached when its form is submitted


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Mutant(NamedTuple):
    operator: Operator
    source: Source
    description: str  # what is wrong with it: "the condition is flipped"
    edits: tuple[Edit, ...]  # the first is where the fault is
    traced: tuple[Edit, ...] = ()  # the same edits, with a trace that tells when the fault is reached
    suggestions: tuple[Json, ...] = ()  # rules that may kill it

    def text(self, *, traced: bool = False) -> str:
        text = self.source.text
        for start, end, replacement in sorted(self.traced if traced else self.edits, reverse=True):
            text = text[:start] + replacement + text[end:]
        return text
