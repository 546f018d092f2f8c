"""A suite file's content, and what is wrong with it, placed by line."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

Place = tuple[str | int, ...]  # the keys and indexes that lead to a value


class Fault(NamedTuple):
    place: Place
    message: str
    is_warning: bool = False


class SuiteText(NamedTuple):
    name: str
    text: str
    data: Any
    offsets: Callable[[], Mapping[Place, int]]  # of every key and list item; asked for only when there is a fault
    faults: Sequence[Fault] = ()

    def describe(self, faults: Sequence[Fault]) -> str:
        """One line a fault, in file order."""
        name, text, offsets = self.name, self.text, self.offsets()
        placed = {}
        for fault in faults:
            offset = next(
                (offsets[fault.place[:n]] for n in range(len(fault.place), 0, -1) if fault.place[:n] in offsets), 0
            )
            line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
            path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault.place).lstrip(".")
            placed[f"{name}:{line}:{column}: {path + ': ' if path else ''}{fault.message}"] = offset
        return "\n".join(sorted(placed, key=placed.__getitem__))
