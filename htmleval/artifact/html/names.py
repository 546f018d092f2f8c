"""Accessible names, as far as markup decides them.

The numbered steps are those of Accessible Name and Description Computation 1.2, section 4.3.2. What each HTML element
adds is in HTML-AAM, section 4.1. Where Chromium departs from those, so do we.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from htmleval.artifact.folding import fold
from htmleval.artifact.html.reader import BLOCKS, BUTTON_INPUTS
from htmleval.artifact.html.roles import NAMED_BY_CONTENT, NO_ROLE, PRESENTATIONAL, input_type, role_of
from htmleval.artifact.html.states import chosen_options
from htmleval.artifact.html.tree import Element, Node, Text, Tree, css_string, words
from htmleval.artifact.html.visibility import (
    NEVER_SHOWN,
    is_aria_hidden,
    is_hidden,
    is_visible,
    lineage,
    shown_children,
)

LABELABLE = "button, input:not([type=hidden]), meter, output, progress, select, textarea"
_NAMED_BY_CONTENT_WITH_NO_ROLE = words("a summary label legend figcaption")
_CAPTIONS = {"fieldset": "legend", "table": "caption", "figure": "figcaption"}
_UNSPOKEN = NEVER_SHOWN | words("desc metadata title")
_TAKES_NO_PLACEHOLDER = words("checkbox radio range color file date time datetime-local month week image")
_RANGES = words("meter progressbar scrollbar slider spinbutton")


@dataclass(frozen=True, eq=False, repr=False)
class _Traversal:
    """How the computation came to a node."""

    named: Element  # whose name is wanted
    is_by_reference: bool = False  # aria-labelledby is not followed twice
    includes_hidden: bool = False


class Names:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def name(self, element: Element) -> str:
        """A hidden element gets the name that it would have if it were shown."""
        traversal = _Traversal(element, includes_hidden=is_hidden(self.tree, element))
        return (
            self._from_labelledby(element, traversal)
            or _attribute(element, "aria-label")  # 2D
            or self._from_labels(element, traversal)
            or self._from_host_language(element, traversal)
            or (self._from_content(element, traversal) if is_named_by_content(element) else "")
            or _attribute(element, "title")  # 2I
            or _placeholder(element)
        )

    def labels(self, control: Element) -> list[Element]:
        """Those that are shown."""
        return [label for label in self._labels.get(control, ()) if is_visible(self.tree, label)]

    def label_text(self, control: Element) -> str:
        """The words that stand in its labels, whatever ARIA puts in their place."""
        return fold(" ".join(self._from_content(label, _Traversal(control)) for label in self.labels(control)))

    def control_of(self, label: Element) -> Element | None:
        target = label.attr("for")
        control = label.select_one(LABELABLE) if target is None else self._referent(label, target)
        return control if control is not None and control.matches(LABELABLE) else None

    def _referent(self, element: Element, id: str) -> Element | None:
        """An id means nothing outside its own shadow root."""
        if not self.tree.shadow_hosts:
            return self.tree.by_id.get(id)
        namesakes = self.tree.root.select(f"[id={css_string(id)}]")
        return next((other for other in namesakes if self._host(other) == self._host(element)), None)

    def _host(self, element: Element) -> Element | None:
        hosts = self.tree.shadow_hosts
        return next((hosts[near] for near in lineage(element) if near in hosts), None)

    @cached_property
    def _labels(self) -> dict[Element | None, list[Element]]:
        labels: dict[Element | None, list[Element]] = {}
        for label in self.tree.root.select("label"):
            labels.setdefault(self.control_of(label), []).append(label)
        return labels

    def _text_alternative(self, element: Element, traversal: _Traversal) -> str:
        """What an element adds to the name of another."""
        own = self._in_place_of_content(element, traversal)
        return own or self._from_content(element, traversal) or _attribute(element, "title")

    def _in_place_of_content(self, element: Element, traversal: _Traversal) -> str:
        role = role_of(element)
        if role == PRESENTATIONAL:
            return ""
        return (
            self._from_labelledby(element, traversal)
            or (_embedded_value(element, role) if element != traversal.named else "")
            or _attribute(element, "aria-label")
            or self._from_attribute_or_title(element)
        )

    def _from_labelledby(self, element: Element, traversal: _Traversal) -> str:
        """2B. A target that is itself hidden is read whole (2A)."""
        if traversal.is_by_reference:
            return ""
        parts = []
        for name in (element.attr("aria-labelledby") or "").split():
            if target := self._referent(element, name):
                is_unseen = not is_visible(self.tree, target) or is_aria_hidden(target)
                onward = replace(traversal, is_by_reference=True, includes_hidden=is_unseen)
                parts.append(self._text_alternative(target, onward))
        return fold(" ".join(parts))

    def _from_labels(self, control: Element, traversal: _Traversal) -> str:
        """2E, for `label` elements."""
        labels = self._labels.get(control, []) if traversal.includes_hidden else self.labels(control)
        return fold(" ".join(self._text_alternative(label, traversal) for label in labels))

    def _from_host_language(self, element: Element, traversal: _Traversal) -> str:
        """2E, for captions and attributes."""
        caption = _child(element, _CAPTIONS.get(element.tag))
        if caption is not None and caption not in self.tree.hidden:
            return self._text_alternative(caption, traversal)
        return self._from_attribute_or_title(element)

    def _from_attribute_or_title(self, element: Element) -> str:
        """2E: `alt`, a button's `value`, an option's `label`, or the `title` element of a shape (SVG-AAM 8.1)."""
        kind = input_type(element)
        if element.tag in ("img", "area") or kind == "image":
            return _attribute(element, "alt")
        if kind in BUTTON_INPUTS:
            has_default = element.attr("value") is None and kind != "button"
            return kind.title() if has_default else _attribute(element, "value")
        if element.tag in ("optgroup", "option"):
            return _attribute(element, "label")
        title = _child(element, "title")
        return fold(title.text) if title is not None and element.closest("svg") else ""

    def _from_content(self, root: Element, traversal: _Traversal) -> str:
        """2F to 2H. It is iterative, since pages nest deeply."""
        parts: list[str] = []
        pending: list[Node | str] = [*reversed(shown_children(self.tree, root))]
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                parts.append(node)
            elif self._is_left_out(node, traversal):
                continue
            elif isinstance(node, Text):
                parts.append(node.data)
            elif isinstance(node, Element):
                pending += reversed([*self._parts_of(node, traversal)])
        return fold("".join(parts))

    def _is_left_out(self, node: Node, traversal: _Traversal) -> bool:
        """2A. A control is no part of its own label."""
        if isinstance(node, Element) and node.tag in _UNSPOKEN:
            return True
        if node == traversal.named and not traversal.is_by_reference:
            return True
        is_unseen = node in self.tree.hidden or (isinstance(node, Element) and is_aria_hidden(node))
        return is_unseen and not traversal.includes_hidden

    def _parts_of(self, element: Element, traversal: _Traversal) -> Iterator[Node | str]:
        own = self._in_place_of_content(element, traversal) or _tooltip_of_empty(element)
        is_never_laid_out = traversal.includes_hidden and traversal.is_by_reference
        gap = " " if own or element.tag in BLOCKS or is_never_laid_out else ""
        yield gap
        yield from [own] if own else shown_children(self.tree, element)
        yield gap


def _attribute(element: Element, name: str) -> str:
    return fold(element.attr(name) or "")


def _child(element: Element, tag: str | None) -> Element | None:
    children = element.children if tag else ()
    return next((child for child in children if isinstance(child, Element) and child.tag == tag), None)


def is_named_by_content(element: Element) -> bool:
    role = role_of(element)
    if role in (NO_ROLE, PRESENTATIONAL):
        return element.tag in _NAMED_BY_CONTENT_WITH_NO_ROLE
    return role in NAMED_BY_CONTENT or role == "caption"


def _embedded_value(element: Element, role: str) -> str:
    """2C: a control inside a label stands for its value."""
    if role in _RANGES:
        return next(filter(None, (_attribute(element, n) for n in ("aria-valuetext", "aria-valuenow", "value"))), "")
    if element.tag == "select":
        return fold(" ".join(option.attr("label") or option.text for option in chosen_options(element)))
    if role == "listbox":
        return fold(" ".join(option.text for option in element.select("[aria-selected=true]")))
    if role in ("combobox", "searchbox", "textbox") or element.attr("contenteditable") in ("", "true"):
        return _attribute(element, "value") if element.tag == "input" else fold(element.text)
    return ""


def _tooltip_of_empty(element: Element) -> str:
    """2I, for an icon inside what is named. One with no role, such as an `i`, cannot have a name."""
    title = _attribute(element, "title")
    is_icon = title and not element.text.strip() and element.attr("alt") is None
    return title if is_icon and role_of(element) not in (NO_ROLE, PRESENTATIONAL) else ""


def _placeholder(element: Element) -> str:
    """HTML-AAM 4.1.1: a text field's last resort."""
    takes_one = element.tag == "textarea" or input_type(element) not in {"", *_TAKES_NO_PLACEHOLDER}
    if takes_one and (placeholder := _attribute(element, "placeholder")):
        return placeholder
    return _attribute(element, "aria-placeholder") if role_of(element) in ("searchbox", "textbox") else ""
