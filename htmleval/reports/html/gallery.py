"""For each eval, the models' pages side by side."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from htmleval.reports.html.candidates import Candidate

_MOST_IN_A_COLUMN = 4


class Column(NamedTuple):
    model: str | None
    candidates: Sequence[Candidate]
    tries: int  # with those that are not in the gallery


def gallery_of(candidates: Sequence[Candidate], models: Sequence[str | None]) -> dict[str, list[Column]]:
    """By eval, a column for each of the models that tried it, in their order. Evals with no picture are left out."""
    tries: dict[str, dict[str | None, list[Candidate]]] = {}
    for candidate in candidates:
        tries.setdefault(candidate.verdict.eval, {}).setdefault(candidate.row.model, []).append(candidate)
    gallery = {
        eval_id: [_column(model, by_model[model]) for model in models if model in by_model]
        for eval_id, by_model in sorted(tries.items())
    }
    return {eval_id: columns for eval_id, columns in gallery.items() if any(column.candidates for column in columns)}


def _column(model: str | None, tries: Sequence[Candidate]) -> Column:
    failures = [candidate for candidate in tries if candidate.pictures and candidate.status != "pass"]
    passes = [candidate for candidate in tries if candidate.pictures and candidate.status == "pass"]
    in_turns = [candidate for candidate in chain(*zip_longest(failures, passes)) if candidate]
    return Column(model, in_turns[:_MOST_IN_A_COLUMN], len(tries))
