"""What a release promises. Add to these lists freely; changing or removing an entry breaks someone's program."""

import dataclasses
import inspect
import shutil
import subprocess
import sys
from importlib import import_module

import pytest
from support import CORPUS, ROOT, cli, json_lines

import htmleval
from htmleval.cli import COMMANDS

V1 = ROOT / "tests/formats/v1"
SUITE = "--suite --match"
OUTPUT = "--format --output"
JUDGE = "--judge-url --judge-model --judge-command --judge-timeout --judge-max-chars --no-judge-cache --reviews"
GRADING = f"{JUDGE} --screenshots"
FLAGS = {
    "grade": f"{SUITE} {OUTPUT} {GRADING} --explain",
    "prove": f"{SUITE} {OUTPUT} {GRADING} --all --strict --tag",
    "listing": f"{SUITE} {OUTPUT} --tag",
    "show": f"{SUITE} {OUTPUT}",
    "checklist": f"{SUITE} {OUTPUT}",
    "init": "--from",
    "audit": f"{SUITE} {OUTPUT} --tag --save --min-coverage",
    "review": f"{SUITE} --as --reviews --rate --note --evidence",
    "batch": f"{SUITE} {OUTPUT} {GRADING} --results --jobs --scheduler --min-pass-rate",
    "run": f"{SUITE} {OUTPUT} {JUDGE} --results --jobs --min-pass-rate --tag --agent --model --url --trials --timeout "
    "--stall --max-output --self-check --require-isolation --allow-read --allow-write",
    "report": f"{SUITE} {OUTPUT} --baseline --fail-on-regression --fail-on-drop --k --min-pass-rate",
    "mcp": SUITE,
    "hook": SUITE,
}
VERDICT = "eval candidate status score maxScore threshold band groups notes rules suite grader"
RULE = "id status points maxPoints message evidence"


def parameters(function):
    marks = {inspect.Parameter.KEYWORD_ONLY: "*"}
    given = inspect.signature(function).parameters.values()
    return " ".join(
        marks.get(p.kind, "") + p.name + "?" * (p.default is not p.empty) for p in given if p.name != "self"
    )


def test_the_python_api():
    names = "CandidateError Evidence HtmlevalError Judge Rating RuleResult Suite SuiteError UsageError Verdict"
    assert htmleval.__all__ == [*names.split(), "__version__", "feedback", "load_suite"]
    assert (parameters(htmleval.load_suite), parameters(htmleval.feedback)) == ("path? *match?", "verdict *max_length?")
    assert parameters(htmleval.Judge) == "*url? *model? *command? *timeout? *max_characters? *cache?"
    public = {name: member for name, member in vars(htmleval.Suite).items() if not name.startswith("_")}
    assert {name: parameters(member) if callable(member) else None for name, member in public.items()} == {
        **dict.fromkeys(["name", "path", "warnings"]),
        "eval_ids": "tags?",
        "prompt": "eval_id",
        "redacted": "",
        "grade": "eval_id path *judge? *reviews?",
        "grade_text": "eval_id text filename? *judge? *reviews?",
    }
    for error in (htmleval.CandidateError, htmleval.SuiteError, htmleval.UsageError):
        assert issubclass(error, htmleval.HtmlevalError)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        (
            "Verdict",
            "eval candidate status score max_score threshold rules suite band groups notes partial "
            "grader schema_version",
        ),
        ("RuleResult", "id status points max_points message evidence description hint group penalty charged ratings"),
        ("Evidence", "file line column excerpt note selector"),
        ("Rating", "by level label points note quotes"),
    ],
)
def test_result_fields(name, fields):
    assert [field.name for field in dataclasses.fields(getattr(htmleval, name))] == fields.split()


@pytest.mark.parametrize("module", ["prove", *COMMANDS.values()])
def test_flags(module):
    options = {name for option in import_module(f"htmleval.cli.{module}").command.params for name in option.opts}
    assert {name for name in options if name.startswith("--")} == set(FLAGS[module].split())


