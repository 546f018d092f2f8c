"""Rules: the interface of a kind, and building and running a rule. The kinds themselves are in `kinds/`."""

from htmleval.rules.base import Clues, Kind, Need, Rule, Rules, trees
from htmleval.rules.building import build_rule, lone_rule
from htmleval.rules.context import Context, Setup
from htmleval.rules.evaluation import evaluate
from htmleval.rules.outcome import Outcome, all_of, any_of, failed, passed

__all__ = [
    "Clues",
    "Context",
    "Kind",
    "Need",
    "Outcome",
    "Rule",
    "Rules",
    "Setup",
    "all_of",
    "any_of",
    "build_rule",
    "evaluate",
    "failed",
    "lone_rule",
    "passed",
    "trees",
]
