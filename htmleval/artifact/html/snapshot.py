"""A page at one moment, as the browser reports it. browser/scripts/snapshot.js makes the nodes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from htmleval.artifact.html.states import State


class Sight(IntEnum):
    """How far a node reaches a visitor. A screen reader gets all from PUT_AWAY up, and the eye only SHOWN."""

    NO_BOX = 0  # not laid out, and nor is anything inside it
    INVISIBLE = 1  # by `visibility`, which a descendant can undo
    PUT_AWAY = 2  # transparent, turned away, cut off by a container or off the page
    UNSEEN = 3  # in its place, but empty or clipped, as text for screen readers is
    SHOWN = 4


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def has_area(self) -> bool:
        return self.right > self.left and self.bottom > self.top


class LiveNode(NamedTuple):
    parent: int  # its index among the nodes, or -1
    name: str  # an element's tag, or the text itself
    sight: int
    slot: int | None  # the id of the slot that shows it
    # Only an element has the rest.
    id: int | None = None
    attributes: Sequence[Sequence[str]] = ()
    offset: int | None = None  # in the source
    is_block: bool = False
    control: int | None = None  # the id of a label's control
    value: bool | str | None = None  # what a field holds, or whether it is ticked or picked
    box: Sequence[float] | None = None


@dataclass(frozen=True)
class AccessibleNode:
    """An element in the browser's accessibility tree."""

    role: str | None  # None where the browser has a role of its own, that ARIA lacks
    name: str
    states: Mapping[str, State]


@dataclass(frozen=True)
class Snapshot:
    """All but `nodes` refer to elements by id."""

    nodes: Sequence[LiveNode]  # in document order
    accessible: Mapping[int, AccessibleNode]
    selected: Mapping[str, Sequence[int]]  # the matches of the selectors that were asked for
    focused: Sequence[int]  # the element with focus, and the hosts around it
    modals: Sequence[int]
