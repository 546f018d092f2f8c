"""One breach of a design system's contract."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

from htmleval.verdict import Evidence

_LONGEST_NAME = 200


class Finding(NamedTuple):
    name: str  # the name or value at fault, which an `allow` list can let through
    evidence: Evidence  # its note says what is wrong


def suggestion(name: str, real: Iterable[str]) -> str:
    """An aside to append to a note, or nothing where no real name is near."""
    names = sorted(set(real) - {name})
    alike = get_close_matches(name[:_LONGEST_NAME], names, n=10, cutoff=0.6)
    slips = [other for other in names if other.lower() == name.lower()] + [o for o in alike if _is_a_slip(name, o)]
    # Failing a slip, a name that has only a word more or less, as kit-button is to kit-button--huge.
    near = slips or [other for other in alike if not all(_differing_words(name, other))]
    return f" (did you mean {near[0]}?)" if near else ""


def _is_a_slip(name: str, other: str) -> bool:
    """The words that two names share, such as a prefix, are no likeness."""
    ours, theirs = _differing_words(name, other)
    one_letter_off = len(ours) == len(theirs) > 2 and sum(map(str.__ne__, ours, theirs, strict=False)) == 1
    return one_letter_off or sorted(ours) == sorted(theirs) or SequenceMatcher(None, ours, theirs).ratio() >= 0.75


def _differing_words(name: str, other: str) -> tuple[str, str]:
    ours, theirs = re.findall(r"[^-_]+", name), re.findall(r"[^-_]+", other)
    return "".join(word for word in ours if word not in theirs), "".join(word for word in theirs if word not in ours)
