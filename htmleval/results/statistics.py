"""Estimators and 95% intervals."""

from collections import Counter
from collections.abc import Sequence
from math import comb, hypot, sqrt
from typing import NamedTuple

_Z = 1.959963984540054
_T_FOR_FEW = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764}  # by degrees of freedom


class Count(NamedTuple):
    n: int
    passed: int

    @property
    def rate(self) -> float:
        return self.passed / self.n


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def pass_at_k(n: int, passed: int, k: int) -> float:
    """The chance that at least one of k tries, drawn from these n, passes."""
    return (comb(n, k) - comb(n - passed, k)) / comb(n, k)


def pass_hat_k(n: int, passed: int, k: int) -> float:
    """The chance that all k pass."""
    return comb(passed, k) / comb(n, k)


def wilson(n: int, passed: int) -> tuple[float, float]:
    """Unlike the usual plus-or-minus, it stays honest at small n and at 0% or 100%."""
    centre = (passed + _Z**2 / 2) / (n + _Z**2)
    reach = _Z * sqrt(passed * (n - passed) / n + _Z**2 / 4) / (n + _Z**2)
    return (centre - reach if passed else 0.0), (centre + reach if passed < n else 1.0)


def paired_interval(both: int, fixed: int, regressed: int, neither: int) -> tuple[float, float]:
    """For the new pass rate less the old, on the same rows: Newcombe's score method for paired proportions."""
    n, new, old = both + fixed + regressed + neither, both + fixed, both + regressed
    (new_low, new_high), (old_low, old_high) = wilson(n, new), wilson(n, old)
    agreement: float = both * neither - fixed * regressed
    if agreement > 0:
        agreement = max(agreement - n / 2, 0)
    spread = sqrt(new * (n - new) * old * (n - old))
    correlation = agreement / spread if spread else 0

    def reach(one: float, other: float) -> float:
        return sqrt(max(one**2 - 2 * correlation * one * other + other**2, 0))

    change = (new - old) / n
    return change - reach(new / n - new_low, old_high - old / n), change + reach(new_high - new / n, old / n - old_low)


def clustered_difference(evals: Sequence[tuple[Count, Count]]) -> Estimate:
    """One model's pass rate less another's, from what each scored on the same evals.

    Tries at one eval are alike, so the eval is the unit: this is Student's interval for the mean of the evals'
    differences. One eval alone says nothing about others, and gets an interval for that eval.
    """
    if len(evals) == 1:
        return _independent_difference(*evals[0])
    count = len(evals)
    differences = [one.rate - other.rate for one, other in evals]
    mean = sum(differences) / count
    squares = sum((difference - mean) ** 2 for difference in differences)
    # A few evals can agree exactly by chance, which would give an interval of no width. So add the square that chance
    # can bring at this number of tries. At one try it is 1, as in Agresti and Min's adjustment for paired proportions.
    by_chance = sum(1 / one.n + 1 / other.n for one, other in evals) / (2 * count)
    reach = student_t(count - 1) * sqrt((squares + by_chance) / (count - 1) / count)
    return Estimate(mean, max(mean - reach, -1), min(mean + reach, 1))


def _independent_difference(one: Count, other: Count) -> Estimate:
    """Newcombe's score method."""
    (low, high), (other_low, other_high) = wilson(*one), wilson(*other)
    difference = one.rate - other.rate
    below, above = hypot(one.rate - low, other_high - other.rate), hypot(high - one.rate, other.rate - other_low)
    return Estimate(difference, difference - below, difference + above)


def student_t(degrees: int) -> float:
    """The 97.5th percentile of Student's t, by the series of Abramowitz and Stegun, 26.7.5."""
    if degrees in _T_FOR_FEW:
        return _T_FOR_FEW[degrees]
    terms = [
        _Z,
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    ]
    return sum(term / degrees**power for power, term in enumerate(terms))


def cohens_kappa(pairs: Sequence[tuple[int, int]]) -> float | None:
    """How far two raters agree beyond chance. None if both gave everything the same level, as chance then does too."""
    n = len(pairs)
    first, second = Counter(pair[0] for pair in pairs), Counter(pair[1] for pair in pairs)
    agreed = sum(one == other for one, other in pairs)
    by_chance = sum(first[level] * second[level] for level in first)
    return (n * agreed - by_chance) / (n * n - by_chance) if by_chance < n * n else None
