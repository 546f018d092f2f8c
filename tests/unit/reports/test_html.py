"""What the page says. tests/slow/test_report.py uses it in a browser."""

import json
from collections import Counter
from fractions import Fraction

import pytest
from batches import batch, rows_file
from selectolax.lexbor import LexborHTMLParser
from support import ROOT, cli, write_files, write_suite

from htmleval.reports.html import candidates, pictures
from htmleval.reports.html.choosing import Claim, queue
from htmleval.results import recorder


def page(folder, *arguments):
    return LexborHTMLParser(cli(*arguments, "--format", "html", cwd=folder).stdout)


def words(node):
    return " ".join(node.text().split())


def test_any_cut_of_the_queue_is_fair():
    claims = [
        Claim(f"{model} {status} {eval_id} {n}", model, eval_id, status, False, n >= 40)
        for model in ("weak", "best")
        for status in ("fail", "pass")
        for eval_id in "abcde"
        for n in range(50)
    ]
    first, *others = queue([*claims, Claim("regression", "best", "a", "fail", True, False)])
    assert first == "regression"
    assert set(Counter(key.rsplit(maxsplit=2)[0] for key in others[:8]).values()) == {2}
    assert set(Counter(key.rsplit(maxsplit=1)[0] for key in others[:60]).values()) == {3}
    assert all(int(key.split()[-1]) >= 40 for key in others[:200])  # those with a source


def test_under_the_caps_every_model_keeps_passes_and_failures(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "_EVERY_SOURCE_UP_TO", 1000)
    monkeypatch.setattr(candidates, "MOST_IN_FULL", 12)
    monkeypatch.setattr(candidates, "MOST_LISTED", 100)
    write_suite(tmp_path, {"text": "Hi"})
    rows_file(tmp_path, [{"model": m, "output": "Hi" if n < 90 else "No"} for m in ("a", "b") for n in range(100)])
    batch(tmp_path, "--jobs", "1")
    shown = page(tmp_path, "report", "out")
    with_source = Counter(
        (row.attrs["data-model"], row.attrs["data-status"]) for row in shown.css(".candidate:has(pre)")
    )
    assert with_source == {(model, status): 3 for model in "ab" for status in ("pass", "fail")}
    assert words(shown.css_first("#left-out")).startswith(
        "This list has 100 of the 200 rows. 12 rows are shown in full"
    )
    assert "180 of 200 passed" in words(shown.css_first("header"))


@pytest.mark.parametrize(
    "text",
    ["<p>fine</p>\r\n" * 9000 + "<p>bad</p>", "<p>fine</p>" * 9000 + "<p>bad</p>", "<i>x</i>" * 900 + "bad"],
    ids=["past the cut", "past the cut of one line", "minified"],
)
def test_the_failing_line_is_always_shown(tmp_path, text):
    write_suite(tmp_path, {"forbidden": "bad"}, files={"a.html": text})
    listing = page(tmp_path, "e", "a.html").css_first("pre")
    assert "bad" in listing.css_first("mark").text() and len(listing.css_first("mark").text()) < 300
    assert ("is left out" in listing.text()) == (len(text) > 60_000)


def test_errors_stand_beside_the_rate(tmp_path):
    checks = "def check(page):\n    return 1 / ('Hi' in page.text) == 1"
    write_suite(tmp_path, {"python": "checks.py:check"}, files={"checks.py": checks})
    rows_file(
        tmp_path,
        [{"model": model, "output": text} for model, text in zip("aaab", ["Hi", "No", "No", "Hi"], strict=True)],
    )
    batch(tmp_path, "--jobs", "1")
    shown = page(tmp_path, "report", "out")
    assert words(shown.css("#models tbody tr")[1]) == "2. a 33% 100% of the rows with a verdict 1 of 3 2 1"
    assert "ZeroDivisionError" in words(shown.css_first("#errors a"))


def test_files_that_are_left_out_are_counted(tmp_path):
    write_suite(tmp_path, {"forbidden": "bad"}, files={f"work/{n}.js": "run()" for n in range(11)})
    assert "3 more files not shown" in words(page(tmp_path, "e", "work").body)


RUBRIC = [
    {"id": "gate", "text": "absent"},
    {"id": "small", "text": "Hi", "points": 0.1, "group": "Words", "description": "It greets."},
    {"id": "also-small", "text": "Hi", "points": 0.2, "group": "Words"},
    {"id": "rude", "forbidden": "Hi", "penalty": 0.5, "group": "Words"},
    {"id": "polite", "forbidden": "absent", "penalty": 7},
    {"id": "large", "text": "there", "points": 1},
    {"id": "missed", "text": "absent", "points": 0.7},
]


