from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from htmleval.artifact import Artifact
from htmleval.cli import COMMANDS
from htmleval.cli.common import (
    grading_options,
    open_suite,
    output_options,
    read_candidate,
    report,
    settings_from,
    style_for,
    suite_options,
    writer,
)
from htmleval.cli.inputs import candidate_files
from htmleval.errors import CandidateError, UsageError, did_you_mean
from htmleval.grading.grade import grade
from htmleval.reports import FORMATS
from htmleval.reports.text import explanation
from htmleval.system.keys import mask
from htmleval.verdict import Problem, Record, Verdict

if TYPE_CHECKING:
    from htmleval.results.sources import CandidateSource


@click.command()
@click.argument("eval_id", metavar="EVAL")
@click.argument("candidates", metavar="CANDIDATE...", nargs=-1)
@click.option("--explain", is_flag=True, help="Show what was graded, the text a reader gets, and every rule.")
@grading_options
@suite_options
@output_options(FORMATS)
def command(
    eval_id: str,
    candidates: tuple[str, ...],
    explain: bool,
    suite: str | None,
    match: str | None,
    format_name: str,
    output: Path | None,
    **grading: Any,
) -> int:
    """Grade files, folders or - (stdin) against one eval."""
    if not candidates:
        raise UsageError(f"name a file, a folder or - to grade against {eval_id}.{did_you_mean(eval_id, COMMANDS)}")
    if candidates.count("-") > 1:
        raise UsageError("stdin can be read only once. Give - once.")
    definition = open_suite(suite, match)
    eval_ = definition.eval(eval_id)
    settings = settings_from(grading)._replace(explain=explain)
    style = style_for(output, explain=explain)
    inputs = chain(candidate_files(candidates, output), definition.all_files, [grading["reviews"] or ""])
    with writer(output, inputs) as write:
        latest: list[Artifact] = []

        def latest_source(verdict: Verdict) -> CandidateSource:
            from htmleval.results.sources import source_of

            return source_of(latest[0], verdict)

        def records() -> Iterator[Record]:
            for candidate in candidates:
                try:
                    artifact = read_candidate(definition, candidate, eval_.shape)
                    latest[:] = [artifact]
                    if explain and format_name == "text":
                        write(mask("".join(line + "\n" for line in explanation(artifact))))
                    yield grade(eval_, artifact, settings)
                except CandidateError as error:
                    yield Problem(candidate, str(error), eval_.id)

        return report(records(), format_name, write, style._replace(source_of=latest_source))
