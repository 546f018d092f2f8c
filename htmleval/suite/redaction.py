"""The suite as an agent may see it: no secret rules, references or fixtures."""

import re
from dataclasses import replace
from pathlib import Path

from htmleval.grading.eval import Eval
from htmleval.suite.definition import Definition


def redact(suite: Definition) -> Definition:
    return replace(
        suite,
        evals={name: _redact_eval(eval_) for name, eval_ in suite.evals.items()},
        library={name: rule for name, rule in suite.library.items() if not rule.is_secret},
        source_checks=(),
        is_redacted=True,
    )


def _redact_eval(eval_: Eval) -> Eval:
    shown = eval_.without([rule for rule in eval_.rules if rule.is_secret])
    if left_out := eval_.left_out:
        shown = replace(shown, left_out=left_out._replace(rules=tuple(r for r in left_out.rules if not r.is_secret)))
    return replace(shown, references=(), fixtures=())


def may_hold_secrets(path: Path) -> bool:
    """For a suite that does not load, whose error messages could quote a secret rule."""
    try:
        return path.is_file() and re.search(rb"secret[\"']?\s*:", path.read_bytes().replace(b"\0", b"")) is not None
    except OSError:
        return False
