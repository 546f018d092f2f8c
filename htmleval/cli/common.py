"""Options and wiring that the commands share."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from htmleval.artifact import Artifact, Shape, from_text
from htmleval.artifact.decoding import decode, read_stream
from htmleval.cli import complain, stdout
from htmleval.cli.inputs import holds
from htmleval.errors import RESERVED_WORDS, SuiteError, UsageError
from htmleval.judge.settings import choose_judge
from htmleval.reports import Style, render
from htmleval.results.masking import masked
from htmleval.rules.settings import Settings
from htmleval.suite import Definition, read_suite
from htmleval.suite.browser_mode import BROWSER_VARIABLE
from htmleval.suite.finding import builtin_path, find_suite
from htmleval.suite.loading import read_redacted
from htmleval.system.isolation import ISOLATION_VARIABLE, READ_VARIABLE, WRITE_VARIABLE, chosen_isolation, paths_in
from htmleval.system.keys import masker
from htmleval.verdict import Problem, Record

type Decorator = Callable[[Any], Any]
EXIT_CODES = {"pass": 0, "fail": 1, "problem": 2, "error": 3, "pending": 3}

tag_option = click.option("--tag", "tags", multiple=True, metavar="TAG", help="Only evals with this tag. Repeatable.")


def options(*decorators: Decorator) -> Decorator:
    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def _set_browser_mode(context: click.Context, _option: click.Parameter, mode: str | None) -> None:
    """Through the variable, so that the MCP server's reloads hear of it too."""
    if mode:
        context.with_resource(_variable_set(BROWSER_VARIABLE, mode))


@contextlib.contextmanager
def _variable_set(name: str, value: str) -> Iterator[None]:
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        del os.environ[name]
        os.environ.update({} if before is None else {name: before})


suite_options = options(
    click.option("--suite", metavar="PATH|builtin", help="Default: $HTMLEVAL_SUITE, else the nearest prompts.json."),
    click.option(
        "--match", type=click.Choice(["dom", "source"]), help="source: expectedText and the like match the raw file."
    ),
    click.option(
        "--browser",
        type=click.Choice(["required", "auto", "off"]),
        expose_value=False,
        callback=_set_browser_mode,
        help="required: run browser rules. auto: leave them out if there is no browser. off: always leave them out.",
    ),
)


def _allow_fetching(context: click.Context, _option: click.Parameter, is_given: bool) -> None:
    """Through the variable, so that workers and an agent's self-check hear of it too."""
    if is_given:
        from htmleval.npm.store import FETCH_VARIABLE

        context.with_resource(_variable_set(FETCH_VARIABLE, "1"))


fetch_option = click.option(
    "--fetch",
    is_flag=True,
    expose_value=False,
    callback=_allow_fetching,
    help="Download the npm packages that pages need and the cache lacks.",
)


def _set_isolation(context: click.Context, _option: click.Parameter, is_required: bool | None) -> None:
    if is_required is not None:
        context.with_resource(_variable_set(ISOLATION_VARIABLE, "required" if is_required else "off"))
    chosen_isolation()  # which refuses a misspelt variable


def _allowing(flag: str, variable: str, purpose: str) -> Decorator:
    def allow(context: click.Context, _option: click.Parameter, paths: Sequence[Path]) -> None:
        if unfit := [path for path in paths if os.pathsep in str(path)]:
            raise click.BadParameter(f'{unfit[0]} has a "{os.pathsep}" in its name. Name a link to it.')
        if paths:
            context.with_resource(
                _variable_set(variable, os.pathsep.join(map(str, [*paths_in(variable), *map(Path.absolute, paths)])))
            )

    existing = click.Path(exists=True, path_type=Path)
    help_text = f"Let an answer's code, or an agent, {purpose}. Repeatable."
    return click.option(
        flag, type=existing, multiple=True, metavar="PATH", expose_value=False, callback=allow, help=help_text
    )


isolation_options = options(
    click.option(
        "--require-isolation/--no-isolation",
        default=None,
        expose_value=False,
        callback=_set_isolation,
        help="Whether an answer's code, or an agent, runs in a sandbox. It does by default.",
    ),
    _allowing("--allow-read", READ_VARIABLE, "read this"),
    _allowing("--allow-write", WRITE_VARIABLE, "write here"),
)
rating_options = options(
    click.option("--judge-url", metavar="URL", help="An OpenAI-compatible server for rated rules."),
    click.option("--judge-model", metavar="NAME", help="The judge's model. The key is $HTMLEVAL_JUDGE_API_KEY."),
    click.option(
        "--judge-command", metavar="COMMAND", help="A judge that reads the prompt on stdin and prints its reply."
    ),
    click.option(
        "--judge-timeout",
        type=click.FloatRange(0, min_open=True),
        metavar="S",
        help="Seconds for each try at the judge. Default: 120.",
    ),
    click.option(
        "--judge-max-chars",
        type=click.IntRange(1),
        metavar="N",
        help="The most characters to send to the judge. Default: 200000.",
    ),
    click.option("--no-judge-cache", is_flag=True, help="Neither reuse nor keep the judge's replies."),
    click.option("--reviews", type=click.Path(path_type=Path), metavar="FILE", help="Ratings from htmleval review."),
)
grading_options = options(
    rating_options,
    fetch_option,
    isolation_options,
    click.option(
        "--screenshots",
        type=click.Path(path_type=Path, file_okay=False),
        metavar="DIR",
        help="Save pictures of the pages that browser rules open.",
    ),
)


