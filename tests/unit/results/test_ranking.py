import pytest

from htmleval.reports.wording import answer
from htmleval.results.ranking import rank
from htmleval.results.tally import Cell, Tally


def ranking(**models):
    """Each model's passes, failures and errors on each eval. None for an eval that it did not try."""
    cells = {
        (model, f"e{number}"): Cell(n=counts[0] + counts[1], passed=counts[0], errors=counts[2])
        for model, evals in models.items()
        for number, counts in enumerate(evals)
        if counts
    }
    return rank(Tally(cells), {})


@pytest.mark.parametrize(
    ("a", "b", "said"),
    [
        ([(9, 1, 0)] * 8, [(4, 6, 0)] * 8, "a is ahead of b."),
        ([(4, 6, 0)] * 8, [(9, 1, 0)] * 8, "b is ahead of a."),
        # 400 rows against 300 would be a clear lead if rows were independent, but all of it comes from one eval.
        ([(100, 0, 0)] * 4, [(100, 0, 0)] * 3 + [(0, 100, 0)], "a against b is too close to call."),
        ([(9, 1, 0)] * 8, [(1, 1, 8)] * 8, "a against b cannot be called while so many rows have no verdict."),
        ([(9, 1, 0)] * 8, [(1, 8, 1)] * 8, "a is ahead of b."),
        ([(9, 1, 0), None], [None, (1, 9, 0)], "a has no eval with a verdict in common with b."),
        ([(5, 5, 0)], [(0, 0, 10)], "a has no eval with a verdict in common with b."),
        (
            [(0, 10, 0)] * 4 + [(500, 0, 0)],
            [(8, 2, 0)] * 4,
            "a has the highest rate, but on the evals that they share it is behind b.",
        ),
    ],
)
def test_the_answer(a, b, said):
    assert answer(ranking(a=a, b=b)) == said


def test_errors_lift_no_model_and_ties_share_a_rank():
    standings = ranking(flaky=[(10, 0, 20)], a=[(24, 6, 0)], b=[(24, 6, 0)]).standings
    assert [(standing.rank, standing.model) for standing in standings] == [(1, "a"), (1, "b"), (3, "flaky")]


def test_each_model_is_set_against_the_first_and_the_next():
    gaps = ranking(**{name: [(9 - n, 1 + n, 0)] * 3 for n, name in enumerate("abcd")}).differences
    assert [gap.model + gap.other for gap in gaps] == ["ab", "ac", "ad", "bc", "cd"]
    assert [gap.estimate.value for gap in gaps] == pytest.approx([0.1, 0.2, 0.3, 0.1, 0.1])
