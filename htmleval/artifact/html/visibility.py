"""What is shown, as far as markup decides it. Reader text, accessible names and `visible` all ask here.

A closed dialog counts as shown: markup alone cannot tell whether it ever opens.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from turbohtml import Element, Node

from htmleval.artifact.css.normal import inline_value

if TYPE_CHECKING:
    from htmleval.artifact.html.tree import Tree

NEVER_SHOWN = frozenset("script style template noscript iframe noembed noframes link meta base".split())
_MAY_HIDE = r'[hidden], input[type=hidden], [style*=display i], [style*=visibility i], [style*="\\"]'
_VISIBILITIES = {"hidden": False, "collapse": False, "visible": True, "initial": True}


def lineage(element: Element) -> list[Element]:
    """The element and its ancestors, innermost first."""
    return [element, *(node for node in element.ancestors if isinstance(node, Element))]


def shown_lineage(tree: Tree, element: Element) -> list[Element]:
    """The same in the tree as it is drawn, where slotted content is inside its slot."""
    if not tree.slotted:
        return lineage(element)
    slots = tree.derived(_slots)
    found: list[Element] = []
    near: Node | None = element
    while isinstance(near, Element):
        found.append(near)
        near = slots.get(near, near.parent)
    return found


def shown_children(tree: Tree, element: Element) -> Sequence[Node]:
    """The children in the tree as it is drawn: a slot has what it was given, and its host no longer has."""
    if not tree.slotted:
        return element.children
    slots = tree.derived(_slots)
    return tree.slotted.get(element) or [child for child in element.children if child not in slots]


def _slots(tree: Tree) -> dict[Node, Node]:
    return {node: slot for slot, nodes in tree.slotted.items() for node in nodes}


def is_aria_hidden(element: Element) -> bool:
    return (element.attr("aria-hidden") or "").strip().lower() == "true"


def hidden_roots(root: Node) -> set[Node]:
    """The nodes of which nothing is shown, not even a descendant. `Tree.hidden` keeps the result."""
    hidden: set[Node] = set()
    for element in root.select(_MAY_HIDE):
        if _has_no_box(element):
            hidden.add(element)
        elif _declared_visibility(element) is False:
            hidden.update(_invisible_parts(element))
    return hidden


def is_hidden(tree: Tree, element: Element) -> bool:
    """Whether the element is outside the reader text."""
    return bool(tree.hidden) and not tree.hidden.isdisjoint(lineage(element))


def is_visible(tree: Tree, element: Element) -> bool:
    if tree.invisible is not None:  # a browser laid the page out
        return element not in tree.invisible
    is_metadata = (element.tag in NEVER_SHOWN and element.tag != "iframe") or element.closest("head") is not None
    if is_metadata or is_hidden(tree, element):
        return False
    declared = (_declared_visibility(near) for near in lineage(element))
    return next((value for value in declared if value is not None), True)


def _has_no_box(element: Element) -> bool:
    if element.attr("hidden") is not None:
        return True
    if element.tag == "input" and (element.attr("type") or "").lower() == "hidden":
        return True
    return inline_value(element.attr("style") or "", "display") == "none"


def _declared_visibility(element: Element) -> bool | None:
    """None where the element inherits its parent's."""
    return _VISIBILITIES.get(inline_value(element.attr("style") or "", "visibility") or "")


def _invisible_parts(element: Element) -> Iterator[Node]:
    """What `visibility: hidden` hides: all of the element but the descendants that declare themselves visible."""
    shown = {inner for inner in element.select("[style]") if _declared_visibility(inner)}
    holds_shown = {ancestor for inner in shown for ancestor in inner.ancestors}
    pending: list[Node] = [element]
    while pending:
        node = pending.pop()
        if node in shown:
            continue
        if node in holds_shown:
            pending += node.children
        else:
            yield node
