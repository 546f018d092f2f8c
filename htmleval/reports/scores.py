"""A rubric's result as a table."""

from collections.abc import Iterator

from htmleval.reports.escaping import one_line
from htmleval.reports.tables import percent, table
from htmleval.verdict import RuleResult, Verdict


def headline(verdict: Verdict) -> str:
    share = verdict.score / verdict.max_score if verdict.max_score else None
    shown = percent(share) if share is None or round(share, 2) == share else f"{int(share * 1000) / 10:g}%"
    text = f"{verdict.score:g} of {verdict.max_score:g} ({shown}), {verdict.threshold * 100:g}% to pass"
    if undecided := sum(rule.status in ("error", "pending") for rule in verdict.rules):
        text += f", {undecided} undecided"
    return text + (f": {verdict.band}" if verdict.band else "")


def number(value: float) -> str:
    """With every digit that a suite's author would write, and no exponent."""
    return f"{value:,.8f}".rstrip("0").removesuffix(".")


def is_gate(rule: RuleResult) -> bool:
    if rule.max_points or rule.penalty is not None or rule.advisory:
        return False
    return all(rating.points is None for rating in rule.ratings)  # older stored results have no `advisory`


def points(rule: RuleResult) -> str:
    parts = [f"{rule.points:g}/{rule.max_points:g}"] if rule.max_points else []
    if rule.charged or (rule.penalty is not None and not parts):
        parts.append(f"{-rule.charged:g}" if rule.charged else "0")
    return " ".join(parts) or ("gate" if is_gate(rule) else "no points")


def grouped(verdict: Verdict) -> Iterator[tuple[str | None, str, list[RuleResult]]]:
    """Each group's name, subtotal and rules. Rules in no group come first."""
    if loose := [rule for rule in verdict.rules if rule.group is None]:
        yield None, "", loose
    for name, totals in verdict.groups.items():
        yield name, f"{totals['score']:g}/{totals['maxScore']:g}", [r for r in verdict.rules if r.group == name]


def score_lines(verdict: Verdict) -> Iterator[str]:
    rows = []
    for name, subtotal, rules in grouped(verdict):
        rows += [[name, "", subtotal, ""]] if name else []
        for rule in rules:
            shown = ", ".join(f"{rating.by} {rating.level}" for rating in rule.ratings)
            shown = shown or next((place.place for place in rule.evidence if not place.note or place.line), "")
            rows.append([("  " if name else "") + rule.id[:50], rule.status, points(rule), shown])
    yield from table(["rule", "result", "points", "evidence"], rows, left=(0, 1, 3)).splitlines()
    yield one_line(f"score: {headline(verdict)}")
