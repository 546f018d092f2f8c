"""What users have on disk keeps working: the suites and results of release 0.1.0, and what was added to version 1."""

import json
import shutil

import pytest
from release import check_outcome, released_suite
from support import ROOT, cli, json_lines

import htmleval
from htmleval.results.folder import ResultsFolder
from htmleval.results.result import Result
from htmleval.results.sources import CandidateSource
from htmleval.trials.keeping import kept_changes

V1 = ROOT / "tests/formats/v1"
ADDITIONS = V1 / "additions"
AGENT = (
    "echo '<main><h1>Hello</h1><b>a</b><b>b</main>' > index.html; "
    """echo '{"input": 7, "output": 3, "cost": 0.5}' > $HTMLEVAL_USAGE_FILE"""
)


def stored(folder):
    return json_lines((folder / "results.jsonl").read_text())


@pytest.mark.parametrize("name", ["builtin", "assessment", "feature", "trials"])
def test_a_released_suite_has_the_outcome_that_it_had(name, tmp_path, node):
    check_outcome(name, released_suite(name, tmp_path / name))


def test_the_released_browser_example_loads(tmp_path):
    """The slow tests prove it in a browser, and the GOV.UK example with its package."""
    suite = htmleval.load_suite(released_suite("browser", tmp_path / "browser"), browser="required")
    assert (suite.eval_ids(), suite.warnings) == (["confirm-dialog", "error-summary"], ())


def test_a_released_run_resumes(tmp_path, monkeypatch):
    monkeypatch.delenv("HTMLEVAL_BROWSER")  # as a user of that release has it
    copy = shutil.copytree(V1, tmp_path / "v1")
    agent = ["--agent", "echo '<p>Hello' > index.html"]
    done = cli("run", "page", "--suite", "suite", *agent, "--trials", "2", "--results", "release/run", cwd=copy)
    first, second = stored(copy / "release/run")
    assert (done.returncode, [first]) == (0, stored(V1 / "release/run"))
    assert (second["id"], second["status"], second["score"]) == ("page/2", first["status"], first["score"])


def test_a_suite_with_the_added_keys_loads():
    suite = htmleval.load_suite(ADDITIONS / "suite", browser="required")
    assert (suite.eval_ids(), suite.warnings) == (["page", "component", "table", "essay"], ())


@pytest.mark.parametrize("name", ["batch", "run", "regraded"])
def test_a_folder_with_the_added_fields_is_read_whole(name):
    path = ADDITIONS / name
    folder = ResultsFolder(path)
    assert sorted((result.to_dict() for result in folder.results()), key=lambda line: line["row"]) == stored(path)
    assert folder.manifest.to_dict() == json.loads((path / "run.json").read_text())
    sources = [{"row": row, **source.to_dict()} for row, source in folder.sources()]
    assert sources == json_lines((path / "sources.jsonl").read_text())
    assert "heading" in cli("report", path, "--format", "html").stdout


def test_the_fields_that_few_results_have_are_read():
    sample = json.loads((ADDITIONS / "rare-fields.json").read_text())
    assert Result.from_dict(sample["result"]).to_dict() == sample["result"]
    assert CandidateSource.from_dict(sample["source"]).to_dict() == sample["source"]


def test_kept_answers_are_rated_and_regraded(tmp_path):
    copy = shutil.copytree(ADDITIONS, tmp_path / "additions")
    answer = "run/trials/essay/1/answer/index.html"
    cli("review", "essay", answer, "--suite", "suite", "--as", "mentor", "--reviews", "r", "--rate", "tone=1", cwd=copy)
    shared = ["run", "page", "essay", "--suite", "suite", "--reviews", "r"]
    assert cli(*shared, "--agent", AGENT, "--label", "first", "--results", "run", cwd=copy).returncode == 0
    assert [line["status"] for line in stored(copy / "run")] == ["pass", "pending", "pass"]
    assert cli(*shared, "--regrade", "run", "--results", "new", cwd=copy).returncode == 0
    assert [line["status"] for line in stored(copy / "new")] == ["pass", "pass"]


def test_what_a_row_says_of_isolation_and_a_trial_of_withheld_files_is_read_back():
    line = json.loads((ADDITIONS / "without-isolation.json").read_text())
    assert Result.from_dict(line).to_dict() == line
    assert kept_changes(ADDITIONS / "withheld").withheld == [".env"]
