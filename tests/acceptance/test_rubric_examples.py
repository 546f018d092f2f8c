"""The two rubric examples. The expected scores were added up from the rubrics, not copied from the grader."""

import json
import shutil

import pytest
from support import ROOT, cli, json_lines, require

FEATURE = ROOT / "examples" / "feature"
ASSESSMENT = ROOT / "examples" / "assessment"


@pytest.fixture(autouse=True)
def no_judge(monkeypatch):
    for name in ("URL", "MODEL", "COMMAND"):
        monkeypatch.delenv(f"HTMLEVAL_JUDGE_{name}", raising=False)


@pytest.fixture
def programs():
    for name in ("node", "python3"):
        require(shutil.which(name), name)


def proved(example, *options):
    done = cli("--all", "--strict", "--format", "json", "--suite", example, *options)
    assert done.returncode == 0, done.stdout + done.stderr
    return {verdict["candidate"]: verdict for verdict in json_lines(done.stdout)}


def summary(verdict):
    return verdict["status"], verdict["score"], [group["score"] for group in verdict["groups"].values()]


def test_the_feature_example_is_proved_with_these_scores(programs):
    verdicts = proved(FEATURE)
    assert {name: summary(verdict) for name, verdict in verdicts.items()} == {
        "reference": ("pass", 100 - 5, [25, 20, 20, 20, 10]),
        "fixtures/shortcuts": ("fail", 95 - 10 * 3, [25 - 6, 20 - 6, 20 - 9, 20 - 9, 10]),
        "fixtures/wrong-behaviour": ("fail", 95 - 15 - 15, [25 - 15, 20 - 15, 20, 20, 10]),
        "fixtures/open-door": ("fail", 95, [25, 20, 20, 20, 10]),
    }
    reference = verdicts["reference"]
    assert (reference["maxScore"], reference["threshold"]) == (100, 0.8)
    assert [rule["penalty"] for rule in reference["rules"] if "penalty" in rule] == [3] * 10
    assert {r["id"]: r["status"] for r in reference["rules"] if r["status"] != "pass"} == {"helpful-errors": "pending"}


def test_a_rating_completes_the_feature_score(programs, tmp_path):
    common = ["tool-loans", FEATURE / "reference", "--suite", FEATURE, "--reviews", tmp_path / "reviews.json"]
    assert cli("review", *common, "--as", "self", "--rate", "helpful-errors=yes").returncode == 0
    assert json.loads(cli(*common, "--format", "json").stdout)["score"] == 100


def test_the_feature_example_survives_its_audit():
    done = cli("audit", "--min-coverage", "100%", "--suite", FEATURE)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_assessment_is_proved_with_these_scores():
    verdicts = proved(ASSESSMENT, "--reviews", ASSESSMENT / "reviews.json")
    assert {name: (*summary(verdict), verdict["band"]) for name, verdict in verdicts.items()} == {
        "reference": ("pass", 95, [25, 30, 15, 15, 10], "Distinction"),
        "fixtures/overclaimed": ("fail", 67, [25, 30, 4, 3, 5], "Revise"),
        "fixtures/no-readings": ("fail", 26, [5, 6, 4, 3, 8], "Start again"),
    }
    assert [group["maxScore"] for group in verdicts["reference"]["groups"].values()] == [25, 30, 20, 15, 10]


def test_the_assessment_needs_its_reviews():
    assert cli("cooling-lab", ASSESSMENT / "reference", "--suite", ASSESSMENT).returncode == 3
    assert cli("--all", "--strict", "--suite", ASSESSMENT).returncode == 1
