"""Taking keys out of a verdict before it is kept or shown."""

import copy
from collections.abc import Callable
from typing import Any

from htmleval.verdict import Record

# The fields that quote an answer or its output, or lead to such. Names stay: a placeholder key may well be "ollama".
_QUOTING = (
    "verdict rules evidence ratings notes message excerpt note selector quotes reason _headline _rejection".split()
)


def masked[R: Record](record: R, mask: Callable[[str], str]) -> R:
    result: R = _masked(record, mask)
    return result


def _masked(value: Any, mask: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return mask(value)
    if type(value) is tuple:
        return tuple(_masked(item, mask) for item in value)
    changes = {name: _masked(part, mask) for name in _QUOTING if (part := getattr(value, name, None))}
    return copy.replace(value, **changes) if changes else value
