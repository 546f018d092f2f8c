"""What must stay the same for the results in one folder to belong together."""

from collections.abc import Collection, Iterable
from pathlib import Path

from htmleval.errors import UsageError
from htmleval.results.manifest import BROWSER, FileDigests, Manifest
from htmleval.results.result import Result
from htmleval.rules.settings import Settings
from htmleval.suite import Definition
from htmleval.system.scripts import SCRIPT_ENDINGS


def grader_identity(suite: Definition, settings: Settings) -> dict[str, str | None]:
    judge = settings.judge
    identity = {"suite or --match": suite.fingerprint, "judge": (judge.model or "a command") if judge else None}
    return identity | ({BROWSER: "off"} if suite.lacks_browser else {})


def check_same_job(folder: Path, before: Manifest, now: Manifest) -> None:
    """What was None may be set later, so that a judge can be added to rate pending rows."""
    if before.kind != now.kind:
        raise UsageError(f"{folder}: it holds the results of a {before.kind}. Name a new folder.")
    if before.lacks_browser != now.lacks_browser:
        then, remedy = ("without", "off") if before.lacks_browser else ("with", "required")
        raise UsageError(
            f"{folder}: these results were made {then} a browser. Pass --browser {remedy}, or name a new folder."
        )
    changed = [name for name, value in before.job.items() if value is not None and now.job.get(name) != value]
    changed += [name for name in now.job if name not in before.job]
    if now.regraded_from and now.regraded_from != before.regraded_from:
        changed.append("folder to regrade")
    if changed:
        raise changed_error(folder, " and the ".join(changed))


def check_added_judge(folder: Path, before: Manifest, now: Manifest, results: Iterable[Result]) -> None:
    """A row that has its verdict is not graded again, so its author's rating would stand in place of the judge's."""
    if before.job.get("judge") or not now.job.get("judge"):
        return
    rules = (rule for result in results if result.is_decided for rule in result.verdict.rules)
    if any(rating.by == "self" for rule in rules for rating in rule.ratings):
        raise UsageError(
            f"{folder}: these results hold authors' own ratings, which a judge outranks. Name a new folder."
        )


def checked_files(folder: Path, before: FileDigests, now: FileDigests, decided: Collection[str]) -> FileDigests:
    """The digests to store from now on. The files of an eval that has no verdict yet may change, so as to be mended.

    `decided` are the other evals.
    """
    files = dict(now)
    for eval_id in before.keys() & decided:
        old, new = before[eval_id], now.get(eval_id, {})
        if changed := [path for path in old if new.get(path) != old[path]]:
            name = "own folder" if changed[0] == "." else changed[0]
            raise changed_error(folder, f"suite's {name}")
        # Any other file that has appeared since is likely to be something that a rule writes.
        files[eval_id] = {path: new[path] for path in new if path in old or path.endswith(SCRIPT_ENDINGS)}
    return files


def changed_error(folder: Path, what: str) -> UsageError:
    return UsageError(f"{folder}: the {what} changed since these results were made. Restore it, or name a new folder.")
