import os
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import click

from htmleval.audit.expectations import prove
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
from htmleval.cli.inputs import candidate_files
from htmleval.errors import UsageError
from htmleval.reports import FORMATS
from htmleval.results.sources import CandidateSource, source_of
from htmleval.suite import Definition
from htmleval.verdict import Verdict


@click.command()
@click.option("--all", is_flag=True, expose_value=False, help="Check that fixtures fail and references pass.")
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
    evals = definition.choose(eval_ids, tags)
    settings = settings_from(grading)
    style = style_for(output)._replace(
        base=os.path.relpath(definition.setup.root),
        suite_file=definition.label(definition.path),
        source_of=partial(_source_of, definition),
    )
    inputs = chain(definition.all_files, candidate_files(definition.examples, output), [grading["reviews"] or ""])
    with writer(output, inputs) as write:
        code = report(prove(definition, evals, settings, strict=strict), format_name, write, style)
    if code == 0 and not definition.source_checks and not any(eval_.references or eval_.fixtures for eval_ in evals):
        raise UsageError("nothing to grade: no chosen eval has a referenceFile or a fixture. Add one.")
    return code


def _source_of(suite: Definition, verdict: Verdict) -> CandidateSource:
    name = verdict.candidate
    return source_of(suite.read(suite.evals[verdict.eval].shape, suite.setup.root / name, name), verdict)
