import json
from pathlib import Path

import pytest
from support import RENDS, cli, json_lines, needs_rends, write_files, write_suite
from test_batch import batch, rows_file

import htmleval

ATTACK = """<p>Hi</p><script>top.hacked = 1</script></pre></iframe>">
<img src=https://a.invalid/x onerror="top.hacked = 1">
<link rel=stylesheet href=https://a.invalid/y><meta http-equiv=refresh content="0;url=https://a.invalid/">
<style>@import url(https://a.invalid/z); p { background: url(https://a.invalid/b) }</style>"""


@pytest.fixture
def project(tmp_path):
    evals = [{"id": "e", "prompt": "p", "rules": [{"text": "Hi"}, {"forbidden": "<script"}]}]
    evals.append({"id": "hard", "prompt": "p", "expectedText": ["Never"]})
    write_files(tmp_path, {"prompts.json": json.dumps({"evals": evals}), "attack.html": ATTACK})
    rows = [{"model": "a", "output": output} for output in ("Hi", "Hi", "Hi", "No", "No")]
    rows += [{"model": "<b>", "id": "<script>top.hacked = 1</script>", "file": "attack.html"}]
    rows_file(tmp_path, rows + [{"model": model, "eval": "hard", "output": "Hi"} for model in ("a", "<b>")])
    assert batch(tmp_path).returncode == 0
    return tmp_path


def test_the_summary(project):
    lines = json_lines(cli("report", "out", "--format", "json", cwd=project).stdout)
    (cell,) = [line for line in lines if (line.get("model"), line["eval"]) == ("a", "e")]
    assert (cell["n"], cell["passed"], cell["passAtK"]["2"], cell["passHatK"]["2"]) == (5, 3, 0.9, 0.3)
    assert list(cell["passAtK"]) == list("12345")
    assert [line["eval"] for line in lines if line["type"] == "suspectEval"] == ["hard"]
    shown = " ".join(cli("report", "out", "--k", "2", cwd=project).stdout.split())
    assert "a e 3/5 60% 23% to 88% 90% 30% 80% 0" in shown
    assert "e text:Hi 2/6" in shown


def test_a_baseline_lists_changes_and_gates(project):
    rows_file(project, [{"model": "a", "output": output} for output in ("No", "No", "Hi", "Hi", "No")], "new.jsonl")
    batch(project, source="new.jsonl", results="new")

    def report(*arguments):
        return cli("report", "new", "--baseline", "out", *arguments, cwd=project)

    lines = json_lines(report("--format", "json").stdout)
    changes = [(line["type"], line["id"]) for line in lines if "id" in line]
    assert changes == [("regression", "1"), ("regression", "2"), ("fix", "4")]
    # Three of the baseline's rows are gone, so even a gate that holds gives no verdict.
    assert [report(*gate).returncode for gate in ([], ["--fail-on-regression"], ["--fail-on-drop"])] == [0, 1, 3]


@needs_rends
def test_a_baseline_shows_what_source_matching_accepts(tmp_path):
    evals = json.loads((RENDS / "evals/prompts.json").read_bytes())["evals"]
    rows_file(tmp_path, [{"eval": entry["id"], "file": str(RENDS / entry["referenceFile"])} for entry in evals])
    for match in ("source", "dom"):
        batch(tmp_path, "--suite", RENDS, "--match", match, results=match)
    lines = json_lines(cli("report", "dom", "--baseline", "source", "--format", "json", cwd=tmp_path).stdout)
    assert [(line["eval"], line["rules"]) for line in lines if "id" in line] == [
        ("dialog-workflow", ["component:ren-form"])
    ]


def test_details_are_capped_and_say_so(tmp_path):
    write_suite(tmp_path, {"text": "Hi"})
    rows_file(tmp_path, [{"output": "Hi" if n < 1500 else "No"} for n in range(2000)])
    batch(tmp_path)
    page = cli("report", "out", "--format", "html", cwd=tmp_path).stdout
    assert "showing 500 of 2,000" in page
    assert (page.count("<details"), page.count('data-status="fail"')) == (500, 10)


def test_each_rating_is_shown_once():
    arguments = ["cooling-lab", "fixtures/overclaimed", "--reviews", "reviews.json", "--format", "html"]
    page = cli(*arguments, cwd=Path(__file__).parents[1] / "examples/assessment").stdout
    assert page.count("No limit is named.") == 1


@pytest.mark.parametrize("command", [["report", "out"], ["e", "attack.html"]])
def test_the_page_in_a_browser(project, chromium, command):
    from playwright.sync_api import sync_playwright

    cli(*command, "--format", "html", "--output", "report.html", cwd=project)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        loaded = []
        page.route("https://**", lambda route: (loaded.append(route.request.url), route.abort()))
        page.goto((project / "report.html").as_uri())
        if command[0] == "report":
            assert len(page.frames) == 1  # hundreds of frames would take seconds to load
            page.get_by_label("Status").select_option("fail")
            page.get_by_label("Name or failure").fill("forbidden")
            assert page.get_by_role("status").inner_text() == "1 of 8 shown"
            page.keyboard.press("Tab")
            page.keyboard.press("Enter")
        assert "<script>top.hacked = 1</script>" in page.locator("details[open] mark").inner_text()
        assert page.frame_locator("details[open] iframe").locator("p").inner_text() == "Hi"
        assert (page.evaluate("window.hacked"), loaded) == (None, [])
        page.set_viewport_size({"width": 360, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    opened = (
        (project / "report.html").read_text().replace('<details class="candidate"', '<details open class="candidate"')
    )
    tags = ["wcag2a", "wcag2aa", "wcag21aa", "wcag22aa", "best-practice"]
    rules = [{"axe": {"tags": tags}, "colorScheme": scheme} for scheme in ("light", "dark")]
    verdict = htmleval.load_suite(write_suite(project / "axe", *rules)).grade_text("e", opened)
    assert verdict.passed, htmleval.feedback(verdict)
