"""Outcomes for what a template leaves to run time. That is never a reason to fail a rule, nor a reason to pass it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from htmleval.artifact import Artifact
from htmleval.rules.base import trees
from htmleval.rules.context import Context
from htmleval.rules.outcome import Outcome, passed
from htmleval.verdict import Evidence

if TYPE_CHECKING:
    from htmleval.artifact.templates.run_time import RunTime


def run_time_of(artifact: Artifact) -> RunTime | None:
    """None where there is no template, which spares plain HTML all of this."""
    if not any(tree.is_template for tree in trees(artifact)):
        return None
    from htmleval.artifact.templates.run_time import RunTime

    return RunTime(artifact.documents)


def undecided(wants: str, places: Iterable[Evidence], *, is_unlikely: bool = False) -> Outcome:
    message = f'could not check: only run time can tell whether it {wants}. Add "rendered": true to the rule.'
    return Outcome("error", message, places, is_unlikely=is_unlikely)


def in_doubt(artifact: Artifact, selector: str, wants: str) -> Outcome | None:
    """For a selector that no element matches as it stands."""
    if not (run_time := run_time_of(artifact)):
        return None
    from htmleval.artifact.templates.selecting import Reach, select

    for reach in (Reach.CERTAIN, Reach.LIKELY, Reach.POSSIBLE):
        places = [tree.evidence(found) for tree in run_time.trees for found in select(run_time, tree, selector, reach)]
        if places:
            is_certain = reach is Reach.CERTAIN
            return passed(places) if is_certain else undecided(wants, places, is_unlikely=reach is Reach.POSSIBLE)
    return None


def words_in_doubt(artifact: Artifact, words: str, context: Context, *, ignore_case: bool) -> Outcome | None:
    """For a phrase that no markup has. Code can show one of its strings, and can complete a sentence."""
    if not (run_time := run_time_of(artifact)):
        return None
    from htmleval.artifact.script.showing import Shown
    from htmleval.artifact.templates.run_time import has_hole

    elements = run_time.tree_of
    can_show = any(run_time.is_open(element) or run_time.is_foreign(element) for element in elements)
    doubted = []
    for shown, string in run_time.showings(words, ignore_case=ignore_case) if can_show else ():
        place = string.evidence(0)
        if shown is Shown.YES:
            context.notes.append(f'{place.place}: "{words}" is in a string, which was taken to be shown at run time')
            return passed([place])
        if shown is Shown.MAYBE:
            doubted.append(place)
    if doubted:
        return undecided(f'has the text "{words}"', doubted)
    if run_time.string_with(words):
        return None
    sentences = (element for element in elements if has_hole(element))
    places = [elements[near].evidence(near) for near in sentences if run_time.completes(words, near.text)]
    return undecided(f'has the text "{words}"', places) if places else None
