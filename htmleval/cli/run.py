from pathlib import Path
from typing import Any

import click

from htmleval.cli import complain
from htmleval.cli.common import open_suite, rating_options, settings_from, suite_options, tag_option, writer
from htmleval.cli.jobs import exit_code, job_options, progress
from htmleval.engines.settings import check_url
from htmleval.errors import MAX_FILE_BYTES, UsageError
from htmleval.reports import summary
from htmleval.runs.contestants import Guards
from htmleval.runs.isolation import find_bubblewrap
from htmleval.runs.store import own_files
from htmleval.runs.trial import Plan
from htmleval.runs.trials import run_trials
from htmleval.verdict import Json

_SECONDS = click.FloatRange(0, min_open=True)
_EXISTING = click.Path(exists=True, resolve_path=True, path_type=Path)


@click.command()
@click.argument("eval_ids", metavar="[EVAL]...", nargs=-1)
@click.option("--agent", metavar="COMMAND", help="Run by the shell in a fresh workspace, with the prompt on stdin.")
@click.option("--model", metavar="NAME", help="The model at --url; with --agent, the name to record.")
@click.option("--url", metavar="URL", help="An OpenAI-compatible server. The key is $HTMLEVAL_MODEL_API_KEY.")
@click.option("--trials", type=click.IntRange(1, 100_000), default=3, show_default=True, metavar="N")
@click.option(
    "--jobs", type=click.IntRange(1, 1024), default=1, show_default=True, metavar="N", help="Trials at a time."
)
@click.option("--timeout", type=_SECONDS, default=1800, show_default=True, metavar="S", help="For the whole answer.")
@click.option("--stall", type=_SECONDS, default=900, show_default=True, metavar="S", help="With no output.")
@click.option("--max-output", type=click.IntRange(1), default=MAX_FILE_BYTES, metavar="BYTES", help="Default: 20 MB.")
@click.option("--self-check", is_flag=True, help="Give the agent the redacted suite.")
@click.option("--require-isolation", is_flag=True, help="Refuse to run without bubblewrap.")
@click.option("--allow-read", type=_EXISTING, multiple=True, metavar="PATH", help="Show this inside a hidden folder.")
@click.option("--allow-write", type=_EXISTING, multiple=True, metavar="PATH", help="Let the agent write here too.")
@tag_option
@job_options
@rating_options
@suite_options
def command(**given: Any) -> int:
    """Run an agent or a model on the prompts, several times each, and grade it."""
    agent, model, url = given["agent"], given["model"], given["url"]
    if bool(agent) == bool(url) or (url and not model):
        raise UsageError("name who answers: --agent COMMAND, or --model NAME with --url URL.")
    check_url(url, "--url")
    suite = open_suite(given["suite"], given["match"])
    evals = suite.choose(given["eval_ids"], given["tags"])
    plan = Plan(
        suite=suite,
        results=given["results"].resolve(),
        settings=settings_from(given),
        model=model or "agent",
        agent=agent,
        url=url,
        guards=Guards(given["timeout"], given["stall"], given["max_output"]),
        bubblewrap=_isolation(given["require_isolation"]) if agent else None,
        self_check=given["self_check"],
        allow_read=given["allow_read"],
        allow_write=given["allow_write"],
    )
    with writer(given["output"], [*suite.all_files, *own_files(plan.results)]) as write:
        with progress("trials", lambda: len(evals) * given["trials"]) as advance:

            def on_result(result: Json) -> None:
                cause = "" if result["rules"] else f": {result['notes'][0]}" if result["notes"] else ""
                complain(f"{result['id']}, {result['seconds']:.1f} s{cause}", result["status"])
                advance(1)

            tally = run_trials(plan, evals, given["trials"], given["jobs"], advance, on_result)
        write("".join(summary.render(given["format_name"], tally)))
    return exit_code(tally, given["min_pass_rate"])


def _isolation(required: bool) -> str | None:
    program, cause = find_bubblewrap()
    if program is None and required:
        raise UsageError(f"--require-isolation: {cause}.")
    if program is None:
        complain(
            f"{cause}, so the agent can read the suite and write anywhere. Results say isolation: none.", "warning"
        )
    return program
