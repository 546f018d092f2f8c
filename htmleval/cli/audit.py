from concurrent.futures import BrokenExecutor
from pathlib import Path

import click

from htmleval.audit.auditor import audit_eval
from htmleval.audit.findings import coverage, mutation_score, save
from htmleval.cli import complain
from htmleval.cli.common import (
    Share,
    fetch_option,
    isolation_options,
    open_suite,
    output_options,
    style_for,
    suite_options,
    tag_option,
    writer,
)
from htmleval.cli.jobs import progress
from htmleval.errors import UsageError
from htmleval.reports.audit import json_lines, text_lines
from htmleval.system.workers import local_workers


@click.command()
@click.argument("eval_ids", metavar="[EVAL]...", nargs=-1)
@click.option(
    "--save", "folder", type=click.Path(path_type=Path), metavar="DIR", help="Save the answer behind each finding."
)
@click.option("--min-coverage", type=Share(), help="Fail below this coverage, such as 90%.")
@click.option("--min-mutation-score", type=Share(), help="Fail if a smaller share of the mutants is killed.")
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="Processes to use. Default: one a core.")
@tag_option
@fetch_option
@isolation_options
@suite_options
@output_options()
def command(
    eval_ids: tuple[str, ...],
    folder: Path | None,
    min_coverage: float | None,
    min_mutation_score: float | None,
    jobs: int | None,
    tags: tuple[str, ...],
    suite: str | None,
    match: str | None,
    format_name: str,
    output: Path | None,
) -> int:
    """Find a suite's holes, its brittle rules and the faults that it misses."""
    definition = open_suite(suite, match)
    style = style_for(output)
    with writer(output, definition.all_files) as write:
        evals = definition.choose(eval_ids, tags)
        try:
            with local_workers(jobs) as workers:
                audits = [audit_eval(definition, eval_, workers, progress) for eval_ in evals]
        except BrokenExecutor:
            raise UsageError("a worker died, perhaps for want of memory. Run the audit again with --jobs 1.") from None
        for audit in audits if folder else ():
            save(audit, folder or Path())
        write("".join(json_lines(audits)) if format_name == "json" else "\n".join(text_lines(audits, style)) + "\n")
    shortfalls = [
        _is_below("coverage", coverage(audits), min_coverage),
        _is_below("the mutation score", mutation_score(audits), min_mutation_score),
    ]
    if any(shortfalls):
        return 1
    if any(audit.count("hole") or audit.count("brittle") or audit.rejects_reference for audit in audits):
        return 1
    return 3 if any(audit.undecided for audit in audits) else 0


def _is_below(name: str, share: float | None, minimum: float | None) -> bool:
    """Where there is nothing to take a share of, no minimum above zero is met."""
    if minimum is None or (share or 0) >= minimum:
        return False
    complain(f"{name} is {share or 0:.1%}, below the minimum of {minimum:.1%}", "failed")
    return True
