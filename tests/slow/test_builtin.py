"""The built-in suite in a browser, on model-labelled answers that were written from its prompts alone."""

import csv

import pytest
from support import ROOT

import htmleval

ANSWERS = ROOT / "tests" / "answers"
CASES = list(csv.DictReader((ANSWERS / "cases.tsv").read_text(encoding="utf-8").splitlines(), delimiter="\t"))


@pytest.fixture(scope="module")
def suite(chromium):
    return htmleval.load_suite("builtin", browser="required")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_right_answer_passes_and_a_wrong_one_fails_for_its_own_fault(suite, case):
    verdict = suite.grade(case["eval"], ANSWERS / case["file"])
    failures = {rule.id: rule.message for rule in verdict.rules if rule.status != "pass"}
    if case["breaks"] == "-":
        assert failures == {}
    else:
        assert (verdict.status, case["breaks"] in failures) == ("fail", True), case["why"]


@pytest.mark.parametrize(
    ("file", "old", "new", "broken"),
    [
        ("auth-form.html", "</head>", "<style>body { opacity: 0 }</style></head>", "healthy"),
        ("data-table.html", "row.cells[1]", "row.cells[2]", "filters-by-customer"),
        ("dashboard-shell.html", "</head>", "<style>main { min-width: 900px }</style></head>", "works-on-a-phone"),
        (
            "auth-form.html",
            "</body>",
            "<span id=help>Help</span><script>help.addEventListener('click', () => {})</script></body>",
            "no-scripted-divs",
        ),
    ],
)
def test_a_page_that_looks_right_in_its_markup_fails(suite, file, old, new, broken):
    text = (ROOT / "reference" / file).read_text(encoding="utf-8")
    assert old in text
    verdict = suite.grade_text(file.partition(".")[0], text.replace(old, new), file)
    assert broken in [rule.id for rule in verdict.rules if rule.status == "fail"]
