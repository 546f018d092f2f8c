"""Keeping the audit's cost bounded, and its findings the same from run to run."""

import random
from collections.abc import Sequence

_SEED = 1


def sample[T](items: Sequence[T], most: int) -> list[T]:
    """At most that many, in their own order."""
    if len(items) <= most:
        return list(items)
    return [items[index] for index in sorted(random.Random(_SEED).sample(range(len(items)), most))]
