"""Which of an artifact's files a rule reads."""

from dataclasses import replace

from htmleval.artifact import Artifact
from htmleval.errors import RuleError
from htmleval.rules.base import Rule
from htmleval.system import globs


def scoped(rule: Rule, artifact: Artifact) -> Artifact:
    """A rule's own `files` replace those that it would inherit."""
    if rule.terms.changed and artifact.changed is not None:
        artifact = replace(artifact, only_changed=True, scope=[n for n in artifact.scope if n in artifact.changed])
    return artifact.narrowed(artifact.matching(rule.terms.files)) if rule.terms.files else artifact


def check_glob(glob: str) -> None:
    try:
        globs.check(glob)
    except ValueError as error:
        raise RuleError(str(error)) from None
