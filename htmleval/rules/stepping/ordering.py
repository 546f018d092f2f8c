"""Whether texts are in order, as a person reading a column would judge it."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any

from htmleval.errors import CheckError
from htmleval.rules.locating.finder import quoted
from htmleval.rules.stepping.quantities import (
    as_quantities,
    begins_with_a_quantity,
    in_digits,
    leading_decimals,
    leading_quantity,
)

_BLANKS = ("", "-", "–", "—", "n/a")


def order_fault(texts: Sequence[str], *, descending: bool) -> tuple[int, str] | None:
    """The index of the first text that is out of order, and what to say of it. Blank ones may stand anywhere.

    Raises CheckError where their order cannot be told.
    """
    filled = {index: in_digits(text) for index, text in enumerate(texts) if text.lower() not in _BLANKS}
    keys = _sort_keys(filled)
    if len(set(keys.values())) < 2:
        return 0, "has no different value to be compared with"
    pairs = [(a, b) for a, b in pairwise(keys) if keys[a] != keys[b] and not _part_at_punctuation(keys[a], keys[b])]
    if not pairs:
        raise CheckError("the order cannot be told: the matches part at punctuation, which has no agreed order")
    for earlier, later in pairs:
        if keys[later] > keys[earlier] if descending else keys[later] < keys[earlier]:
            return later, f"comes after {quoted(texts[earlier])}"
    # A word at either end may be where a missing value belongs. Amid the quantities it may be "Free", out of place.
    first, *_, last = keys
    if word := next((texts[index] for index in filled if first < index < last and index not in keys), None):
        raise CheckError(f"the order cannot be told: {quoted(word)} stands between numbers or dates. Narrow the target")
    return None


def _sort_keys(texts: dict[int, str]) -> dict[int, Any]:
    """As quantities or else as words, by index. Among quantities, a text with no digit, such as Never, has no key."""
    with_digits = {index: text for index, text in texts.items() if re.search(r"\d", text)}
    # Names, such as "Item 2", are compared with those that have no digit.
    are_names = any(text[0].isalpha() and not begins_with_a_quantity(text) for text in with_digits.values())
    compared = texts if are_names or len(with_digits) < max(2, len(texts) / 2) else with_digits
    if keys := _quantity_keys(list(compared.values())):
        return dict(zip(compared, keys, strict=True))
    return {index: _words(text) for index, text in texts.items()}


def _quantity_keys(column: Sequence[str]) -> Sequence[Any] | None:
    """None for a column of words."""
    if (keys := _whole_or_by_their_starts(column)) or len(column) < 2:
        return keys
    # To sort quantities as words is the very mistake that `order` is there to catch.
    if 2 * sum(map(begins_with_a_quantity, column)) > len(column):
        first, other = map(quoted, _unlike_pair(column))
        raise CheckError(f"the order cannot be told: {first} cannot be compared with {other}. Narrow the target")
    return leading_decimals(column)


def _whole_or_by_their_starts(column: Sequence[str]) -> Sequence[Any] | None:
    if keys := as_quantities(column):
        return keys
    starts = [start for text in column if (start := leading_quantity(text))]
    return as_quantities(starts) if len(starts) == len(column) else None


def _unlike_pair(column: Sequence[str]) -> tuple[str, str]:
    pairs = list(pairwise(column))
    return next((pair for pair in pairs if not _whole_or_by_their_starts(pair)), pairs[0])


def _part_at_punctuation(first: object, second: object) -> bool:
    """As app.js and app_test.js do. Ways of sorting words differ on those, and a reader accepts either order."""
    if not (isinstance(first, tuple) and isinstance(second, tuple)):
        return False
    characters = zip("".join(map(str, first)), "".join(map(str, second)), strict=False)
    return next((not (a.isalnum() or b.isalnum()) for a, b in characters if a != b), False)


def _words(text: str) -> tuple[str | Decimal, ...]:
    """Case and accents do not count, and a run of digits counts as a number: item 9 comes before item 10."""
    plain = "".join(c for c in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(c))
    return tuple(Decimal(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", plain)))
