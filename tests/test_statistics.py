from itertools import combinations

import pytest

from htmleval.runs.statistics import paired_interval, pass_at_k, pass_hat_k, wilson


@pytest.mark.parametrize("n", range(1, 9))
def test_the_estimators_equal_enumeration(n):
    for passed in range(n + 1):
        for k in range(1, n + 1):
            draws = list(combinations([True] * passed + [False] * (n - passed), k))
            assert pass_at_k(n, passed, k) == sum(map(any, draws)) / len(draws)
            assert pass_hat_k(n, passed, k) == sum(map(all, draws)) / len(draws)


@pytest.mark.parametrize(("n", "passed"), [(5, 3), (263, 81), (20, 0), (29, 29)])
def test_each_end_of_the_wilson_interval_is_where_the_score_test_turns(n, passed):
    for end in wilson(n, passed):
        assert (passed / n - end) ** 2 == pytest.approx(1.959964**2 * end * (1 - end) / n, abs=1e-7)


@pytest.mark.parametrize("chances", [(0.5, 0.1, 0.2, 0.2), (0.8, 0.02, 0.08, 0.1), (0.25, 0.25, 0.25, 0.25)])
def test_the_paired_interval_covers_the_truth_about_95_times_in_100(chances):
    from math import factorial, prod

    n, covered = 30, 0
    tables = [(a, b, c, n - a - b - c) for a in range(n + 1) for b in range(n + 1 - a) for c in range(n + 1 - a - b)]
    for counts in tables:
        low, high = paired_interval(*counts)
        if low <= chances[1] - chances[2] <= high:
            covered += factorial(n) * prod(
                p**count / factorial(count) for p, count in zip(chances, counts, strict=True)
            )
    assert 0.93 < covered < 0.995
