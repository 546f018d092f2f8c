from pathlib import Path

import click

from htmleval.cli.common import open_suite, output_options, suite_options, write_lines
from htmleval.reports.catalogue import detail_lines, details
from htmleval.reports.json_lines import line


@click.command()
@click.argument("eval_id", metavar="EVAL")
@suite_options
@output_options()
def command(eval_id: str, suite: str | None, match: str | None, format_name: str, output: Path | None) -> None:
    """Show an eval's prompt, inputs and rules."""
    definition = open_suite(suite, match, redacted=True, browser="required")  # every rule, whether or not it can run
    eval_ = definition.eval(eval_id)
    shown = [line(details(definition, eval_))] if format_name == "json" else detail_lines(definition, eval_)
    write_lines(shown, output, definition.all_files)
