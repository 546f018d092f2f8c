"""The model-labelled corpus, and the real RenDS suite where it is at hand."""

import json

import pytest
from samples import CASES
from support import CORPUS, RENDS, cli, json_lines, needs_rends

import htmleval


@pytest.fixture(scope="module")
def suite():
    return htmleval.load_suite(CORPUS)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case_gets_its_labelled_verdict(suite, case):
    assert suite.grade(case["eval"], CORPUS / case["file"]).status == case["expected"], case["why"]


def test_the_figures_in_the_readme():
    by_source = htmleval.load_suite(CORPUS, match="source")
    right = sum(by_source.grade(case["eval"], CORPUS / case["file"]).status == case["expected"] for case in CASES)
    assert (right, len(CASES)) == (38, 124)


@pytest.mark.parametrize(
    ("number", "said", "line"),
    [
        (6, "found kit-card-title", 14),
        (7, "only in a comment, line 15", 15),
        (14, "found aria-labelledby", 24),
        (19, "only in a hidden element", 28),
        (31, "only in a <template>", 12),
        (36, "differs in case", 18),
        (45, "forbidden pattern: z-index", 13),
        (50, "differs in case", 21),
        (82, "only in a reasoning block", 9),
        (84, "forbidden pattern: display: flex", 20),
        (111, "forbidden pattern: coming soon", 10),
    ],
)
def test_failure_says_what_came_close_and_where(suite, number, said, line):
    case = CASES[number - 1]
    failure = next(rule for rule in suite.grade(case["eval"], CORPUS / case["file"]).rules if rule.status == "fail")
    assert said in failure.message
    assert failure.evidence[0].line == line


@needs_rends
def test_rends_by_source():
    done = cli("--all", "--match", "source", "--format", "json", cwd=RENDS)
    statuses = [line["status"] for line in json_lines(done.stdout)]
    assert (done.returncode, statuses.count("pass"), statuses.count("fail")) == (0, 11, 3)


@needs_rends
def test_rends_by_default_rejects_only_the_dialog():
    done = cli("--all", "--format", "json", cwd=RENDS)
    (broken,) = [line for line in json_lines(done.stdout) if not line["ok"]]
    (message,) = [rule["message"] for rule in broken["rules"] if rule["status"] == "fail"]
    assert (done.returncode, broken["eval"]) == (1, "dialog-workflow")
    assert all(part in message for part in ("ren-form", "only in a script URL", "--match source would accept"))


@needs_rends
def test_rends_rejects_the_required_words_in_a_comment():
    by_dom, by_source = htmleval.load_suite(RENDS), htmleval.load_suite(RENDS, match="source")
    for entry in json.loads(by_dom.path.read_text(encoding="utf-8"))["evals"]:
        wanted = [word for key, words in entry.items() if key.startswith("expected") for word in words]
        page = f"<!-- {' '.join(wanted)} -->"
        assert by_source.grade_text(entry["id"], page, "page.html").status == "pass"
        assert by_dom.grade_text(entry["id"], page, "page.html").status == "fail"
