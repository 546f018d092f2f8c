"""Reading a source map (ECMA-426), to lead a place in a bundle back to its source."""

import string
from collections.abc import Iterator
from typing import NamedTuple

from htmleval.verdict import Json

_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_CONTINUES = 32


class Origin(NamedTuple):
    source: str
    line: int  # from 1
    column: int  # from 0


def origin_of(source_map: Json, line: int, column: int) -> Origin | None:
    """Where the code at a line (from 1) and column (from 0) of the bundle came from."""
    found = None
    source = source_line = source_column = 0  # each number of a segment is relative to the one before
    for number, segments in enumerate(source_map["mappings"].split(";")[:line], 1):
        start = 0
        for segment in filter(None, segments.split(",")):
            step, *steps = _numbers(segment)
            start += step
            if steps:
                source, source_line, source_column = source + steps[0], source_line + steps[1], source_column + steps[2]
                if number == line and (start <= column or found is None):
                    found = Origin(source_map["sources"][source], source_line + 1, source_column)
    return found


def _numbers(segment: str) -> Iterator[int]:
    """Base 64 VLQ: five bits a digit, lowest first, and the sign in the lowest bit."""
    value = shift = 0
    for digit in map(_DIGITS.index, segment):
        value |= (digit % _CONTINUES) << shift
        shift += 5
        if digit < _CONTINUES:
            yield -(value >> 1) if value & 1 else value >> 1
            value = shift = 0
