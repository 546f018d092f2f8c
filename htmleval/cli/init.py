import shlex
from pathlib import Path

import click

from htmleval.authoring.starter import create
from htmleval.cli.common import write_lines
from htmleval.reports.escaping import one_line


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), default=".")
@click.option("--from", "page", type=click.Path(path_type=Path), metavar="PAGE", help="Draft an eval from a good page.")
@click.option("--kit", metavar="PACKAGE", help="Draft a suite for an installed design system, and audit it.")
def command(folder: Path, page: Path | None, kit: str | None) -> int | None:
    """Write a working starter suite. No existing file is overwritten."""
    if kit and page:
        raise click.UsageError("--kit and --from each draft a suite. Give one of them.")
    if kit:
        return _from_kit(folder, kit)
    written = [one_line(f"wrote {path}") for path in create(folder, page)]
    where = "" if folder == Path() else one_line(f" --suite {shlex.quote(str(folder))}")
    first = "write the prompt in prompts.json, drop the rules that it does not ask for, then " if page else ""
    write_lines([*written, f"\nNext: {first}run", f"  htmleval --all{where}", f"  htmleval audit{where}"], None)
    return None


def _from_kit(folder: Path, package: str) -> int:
    from htmleval.authoring import kit
    from htmleval.cli import audit, prove

    write_lines([*(one_line(f"wrote {path}") for path in kit.create(folder, package)), ""], None)
    suite = ["--suite", str(folder / "prompts.json")]
    codes = [each.command.main(suite, standalone_mode=False) or 0 for each in (prove, audit)]
    write_lines(["\nNext: add your own evals to prompts.json. They can share its rules by id."], None)
    return max(codes)
