"""What the audit will try on one eval."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from htmleval.artifact import Artifact, Page
from htmleval.artifact.filetypes import ending
from htmleval.audit import folders
from htmleval.audit.cheats import cheats, cut_off
from htmleval.audit.damage import deletion, parts, wreckage
from htmleval.audit.drafting import guard, suggestions
from htmleval.audit.mutant import Operator
from htmleval.audit.mutation import mutations
from htmleval.audit.rewrites import rewrites
from htmleval.audit.sampling import sample
from htmleval.audit.variant import Variant, is_plain_page
from htmleval.grading.eval import Eval
from htmleval.verdict import Json

Sort = Literal["cheat", "rewrite", "deletion", "wreck", "mutant"]

_MOST_DELETIONS = 100
_MOST_SUGGESTIONS = 100


class Attack(NamedTuple):
    sort: Sort
    variant: Variant
    reference: int | None = None  # the index of the one that it was made from
    suggestions: tuple[Json, ...] = ()  # rules to try, if the eval's own let it through
    traced: Variant | None = None  # a mutant's twin, which says when its fault is reached
    operator: Operator | None = None  # of a mutant


class Plan(NamedTuple):
    attacks: list[Attack]
    is_sampled: bool


def plan(eval_: Eval, references: Sequence[Artifact], accepted: Sequence[int], asked: str) -> Plan:
    """`accepted` holds the indexes of the references that pass, and `asked` is the prompt with its inputs."""
    attacks, is_sampled = list(_cheats(eval_, references, accepted)), False
    for index in accepted:
        reference = references[index]
        made, has_more_mutants = mutations(reference, asked)
        deletions, has_more_parts = _deletions(reference, index)
        attacks += [*_rewrites_and_wrecks(eval_, reference, index), *deletions]
        attacks += [
            Attack("mutant", variant, index, mutant.suggestions, traced, mutant.operator)
            for mutant, variant, traced in made
        ]
        is_sampled |= has_more_mutants or has_more_parts
    return Plan(attacks, is_sampled)


def _cheats(eval_: Eval, references: Sequence[Artifact], accepted: Sequence[int]) -> Iterator[Attack]:
    if references and references[0].is_folder:
        yield from (Attack("cheat", variant) for variant in folders.cheats(eval_, references[0]))
        return
    good = [references[index] for index in accepted]
    model = next((reference.documents[0] for reference in [*good, *references]), None)
    others = [cut_off(page) for reference in good[1:] if isinstance(page := reference.documents[0], Page)]
    closers = tuple(islice(suggestions(model), _MOST_SUGGESTIONS)) if model else ()
    yield from (Attack("cheat", variant, None, closers) for variant in [*cheats(eval_, model), *others])


def _rewrites_and_wrecks(eval_: Eval, reference: Artifact, index: int) -> Iterator[Attack]:
    if reference.is_folder:
        harmless, wrecks = folders.rewrites(eval_, reference), folders.wreckage(reference)
    else:
        document, suffix = reference.documents[0], ending(reference.name) or "txt"
        harmless = rewrites(eval_, document, suffix)
        wrecks = wreckage(document, "html" if isinstance(document, Page) else suffix)
    yield from (Attack("rewrite", variant, index) for variant in harmless)
    yield from (Attack("wreck", variant, index) for variant in wrecks)


def _deletions(reference: Artifact, index: int) -> tuple[list[Attack], bool]:
    """A sample of them, and whether there were more."""
    page = None if reference.is_folder else reference.documents[0]
    if not is_plain_page(page):
        return [], False
    elements = parts(page.tree)
    chosen = sample(elements, _MOST_DELETIONS)
    attacks = [Attack("deletion", deletion(page, part), index, (guard(page.tree, part),)) for part in chosen]
    return attacks, len(chosen) < len(elements)
