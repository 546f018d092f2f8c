"""A page as a browser has it once its scripts have run, behind the same interface as its markup."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import turbohtml
from turbohtml import TokenType

from htmleval.artifact.folding import fold
from htmleval.artifact.html.accessibility import Accessibility
from htmleval.artifact.html.names import Names
from htmleval.artifact.html.page import Page
from htmleval.artifact.html.reader import BLOCKS
from htmleval.artifact.html.roles import input_type
from htmleval.artifact.html.snapshot import LiveNode, Sight, Snapshot
from htmleval.artifact.html.states import State
from htmleval.artifact.html.tree import Element, Node, Text, Tree
from htmleval.artifact.html.visibility import shown_lineage
from htmleval.artifact.source import Source, View
from htmleval.verdict import Evidence

# An icon font draws private-use characters, which the browser puts in a name and no screen reader can say.
_ICON_GLYPHS = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
_CAPTIONS = ("caption", "figcaption", "label", "legend")


class RenderedPage(Page):
    def __init__(self, original: Page, snapshot: Snapshot) -> None:
        self.original = original
        self.tree = LiveTree(original, snapshot)
        super().__init__(original.source, self.tree.markup)

    def describe_place(self, offset: int) -> str | None:
        return None

    def broken_off(self) -> Evidence | None:
        return self.original.broken_off()

    def left_open(self) -> Evidence | None:
        return self.original.left_open()


class LiveTree(Tree):
    """Built node by node: scripts make trees, such as a div in a p, that no markup would parse into."""

    def __init__(self, original: Page, snapshot: Snapshot) -> None:
        self.original = original
        self.snapshot = snapshot
        self.name = original.source.name
        self.unrendered, self.slotted, self.shadow_hosts, self.stamps = set(), {}, {}, []
        self.root = turbohtml.parse("<!doctype html>")
        self.live: dict[Node, LiveNode] = {}
        self.by_live_id: dict[int | None, Element] = {}
        self._build(snapshot.nodes)
        self._mark_visibility()
        self._derived = {Accessibility: _BrowserAccessibility(self)}

    @cached_property
    def markup(self) -> View:  # type: ignore[override]
        return _Serialised(self)

    def _build(self, live_nodes: Sequence[LiveNode]) -> None:
        html = next(self.root.iter_elements())
        html.clear()
        nodes: list[Any] = []
        for live in live_nodes:
            node = Text(live.name) if live.id is None else self._element(live, html)
            if live.parent >= 0:
                # A stylesheet can make a block of anything, which sets its words apart.
                is_made_a_block = live.is_block and live.name not in BLOCKS
                for child in (Text(" "), node, Text(" ")) if is_made_a_block else (node,):
                    nodes[live.parent].append(child)
            if live.slot in self.by_live_id:
                self.slotted.setdefault(self.by_live_id[live.slot], []).append(node)
            nodes.append(node)
            self.live[node] = live

    def _element(self, live: LiveNode, html: Element) -> Element:
        element = html if live.parent < 0 else Element(re.sub(r"[\s<>/=\"']", "_", live.name))
        for key, value in live.attributes:
            with contextlib.suppress(ValueError):
                element.attrs[key] = value
        self.by_live_id[live.id] = element
        return element

    def _mark_visibility(self) -> None:
        """As a screen reader has it: what is transparent or off the page still counts."""
        nodes, live_nodes = list(self.live), self.snapshot.nodes
        laid_out: list[bool] = []
        for live in live_nodes:
            laid_out.append(live.sight > Sight.NO_BOX and (live.parent < 0 or laid_out[live.parent]))
        shown = [has_box and live.sight > Sight.INVISIBLE for has_box, live in zip(laid_out, live_nodes, strict=True)]
        self.invisible = {node for node, is_shown in zip(nodes, shown, strict=True) if not is_shown}
        for index in reversed(range(1, len(nodes))):  # a visible child shows through a `visibility: hidden` parent
            shown[live_nodes[index].parent] |= shown[index]
        titles = {part for title in self.root.select("head > title") for part in (title, title.parent, *title.children)}
        self.hidden = {node for node, is_shown in zip(nodes, shown, strict=True) if not is_shown} - titles

    def evidence(self, element: Element, attribute: str | None = None, note: str | None = None) -> Evidence:
        offset = self.live[element].offset if element in self.live else None
        if isinstance(offset, int) and offset >= 0:
            return self.original.content.evidence(offset, note)
        return Evidence(self.name, None, None, element.html[:120], note, element.css_path())

    def text_evidence(self, node: Node, attribute: str | None, text: str, inside: int, note: str | None) -> Evidence:
        element = node if isinstance(node, Element) else node.parent
        assert isinstance(element, Element)
        return self.evidence(element, note=note)


class _BrowserNames(Names):
    tree: LiveTree

    def control_of(self, label: Element) -> Element | None:
        return self.tree.by_live_id.get(self.tree.live[label].control)


class _BrowserAccessibility(Accessibility):
    """The browser's own tree. That leaves out what is hidden, for which the markup answers."""

    tree: LiveTree

    def __init__(self, tree: LiveTree) -> None:
        self.tree = tree
        self.names = _BrowserNames(tree)
        self._reported = {tree.by_live_id[id]: node for id, node in tree.snapshot.accessible.items()}

    def with_role(self, roles: tuple[str, ...]) -> list[Element]:
        return [element for element in self.tree.elements() if self.role(element) in roles]

    def role(self, element: Element) -> str:
        reported = self._reported.get(element)
        return super().role(element) if reported is None or reported.role is None else reported.role

    def name(self, element: Element) -> str:
        # Left with no name, these two get the browser's "Choose File" and "Submit", which say nothing of their purpose.
        if element not in self._reported or input_type(element) in ("file", "image"):
            return super().name(element)
        name = fold(_ICON_GLYPHS.sub("", self._reported[element].name))
        # ARIA names these by their content. The browser saves itself the work, since a screen reader reads that anyway.
        is_skipped = not name and (element.tag in _CAPTIONS or self.role(element) == "row")
        written = super().name(element)
        return written if is_skipped else _in_written_case(name, written)

    def state(self, element: Element, state: str) -> State:
        if element in self._reported and state in self._reported[element].states:
            return self._reported[element].states[state]
        value = self.tree.live[element].value
        if isinstance(value, bool) and state == ("selected" if element.tag == "option" else "checked"):
            return value
        return super().state(element, state)

    def is_behind_a_modal(self, element: Element) -> bool:
        modals = {self.tree.by_live_id[id] for id in self.tree.snapshot.modals}
        return bool(modals) and modals.isdisjoint(shown_lineage(self.tree, element))


def _in_written_case(name: str, written: str) -> str:
    """The browser applies text-transform to a name, but that is style and not wording."""
    if name.casefold() == written.casefold():
        return written
    spellings = {word.casefold(): word for word in re.findall(r"\w+", written)}
    return re.sub(r"\w+", lambda word: spellings.get(word[0].casefold(), word[0]), name)


class _Serialised(Source):
    """The live DOM as text, for patterns. A place in it is the element whose start tag comes last before."""

    def __init__(self, tree: LiveTree) -> None:
        super().__init__(tree.name, tree.root.html)
        self.tree = tree

    def evidence(self, offset: int, note: str | None = None) -> Evidence:
        starts = (token for token in turbohtml.tokenize(self.text) if token.type == TokenType.START_TAG)
        count = sum(self.line_starts[token.line - 1] + token.col <= offset for token in starts)
        element = list(self.tree.elements())[: max(count, 1)][-1]
        return replace(self.tree.evidence(element, note=note), excerpt=super().evidence(offset).excerpt)
