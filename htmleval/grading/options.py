"""The keys of an eval in a suite file."""

from typing import Annotated, Any, Literal

from htmleval.apps.options import AppOptions
from htmleval.options import Keywords, Seconds, Share, Strings, Text, option, options

WrittenRule = Annotated[Any, Keywords({"$ref": "#/$defs/ruleOrId"})]


@options
class FixtureOptions:
    """A bad answer, and why it is bad."""

    file: str = option("The bad answer.")
    breaks: tuple[str, ...] = option("The ids of rules that it must fail.", default=())
    description: Text = option(default="")


@options
class Band:
    """A label for a range of scores."""

    min: Share = option("The lowest share of the points that gets it.")
    label: str = option("The label.")


@options
class Workspace:
    """What an agent starts from, wherever it comes from."""

    subdir: str | None = option("Only this folder of it.", default=None)
    remove: tuple[str, ...] = option("Paths that are left out.", default=())
    setup: tuple[str, ...] = option("Commands that prepare it.", default=())
    baseline: tuple[str, ...] = option("Commands that must pass before the agent starts.", default=())
    timeout: Seconds | None = option("The time limit in seconds.", default=None)


@options
class FolderWorkspace(Workspace):
    path: str = option("A folder to copy.")

    @property
    def origin(self) -> str:
        return self.path


@options
class GitWorkspace(Workspace):
    git: str = option("A repository to fetch.")
    commit: str = option("Its commit, as a hash.", pattern="^[0-9a-fA-F]{7,64}$")

    @property
    def origin(self) -> str:
        return self.git


@options
class EvalOptions:
    """One prompt, and what its answer is held to."""

    id: str = option("The name to grade by.")
    prompt: str = option("What the agent is asked.")
    description: Text = option(default="")
    tags: tuple[str, ...] = option("Labels for --tag.", default=())
    artifact: Literal["html", "prose"] | None = option(
        "What a reply must hold. The default is html if a rule requires markup.", default=None
    )
    fences: Literal["all", "last", "none"] = option(
        'Which HTML fences of a reply are its markup. With "none", element rules read the reply as rendered Markdown.',
        default="all",
    )
    expected_components: tuple[str, ...] = option("Shorthand for component rules.", default=())
    expected_attributes: tuple[str, ...] = option("Shorthand for attribute rules.", default=())
    expected_text: tuple[str, ...] = option("Shorthand for text rules.", default=())
    forbidden_patterns: tuple[str, ...] = option("Shorthand for forbidden rules.", default=())
    rules: tuple[WrittenRule, ...] = option("Rules, and ids from the library.", default=())
    reference_file: Strings = option("One or more good answers, which --all must accept.", default=())
    input_fixture: str | None = option(
        "A bad input, which goes to the agent and which --all must reject.", default=None
    )
    fixtures: tuple[str | FixtureOptions, ...] = option("Bad answers, which --all must reject.", default=())
    inputs: tuple[str, ...] | None = option(
        "The files that go to the agent with the prompt. The default is the inputFixture.", default=None
    )
    app: AppOptions | None = option("How the candidate becomes a site. It replaces the suite's.", default=None)
    partial: bool = option("Set in a redacted suite, where secret rules were left out.", default=False)
    threshold: Share = option("The share of the points that passes. The default is 0.8.", default=0.8)
    bands: tuple[Band, ...] = option("Labels for the score.", default=())
    output: str | None = option("In a trial, the file of the workspace that is graded.", default=None)
    toolset: str | None = option("The entry of toolsets that a trial gets.", default=None)
    workspace: FolderWorkspace | GitWorkspace | None = option("What the agent starts from.", default=None)
