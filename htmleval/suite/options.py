"""The top-level keys of a suite file."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from htmleval.apps.options import AppOptions
from htmleval.grading.options import EvalOptions
from htmleval.options import Keywords, Seconds, Strings, Text, option, options

BrowserMode = Literal["required", "auto", "off"]
VariableName = Annotated[str, Keywords({"pattern": "^[A-Za-z_][A-Za-z0-9_]*$"})]
LibraryRule = Annotated[Any, Keywords({"$ref": "#/$defs/rule", "required": ["id"]})]
# Any other key is for the agent's own MCP client to judge.
McpServer = Annotated[
    Mapping[str, Any],
    Keywords({"properties": {"command": {"type": "string"}, "args": {"type": "array", "items": {"type": "string"}}}}),
]


@options
class SourceCheckOptions:
    """A pattern that a file of the project must match."""

    id: str = option("Its name in results.")
    file: str = option("The file to read.")
    pattern: str = option("A JavaScript regular expression. Comments never match.")
    flags: Text = option("JavaScript flags.", default="")
    reason: str | None = option("Why it matters; shown when it fails.", default=None)


@options
class ServiceOptions:
    """A server that runs for the length of a trial."""

    command: str = option("Run by the shell in the root folder.")
    name: str | None = option("Its port is also $HTMLEVAL_PORT_<NAME>.", default=None, pattern="^[A-Za-z0-9_-]+$")
    ready: str | None = option(
        "An http URL that must answer, or a command that must succeed. By default the port must be open.", default=None
    )
    timeout: Seconds | None = option("The time limit in seconds.", default=None)


@options
class Toolset:
    """What an agent can use in a trial."""

    description: Text = option(default="")
    services: tuple[ServiceOptions, ...] = option("Started for each trial, each on its own $PORT.", default=())
    mcp_servers: Mapping[str, McpServer] = option("Given to the agent, with variables filled in.", default={})


@options
class ReasoningOptions:
    """The marks around a model's reasoning, as plain text."""

    end: str = option("The mark after it.")
    start: str | None = option("The mark before it. Without one, it starts with the reply.", default=None)


@options
class SuiteOptions:
    """A whole suite file. Its evals and rules are not read from here: `building` makes them one by one."""

    evals: tuple[EvalOptions, ...] = option(
        "The prompts, and what their answers must and must not contain.", minItems=1
    )
    name: str | None = option("The name that verdicts carry.", default=None)
    version: Text | float | None = option("Your own version of the suite.", default=None)
    description: Text = option(default="")
    schema_version: Literal[1] | None = option(
        "The version of this format. With it, every unknown key is an error.", default=None
    )
    root: str | None = option("The folder that paths are relative to, itself relative to this file.", default=None)
    match: Literal["dom", "source"] = option('"source" makes the shorthand lists match the raw file.', default="dom")
    rules: tuple[LibraryRule, ...] = option("A library of rules, which evals name by id.", default=())
    source_checks: tuple[SourceCheckOptions, ...] = option("Patterns that files must match, for --all.", default=())
    checklist: str = option("The self-check for agents. The default is checklist.md.", default="checklist.md")
    assets: Strings = option("Folders or files that pages may load, such as the design system.", default=())
    env: tuple[VariableName, ...] = option("The user's variables that commands get, by name.", default=())
    browser: BrowserMode = option(
        'With "off", or "auto" and no browser, browser rules are left out. The default is "required".',
        default="required",
    )
    trials: int = option("How often `run` tries each eval. The default is 3.", default=3, minimum=1, maximum=100_000)
    remote: Mapping[str, str | None] = option(
        "For each URL glob, the folder or file that answers it, or null if a page can do without.", default={}
    )
    app: AppOptions | None = option("How a candidate becomes a site, in each eval that does not say.", default=None)
    reasoning: tuple[ReasoningOptions, ...] = option("More ways in which models mark their reasoning.", default=())
    toolsets: Mapping[str, Toolset] = option("Services and MCP servers for trials, by name.", default={})