def settings_from(given: Mapping[str, Any]) -> Settings:
    """From the values of `rating_options` or `grading_options`."""
    judge = choose_judge(
        **{name: given[f"judge_{name}"] for name in ("url", "model", "command", "timeout")},
        max_characters=given["judge_max_chars"],
        cache=not given["no_judge_cache"],
    )
    settings = Settings(judge=judge, screenshots=given.get("screenshots"), isolation=chosen_isolation())
    if given.get("reviews"):
        from htmleval.judge.reviews import Reviews

        settings = settings._replace(reviews=Reviews(given["reviews"]))
    return settings


def output_options(formats: Iterable[str] = ("text", "json")) -> Decorator:
    return options(
        click.option("--format", "format_name", type=click.Choice(list(formats)), default="text"),
        click.option(
            "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write to this file, not to stdout."
        ),
    )


def suite_path(given: str | None, *, fallback: bool = True) -> Path:
    if path := find_suite(given):
        return path
    if not fallback:
        raise SuiteError(
            "no prompts.json or prompts.yaml in this folder, in its evals/ or above it. "
            "Pass --suite PATH, or --suite builtin if you mean the built-in suite."
        )
    complain("no prompts.json found here or above; using the built-in suite", "note")
    return builtin_path()


def open_suite(
    given: str | None, match: str | None, *, fallback: bool = True, redacted: bool = False, browser: str | None = None
) -> Definition:
    with stdout.reserved():
        suite = (read_redacted if redacted else read_suite)(suite_path(given, fallback=fallback), match, browser)
    for warning in suite.warnings:
        complain(warning, "warning")
    for name in sorted(suite.evals.keys() & RESERVED_WORDS):
        complain(f'the eval id "{name}" is also a command. Grade it with: htmleval grade {name} CANDIDATE', "warning")
    return suite


def read_candidate(suite: Definition, candidate: str, shape: Shape) -> Artifact:
    if candidate != "-":
        return suite.read(shape, Path(candidate), candidate)
    data = read_stream(sys.stdin.buffer, "<stdin>") if sys.stdin else b""
    return from_text(decode(data, "<stdin>"), shape, "<stdin>")


def style_for(output: Path | None, *, explain: bool = False) -> Style:
    """Ask before `writer` is entered, which points stdout elsewhere."""
    on_terminal = output is None and os.isatty(1) and os.environ.get("TERM") != "dumb"
    return Style(on_terminal and not os.environ.get("NO_COLOR"), explain)


@contextlib.contextmanager
def writer(output: Path | None, keep: Iterable[str | Path] = ()) -> Iterator[Callable[[str], object]]:
    """`keep` has the inputs, files and folders, which --output must not overwrite. It is read only if need be."""
    if output is None or str(output) == "-":
        with stdout.reserved() as stream:
            yield partial(stdout.write, stream)
        return
    if output.is_file() and (taken := next((path for path in keep if holds(path, output)), None)):
        what = f"a file of the input {taken}" if os.path.isdir(taken) else "an input"
        raise UsageError(f"{output}: --output would overwrite {what}. Choose another file, or delete this one first.")
    output.parent.mkdir(parents=True, exist_ok=True)
    with open(output, "w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        yield file.write


def write_lines(shown: Iterable[str], output: Path | None, keep: Sequence[str | Path] = ()) -> None:
    with writer(output, keep) as write:
        write("".join(line if line.endswith("\n") else line + "\n" for line in shown))


def report(records: Iterable[Record], format_name: str, write: Callable[[str], object], style: Style) -> int:
    """Write the records as they come, and give the exit code."""
    codes = {0}

    def watched() -> Iterator[Record]:
        for record in map(partial(masked, mask=masker()), records):
            if isinstance(record, Problem):
                complain(record.message)
            codes.add(EXIT_CODES["problem" if isinstance(record, Problem) else record.status])
            yield record

    for text in render(format_name, watched(), style):
        write(text)
    return next(code for code in (2, 1, 3, 0) if code in codes)


class Share(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """0.9, 90 and 90% are the same share."""

    name = "share"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        text = str(value).strip()
        with contextlib.suppress(ValueError):
            if 0 <= (number := float(text.removesuffix("%"))) <= 100:
                return round(number / 100, 12) if number > 1 or text.endswith("%") else number
        raise click.BadParameter(f"{value} is not a share. Write it as 0.9 or 90%.", ctx, param)
