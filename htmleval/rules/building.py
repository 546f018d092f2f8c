"""From a rule's JSON, which has passed the schema, to a Rule."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from htmleval.errors import RuleError
from htmleval.options import parse
from htmleval.rules.base import Rule, Terms
from htmleval.rules.context import Setup
from htmleval.rules.registry import kind_class, kind_modules
from htmleval.rules.scope import check_glob
from htmleval.verdict import Json

Library = Callable[[str], Rule]

_ONLY_AT_THE_TOP = ("group", "points", "penalty", "secret", "max_findings")


def _no_library(rule_id: str) -> Rule:
    raise RuleError(f'no rule "{rule_id}" in the library.')


def build_rule(
    written: Json, setup: Setup, position: str, library: Library = _no_library, *, on_source: bool = False
) -> Rule:
    """`position` tells apart rules that have neither an id nor a text to be named after. Raises RuleError."""
    key = next(key for key in written if key in kind_modules())
    terms = parse(Terms, written)
    rule_id = terms.id or f"{key}:{written[key] if isinstance(written[key], str) else position}"
    for glob in terms.files:
        check_glob(glob)
    numbers = count(1)

    def child(inner: Json | str) -> Rule:
        place = f"{rule_id}.{next(numbers)}"
        rule = library(inner) if isinstance(inner, str) else build_rule({"id": place, **inner}, setup, place, library)
        return _fit_to_nest(rule)

    kind = parse(kind_class(key), written, {Rule: child}, setup=setup, rule_id=rule_id)
    if on_source:
        kind = kind.on_source()
    kind.validate()
    if kind.criterion:
        _check_rated(terms, has_levels=bool(kind.criterion.levels))
    if not written.get("rendered"):
        return Rule(rule_id, kind, terms, written)
    from htmleval.rules.rendering import Rendering

    return Rule(rule_id, kind, terms, written, parse(Rendering, written))


def lone_rule(written: Json) -> Rule:
    """A rule of our own making, which belongs to no suite."""
    rule = build_rule(written, Setup(Path()), "1")
    for member in rule.family():
        member.kind.validate_once()
    return rule


def _fit_to_nest(rule: Rule) -> Rule:
    if misplaced := next((name for name in _ONLY_AT_THE_TOP if getattr(rule.terms, name) is not None), None):
        key = misplaced.replace("_findings", "Findings")
        raise RuleError(f'"{key}" cannot be on a rule inside another rule. Move it to the outermost one.')
    if rule.level_points:
        raise RuleError("A rating with levels earns points, so it cannot be inside another rule. Move it out.")
    return rule


def _check_rated(terms: Terms, *, has_levels: bool) -> None:
    if has_levels and terms.points is not None:
        raise RuleError('A rating with levels takes its points from them. Remove "points".')
    if terms.per:
        raise RuleError('A rating is given once, to all its files together. Remove "per".')