def test_a_rubric_adds_up(tmp_path):
    write_suite(tmp_path, *RUBRIC, threshold=0.35, files={"a.html": "<p>Hi there"})
    shown = page(tmp_path, "e", "a.html")

    def figures(row):
        return [Fraction(cell.text().replace("−", "-") or 0) for cell in row.css(".number")]

    for group in shown.css(".rubric tbody"):
        rules = [figures(row) for row in group.css(".rule")]
        assert figures(group.css_first(".subtotal")) == [sum(column) for column in zip(*rules, strict=True)]
    assert figures(shown.css_first("tfoot tr")) == [Fraction("1.3"), 2, Fraction("-0.5")]
    assert words(shown.css_first(".sum")) == (
        "1.3 earned − 0.5 in penalties = 0.8 of 2. The pass mark is 0.7 (35%). "
        "A gate failed, so no score would pass: gate."
    )
    assert "It greets." in words(shown.css_first(".rubric")) and "failing costs 7" in words(shown.css_first(".rubric"))


def test_each_rating_is_shown_once():
    shown = page(ROOT / "examples/assessment", "cooling-lab", "fixtures/overclaimed", "--reviews", "reviews.json")
    assert shown.html.count("No limit is named.") == 1


@pytest.mark.parametrize(
    "rating",
    [
        {"points": 0, "rating": {"question": "Is it warm?"}},
        {"rating": {"question": "Is it warm?", "levels": [{"level": n, "points": 0, "label": "L"} for n in (0, 1)]}},
    ],
)
@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_a_rating_worth_no_points_is_no_gate(tmp_path, rating, form):
    write_suite(tmp_path, {"text": "Hi", "points": 1}, {"id": "warm", **rating}, files={"a.html": "<p>Hi"})
    reply = json.dumps({"level": 0, "reason": "Curt.", "quotes": []})
    for judge in ([], ["--judge-command", f"echo '{reply}'"]):
        done = cli("e", "a.html", "--format", form, *judge, cwd=tmp_path)
        shown = LexborHTMLParser(done.stdout).css_first("main").text() if form == "html" else done.stdout
        assert (done.returncode, "no points" in shown, "gate" in shown.lower()) == (0, True, False)
    assert "Curt." in shown


def test_a_proof_is_coloured_by_its_expectations(tmp_path):
    files = {"good.html": "<p>Hi", "bad.html": "<p>No"}
    write_suite(tmp_path, {"text": "Hi"}, files=files, referenceFile="good.html", fixtures=["bad.html"])
    shown = page(tmp_path, "--all")
    assert (words(shown.css_first("#proof.pass h2")), shown.css("summary .fail")) == ("Every expectation held", [])
    shown = page(write_files(tmp_path, {"good.html": "<p>No", "bad.html": "<p>Hi"}), "--all")
    assert [words(badge) for badge in shown.css("summary .badge.fail")] == ["broken", "broken"]
    assert [words(item) for item in shown.css("#proof.fail li")] == [
        "e · bad.html: this fixture must be rejected; it was accepted",
        "e · good.html: this reference must be accepted, but it fails text:Hi",
    ]


def test_a_pass_without_the_browser_says_so(tmp_path):
    write_suite(tmp_path, {"text": "Hi"}, {"healthy": True}, files={"a.html": "<p>Hi"}, referenceFile="a.html")
    rows_file(tmp_path, [{"file": "a.html"}])
    batch(tmp_path, "--jobs", "1", "--browser", "off")
    said = "Browser rules were left out of 1 verdict"
    for command in (["e", "a.html"], ["--all"], ["report", "out"]):
        assert said in words(page(tmp_path, *command, "--browser", "off").css_first("header"))
    assert said in cli("report", "out", cwd=tmp_path).stdout


def test_a_candidate_that_cannot_be_read(tmp_path):
    write_suite(tmp_path, {"text": "Hi"})
    assert "no such file" in words(page(tmp_path, "e", "gone.html").css_first("main"))


def test_screenshots_are_found_after_a_move_and_those_left_out_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "_BUDGET", 100)
    write_suite(tmp_path, {"text": "Hi"})
    rows_file(tmp_path, [{"output": "Hi"}])
    batch(tmp_path, "--jobs", "1")
    png = b"\x89PNG\r\n\x1a\n"
    write_files(tmp_path, {"out/shots/a": png, "shots/same": png, "shots/big": png * 20, "shots/text": "No picture"})
    shots = [
        {"path": f"/elsewhere/shots/{name}", "rule": "r", "file": "f", "moment": "page"}
        for name in ("a", "same", "big", "text", "gone")
    ]
    stored = tmp_path / "out/results.jsonl"
    stored.write_text(json.dumps(json.loads(stored.read_text()) | {"screenshots": shots}) + "\n")
    shown = page(tmp_path, "report", "out")
    assert len(json.loads(shown.css_first("#pictures").text())) == 1
    assert (
        words(shown.css_first("#left-out")) == "There was no room for 1 screenshot. 2 screenshots could not be found."
    )
