"""Running a rule on the files that it reads."""

from htmleval.apps.failure import AppFailure
from htmleval.artifact import Artifact
from htmleval.errors import CheckError
from htmleval.rules.base import Rule, trees
from htmleval.rules.context import Context
from htmleval.rules.outcome import Outcome, all_of, any_of
from htmleval.rules.scope import scoped
from htmleval.rules.scripted import note_if_scripted

_NO_TEXT = Outcome("unmatched", "there is no text file to read")


def evaluate(rule: Rule, artifact: Artifact, context: Context) -> Outcome:
    terms = rule.terms
    if not (terms.files or terms.changed or terms.per):
        return _run(rule, artifact, context)
    if terms.changed and artifact.is_folder and artifact.changed is None:
        return Outcome("error", "could not check: only a trial knows what was changed in a workspace from git")
    artifact = scoped(rule, artifact)
    if terms.files and not artifact.scope:
        which = "added or changed file" if artifact.only_changed else "file"
        return Outcome("unmatched", f"no {which} matches {' or '.join(terms.files)}")
    return _file_by_file(rule, artifact, context) if terms.per else _run(rule, artifact, context)


def _file_by_file(rule: Rule, artifact: Artifact, context: Context) -> Outcome:
    outcomes = []
    for name in artifact.scope:
        outcome = _run(rule, artifact.narrowed([name]), context, skip_binary=True)
        if outcome is not _NO_TEXT:
            outcomes.append(outcome.reworded(f"{name}: "))
    combine = all_of if rule.terms.per == "everyFile" else any_of
    return combine(outcomes or [_NO_TEXT])


def _run(rule: Rule, artifact: Artifact, context: Context, *, skip_binary: bool = False) -> Outcome:
    try:
        if skip_binary and not artifact.documents:
            return _NO_TEXT
        if rule.rendering:
            return rule.rendering.check(rule.kind, artifact, context)
        outcome = _nothing_to_read(rule, artifact) or rule.kind.check(artifact, context)
        if rule.kind.reads == "pages":
            note_if_scripted(artifact, context, has_failed=outcome.status != "pass")
        return outcome
    except AppFailure as failure:
        return Outcome("unmatched", str(failure), failure.evidence)
    except CheckError as error:
        return Outcome("error", f"could not check: {error}")


def _nothing_to_read(rule: Rule, artifact: Artifact) -> Outcome | None:
    reads = rule.kind.reads
    if reads == "nothing" or (reads == "any file" and artifact.scope):
        return None
    if not artifact.documents:
        return _NO_TEXT
    if reads == "pages" and artifact.documents[0].kind != "page" and not any(trees(artifact)):
        return Outcome("unmatched", f"there is no page to look in, only code; wanted: {rule.wants}")
    return None
