from pathlib import Path

import click

from htmleval.cli.common import open_suite, output_options, suite_options, tag_option, write_lines
from htmleval.reports.catalogue import dataset_row, listing_lines
from htmleval.reports.json_lines import line


@click.command()
@tag_option
@suite_options
@output_options()
def command(tags: tuple[str, ...], suite: str | None, match: str | None, format_name: str, output: Path | None) -> None:
    """List the evals. As JSON, each is a dataset row."""
    definition = open_suite(suite, match, redacted=True)
    evals = definition.choose(tags=tags)
    rows = (line(dataset_row(definition, eval_)) for eval_ in evals)
    write_lines(rows if format_name == "json" else listing_lines(evals), output, definition.all_files)
