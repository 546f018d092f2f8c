import math
from itertools import combinations
from random import Random
from statistics import fmean

import pytest

from htmleval.results.statistics import (
    Count,
    clustered_difference,
    cohens_kappa,
    paired_interval,
    pass_at_k,
    pass_hat_k,
    student_t,
    wilson,
)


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


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 5, 9, 30, 1000])
def test_students_t_leaves_5_percent_outside(degrees):
    scale = math.exp(math.lgamma((degrees + 1) / 2) - math.lgamma(degrees / 2)) / math.sqrt(degrees * math.pi)
    width = student_t(degrees) / 2000
    heights = (scale * (1 + ((n + 0.5) * width) ** 2 / degrees) ** (-(degrees + 1) / 2) for n in range(2000))
    assert 2 * width * sum(heights) == pytest.approx(0.95, abs=2e-4)


def chances(random, lead):
    """Two models' chances on a new eval. Evals differ widely, and so does which model each one suits."""
    ease = random.gauss(0, 1.5)
    return [1 / (1 + math.exp(-(ease + skill + random.gauss(0, 1.5)))) for skill in (lead, 0)]


@pytest.mark.parametrize(("evals", "tries", "lead"), [(5, 10, 0), (12, 10, 1), (12, 1, 1), (30, 5, 0), (30, 20, 2)])
def test_the_clustered_interval_covers_the_truth_about_95_times_in_100(evals, tries, lead):
    random, runs = Random(1), 1000
    truth = fmean(one - other for one, other in (chances(random, lead) for _ in range(20_000))) if lead else 0
    clustered = row_by_row = 0
    for _ in range(runs):
        counts = [
            [Count(tries, sum(random.random() < chance for _ in range(tries))) for chance in chances(random, lead)]
            for _ in range(evals)
        ]
        _, low, high = clustered_difference(counts)
        clustered += low <= truth <= high
        totals = [Count(evals * tries, sum(count.passed for count in model)) for model in zip(*counts, strict=True)]
        _, low, high = clustered_difference([totals])
        row_by_row += low <= truth <= high
    print(f"covered: {clustered / runs:.1%} clustered, {row_by_row / runs:.1%} with rows taken as independent")
    assert 0.93 <= clustered / runs <= (0.97 if evals * tries > 100 else 0.99)  # with little to go on, it is cautious
    assert tries == 1 or row_by_row / runs < 0.92


def test_one_eval_gets_newcombes_interval():
    """Example (a) of Newcombe's 1998 paper on independent proportions."""
    assert clustered_difference([(Count(70, 56), Count(80, 48))]) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_three_evals_won_once_each_are_no_lead():
    assert clustered_difference([(Count(1, 1), Count(1, 0))] * 3).low < 0


@pytest.mark.parametrize(
    ("pairs", "kappa"),
    [
        ([(1, 1)] * 20 + [(1, 0)] * 5 + [(0, 1)] * 10 + [(0, 0)] * 15, 0.4),  # (0.7 - 0.5) / (1 - 0.5)
        ([(1, 1)] * 9 + [(1, 0)], 0),
        ([(1, 1), (2, 2), (3, 3)], 1),
        ([(1, 0), (0, 1)], -1),
        ([(1, 1)] * 3, None),
    ],
)
def test_cohens_kappa(pairs, kappa):
    assert cohens_kappa(pairs) == kappa
