"""What a release promises. Add to these lists freely; changing or removing an entry breaks someone's program."""

import dataclasses
import inspect
import re
import shutil
import subprocess
import sys
from importlib import import_module
from typing import get_args

import pytest
from support import CORPUS, ROOT, cli, json_lines

import htmleval
from htmleval.cli import COMMANDS
from htmleval.results.agreement import Agreement, Disagreement
from htmleval.results.result import StopReason
from htmleval.suite.schema import suite_schema
from htmleval.verdict import Screenshot

V1 = ROOT / "tests/formats/v1"
SUITE = "--suite --match --browser"
OUTPUT = "--format --output"
JUDGE = "--judge-url --judge-model --judge-command --judge-timeout --judge-max-chars --no-judge-cache --reviews"
ISOLATION = "--require-isolation --no-isolation --allow-read --allow-write"
GRADING = f"{JUDGE} {ISOLATION} --screenshots --fetch"
FLAGS = {
    "doctor": "--install",
    "grade": f"{SUITE} {OUTPUT} {GRADING} --explain",
    "prove": f"{SUITE} {OUTPUT} {GRADING} --all --strict --tag",
    "listing": f"{SUITE} {OUTPUT} --tag",
    "show": f"{SUITE} {OUTPUT}",
    "checklist": f"{SUITE} {OUTPUT} {ISOLATION}",
    "init": "--from --kit",
    "audit": f"{SUITE} {OUTPUT} {ISOLATION} --tag --save --min-coverage --min-mutation-score --jobs --fetch",
    "review": f"{SUITE} --as --reviews --rate --note --evidence",
    "batch": f"{SUITE} {OUTPUT} {GRADING} --results --jobs --scheduler --min-pass-rate",
    "run": f"{SUITE} {OUTPUT} {GRADING} --results --jobs --min-pass-rate --tag --agent --model --url --trials "
    "--timeout --stall --max-output --self-check --param "
    "--system-prompt --regrade --toolset --label --outage-code --outage-pattern",
    "report": f"{SUITE} {OUTPUT} --baseline --fail-on-regression --fail-on-drop --k --min-pass-rate",
    "mcp": f"{SUITE} {ISOLATION} --fetch",
    "hook": f"{SUITE} {ISOLATION} --fetch",
}
VERDICT = "eval candidate status score maxScore threshold band groups notes rules suite grader"
RULE = "id status points maxPoints message evidence"
SUITE_KEYS = {
    "suite": "evals name version description schemaVersion root match rules sourceChecks checklist "
    "assets env browser trials remote app reasoning toolsets",
    "contract": "from package allow",
    "viewport": "width height",
    "axe": "standard tags rules",
    "filters": "hasText hasName hasLabel exact ignoreCase visible exposed within column level checked "
    "selected pressed expanded disabled required current selector role",
    "rating": "question by lookFor minLevel levels screenshots referenceImage showSource showPrompt samples",
    "level": "level points label description",
    "view": "viewport colorScheme reducedMotion timeout name steps",
    "timed": "timeout dialog submits click fill value press hover scroll reload tabOrder remember expect "
    "visible focused hasText count property above beside changed order assert each steps",
    "answer": "answer",
    "count": "min max",
    "policy": "literalColors arbitraryValues literalLengths forbid",
    "system": "prefix from tailwind allow allowFallback",
    "penaltyPerFinding": "each max",
    "rule": "id description hint secret files changed per group points penalty maxFindings all any api "
    "attribute viewport colorScheme reducedMotion timeout axe command complete component from "
    "exists flags in forbidden healthy named not pattern python rating minLevel hasText hasName "
    "hasLabel exact ignoreCase visible exposed within column level checked selected pressed "
    "expanded disabled required current count role selector steps text includeHidden tokens "
    "vocabulary wellFormed xpath rendered",
    "eval": "id prompt description tags artifact fences expectedComponents expectedAttributes "
    "expectedText forbiddenPatterns rules referenceFile inputFixture fixtures inputs app "
    "partial threshold bands output toolset workspace",
    "fixture": "file breaks description",
    "app": "project into build serve start wrapper timeout",
    "band": "min label",
    "workspace": "subdir remove setup baseline timeout path git commit",
    "sourceCheck": "id file pattern flags reason",
    "reasoning": "end start",
    "toolset": "description services mcpServers",
    "service": "command name ready timeout",
}
VARIABLES = (
    "ALLOW_READ ALLOW_WRITE BROWSER CACHE CHROMIUM EVAL FETCH FILE ISOLATION "
    "JUDGE_API_KEY MCP_CONFIG MODEL_API_KEY PICTURES "
    "PORT PROCESS_FAMILY PROMPT_FILE STATE_DIR SUITE SUITE_DIR TRIAL USAGE_FILE WORKSPACE"
)


def parameters(function):
    marks = {inspect.Parameter.KEYWORD_ONLY: "*"}
    given = inspect.signature(function).parameters.values()
    return " ".join(
        marks.get(p.kind, "") + p.name + "?" * (p.default is not p.empty) for p in given if p.name != "self"
    )


