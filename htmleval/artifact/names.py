"""Visibility and accessible names, as far as markup decides them."""

from htmleval.artifact.css import inline_value
from htmleval.artifact.reader import BLOCKS, BUTTON_INPUTS, fold
from htmleval.artifact.tree import NEVER_SHOWN, Element, Node, Text, Tree, words
from htmleval.lazy import cached_property

_LABELABLE = "button, input:not([type=hidden]), meter, output, progress, select, textarea"
_FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]"
_TAGS_NAMED_BY_CONTENT = words("a button h1 h2 h3 h4 h5 h6 summary td th option label legend caption figcaption")
_ROLES_NAMED_BY_CONTENT = words(
    "button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio "
    "row rowheader switch tab tooltip treeitem"
)
_CAPTIONS = {"fieldset": "legend", "table": "caption", "figure": "figcaption", "svg": "title"}
_TAKES_NO_PLACEHOLDER = words("checkbox radio range color file date time datetime-local month week image")


def _lineage(element: Element) -> list[Element]:
    return [element, *(node for node in element.ancestors if isinstance(node, Element))]


def is_hidden(tree: Tree, element: Element) -> bool:
    """Whether the element is outside the reader text."""
    return bool(tree.hidden) and not tree.hidden.isdisjoint(_lineage(element))


def is_visible(tree: Tree, element: Element) -> bool:
    """A closed dialog counts, as it does for reader text: markup alone cannot tell whether it ever opens."""
    if tree.invisible is not None:
        return element not in tree.invisible
    if is_hidden(tree, element) or (element.tag in NEVER_SHOWN and element.tag != "iframe") or element.closest("head"):
        return False
    declared = (inline_value(near.attr("style") or "", "visibility") for near in _lineage(element))
    return next((value for value in declared if value), None) not in ("hidden", "collapse")


def _role(element: Element) -> str:
    return next(iter((element.attr("role") or "").lower().split()), "")


def _is_muted(element: Element) -> bool:
    return (element.attr("aria-hidden") or "").strip().lower() == "true"


def is_reachable(tree: Tree, element: Element) -> bool:
    """Whether assistive technology is told of the element at all."""
    is_decoration = _role(element) in ("none", "presentation") or element.matches('img[alt=""]:not([role])')
    if is_decoration and not element.matches(_FOCUSABLE):
        return False
    cut_off = any(_is_muted(near) or near.attr("inert") is not None for near in _lineage(element))
    return not cut_off and is_visible(tree, element)


class Names:
    """The accessible-name computation, without stylesheets. It is iterative, since pages nest deeply."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    @cached_property
    def _labels(self) -> dict[Element, list[Element]]:
        labels: dict[Element, list[Element]] = {}
        for label in self.tree.select("label"):
            target = label.attr("for")
            control = label.select_one(_LABELABLE) if target is None else self.tree.by_id.get(target)
            if control and control.matches(_LABELABLE) and is_visible(self.tree, label):
                labels.setdefault(control, []).append(label)
        return labels

    def label(self, element: Element) -> str:
        return fold(" ".join(self._content(label, skip=element) for label in self._labels.get(element, ())))

    def name(self, element: Element) -> str:
        role = _role(element)
        by_content = role in _ROLES_NAMED_BY_CONTENT or (
            element.tag in _TAGS_NAMED_BY_CONTENT and role in ("", "none", "presentation")
        )
        return (
            self._labelled_by(element)
            or _attribute(element, "aria-label")
            or self.label(element)
            or _native(element)
            or self._caption(element)
            or (self._content(element) if by_content else "")
            or _attribute(element, "title")
            or _placeholder(element)
        )

    def _labelled_by(self, element: Element) -> str:
        targets = [self.tree.by_id.get(name) for name in (element.attr("aria-labelledby") or "").split()]
        return fold(" ".join(self._referenced(target) for target in targets if target))

    def _referenced(self, target: Element) -> str:
        # A label that is itself hidden is read whole; references are not followed twice.
        whole = not is_visible(self.tree, target) or _is_muted(target)
        return _own(target) or self._content(target, whole=whole, follow=False) or _attribute(target, "title")

    def _caption(self, element: Element) -> str:
        wanted = _CAPTIONS.get(element.tag)
        captions = (child for child in element.children if isinstance(child, Element) and child.tag == wanted)
        return next((self._content(caption) for caption in captions if caption not in self.tree.hidden), "")

    def _content(self, root: Element, *, skip: Element | None = None, whole: bool = False, follow: bool = True) -> str:
        parts: list[str] = []
        pending: list[Node | str] = list(reversed(root.children))
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                parts.append(node)
            elif not whole and node in self.tree.hidden:
                continue
            elif isinstance(node, Text):
                parts.append(node.data)
            elif isinstance(node, Element) and node != skip and node.tag not in NEVER_SHOWN and node.tag != "desc":
                if not whole and (_is_muted(node) or inline_value(node.attr("style") or "", "visibility") == "hidden"):
                    continue
                own = (self._labelled_by(node) if follow else "") or _own(node)
                if not own and not node.text.strip() and node.attr("alt") is None:
                    own = _attribute(node, "title")
                gap = " " if own or node.tag in BLOCKS else ""
                pending += [gap, *([own] if own else reversed(self.tree.slotted.get(node) or node.children)), gap]
        return fold("".join(parts))


def _attribute(element: Element, name: str) -> str:
    return fold(element.attr(name) or "")


def _own(element: Element) -> str:
    return (
        _attribute(element, "aria-label")
        or _native(element)
        or (_attribute(element, "value") if _is_text_box(element) else "")
    )


def _native(element: Element) -> str:
    kind = (element.attr("type") or "").lower() if element.tag == "input" else ""
    if element.tag in ("img", "area") or kind == "image":
        return _attribute(element, "alt")
    if kind in BUTTON_INPUTS:
        return _attribute(element, "value") if element.attr("value") is not None or kind == "button" else kind.title()
    return _attribute(element, "label") if element.tag in ("optgroup", "option") else ""


def _placeholder(element: Element) -> str:
    return _attribute(element, "placeholder") if _is_text_box(element) or element.tag == "textarea" else ""


def _is_text_box(element: Element) -> bool:
    return element.tag == "input" and (element.attr("type") or "").lower() not in _TAKES_NO_PLACEHOLDER
