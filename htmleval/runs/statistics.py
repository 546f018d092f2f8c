"""Estimators and 95% intervals."""

from math import comb, sqrt

_Z = 1.959963984540054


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