def test_the_python_api():
    names = "CandidateError Evidence HtmlevalError Judge Rating RuleResult Suite SuiteError UsageError Verdict"
    assert htmleval.__all__ == [*names.split(), "__version__", "feedback", "load_suite"]
    assert (parameters(htmleval.load_suite), parameters(htmleval.feedback)) == (
        "path? *match? *browser?",
        "verdict *max_length?",
    )
    assert parameters(htmleval.Judge) == "*url? *model? *command? *timeout? *max_characters? *cache?"
    public = {name: member for name, member in vars(htmleval.Suite).items() if not name.startswith("_")}
    assert {name: parameters(member) if callable(member) else None for name, member in public.items()} == {
        **dict.fromkeys(["name", "path", "warnings"]),
        "eval_ids": "tags?",
        "prompt": "eval_id",
        "redacted": "",
        "grade": "eval_id path *judge? *reviews? *first_hand?",
        "grade_text": "eval_id text filename? *judge? *reviews? *first_hand?",
    }
    for error in (htmleval.CandidateError, htmleval.SuiteError, htmleval.UsageError):
        assert issubclass(error, htmleval.HtmlevalError)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        (
            "Verdict",
            "eval candidate status score max_score threshold rules suite band groups notes partial "
            "grader schema_version packages screenshots left_out isolation",
        ),
        (
            "RuleResult",
            "id status points max_points message evidence description hint group penalty charged ratings "
            "unlisted advisory",
        ),
        ("Evidence", "file line column excerpt note selector"),
        ("Rating", "by level label points note quotes"),
    ],
)
def test_result_fields(name, fields):
    names = [field.name for field in dataclasses.fields(getattr(htmleval, name))]
    assert [name for name in names if not name.startswith("_")] == fields.split()


def test_screenshot_fields():
    assert [field.name for field in dataclasses.fields(Screenshot)] == ["path", "rule", "file", "moment"]


def test_stop_reasons():
    assert get_args(StopReason) == ("finished", "crashed", "timeout", "stalled", "outputLimit", "refused", "outage")


def test_agreement_fields():
    rating = htmleval.Rating("judge", 1, None, None, "", ())
    line = Agreement("e", "tone", [(1, 0)], [Disagreement("1", "m", "a", rating, rating)]).to_dict()
    assert list(line) == "type schemaVersion eval rule n agreed share kappa disagreements".split()
    assert list(line["disagreements"][0]) == ["model", "id", "judge", "person"]


def test_the_fields_of_stored_results():
    """Each is in a sample, which test_stored_formats.py reads back whole."""
    samples = "".join(path.read_text() for path in (V1 / "additions").rglob("*.json*"))
    added = (
        "leftOut packages screenshots unlisted advisory label tokens cost files regradedFrom browser unparsed "
        "filesLeftOut deleted tooLarge installedPackages changed buildFolders isolation withheld"
    )
    assert [name for name in added.split() if f'"{name}":' not in samples] == []


def test_suite_keys():
    schema = suite_schema()
    parts = {"suite": schema} | schema["$defs"]
    found = {name: set(part["properties"]) for name, part in parts.items() if "properties" in part}
    assert found == {name: set(keys.split()) for name, keys in SUITE_KEYS.items()}


def test_environment_variables():
    """Those of the judge's options and of a service's port are put together from these prefixes."""
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "htmleval").rglob("*.py"))
    prefixes = {"JUDGE", "JUDGE_", "PORT_"}
    assert set(re.findall(r"HTMLEVAL_([A-Z_]+)", source)) - prefixes == set(VARIABLES.split())


@pytest.mark.parametrize("module", ["prove", *COMMANDS.values()])
def test_flags(module):
    declared = import_module(f"htmleval.cli.{module}").command.params
    options = {name for option in declared for name in (*option.opts, *option.secondary_opts)}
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
        ("audit page", "coverage", "eval coverage guarded total notes mutationScore killed mutants"),
        ("report ../run", "summary", "model eval n passed errors passRate interval meanScore passAtK passHatK"),
        ("report ../batch", "failingRule", "eval rule failures n"),
        ("report ../run", "rank", "rank model eval evals n passed errors passRate passRateWithErrors"),
        ("report ../run", "rank", "meanSeconds meanTokens meanCost"),
        ("report ../run ../batch", "difference", "model other eval evals difference interval reading"),
        ("report ../run --baseline ../run", "comparison", "pairs regressions fixes lost added difference interval"),
        ("report ../additions/run", "summary", "passRateWithErrors"),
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


def test_a_version_1_batch_resumes(tmp_path, monkeypatch):
    monkeypatch.delenv("HTMLEVAL_BROWSER", raising=False)  # as a user of that release has it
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
    heavy = "lxml bs4 rich jsonschema pygments markdown_it tinycss2 playwright openai mcp dask distributed jinja2"
    assert ("turbohtml" in imported, imported & set(heavy.split())) == (True, set())
