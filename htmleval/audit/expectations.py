"""`--all`: fixtures are rejected, references are accepted, and the source checks hold."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from htmleval.artifact import Shape, from_path
from htmleval.errors import CandidateError
from htmleval.grading.eval import Eval, Fixture
from htmleval.grading.grade import grade
from htmleval.grading.scoring import worst
from htmleval.rules import Need, Rule
from htmleval.rules.settings import Settings
from htmleval.suite import Definition
from htmleval.system.process import run
from htmleval.verdict import Evidence, Expectation, Problem, Record, RuleResult, Skip, SourceCheck, Status, Verdict

_REGRESSION_SCRIPT = "regression-checks.mjs"
_REGRESSION_SECONDS = 120


def prove(suite: Definition, evals: Sequence[Eval], settings: Settings, *, strict: bool = False) -> Iterator[Record]:
    return (proof() for _, proof in proofs(suite, evals, settings, strict=strict))


def proofs(
    suite: Definition, evals: Sequence[Eval], settings: Settings, *, strict: bool = False
) -> Iterator[tuple[str, Callable[[], Record]]]:
    """Each step by name, not yet taken."""
    for eval_ in evals:
        for fixture in eval_.fixtures:
            yield (
                f"{eval_.id} rejects {suite.label(fixture.path)}",
                partial(_prove_file, suite, eval_, fixture, settings, strict),
            )
        for reference in eval_.references:
            yield (
                f"{eval_.id} accepts {suite.label(reference)}",
                partial(_prove_file, suite, eval_, reference, settings, strict),
            )
        if not eval_.references:
            yield eval_.id, partial(Skip, eval_.id, "no referenceFile", "fail" if strict else "pass")
    for path, rule in suite.source_checks:
        yield rule.id, partial(_source_check, rule, path, suite.label(path))
    script = suite.path.with_name(_REGRESSION_SCRIPT)
    if script.exists():
        yield script.name, lambda: SourceCheck(suite.label(script), _run_script(script, suite.setup.root))


def _prove_file(suite: Definition, eval_: Eval, file: Fixture | Path, settings: Settings, strict: bool) -> Record:
    """A path is a reference."""
    path = file.path if isinstance(file, Fixture) else file
    if isinstance(file, Fixture):  # a fixture that other rules reject would make each browser rule wait in vain
        names_a_browser_rule = any(Need.BROWSER in rule.needs for rule in eval_.rules if rule.id in file.breaks)
        settings = settings._replace(stop_at_failure=not names_a_browser_rule)
    try:
        verdict = grade(eval_, suite.read(eval_.shape, path, suite.label(path)), settings._replace(is_trusted=True))
    except CandidateError as error:
        return Problem(suite.label(path), str(error), eval_.id)
    outcome = _rejection(verdict, file.breaks) if isinstance(file, Fixture) else _acceptance(verdict)
    skipped: Status = "fail" if strict else "pass"
    if verdict.left_out and _is_for_the_browser(file, verdict):
        return Skip(eval_.id, f"{verdict.candidate} needs a browser", skipped)
    if outcome.status == "pending":
        return Skip(eval_.id, f"{verdict.candidate} awaits a rating", skipped)
    return outcome


def _is_for_the_browser(file: Fixture | Path, verdict: Verdict) -> bool:
    """Whether only the rules that were left out could show what the suite promises of this file."""
    if not verdict.rules:
        return True
    if not isinstance(file, Fixture):
        return False
    if not file.breaks:
        return verdict.passed
    others_fail = all(rule.status == "fail" for rule in verdict.rules if rule.id in file.breaks)
    return others_fail and not set(file.breaks).isdisjoint(verdict.left_out)


def _acceptance(verdict: Verdict) -> Expectation:
    return Expectation(verdict, "pass", verdict.status)


def _rejection(verdict: Verdict, breaks: Sequence[str]) -> Expectation:
    reverse: dict[Status, Status] = {"pass": "fail", "fail": "pass"}
    statuses = [rule.status for rule in verdict.rules if rule.id in breaks] if breaks else [verdict.status]
    status = worst([reverse.get(status, status) for status in statuses])
    holding = [rule.id for rule in verdict.rules if rule.id in breaks and rule.status == "pass"]
    reason = (
        f"this fixture must fail {', '.join(holding)}, but does not" if holding else "this fixture must be rejected"
    )
    return Expectation(verdict, "fail", status, "" if status == "pass" else reason)


def _source_check(rule: Rule, path: Path, name: str) -> Record:
    try:
        verdict = grade(Eval.of(rule.id, [rule]), from_path(path, Shape(), name))
        return SourceCheck(name, verdict.rules[0])
    except CandidateError as error:
        return Problem(name, str(error))


def _run_script(script: Path, root: Path) -> RuleResult:
    node = shutil.which("node")
    if node is None:
        return RuleResult(script.stem, "error", 0, 1, f"could not check: {script.name} needs Node.js. Install it.")
    finished = run([node, str(script)], cwd=root, timeout=_REGRESSION_SECONDS)
    if finished.ok:
        return RuleResult(script.stem, "pass", 1, 1, "it exited with 0")
    cause = f"it exited with {finished.code}" if finished.stop == "exited" else f"it ran past {_REGRESSION_SECONDS} s"
    return RuleResult(script.stem, "fail", 0, 1, cause, (Evidence(script.name, None, None, finished.tail()),))
