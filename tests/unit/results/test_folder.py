"""Reading a results folder into typed results."""

import json
import shutil
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, json_lines

from htmleval import Evidence, Rating, RuleResult, Verdict
from htmleval.results.folder import ResultsFolder
from htmleval.results.result import Result

V1 = ROOT / "tests/formats/v1"
WORDS, NUMBERS = st.text(min_size=1, max_size=4), st.integers(0, 9)
STATUSES = st.sampled_from(["pass", "fail", "error", "pending"])


def few(strategy):
    return st.lists(strategy, max_size=2).map(tuple)


EVIDENCE = st.builds(Evidence, WORDS, st.none() | NUMBERS, NUMBERS, WORDS, st.none() | WORDS, st.none() | WORDS)
RATINGS = st.builds(Rating, WORDS, NUMBERS, st.none() | WORDS, st.none() | NUMBERS, WORDS, few(WORDS))
RULES = st.builds(
    RuleResult, WORDS, STATUSES, NUMBERS, NUMBERS, WORDS, few(EVIDENCE), hint=st.none() | WORDS, ratings=few(RATINGS)
)
VERDICTS = st.builds(Verdict, WORDS, WORDS, STATUSES, NUMBERS, NUMBERS, NUMBERS, few(RULES), st.just({"name": "s"}))


@settings(max_examples=20)  # a whole verdict is slow to draw
@given(VERDICTS)
def test_a_result_comes_back_as_it_was_stored(verdict):
    result = Result(replace(verdict, candidate='"rules": []', groups={"rules": {"score": 1}}), 1, "id", None)
    assert result.to_line() == json.dumps(result.to_dict()) + "\n"
    assert Result.from_dict(json.loads(result.to_line())) == result


@pytest.mark.parametrize("name", ["batch", "run"])
def test_version_1_is_read_whole(name):
    folder = ResultsFolder(V1 / name)
    lines = [json.dumps(result.to_dict()) for result in folder.results()]
    assert lines == (V1 / name / "results.jsonl").read_text().splitlines()
    assert folder.manifest.to_dict() == json.loads((V1 / name / "run.json").read_text())
    sources = [{"row": row, **source.to_dict()} for row, source in folder.sources()]
    assert sources == json_lines((V1 / name / "sources.jsonl").read_text())


@pytest.mark.parametrize("damage", [{"row": 0}, {"score": "1"}, {"rules": [{}]}, {"rules": [1]}, {"status": "ok"}])
def test_a_damaged_line_is_counted_and_costs_no_other(tmp_path, damage):
    path = shutil.copytree(V1 / "run", tmp_path / "run") / "results.jsonl"
    first, second = json_lines(path.read_text())
    path.write_text(f"{json.dumps(first | damage)}\n{json.dumps(second)}\n")
    folder = ResultsFolder(path.parent)
    assert ([result.id for result in folder.results()], folder.damaged_lines) == (["page/2"], 1)
