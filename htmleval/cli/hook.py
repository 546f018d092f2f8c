import click

from htmleval.cli.common import fetch_option, isolation_options, open_suite, suite_options, writer
from htmleval.integrations.hook import read_event, respond
from htmleval.reports.json_lines import line


@click.command()
@click.argument("eval_id", metavar="EVAL")
@click.argument("candidate")
@fetch_option
@isolation_options
@suite_options
def command(eval_id: str, candidate: str, suite: str | None, match: str | None) -> None:
    """A Stop hook that sends an agent back while its work fails. It always exits 0."""
    event = read_event()
    with writer(None) as write:
        if response := respond(open_suite(suite, match, fallback=False, redacted=True), eval_id, candidate, event):
            write(line(response))
