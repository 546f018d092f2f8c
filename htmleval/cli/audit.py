from pathlib import Path

import click

from htmleval.cli import complain
from htmleval.cli.common import Share, open_suite, output_options, style_for, suite_options, tag_option, writer
from htmleval.proof.audit import audit_eval, coverage, save
from htmleval.reports.audit import json_lines, text_lines


@click.command()
@click.argument("eval_ids", metavar="[EVAL]...", nargs=-1)
@click.option("--save", "folder", type=click.Path(path_type=Path), metavar="DIR", help="Write the reproducing files.")
@click.option("--min-coverage", type=Share(), help="Fail below this coverage, such as 90%.")
@tag_option
@suite_options
@output_options()
def command(
    eval_ids: tuple[str, ...],
    folder: Path | None,
    min_coverage: float | None,
    tags: tuple[str, ...],
    suite: str | None,
    match: str | None,
    format_name: str,
    output: Path | None,
) -> int:
    """Find a suite's holes, brittle rules and unguarded parts."""
    definition = open_suite(suite, match)
    with writer(output, definition.all_files) as write:
        audits = [audit_eval(definition, entry) for entry in definition.choose(eval_ids, tags)]
        for audit in audits if folder else ():
            save(audit, folder or Path())
        write(
            "".join(json_lines(audits))
            if format_name == "json"
            else "\n".join(text_lines(audits, style_for(output))) + "\n"
        )
    share = coverage(audits) or 0
    if min_coverage is not None and share < min_coverage:
        complain(f"coverage is {share:.1%}, below the minimum of {min_coverage:.1%}", "failed")
        return 1
    if any(audit.count("hole") or audit.count("brittle") or audit.rejects_reference for audit in audits):
        return 1
    return 3 if any(audit.undecided for audit in audits) else 0
