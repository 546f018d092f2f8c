"""What a component of JSX is, where its name alone does not say."""

import re
from typing import TYPE_CHECKING, NamedTuple

from htmleval.artifact.script.imports import origin
from htmleval.artifact.script.script import Script
from htmleval.artifact.script.values import sources

if TYPE_CHECKING:
    from tree_sitter import Node

# `styled.button`, `styled("button")`, or just the tag's name in a string.
_MAKES_AN_ELEMENT = r"""(?:styled\.|styled\(["']|["'](?=[^"']*["']$))([a-z][a-z\d-]*)(?![\w-])"""
# Their components are an <svg> with no words in it.
_ICON_PACKAGES = r"lucide-|react-icons|react-feather|@heroicons/|@tabler/icons|@phosphor-icons/|@radix-ui/react-icons"


class Identity(NamedTuple):
    other_names: tuple[str, ...] = ()  # the elements that it makes, and the name that it is exported by
    is_icon: bool = False
    element: str | None = None  # the one that it always makes
    adds_props: bool = False  # as `styled.input.attrs(...)` does


PLAIN = Identity()


def tag_name(written: str) -> str:
    """`motion.button` is a button that can be animated, and takes a button's attributes."""
    return re.sub(r"^(?:motion|m|animated)\.(?=[a-z]\w*$)", "", written)


def identity(script: Script, name: Node) -> Identity:
    written = list(map(script.text, sources(script, name)))
    names = [found[1] for text in written if (found := re.match(_MAKES_AN_ELEMENT, text))]
    if (imported := origin(script, name)) is None:
        element = names[0] if len(names) == len(written) == 1 else None
        adds_props = element is not None and ".attrs" in written[0].partition("`")[0]
        return Identity(tuple(names), element=element, adds_props=adds_props)
    exported = [part for part in imported.path[:1] if part[:1].isupper() and len(imported.path) == 1]
    return Identity((*names, *exported), re.match(_ICON_PACKAGES, imported.module) is not None)