@pytest.mark.parametrize(
    ("command", "kind", "fields"),
    [
        ("page bad.html", "verdict", VERDICT),
        ("page gone.html", "problem", "candidate message eval"),
        ("--all page", "verdict", f"{VERDICT} expected ok"),
        ("--all page", "sourceCheck", f"{RULE} file ok"),
        ("--all browser", "skip", "eval reason ok"),
        ("list", "eval", "id eval prompt tags inputs"),
        ("show page", "eval", "id eval prompt tags inputs rules"),
        ("checklist bad.html", "checklistItem", f"{RULE} text rule"),
        ("audit page", "finding", "eval kind name message rule file"),
        ("audit page", "coverage", "eval coverage guarded total notes"),
        ("report ../run", "summary", "model eval n passed errors passRate interval meanScore passAtK passHatK"),
        ("report ../batch", "failingRule", "eval rule failures n"),
        ("report ../run --baseline ../run", "comparison", "pairs regressions fixes lost added difference interval"),
    ],
)
def test_json_fields(command, kind, fields):
    lines = json_lines(cli(*command.split(), "--format", "json", cwd=V1 / "suite").stdout)
    assert set(next(line for line in lines if line["type"] == kind)) >= {"schemaVersion", *fields.split()}


def test_the_version_1_suite_and_review_file():
    assert cli("--all", "--reviews", "../reviews.json", cwd=V1 / "suite").returncode == 0
    verdict = (
        htmleval.load_suite(V1 / "suite").grade("rubric", V1 / "suite/good", reviews=V1 / "reviews.json").to_dict()
    )
    assert (verdict["status"], verdict["score"], verdict["band"]) == ("pass", 8, "Not yet")
    assert verdict["groups"] == {"Files": {"score": 4, "maxScore": 4, "earned": 4, "charged": 0}}
    assert verdict["notes"] == ["mentor: A model-written sample."]
    home, _, finished, tone = verdict["rules"]
    assert (set(home), set(home["evidence"][0])) == ({*RULE.split(), "group"}, {"file", "line", "column", "excerpt"})
    assert (finished["penalty"], finished["charged"]) == (1, 0)
    sample = {"by": "self", "level": 2, "label": "Warm", "points": 6, "note": "A model-written sample."}
    assert tone["ratings"][1] == sample | {"quotes": ["index.html:1"]}


@pytest.mark.parametrize(("folder", "counts"), [("batch", [(2, 1, 0), (0, 0, 1)]), ("run", [(2, 1, 0)])])
def test_version_1_results_open(folder, counts):
    lines = json_lines(cli("report", V1 / folder, "--format", "json").stdout)
    assert [(line["n"], line["passed"], line["errors"]) for line in lines if line["type"] == "summary"] == counts
    assert "Hello" in cli("report", V1 / folder, "--format", "html").stdout


def test_a_version_1_batch_resumes(tmp_path):
    copy = shutil.copytree(V1, tmp_path / "v1")
    done = cli("batch", "rows.jsonl", "--suite", "suite", "--results", "batch", "--reviews", "reviews.json", cwd=copy)
    assert done.returncode == 0
    before, after = (json_lines((folder / "batch/results.jsonl").read_text()) for folder in (V1, copy))
    assert (after[:3], [(row["id"], row["status"]) for row in after[3:]]) == (before, [("unrated", "pass")])


@pytest.mark.parametrize(
    "suite",
    [
        [CORPUS, "signin-form", CORPUS / "reference/signin-form.html"],
        ["builtin", "auth-form", ROOT / "reference/auth-form.html"],
    ],
)
def test_one_grading_imports_nothing_heavy(suite):
    command = [sys.executable, "-X", "importtime", "-m", "htmleval", "--suite", *suite]
    for _ in range(2):  # the first run validates the suite, and leaves word that it did
        done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    heavy = "lxml bs4 rich jsonschema pygments markdown_it tinycss2 playwright openai mcp dask distributed"
    assert ("turbohtml" in imported, imported & set(heavy.split())) == (True, set())
