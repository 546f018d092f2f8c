import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from htmleval.cli import complain
from htmleval.cli.common import grading_options, open_suite, settings_from, suite_options, tag_option, writer
from htmleval.cli.jobs import exit_code, job_files, job_options, progress, warn_if_partial
from htmleval.errors import UsageError
from htmleval.grading.eval import Eval
from htmleval.judge.settings import check_url
from htmleval.limits import MAX_FILE_BYTES
from htmleval.reports import summary
from htmleval.results.folder import own_files
from htmleval.results.result import Result
from htmleval.rules import Need
from htmleval.suite import Definition
from htmleval.system import watchdog
from htmleval.system.isolation import HOW_TO_DO_WITHOUT, Isolation, chosen_isolation
from htmleval.system.posix import require_posix
from htmleval.system.sandbox import find_bubblewrap, real
from htmleval.trials.plan import Guards, Outages, Plan
from htmleval.trials.regrading import open_run, regrade
from htmleval.trials.run import NO_TOOLSET, Progress, run_trials

_SECONDS = click.FloatRange(0, min_open=True)
_SET_BY_HTMLEVAL = ("model", "messages", "stream")


@click.command()
@click.argument("eval_ids", metavar="[EVAL]...", nargs=-1)
@click.option("--agent", metavar="COMMAND", help="Run by the shell in a fresh workspace, with the prompt on stdin.")
@click.option("--model", metavar="NAME", help="The model at --url; with --agent, the name to record.")
@click.option("--url", metavar="URL", help="An OpenAI-compatible server. The key is $HTMLEVAL_MODEL_API_KEY.")
@click.option(
    "--param",
    "parameters",
    multiple=True,
    metavar="NAME=VALUE",
    help="A parameter of the request to --url. Repeatable.",
)
@click.option("--system-prompt", metavar="TEXT", help="The system prompt for the model at --url.")
@click.option("--regrade", type=click.Path(path_type=Path), metavar="DIR", help="Grade that run's answers again.")
@click.option("--toolset", metavar=f"NAME|{NO_TOOLSET}", help="Give every eval this toolset, not its own.")
@click.option("--label", metavar="TEXT", help="The experiment's name in results. Default: that of --toolset.")
@click.option("--trials", type=click.IntRange(1, 100_000), metavar="N", help="Default: the suite's, else 3.")
@click.option(
    "--jobs", type=click.IntRange(1, 1024), default=1, show_default=True, metavar="N", help="Trials at a time."
)
@click.option(
    "--timeout", type=_SECONDS, default=1800, show_default=True, metavar="S", help="Seconds that one answer may take."
)
@click.option(
    "--stall",
    type=_SECONDS,
    default=900,
    show_default=True,
    metavar="S",
    help="Seconds that the agent may print nothing.",
)
@click.option(
    "--max-output",
    type=click.IntRange(1),
    default=MAX_FILE_BYTES,
    metavar="BYTES",
    help="The most that the agent may print. Default: 20 MB.",
)
@click.option(
    "--outage-code",
    type=click.IntRange(1, 255),
    multiple=True,
    metavar="N",
    help="An exit code of the agent that means an outage, not a failure.",
)
@click.option("--outage-pattern", multiple=True, metavar="REGEX", help="Output of the agent that means an outage.")
@click.option("--self-check", is_flag=True, help="Let the agent grade its own work, without the secret rules.")
@tag_option
@job_options
@grading_options
@suite_options
def command(**given: Any) -> int:
    """Run an agent or a model on the prompts, several times each, and grade it."""
    require_posix("run")
    _check_who_answers(given)
    suite = open_suite(given["suite"], given["match"])
    evals = suite.choose(given["eval_ids"], given["tags"])
    warn_if_partial(suite)
    plan = _plan(given, suite, evals)
    old = open_run(given["regrade"], plan.results) if given["regrade"] else None
    trials = (old.manifest.trials or 0) if old else given["trials"] or suite.options.trials
    stop_reasons = []
    inputs = [*suite.all_files, *own_files(plan.results), *own_files(old.path if old else plan.results)]
    inputs += filter(None, [given["reviews"]])
    with writer(given["output"], inputs) as write:
        with watchdog.started(), progress("trials", lambda: len(evals) * trials) as advance:

            def on_result(result: Result) -> None:
                stop_reasons.append(result.trial and result.trial.stop_reason)
                complain(_progress_line(result), result.verdict.status)
                advance(1)

            if old:
                tally = regrade(old, plan, evals, given["jobs"], Progress(advance, on_result), _warn)
            else:
                tally = run_trials(plan, evals, trials, given["jobs"], Progress(advance, on_result))
        write("".join(summary.render(given["format_name"], tally)))
    if len(stop_reasons) > 1 and set(stop_reasons) == {"crashed"}:
        _warn(
            f"all {len(stop_reasons)} trials crashed, and count as failures. If their transcripts show an outage or "
            "a missing login, name it with --outage-code or --outage-pattern, and run into a new folder."
        )
    return exit_code(tally, given["min_pass_rate"])


