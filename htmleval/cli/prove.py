import os
from functools import partial
from pathlib import Path
from typing import Any

import click

from htmleval.artifact import from_path
from htmleval.cli.common import (
    grading_options,
    open_suite,
    output_options,
    report,
    settings_from,
    style_for,
    suite_options,
    tag_option,
    writer,
)
from htmleval.errors import UsageError
from htmleval.proof.expectations import prove
from htmleval.reports import FORMATS
from htmleval.runs.exhibits import exhibit
from htmleval.suite import Definition
from htmleval.verdict import Json


@click.command()
@click.option("--all", is_flag=True, expose_value=False, help="Prove the suite.")
@click.argument("eval_ids", metavar="[EVAL]...", nargs=-1)
@click.option("--strict", is_flag=True, help="Fail an eval that would be skipped.")
@tag_option
@grading_options
@suite_options
@output_options(FORMATS)
def command(
    eval_ids: tuple[str, ...],
    strict: bool,
    tags: tuple[str, ...],
    suite: str | None,
    match: str | None,
    format_name: str,
    output: Path | None,
    **grading: Any,
) -> int:
    """Prove the suite: fixtures are rejected, references are accepted, source checks hold."""
    in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
    definition = open_suite(suite, match, fallback=not in_ci)
    if (
        eval_ids
        and eval_ids[-1] not in definition.evals
        and (os.path.isdir(eval_ids[-1]) or eval_ids[-1].endswith("/"))
    ):
        eval_ids = eval_ids[:-1]  # scripts written for the RenDS grader pass a folder, which it ignored too
    evals = definition.choose(eval_ids, tags)
    settings = settings_from(grading)
    with writer(output, definition.all_files) as write:
        style = style_for(output)._replace(
            base=os.path.relpath(definition.setup.root),
            suite_file=definition.label(definition.path),
            exhibit=partial(_exhibit, definition),
        )
        code = report(prove(definition, evals, settings, strict=strict), format_name, write, style)
    if code == 0 and not definition.source_checks and not any(entry.references or entry.fixtures for entry in evals):
        raise UsageError("nothing to grade: no chosen eval has a referenceFile or a fixture. Add one.")
    return code


def _exhibit(suite: Definition, result: Json) -> Json:
    name = result["candidate"]
    return exhibit(from_path(suite.setup.root / name, suite.evals[result["eval"]].shape, name), result)
