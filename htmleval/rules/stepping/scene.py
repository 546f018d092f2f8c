"""The page at one moment, as the eye sees it."""

from collections.abc import Iterable
from functools import cached_property

from htmleval.artifact.html.reader import Part, join_parts, with_seams
from htmleval.artifact.html.rendered import LiveTree
from htmleval.artifact.html.snapshot import Box, Sight
from htmleval.artifact.html.tree import Element, Node, Text
from htmleval.artifact.html.visibility import shown_children
from htmleval.rules.locating.finder import Finder
from htmleval.rules.locating.locator import SCOPE

_NEVER_READ = ("script", "style")


class Scene(Finder):
    """Text for screen readers only counts as text, but is not visible. What is put away counts as neither.

    `least_sight` lowers that bar for an action, since pointing at an element may be what reveals it.
    """

    tree: LiveTree

    def __init__(self, tree: LiveTree, least_sight: Sight, scope: list[Element] | None) -> None:
        super().__init__(tree)
        self.least_sight = least_sight
        self.scope = scope  # inside an `each`, the match whose turn it is, unless it is gone
        self.focused = self.elements(tree.snapshot.focused)

    def elements(self, ids: Iterable[int]) -> list[Element]:
        """In document order."""
        wanted = set(ids)
        return [element for id, element in self.tree.by_live_id.items() if id in wanted]

    def id_of(self, element: Element) -> int:
        id = self.tree.live[element].id
        assert id is not None
        return id

    def select(self, selector: str) -> list[Element]:
        if selector == SCOPE and self.scope is not None:
            return self.scope
        return self.elements(self.tree.snapshot.selected[selector])

    @cached_property
    def _best_sight(self) -> dict[Node, int]:
        """Of each node or of anything inside it: a wrapper with no size of its own shows by what it holds."""
        live = self.tree.live
        best = {node: self._own_sight(node) for node in live}
        for node in reversed(live):
            parent = self.tree.by_live_id.get(live[node].slot, node.parent)
            is_empty = best[node] == Sight.UNSEEN and not node.text.strip()
            if parent in best and not is_empty:
                best[parent] = max(best[parent], best[node])
        return best

    def _own_sight(self, node: Node) -> int:
        if node in self.tree.hidden:
            return Sight.NO_BOX
        sight = self.tree.live[node].sight
        is_only_a_wrapper = sight == Sight.UNSEEN and isinstance(node, Element) and node.text.strip()
        return Sight.PUT_AWAY if is_only_a_wrapper else sight

    def is_visible(self, element: Element) -> bool:
        return super().is_visible(element) and self._best_sight[element] == Sight.SHOWN

    def is_hidden(self, element: Element) -> bool:
        """A styled checkbox is seen by its label."""
        parts = [element, *self.accessibility.names.labels(element)]
        return all(self._best_sight[part] < self.least_sight for part in parts)

    def text(self, element: Element, *, include_hidden: bool = False, at_seams: bool = False) -> str:
        """Unlike innerText, this follows slots and shadow roots, and ignores text-transform, which is not wording."""
        parts: list[Part] = []
        pending: list[Node | str] = [element]
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                parts.append((node, element, None))
            elif node not in self.tree.live:  # a space that sets a block apart
                continue
            elif isinstance(node, Text):
                if include_hidden or self._best_sight[node] >= self.least_sight:
                    parts.append((node.data, node, None))
            elif isinstance(node, Element) and node.tag not in _NEVER_READ:
                gap = " " if self.tree.live[node].is_block or node.tag == "br" else ""
                pending += [gap, *reversed(shown_children(self.tree, node)), gap]
        return join_parts(with_seams(parts) if at_seams else parts)

    def value(self, element: Element) -> bool | str | None:
        """What a field, a slider or a progress bar holds."""
        value = self.tree.live[element].value
        return value if value is not None else element.attr("aria-valuenow") or element.attr("aria-checked")

    def box(self, element: Element) -> Box | None:
        """Where it is drawn. A wrapper with no size is where its visible content is."""
        boxes = [Box(*self.tree.live[element].box or (0, 0, 0, 0))]
        if not boxes[0].has_area:
            inside = [self.tree.live[inner] for inner in element.select("*")]
            boxes = [Box(*live.box) for live in inside if live.box and live.sight == Sight.SHOWN]
        if not boxes:
            return None
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))
