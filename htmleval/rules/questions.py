"""The questions that an eval asks about an artifact, and people's answers to them."""

from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from htmleval.artifact import Artifact
from htmleval.judge.criterion import Criterion
from htmleval.rules import Context, Rule
from htmleval.rules.scope import scoped
from htmleval.verdict import Json, Rating

_RATERS = ("mentor", "judge", "self")  # the first that has rated is the one that counts


class Question(NamedTuple):
    rule_id: str
    criterion: Criterion
    work: Artifact  # the files that are rated
    description: str | None = None


def questions_in(rule: Rule, artifact: Artifact) -> Iterator[Question]:
    work = scoped(rule, artifact)
    if criterion := rule.kind.criterion:
        yield Question(rule.id, criterion, work, rule.terms.description)
    for child in rule.kind.children:
        yield from questions_in(child, work)


def reviewed(question: Question, context: Context) -> list[Rating]:
    """The people's ratings that still apply to these files, the mentor's first."""
    rule_id, criterion, work, _ = question
    reviews = context.settings.reviews
    on_file = reviews.ratings(context.eval_id, rule_id) if reviews else []
    digest = work.digest() if on_file else None
    current = {kept["by"]: kept for kept in on_file if kept["sha256"] == digest and kept["level"] in criterion.choices}
    ratings = []
    for role in ("mentor", "self"):
        if kept := current.get(role):
            quotes = (kept["evidence"],) if kept.get("evidence") else ()
            ratings.append(criterion.rating(role, kept["level"], kept.get("note", ""), quotes))
        elif any(kept["by"] == role and _is_about(kept, work) for kept in on_file):
            context.notes.append(f"the {role} rating of {rule_id} has lapsed: it was given to other files")
    if on_file and not current and not any(_is_about(kept, work) for kept in on_file):
        context.notes.append(f"the ratings of {rule_id} on file are for other candidates, or have lapsed")
    return ratings


def ranked(ratings: Iterable[Rating]) -> list[Rating]:
    """The one that counts comes first."""
    return sorted(ratings, key=lambda rating: _RATERS.index(rating.by))


def _is_about(kept: Json, artifact: Artifact) -> bool:
    """One file serves many candidates. A path may be written from any folder, so only the ends must agree."""
    then, now = (PurePath(str(name)).parts[::-1] for name in (kept.get("candidate", ""), artifact.name))
    return all(a == b or ".." in (a, b) for a, b in zip(then, now, strict=False))
