from functools import partial
from pathlib import Path

import click

from htmleval.authoring.checklist import read_checklist, tick
from htmleval.cli.common import (
    EXIT_CODES,
    isolation_options,
    open_suite,
    output_options,
    read_candidate,
    style_for,
    suite_options,
    writer,
)
from htmleval.cli.inputs import candidate_files
from htmleval.grading.scoring import worst
from htmleval.reports.checklist import text_lines
from htmleval.reports.json_lines import line


@click.command()
@click.argument("candidate")
@isolation_options
@suite_options
@output_options()
def command(candidate: str, suite: str | None, match: str | None, format_name: str, output: Path | None) -> int:
    """Tick the checklist's items that rules can decide, and list the rest."""
    definition = open_suite(suite, match, redacted=True)
    style = style_for(output)
    with writer(
        output, [*candidate_files([candidate], output), *definition.all_files, definition.checklist_path]
    ) as write:
        items = tick(definition, read_checklist(definition), partial(read_candidate, definition, candidate))
        if format_name == "json":
            write("".join(line(item.to_dict()) for item in items))
        else:
            write("\n".join(text_lines(items, style)) + "\n")
    return EXIT_CODES[worst([item.result.status for item in items if item.result])]
