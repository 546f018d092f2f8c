"""The same tree for Beautiful Soup, fed to it through a tree builder."""

from typing import Any

from bs4 import BeautifulSoup
from bs4.builder import HTMLTreeBuilder

from htmleval.artifact.html.tree import Element, Node, Text, Tree, attributes


class _Builder(HTMLTreeBuilder):
    NAME = "htmleval"
    features = (NAME,)
    TRACKS_LINE_NUMBERS = True

    def __init__(self, tree: Tree) -> None:
        super().__init__()
        self.tree = tree

    def feed(self, markup: Any) -> None:
        soup = self.soup
        assert soup is not None
        pending: list[Node | str] = list(reversed(self.tree.root.children))
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                soup.handle_endtag(node)
            elif isinstance(node, Text):
                soup.handle_data(node.data)
            elif isinstance(node, Element):
                place = self.tree.evidence(node)
                values: Any = attributes(node)
                name = self.tree.tag_name(node)
                soup.handle_starttag(name, None, None, values, sourceline=place.line, sourcepos=(place.column or 1) - 1)
                pending += [name, *reversed(node.children)]


def soup_of(tree: Tree) -> BeautifulSoup:
    return BeautifulSoup("", builder=_Builder(tree))
