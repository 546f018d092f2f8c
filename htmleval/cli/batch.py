from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

from htmleval.batch.executors import choose_workers
from htmleval.batch.job import Progress, run_batch
from htmleval.batch.rows import Row, read_rows
from htmleval.cli import complain
from htmleval.cli.common import grading_options, open_suite, settings_from, suite_options, writer
from htmleval.cli.inputs import candidate_files, holds
from htmleval.cli.jobs import exit_code, job_files, job_options, progress, warn_if_partial
from htmleval.reports import summary
from htmleval.reports.json_lines import line
from htmleval.results.folder import own_files
from htmleval.system import watchdog
from htmleval.system.posix import require_posix
from htmleval.verdict import Problem


@click.command()
@click.argument("source", metavar="INPUT", type=click.Path(path_type=Path))
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="Processes to use. Default: one a core.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster instead.")
@job_options
@grading_options
@suite_options
def command(
    source: Path,
    jobs: int | None,
    scheduler: str | None,
    results: Path,
    min_pass_rate: float | None,
    suite: str | None,
    match: str | None,
    format_name: str,
    output: Path | None,
    **grading: Any,
) -> int:
    """Grade saved outputs: JSON Lines, CSV or a folder."""
    require_posix("batch")
    definition, settings = open_suite(suite, match), settings_from(grading)
    warn_if_partial(definition)

    def count() -> int:
        return (
            sum(1 for _ in read_rows(source, definition.evals, results)) if source.is_file() or source.is_dir() else 0
        )

    def inputs() -> Iterator[str | Path]:
        # The results folder may lie in the input, and is no part of it.
        is_apart = output and source.resolve() in results.resolve().parents and holds(results, output)
        yield from () if is_apart else [source]
        yield from (*definition.all_files, *own_files(results), grading["reviews"] or "")
        rows = read_rows(source, definition.evals, results) if source.is_file() else ()
        yield from candidate_files((row.path for row in rows if isinstance(row, Row) and row.path), output)

    with writer(output, inputs()) as write:

        def problem(found: Problem) -> None:
            complain(found.message)
            if format_name == "json":
                write(line(found.to_dict()))

        with watchdog.started(), progress("rows", count) as advance:
            start = partial(choose_workers, jobs, scheduler)
            tally = run_batch(
                definition, source, results, settings, start, Progress(advance, problem), job_files(output, settings)
            )
        write("".join(summary.render(format_name, tally)))
    return exit_code(tally, min_pass_rate)
