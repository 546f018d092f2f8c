"""The states of an element, as its markup gives them. HTML's own attribute comes before ARIA's (HTML-AAM 3.6)."""

from collections.abc import Callable

from htmleval.artifact.html.roles import input_type, role_of
from htmleval.artifact.html.tree import Element
from htmleval.artifact.html.visibility import lineage

# None where the element cannot have the state: a plain button is neither expanded nor collapsed.
State = bool | int | str | None
_ARIA_VALUES: dict[str, State] = {"true": True, "false": False, "mixed": "mixed"}
_CHECKABLE = ("checkbox", "menuitemcheckbox", "menuitemradio", "radio", "switch")
_SELECTABLE = ("option", "tab", "treeitem")


def aria_state(value: str | None) -> State:
    return _ARIA_VALUES.get((value or "").strip().lower())


def chosen_options(select: Element) -> list[Element]:
    """With none marked, a drop-down shows its first option that can be picked."""
    marked = select.select("option[selected]")
    if select.attr("multiple") is not None:
        return marked
    return marked[-1:] or (select.select("option:not([disabled])")[:1] if role_of(select) == "combobox" else [])


def _level(element: Element) -> State:
    written = (element.attr("aria-level") or "").strip()
    if written.isdecimal() and len(written) < 4 and int(written):
        return int(written)
    if role_of(element) != "heading":
        return None
    return int(element.tag[1]) if element.matches("h1, h2, h3, h4, h5, h6") else 2


def _checked(element: Element) -> State:
    if input_type(element) in ("checkbox", "radio"):
        return element.attr("checked") is not None
    written = aria_state(element.attr("aria-checked"))
    return (written or False) if role_of(element) in _CHECKABLE else written


def _selected(element: Element) -> State:
    if element.tag == "option" and (select := element.closest("select")):
        return element in chosen_options(select)
    written = aria_state(element.attr("aria-selected"))
    return (written or False) if role_of(element) in _SELECTABLE else written


def _expanded(element: Element) -> State:
    if element.matches("details, details > summary") and (details := element.closest("details")):
        return details.attr("open") is not None
    if element.matches("button[popovertarget]") or (element.tag == "select" and role_of(element) == "combobox"):
        return False  # until someone opens it
    return aria_state(element.attr("aria-expanded"))


def _disabled(element: Element) -> State:
    return element.matches(":disabled") or any(aria_state(near.attr("aria-disabled")) for near in lineage(element))


def _required(element: Element) -> State:
    return element.matches(":is(input, select, textarea)[required], [aria-required=true i]")


def _current(element: Element) -> State:
    """True, false, or the kind of thing that it is the current one of, such as "page"."""
    written = (element.attr("aria-current") or "").strip().lower() or "false"
    return _ARIA_VALUES.get(written, written)


STATES: dict[str, Callable[[Element], State]] = {
    "level": _level,
    "checked": _checked,
    "selected": _selected,
    "pressed": lambda element: aria_state(element.attr("aria-pressed")),
    "expanded": _expanded,
    "disabled": _disabled,
    "required": _required,
    "current": _current,
}
