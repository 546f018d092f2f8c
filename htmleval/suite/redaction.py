"""The suite as an agent may see it: no secret rules, references or fixtures."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from htmleval.grading import Eval

if TYPE_CHECKING:
    from htmleval.suite.model import Definition


def redact(suite: "Definition") -> "Definition":
    return replace(
        suite,
        evals={name: _redact_eval(entry) for name, entry in suite.evals.items()},
        library={name: rule for name, rule in suite.library.items() if not rule.is_secret},
        source_checks=(),
        is_redacted=True,
    )


def _redact_eval(entry: Eval) -> Eval:
    rules = tuple(rule for rule in entry.rules if not rule.is_secret)
    spec = dict(entry.spec)
    if entry.shape.wants_page:
        spec["artifact"] = "html"  # a secret rule may be what decides how a reply is read
    if len(rules) < len(entry.rules):
        spec["partial"] = True
    return replace(entry, rules=rules, spec=spec, references=(), fixtures=())


def may_hold_secrets(path: Path) -> bool:
    """For a suite that does not load, whose error messages could quote a secret rule."""
    try:
        return path.is_file() and re.search(rb'"secret"\s*:', path.read_bytes().replace(b"\0", b"")) is not None
    except OSError:
        return False
