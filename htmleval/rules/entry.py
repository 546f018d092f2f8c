"""The page at which a visitor starts. A rule that uses the app must not be met by a leftover copy of it."""

import posixpath
import re
from collections.abc import Callable, Sequence

from htmleval.artifact import Artifact
from htmleval.artifact.filetypes import file_type
from htmleval.errors import CheckError
from htmleval.rules import Context, Outcome
from htmleval.rules.browsing import NO_PAGE, is_an_agents_work, pages

_INDEXES = ("index.html", "index.htm")


def on_entry_page(artifact: Artifact, context: Context, use: Callable[[str], Outcome]) -> Outcome:
    """Where several pages could be the entry, there is a verdict only if they agree."""
    if not (names := entry_pages(artifact, context)):
        return NO_PAGE
    first, *others = names
    outcome = use(first)
    for other in others:
        if use(other).status != outcome.status:
            raise CheckError(
                f"{first} and {other} give different results, and either could be the page to start at. "
                'Name that page in the rule\'s "files"'
            )
    return outcome


def entry_pages(artifact: Artifact, context: Context) -> list[str]:
    names = pages(artifact, context)
    if names and is_an_agents_work(artifact, context):
        names = _without_strays(names, artifact, context.prompt)
    if len(names) < 2:
        return names
    home = [name for name in _INDEXES if name in names][:1]
    asked = [name for name in names if _mentions(context.prompt, name)]
    if home or asked:
        return home if home and home[0] in asked else [*home, *asked]
    # An index stands for all in its folder. Links tell nothing, since a copy has those of its original.
    indexes = [name for name in names if posixpath.basename(name) in _INDEXES]
    return [name for name in names if not any(_is_below(name, index) for index in indexes)]


def _is_below(name: str, index: str) -> bool:
    is_its_twin = posixpath.dirname(name) == posixpath.dirname(index) and posixpath.basename(name) in _INDEXES
    return not is_its_twin and name.startswith(posixpath.dirname(index) + "/")


def _without_strays(names: list[str], artifact: Artifact, prompt: str) -> list[str]:
    """An agent's page that was not asked for, and that nothing leads to, does not stand for the workspace's site."""
    home = [name for name in _INDEXES if name in artifact.files][:1]
    if not home or home[0] in names:
        return names
    given = [name for name in artifact.files if name not in names and name not in artifact.generated]
    return [name for name in names if _mentions(prompt, name) or _is_linked(name, given, artifact)] or home


def _is_linked(name: str, others: Sequence[str], artifact: Artifact) -> bool:
    path = name.removesuffix("index.html").rstrip("/")
    link = rf"""href\s*=\s*["']?(?:[^"'\s>]*/)?{re.escape(posixpath.basename(path))}(?![\w.-])"""
    documents = (artifact.load(other) for other in others if file_type(other).kind == "page")
    return any(document and re.search(link, document.content.text) for document in documents)


def _mentions(prompt: str, name: str) -> bool:
    return re.search(rf"(?<![\w./-])(?:\.?/)?{re.escape(name)}(?![\w-])", prompt) is not None
