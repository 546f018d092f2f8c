import shutil
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from typing import NamedTuple

import click

from htmleval.artifact import Shape, from_text
from htmleval.browser.programs import browser_remedy, has_browser, named_program
from htmleval.cli.installing import install, ways_to_a_browser, ways_to_a_sandbox
from htmleval.errors import install_command
from htmleval.grading.eval import Eval
from htmleval.grading.grade import grade
from htmleval.reports.escaping import one_line
from htmleval.rules import lone_rule
from htmleval.system.process import run
from htmleval.system.sandbox import find_bubblewrap
from htmleval.system.storage import cache_folder
from htmleval.version import __version__

# Each extra, a module that it brings, and what it is for.
_EXTRAS = (
    ("judge", "openai", "a judge or a model on an OpenAI-compatible server"),
    ("mcp", "mcp", "the MCP server"),
    ("cluster", "distributed", "batches on a Dask cluster"),
)
_VERSION_SECONDS = 30


class Part(NamedTuple):
    name: str
    purpose: str
    remedy: str | None  # None where it works
    version: str = ""


@click.command()
@click.option("--install", "installs", is_flag=True, help="First get a browser and the sandbox, if they are missing.")
def command(installs: bool) -> int:
    """Say which parts are installed, and how to get the rest."""
    if installs:
        if not named_program():  # which rules out any other
            install(ways_to_a_browser(), lambda: _browser_fault() is None)
        install(ways_to_a_sandbox(), lambda: shutil.which("bwrap") is not None)
    print(
        f"htmleval {__version__}, on Python {sys.version.split()[0]}. Its cache is {one_line(str(cache_folder()))}.\n"
    )
    browser_fault = _browser_fault()
    for part in _parts(browser_fault):
        title = f"{part.name} {part.version}".strip()
        print(f"[{'missing' if part.remedy else 'ok'}] {one_line(title)}: for {part.purpose}", flush=True)
        if part.remedy:
            print(f"    {one_line(part.remedy)}")
    return 3 if installs and browser_fault else 0


def _parts(browser_fault: str | None) -> Iterator[Part]:
    for extra, module, purpose in _EXTRAS:
        yield Part(f'the "{extra}" extra', purpose, None if find_spec(module) else f"Run: {install_command(extra)}")
    yield Part("a browser", "judging what a page draws and does", browser_fault)
    yield _program("Node.js", "node", "React components, built apps and TypeScript checks")
    yield _program("npm", "npm", "--fetch, which downloads the libraries that pages load")
    program, cause = find_bubblewrap()
    yield Part("the sandbox", "running an answer's code, and agents, in isolation", None if program else f"{cause}.")


def _browser_fault() -> str | None:
    """By opening a page, since a browser that is installed may still not start."""
    if not has_browser():
        return f"To get one, {browser_remedy()}"
    page = from_text("<p>Hello</p>", Shape(wants_page=True), "page.html", "page.html")
    (result,) = grade(Eval.of("doctor", [lone_rule({"healthy": True})]), page).rules
    return None if result.status == "pass" else result.message.removeprefix("could not check: ")


def _program(name: str, program: str, purpose: str) -> Part:
    found = shutil.which(program)
    finished = run([found, "--version"], timeout=_VERSION_SECONDS) if found else None
    if finished and finished.ok:
        return Part(name, purpose, None, finished.tail(40))
    return Part(name, purpose, f"Install {name} (apt install nodejs npm), and put {program} on PATH.")
