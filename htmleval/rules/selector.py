"""`selector`: elements match a CSS selector."""

from htmleval.rules.base import Check, Setup, Spec
from htmleval.rules.matching import Match, build_check, check_selector


def build(spec: Spec, setup: Setup) -> Check:
    selector = check_selector(spec["selector"])
    return build_check(spec, selector, lambda tree: [Match(element) for element in tree.select(selector)])
