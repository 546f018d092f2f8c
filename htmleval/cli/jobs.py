"""What `batch`, `run` and `report` share: options, progress and the exit code."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from htmleval.cli import complain
from htmleval.cli.common import Share, options, output_options
from htmleval.results.tally import Tally
from htmleval.rules.settings import Settings
from htmleval.suite import Definition

_SECONDS_BETWEEN_LINES = 5

gate_option = click.option("--min-pass-rate", type=Share(), help="Exit 1 below this pass rate, such as 90%.")
job_options = options(
    click.option(
        "--results",
        type=click.Path(path_type=Path),
        metavar="DIR",
        required=True,
        help="The folder for the results. Name it again to resume.",
    ),
    gate_option,
    output_options(("text", "json", "markdown")),
)


@contextlib.contextmanager
def progress(unit: str, count: Callable[[], int]) -> Iterator[Callable[[int], object]]:
    """A bar on a terminal; elsewhere a line now and then. `count` is called only for the bar."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        # No refresh thread, since workers are forked from this process.
        with Progress(
            *columns, console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
        ) as bar:
            task = bar.add_task(unit, total=count())
            yield lambda done: bar.update(task, advance=done, refresh=True)
        return
    total, last_line = 0, time.monotonic()

    def advance(done: int) -> None:
        nonlocal total, last_line
        total += done
        if time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            complain(f"{total:,} {unit} done", "progress")

    yield advance


def warn_if_partial(suite: Definition) -> None:
    """A pass rate without the browser's rules is a weaker claim than it looks."""
    if note := next((eval_.left_out.note for eval_ in suite.evals.values() if eval_.left_out), None):
        complain(note, "warning")


def job_files(output: Path | None, settings: Settings) -> list[Path]:
    """Those that change from one sitting of a job to the next, and so are no part of a suite that they lie in."""
    return [path for path in (output, settings.screenshots, settings.reviews and settings.reviews.path) if path]


def is_below(tally: Tally, min_pass_rate: float | None) -> bool:
    rate = tally.total.rate
    if min_pass_rate is None or rate is None or rate >= min_pass_rate:
        return False
    complain(f"the pass rate is {rate:.1%}, below the minimum of {min_pass_rate:.1%}", "failed")
    return True


def exit_code(tally: Tally, min_pass_rate: float | None) -> int:
    """Rejections alone do not fail a job."""
    if tally.bad_rows:
        complain(f"bad rows, which were not graded: {tally.bad_rows:,}")
        return 2
    return 1 if is_below(tally, min_pass_rate) else 3 if tally.total.errors else 0
