from collections.abc import Sequence
from pathlib import Path

import click

from htmleval.artifact.folder import file_digest
from htmleval.cli import complain
from htmleval.cli.common import output_options, suite_options, writer
from htmleval.cli.jobs import gate_option, is_below
from htmleval.errors import UsageError
from htmleval.reports import summary
from htmleval.results.combined import Combined
from htmleval.results.comparison import compare
from htmleval.results.findings import findings_of
from htmleval.results.folder import ResultsFolder, own_files


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--baseline", type=click.Path(path_type=Path), metavar="DIR", help="Earlier results to compare with.")
@click.option("--fail-on-regression", is_flag=True, help="Exit 1 if any row passed in the baseline and fails now.")
@click.option("--fail-on-drop", is_flag=True, help="Exit 1 if the pass rate fell by more than chance explains.")
@click.option(
    "--k",
    "ks",
    type=click.IntRange(1, 10_000),
    multiple=True,
    metavar="K",
    help="The number of tries in pass@k. Repeatable.",
)
@gate_option
@output_options(("text", "json", "markdown", "html"))
@suite_options
def command(
    folders: tuple[Path, ...],
    baseline: Path | None,
    fail_on_regression: bool,
    fail_on_drop: bool,
    ks: tuple[int, ...],
    min_pass_rate: float | None,
    format_name: str,
    output: Path | None,
    **_unused: object,  # a results folder stands alone, but scripts pass the common options to every command
) -> int:
    """Summarise batches and runs, and rank their models."""
    if (fail_on_regression or fail_on_drop) and baseline is None:
        raise UsageError("there is nothing to compare with. Add --baseline DIR.")
    results, before = Combined(folders), Combined([baseline]) if baseline else None
    comparison = compare(results, before) if before else None
    findings = findings_of(results.rows(), comparison)
    tally = findings.tally
    tally.caveats += results.caveats()
    inputs = [file for folder in (*folders, baseline) if folder for file in own_files(folder)]
    if output and output.is_file() and _was_graded(output, [*results.folders, *(before.folders if before else ())]):
        inputs.append(output)
    with writer(output, inputs) as write:
        if format_name == "html":
            from htmleval.reports.html import results_page

            for piece in results_page(results, before, findings, ks, output.parent if output else Path()):
                write(piece)
        else:
            write("".join(summary.render_findings(format_name, findings, ks)))
    if comparison and (
        (fail_on_regression and comparison.regressions) or (fail_on_drop and comparison.interval[1] < 0)
    ):
        complain(f"against the baseline, regressions: {comparison.regressions}, fixes: {comparison.fixes}", "failed")
        return 1
    if is_below(tally, min_pass_rate):
        return 1
    # A gate must not open on results that are incomplete.
    is_gate = fail_on_regression or fail_on_drop or min_pass_rate is not None
    return 3 if is_gate and (tally.total.errors or tally.caveats or (comparison and comparison.lost)) else 0


def _was_graded(file: Path, folders: Sequence[ResultsFolder]) -> bool:
    """Whether it is a batch's input, or a file of one of its candidates. Results hold only the ends of their paths."""
    place, digest = file.resolve(), file_digest(file)
    batches = [folder for folder in folders if folder.manifest.kind == "batch"]
    named = (Path(row.verdict.candidate) for batch in batches for row in batch.results() if row.sha256)
    ends = (tuple(part for part in path.parts if part != "..") for path in named)
    is_a_candidates = any(up.parts[-len(end) :] == end for end in ends for up in (place, *place.parents))
    return is_a_candidates or any(batch.manifest.job.get("input") == digest for batch in batches)
