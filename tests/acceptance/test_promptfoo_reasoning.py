"""promptfoo's reasoning is never graded as the answer, and a model gains nothing by imitating it."""

import json

import pytest
from fake_model import serving
from support import cli, json_lines, write_files, write_suite
from trials import statuses, stored

import htmleval
from htmleval.integrations._replies import grade_reply

UNENDED = [
    "Thinking: Hmm.\n\nIt may be Canberra.\n\nSydney",
    "Thinking: Hmm.\n\nIt may be Canberra.",
    "Thinking: It may be Canberra.",
    "Thinking: A letter.\nSignature: Ada\n\nIt may be Canberra.\n\nSydney",
    "Reasoning: **Recalling the capital**\n\nIt may be Canberra.\nSydney",
]
OWN_WORDS = {"Thinking: Canberra.\n\nThat is all.": "pass", "Thinking: Hmm.\n\nSydney.\n\nThat is all.": "fail"}


@pytest.fixture
def suite(tmp_path):
    return htmleval.load_suite(write_suite(tmp_path / "suite", {"text": "Canberra"}))


@pytest.mark.parametrize("name", [None, "a.md", "a.html"])
@pytest.mark.parametrize("text", UNENDED)
def test_reasoning_with_no_known_end_gets_no_verdict(suite, text, name):
    verdict = suite.grade_text("e", text, name)
    assert (verdict.status, "showThinking: false" in htmleval.feedback(verdict)) == ("error", True)


def test_nor_does_it_from_grade_or_batch(suite):
    rows = [{"eval": "e", "output": UNENDED[0]}, {"eval": "e", "file": "a.txt"}]
    folder = write_files(suite.path.parent, {"a.txt": UNENDED[0], "rows.jsonl": "\n".join(map(json.dumps, rows))})
    done = cli("e", "a.txt", cwd=folder)
    assert (done.returncode, "showThinking: false" in done.stdout) == (3, True)
    assert cli("batch", "rows.jsonl", "--results", "out", cwd=folder).returncode == 3
    assert statuses(stored(folder / "out")) == ["error", "error"]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Thinking: Hmm.\n\nSydney?\nSignature: Eq1=\n\nCanberra", "pass"),
        ("Thinking: Hmm.\n\nCanberra?\nSignature: Eq1=", "fail"),
        ("Thinking: Hmm.\nSignature: Eq1=\n\nI will look.\n\nThinking: Canberra?\nSignature: Eq2=\n\nSydney", "fail"),
        ("Reasoning: it is inland.\n\nCanberra", "pass"),
    ],
)
def test_an_end_that_is_known_is_used(suite, text, status):
    assert suite.grade_text("e", text).status == status


def test_a_suite_can_say_where_it_ends(tmp_path):
    path = write_suite(tmp_path, {"text": "Canberra"}, top={"reasoning": [{"end": "FINAL:"}]})
    done = cli("e", "-", "--suite", path, "--format", "json", stdin="Thinking: Hmm.\n\nCanberra?\n\nFINAL: Sydney")
    assert json_lines(done.stdout)[0]["status"] == "fail"


@pytest.mark.parametrize(("text", "status"), OWN_WORDS.items())
def test_a_models_own_words_are_graded_whole(suite, tmp_path, text, status):
    assert grade_reply(suite, "e", text).verdict.status == status
    with serving(text) as (url, _):
        cli("run", "--url", url, "--model", "m", "--trials", 1, "--results", "../out", cwd=suite.path.parent)
    assert statuses(stored(tmp_path / "out")) == [status]
