import shlex
from pathlib import Path

import click

from htmleval.authoring.starter import create
from htmleval.cli.common import write_lines
from htmleval.reports.escaping import one_line


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), default=".")
@click.option("--from", "page", type=click.Path(path_type=Path), metavar="PAGE", help="Draft an eval from a good page.")
def command(folder: Path, page: Path | None) -> None:
    """Write a working starter suite. No existing file is overwritten."""
    written = [one_line(f"wrote {path}") for path in create(folder, page)]
    where = "" if folder == Path() else one_line(f" --suite {shlex.quote(str(folder))}")
    first = "write the prompt in prompts.json, drop the rules that it does not ask for, then " if page else ""
    write_lines([*written, f"\nNext: {first}run", f"  htmleval --all{where}", f"  htmleval audit{where}"], None)
