"""`rating`: a model or a person picks a level. A mentor outranks the author, who outranks the judge."""

from collections.abc import Mapping
from pathlib import PurePath

from htmleval.artifact import Artifact
from htmleval.errors import CheckError
from htmleval.rules.base import Check, Context, Outcome, RuleError, Setup, Spec
from htmleval.verdict import Evidence, Rating

_YES_OR_NO = [{"level": 1, "label": "Yes"}, {"level": 0, "label": "No"}]


def levels_of(spec: Spec) -> dict[int, Spec]:
    """The highest number first."""
    levels = spec["rating"].get("levels", _YES_OR_NO)
    return {int(level["level"]): level for level in sorted(levels, key=lambda level: -level["level"])}


def criterion(spec: Spec) -> str:
    """What a judge or a reviewer is asked."""
    rating = spec["rating"]
    lines = [f"Question: {rating['question']}"]
    if rating.get("lookFor"):
        lines += ["Look for:", *(f"- {item}" for item in rating["lookFor"])]
    lines.append("Levels:")
    for number, level in levels_of(spec).items():
        lines.append(f"{number} = " + ": ".join(level[key] for key in ("label", "description") if key in level))
    return "\n".join(lines)


def build(spec: Spec, setup: Setup) -> Check:
    rating, levels = spec["rating"], levels_of(spec)
    worst_first = sorted(levels, key=lambda number: (levels[number].get("points", 0), number))
    least = rating.get("minLevel", spec.get("minLevel", worst_first[-1]))
    if len(levels) < len(rating.get("levels", ())):
        raise RuleError("Two levels have the same number. Give each its own.")
    if least not in levels:
        raise RuleError(f"minLevel {least} is not one of the levels {', '.join(map(str, levels))}. Choose one of them.")
    if "levels" in rating and "points" in spec:
        raise RuleError('A rating with levels takes its points from them. Remove "points".')
    if "per" in spec:
        raise RuleError('A rating is given once, to all its files together. Remove "per".')

    def run(artifact: Artifact, context: Context) -> Outcome:
        ratings, evidence = reviewed(spec, artifact, context), list[Evidence]()
        if context.settings.judge and rating.get("by", "model") == "model":
            from htmleval.engines.judge import ask

            try:
                found = ask(
                    context.settings.judge, criterion(spec), list(levels), artifact.documents, named=artifact.is_folder
                )
                ratings.append(_rating(levels, "judge", found.level, found.reason, found.quotes))
                evidence += found.evidence
            except CheckError as error:
                if not ratings:
                    raise
                context.notes.append(f"the judge could not rate {spec['id']}: {error}")
        if not ratings:
            remedy = "a review" if rating.get("by") == "person" else "a judge or a review"
            return Outcome("pending", f"awaits {remedy}: {rating['question']}")
        chosen = ratings[0]
        message = f"rated {chosen.level}" + (f" ({chosen.label})" if chosen.label else "") + f" by {chosen.by}"
        message += f": {chosen.note}" if chosen.note else ""
        holds = chosen.level in worst_first[worst_first.index(least) :]
        return Outcome("pass" if holds else "fail", message, evidence, chosen.points, tuple(ratings))

    points = tuple(level["points"] for level in rating.get("levels", ()))
    return Check(
        run,
        f"is rated on: {rating['question']}",
        reads="any file" if rating.get("by") == "person" else "text",
        level_points=points,
    )


def reviewed(spec: Spec, artifact: Artifact, context: Context) -> list[Rating]:
    """The people's ratings that still apply to these files, the mentor's first."""
    reviews, levels = context.settings.reviews, levels_of(spec)
    entries = reviews.ratings(context.eval_id, spec["id"]) if reviews else []
    digest = artifact.digest() if entries else None
    current = {entry["by"]: entry for entry in entries if entry["sha256"] == digest and entry["level"] in levels}
    ratings = []
    for role in ("mentor", "self"):
        if entry := current.get(role):
            quotes = (entry["evidence"],) if entry.get("evidence") else ()
            ratings.append(_rating(levels, role, entry["level"], entry.get("note", ""), quotes))
        elif any(entry["by"] == role and _is_about(entry, artifact) for entry in entries):
            context.notes.append(f"the {role} rating of {spec['id']} has lapsed: it was given to other files")
    if entries and not current and not any(_is_about(entry, artifact) for entry in entries):
        context.notes.append(f"the ratings of {spec['id']} on file are for other candidates, or have lapsed")
    return ratings


def _is_about(entry: Spec, artifact: Artifact) -> bool:
    """One file serves many candidates. A path may be written from any folder, so only the ends must agree."""
    then, now = (PurePath(str(name)).parts[::-1] for name in (entry.get("candidate", ""), artifact.name))
    return all(a == b or ".." in (a, b) for a, b in zip(then, now, strict=False))


def _rating(levels: Mapping[int, Spec], by: str, level: int, note: str, quotes: tuple[str, ...]) -> Rating:
    return Rating(by, level, levels[level].get("label"), levels[level].get("points"), note, quotes)
