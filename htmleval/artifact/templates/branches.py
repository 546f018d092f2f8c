"""The branches of a Vue or Svelte template that a constant condition never takes."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from htmleval.artifact.html.tree import VOID
from htmleval.artifact.script.dead_code import truth
from htmleval.artifact.script.script import Script
from htmleval.artifact.source import Span, View
from htmleval.artifact.templates.grammar import BRACED, VUE, attributes_of, value_span
from htmleval.artifact.templates.scope import Scope

_SVELTE_BRANCH = r"(?s)\{(?:#if\b|:else\s+if\b)(?P<condition>.*)\}"


class _Branch(NamedTuple):
    condition: Span | None  # None for an else
    span: Span


_Chain = list[_Branch]  # an if, and each else that follows it


class _OpenElement(NamedTuple):
    name: str
    start: int
    directives: dict[str, Span]
    is_inert: bool  # under v-pre, where a directive is a plain attribute
    earlier: list[_Chain]  # the chains among the siblings before it


def without_dead_branches(view: View, language: str, scope: Scope) -> View:
    """A branch that is never closed stays, so that the cut can be seen."""
    chains = _vue_chains(view.text) if language == "vue" else _svelte_chains(view.text)
    return view.without(sorted(span for chain in chains for span in _never_taken(view, chain, scope)))


def _never_taken(view: View, chain: _Chain, scope: Scope) -> Iterator[Span]:
    is_settled = False
    for condition, span in chain:
        script = Script(view, condition, scope.declaration) if condition else None
        holds = truth(script, script.expression) if script else True
        if is_settled or holds is False:
            yield span
        is_settled = is_settled or holds is True


def _vue_chains(text: str) -> Iterator[_Chain]:
    around: list[_OpenElement] = []
    siblings: list[_Chain] = []
    for tag in (found for found in re.finditer(VUE, text) if found["name"]):
        if not tag["end"]:
            directives = {found["name"]: value_span(found) for found in attributes_of(tag)}
            is_inert = "v-pre" in directives or bool(around and around[-1].is_inert)
            around.append(_OpenElement(tag["name"], tag.start(), directives, is_inert, siblings))
            siblings = []
        ends = tag["end"] or tag[0].endswith("/>") or tag["name"] in VOID
        if ends and around and around[-1].name == tag["name"]:
            yield from siblings
            element = around.pop()
            siblings = element.earlier
            if not element.is_inert:
                _add_branch(siblings, element.directives, (element.start, tag.end()))
    yield from siblings


def _add_branch(chains: list[_Chain], directives: dict[str, Span], span: Span) -> None:
    if "v-if" in directives:
        chains.append([_Branch(directives["v-if"], span)])
    elif chains and ("v-else-if" in directives or "v-else" in directives):
        chains[-1].append(_Branch(directives.get("v-else-if"), span))


def _svelte_chains(text: str) -> Iterator[_Chain]:
    blocks: list[list[re.Match[str]]] = []  # each open block's marks so far. An {#each} has an {:else} too.
    for found in re.finditer(BRACED, text):
        if found["mark"] == "#":
            blocks.append([found])
        elif found["mark"] == ":" and blocks:
            blocks[-1].append(found)
        elif found["mark"] == "/" and blocks:
            marks = [*blocks.pop(), found]
            if marks[0][0].startswith("{#if"):
                yield [_Branch(_condition(mark), (mark.end(), after.start())) for mark, after in pairwise(marks)]


def _condition(mark: re.Match[str]) -> Span | None:
    found = re.compile(_SVELTE_BRANCH).match(mark.string, *mark.span())
    return found.span("condition") if found else None
