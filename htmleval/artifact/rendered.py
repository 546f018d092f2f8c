"""A page as a browser has it once its scripts have run, behind the same interface as its markup."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import turbohtml
from turbohtml import TokenType

from htmleval.artifact.page import Page
from htmleval.artifact.reader import BLOCKS
from htmleval.artifact.source import Source
from htmleval.artifact.tree import Element, Node, Text, Tree
from htmleval.verdict import Evidence


class RenderedPage(Page):
    def __init__(self, original: Page, snapshot: Sequence[Sequence[Any]]) -> None:
        self.original = original
        self.tree = _LiveTree(original, snapshot)
        super().__init__(original.source, self.tree.markup)

    def whereabouts(self, offset: int) -> str | None:
        return None

    def broken_off(self) -> Evidence | None:
        return self.original.broken_off()

    def left_open(self) -> Evidence | None:
        return self.original.left_open()


class _LiveTree(Tree):
    """Built node by node: scripts make trees, such as a div in a p, that no markup would parse into."""

    def __init__(self, original: Page, snapshot: Sequence[Sequence[Any]]) -> None:
        self.original = original
        self.name = original.source.name
        self.unrendered, self.slotted, self.stamps, self._derived = set(), {}, [], {}
        self.root = turbohtml.parse("<!doctype html>")
        self.offsets: dict[Node, int] = {}
        html = next(self.root.iter_elements())
        html.clear()
        nodes: list[Any] = []
        for parent, name, attributes, offset, is_block, _, _ in snapshot:
            node = (
                html if parent < 0 else Text(name) if attributes is None else Element(re.sub(r"[\s<>/=\"']", "_", name))
            )
            if parent >= 0:
                # A stylesheet can make a block of anything, which sets its words apart.
                is_made_a_block = is_block and name not in BLOCKS
                for child in (Text(" "), node, Text(" ")) if is_made_a_block else (node,):
                    nodes[parent].append(child)
            for key, value in attributes or ():
                with contextlib.suppress(ValueError):
                    node.attrs[key] = value  # type: ignore[union-attr]
            if isinstance(offset, int):
                self.offsets[node] = offset
            nodes.append(node)
        self._mark_visibility(nodes, snapshot)
        self.markup = _Serialised(self)

    def _mark_visibility(self, nodes: list[Node], snapshot: Sequence[Sequence[Any]]) -> None:
        laid_out: list[bool] = []
        for parent, *_, is_laid_out, _ in snapshot:
            laid_out.append(is_laid_out and (parent < 0 or laid_out[parent]))
        shown = [box and row[-1] for box, row in zip(laid_out, snapshot, strict=True)]
        self.invisible = {node for node, is_shown in zip(nodes, shown, strict=True) if not is_shown}
        for index in reversed(range(1, len(nodes))):  # a visible child shows through a `visibility: hidden` parent
            shown[snapshot[index][0]] |= shown[index]
        titles = {part for title in self.root.select("head > title") for part in (title, title.parent, *title.children)}
        self.hidden = {node for node, is_shown in zip(nodes, shown, strict=True) if not is_shown} - titles

    def evidence(self, element: Element, attribute: str | None = None, note: str | None = None) -> Evidence:
        if element in self.offsets:
            return self.original.content.evidence(self.offsets[element], note)
        return Evidence(self.name, None, None, element.html[:120], note, element.css_path())

    def text_evidence(self, node: Node, attribute: str | None, text: str, inside: int, note: str | None) -> Evidence:
        element = node if isinstance(node, Element) else node.parent
        assert isinstance(element, Element)
        return self.evidence(element, note=note)


class _Serialised(Source):
    """The live DOM as text, for patterns. A place in it is the element whose start tag comes last before."""

    def __init__(self, tree: _LiveTree) -> None:
        super().__init__(tree.name, tree.root.html)
        self.tree = tree

    def evidence(self, offset: int, note: str | None = None) -> Evidence:
        starts = (token for token in turbohtml.tokenize(self.text) if token.type == TokenType.START_TAG)
        count = sum(self.line_starts[token.line - 1] + token.col <= offset for token in starts)
        element = list(self.tree.elements())[: max(count, 1)][-1]
        return replace(self.tree.evidence(element, note=note), excerpt=super().evidence(offset).excerpt)
