"""Which modules the components of a template come from."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from htmleval.artifact.document import Document
from htmleval.artifact.model import Artifact
from htmleval.artifact.script.imports import Origin, origin, top_level_origin, trail
from htmleval.artifact.script.script import Script
from htmleval.artifact.script.values import entries
from htmleval.artifact.templates.tags import Tag

if TYPE_CHECKING:
    from tree_sitter import Node


class FolderScripts(Mapping[str, list[Script]]):
    """The scripts of each file of an artifact, in a rule's scope or not. A file is read when an import leads to it."""

    def __init__(self, artifact: Artifact) -> None:
        self.artifact = artifact

    def __getitem__(self, name: str) -> list[Script]:
        document = self.artifact.load(name)
        return document.parsed_scripts if document else []

    def __iter__(self) -> Iterator[str]:
        return iter(self.artifact.files)

    def __len__(self) -> int:
        return len(self.artifact.files)


def origins(tag: Tag, part: Document, file: str, artifact: Artifact) -> list[Origin]:
    """Where a tag's name is imported from, then each module that the artifact's re-exports lead on to."""
    start = next(filter(None, (_origin(tag, script) for script in part.parsed_scripts)), None)
    return trail(start, file, FolderScripts(artifact)) if start else []


def _origin(tag: Tag, script: Script) -> Origin | None:
    if tag.reference:
        return origin(script, tag.reference)
    name = pascal(tag.name)
    if value := registered(script).get(name):
        return origin(script, value)
    return top_level_origin(script, name) if name[0].isupper() or "." in name else None


def pascal(name: str) -> str:
    """Vue also finds KitButton as <kit-button>."""
    return re.sub(r"(?:^|-)([a-zA-Z])", lambda found: found[1].upper(), name) if "-" in name else name


def registered(script: Script) -> dict[str, Node]:
    """The `components` of a Vue component's options, by the names that its template has for them."""
    if script.is_expression or not re.search(r"components\s*:", script.view.text):
        return {}
    lists = (pair.named_children[-1] for pair in script.nodes("pair") if script.field(pair, "key") == "components")
    members = (member for node in lists if node.type == "object" for member in entries(script, node))
    return {pascal(key[:1].upper() + key[1:]): value for (key, _), value in members}