def _warn(message: str) -> None:
    complain(message, "warning")


def _check_who_answers(given: Mapping[str, Any]) -> None:
    agent, model, url = given["agent"], given["model"], given["url"]
    if given["regrade"]:
        if agent or model or url or given["toolset"]:
            raise UsageError("--regrade asks no agent or model. Leave out --agent, --model, --url and --toolset.")
    elif bool(agent) == bool(url) or (url and not model):
        raise UsageError("name who answers: --agent COMMAND, or --model NAME with --url URL.")
    if (given["parameters"] or given["system_prompt"]) and not url:
        raise UsageError("--param and --system-prompt go with --url. Give an agent its settings in its command.")
    if url and (given["outage_code"] or given["outage_pattern"]):
        raise UsageError("--outage-code and --outage-pattern go with --agent. A server's errors are known as such.")
    check_url(url, "--url")


def _plan(given: Mapping[str, Any], suite: Definition, evals: Sequence[Eval]) -> Plan:
    settings, toolset, isolation = settings_from(given), given["toolset"], chosen_isolation()
    runs_untrusted_code = given["agent"] or any(Need.SHELL in eval_.needs or eval_.app for eval_ in evals)
    return Plan(
        suite=suite,
        results=given["results"].resolve(),
        settings=settings,
        model=given["model"] or "agent",
        agent=given["agent"],
        url=given["url"],
        guards=Guards(given["timeout"], given["stall"], given["max_output"]),
        bubblewrap=_sandbox(isolation) if runs_untrusted_code else None,
        self_check=given["self_check"],
        allow_read=real(isolation.allow_read),
        allow_write=real(isolation.allow_write),
        parameters=dict(map(_parameter, given["parameters"])),
        system_prompt=given["system_prompt"] or None,
        outages=Outages(given["outage_code"], [_pattern(text) for text in given["outage_pattern"]]),
        toolset=toolset,
        label=given["label"] or ("no toolset" if toolset == NO_TOOLSET else toolset),
        job_files=job_files(given["output"], settings),
    )


def _parameter(text: str) -> tuple[str, Any]:
    """The value is JSON, or else text."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not name or not equals:
        raise UsageError(f"--param {text}: write it as NAME=VALUE, such as temperature=0.7.")
    if name in _SET_BY_HTMLEVAL:
        raise UsageError(f'--param cannot set "{name}", which htmleval does. Leave it out.')
    try:
        return name, json.loads(value)
    except ValueError:
        if value.startswith(("{", "[")):
            raise UsageError(f"--param {name}: its value is not valid JSON. Put it in single quotes.") from None
        return name, value


def _pattern(text: str) -> re.Pattern[str]:
    try:
        pattern = re.compile(text, re.MULTILINE)
    except re.error as error:
        raise UsageError(f"--outage-pattern {text}: {error}. Write a regular expression.") from None
    if pattern.search(""):
        raise UsageError(f'--outage-pattern "{text}" matches empty output too. Name the words of the outage.')
    return pattern


def _progress_line(result: Result) -> str:
    verdict, seconds = result.verdict, result.trial.seconds if result.trial else 0
    cause = f": {verdict.notes[0]}" if verdict.notes and not verdict.rules else ""
    return f"{result.id}, {seconds:.1f} s{cause}"


def _sandbox(isolation: Isolation) -> str | None:
    if isolation.is_off:
        _warn("isolation is off, so an answer can read the suite and write anywhere. Results say isolation: none.")
        return None
    program, cause = find_bubblewrap()
    if program is None:
        raise UsageError(f"agents and their code need a sandbox, and {cause}. {HOW_TO_DO_WITHOUT}.")
    return program
