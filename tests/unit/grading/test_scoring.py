"""Scores against values worked out on paper."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import cli, write_suite

import htmleval

KINDS = {
    "pass": {"text": "here"},
    "fail": {"text": "absent"},
    "error": {"python": "checks.py:boom"},
    "pending": {"rating": {"question": "Good?"}},
}


def verdict_for(folder, rules, **entry):
    specs = [{"id": f"r{n}", **KINDS[status], **terms} for n, (status, terms) in enumerate(rules)]
    path = write_suite(folder, *specs, files={"checks.py": "def boom(_): raise ValueError"}, **entry)
    return htmleval.load_suite(path).grade_text("e", "here")


def p(points, **terms):
    return {"points": points, **terms}


@pytest.mark.parametrize(
    ("rules", "status", "score", "maximum"),
    [
        ([("pass", p(80)), ("fail", p(20))], "pass", 80, 100),
        ([("pass", p(79.9)), ("fail", p(20.1))], "fail", 79.9, 100),
        ([("pass", p(0.1)), ("pass", p(0.7)), ("fail", p(0.2))], "pass", 0.8, 1),
        ([("pass", p(12)), ("fail", p(3))], "pass", 12, 15),
        ([("pass", p(10)), ("fail", {"penalty": 3})], "fail", 7, 10),
        ([("pass", p(2)), ("fail", {"penalty": 3}), ("fail", p(1, penalty=3))], "fail", 0, 3),
        ([("pass", p(10)), ("fail", {})], "fail", 10, 10),
        ([("pass", p(8)), ("pending", p(2))], "pass", 8, 10),
        ([("pass", p(7)), ("pending", p(3))], "pending", 7, 10),
        ([("pass", p(7)), ("error", p(1)), ("pending", p(2))], "error", 7, 10),
        ([("pass", p(5)), ("error", p(2)), ("fail", p(3))], "fail", 5, 10),
        ([("pass", p(10)), ("error", {"penalty": 2})], "pass", 10, 10),
        ([("pass", p(10)), ("error", {"penalty": 3})], "error", 10, 10),
        ([("pass", p(10)), ("pending", {}), ("error", p(1))], "pending", 10, 11),
        ([("pass", {}), ("pass", {}), ("fail", {}), ("error", {})], "fail", 2, 4),
        ([("pass", p(10)), ("fail", {"penalty": 9, "files": "*.sql"})], "pass", 10, 10),
    ],
)
def test_on_paper(tmp_path, rules, status, score, maximum):
    verdict = verdict_for(tmp_path, rules)
    assert (verdict.status, verdict.score, verdict.max_score) == (status, score, maximum)


@given(
    st.lists(
        st.tuples(st.sampled_from(["pass", "fail", "pending"]), st.integers(1, 9), st.integers(0, 4)),
        min_size=1,
        max_size=5,
    )
)
def test_a_verdict_stands_only_if_every_ending_agrees(tmp_path_factory, rules):
    endings = set()
    for holds in itertools.product(
        *[{"pass": [True], "fail": [False]}.get(status, [True, False]) for status, _, _ in rules]
    ):
        net = sum(points if held else -penalty for held, (_, points, penalty) in zip(holds, rules, strict=True))
        endings.add("pass" if 5 * net >= 4 * sum(points for _, points, _ in rules) else "fail")
    verdict = verdict_for(tmp_path_factory.mktemp("s"), [(status, p(n, penalty=m)) for status, n, m in rules])
    assert verdict.status == (endings.pop() if len(endings) == 1 else "pending")


def test_groups_bands_and_the_table(tmp_path):
    bands = [{"min": 0, "label": "Redo"}, {"min": 0.7, "label": "Close"}, {"min": 0.9, "label": "Ready"}]
    rules = [("pass", p(6, group="A")), ("fail", {"penalty": 1, "group": "A"}), ("pass", p(2, group="B"))]
    verdict = verdict_for(tmp_path, [*rules, ("fail", p(2, group="B"))], bands=bands, threshold=0.7)
    assert (verdict.status, verdict.band) == ("pass", "Close")
    assert {name: (group["score"], group["maxScore"]) for name, group in verdict.groups.items()} == {
        "A": (5, 6),
        "B": (2, 4),
    }
    shown = cli("e", "-", cwd=tmp_path, stdin="here").stdout
    assert "score: 7 of 10 (70%), 70% to pass: Close" in shown
    assert ["r0", "pass", "6/6", "<stdin>:1:1"] in [line.split() for line in shown.splitlines()]
    assert verdict_for(tmp_path, [*rules, ("pending", p(2))], bands=bands).band is None


def test_a_penalty_needs_points_to_earn(tmp_path):
    with pytest.raises(htmleval.SuiteError, match="no points to earn"):
        verdict_for(tmp_path, [("pass", {}), ("pass", {"penalty": 1})])
