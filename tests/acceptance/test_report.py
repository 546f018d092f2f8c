import json

import pytest
from batches import batch, make_rated_results, make_results, rows_file
from support import RENDS, cli, json_lines, needs_rends, write_files, write_suite


@pytest.fixture
def project(tmp_path):
    return make_results(tmp_path)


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


def lines_of(folder, kind, *arguments):
    lines = json_lines(cli("report", *arguments, "--format", "json", cwd=folder).stdout)
    return [line for line in lines if line["type"] == kind]


def test_several_folders_are_ranked_together(tmp_path):
    evals = [{"id": f"e{n}", "prompt": "p", "expectedText": ["Hi"]} for n in range(6)]
    write_files(tmp_path, {"prompts.json": json.dumps({"evals": evals})})
    for name, model, passes in [("one", "a", 2), ("two", "b", 9), ("three", "a", 3), ("four", None, 0)]:
        outputs = ["Hi"] * passes + ["No"] * (10 - passes)
        rows_file(tmp_path, [{"eval": e["id"], "model": model, "output": output} for e in evals for output in outputs])
        batch(tmp_path, "--jobs", "1", results=name)
    ranks = lines_of(tmp_path, "rank", "one", "two", "three", "four")
    assert [(line["model"], line["passed"]) for line in ranks] == [
        ("b", 54),
        ("a (three)", 18),
        ("a (one)", 12),
        ("four", 0),
    ]
    (gap,) = lines_of(tmp_path, "difference", "one", "two")
    assert (gap["model"], gap["other"], gap["reading"], gap["difference"]) == ("b", "a", "ahead", pytest.approx(0.7))
    assert cli("report", "one", "two", cwd=tmp_path).stdout.startswith("Models\nNote: b is ahead of a.\n")
    assert "too close to call" in cli("report", "one", "three", "--format", "markdown", cwd=tmp_path).stdout
    assert len(lines_of(tmp_path, "regression", "one", "two", "--baseline", "three")) == 6
    for arguments, cause in [(["one", "./one"], "named twice"), (["one", "three", "--baseline", "two"], "hold a,")]:
        done = cli("report", *arguments, cwd=tmp_path)
        assert (done.returncode, cause in done.stderr) == (2, True)


def test_folders_of_different_suites_get_a_caveat(project):
    write_suite(project, {"text": "Hi"})
    rows_file(project, [{"output": "Hi"}])
    batch(project, results="other")
    (caveat,) = lines_of(project, "caveat", "out", "other")
    assert "not graded by the same suite" in caveat["message"]


def test_time_tokens_and_cost_stand_beside_the_rate(tmp_path):
    write_suite(tmp_path, {"text": "Hi"})
    for label in ("plain", "tools"):
        cli("run", "--agent", "echo Hi", "--trials", 2, "--results", label, cwd=tmp_path)
    stored = tmp_path / "tools/results.jsonl"
    used = [{"seconds": n, "tokens": {"input": 1000 * n, "output": 100}, "cost": n / 100} for n in (1, 2)]
    rows = zip(json_lines(stored.read_text()), used, strict=True)
    stored.write_text("".join(json.dumps(row | more | {"model": "m", "label": "tools"}) + "\n" for row, more in rows))
    plain, tools = lines_of(tmp_path, "rank", "plain", "tools")
    assert (tools["model"], tools["meanSeconds"], tools["meanTokens"], tools["meanCost"]) == (
        "m (tools)",
        1.5,
        1600,
        0.015,
    )
    assert (plain["meanTokens"], plain["meanCost"]) == (None, None)
    for form in ("text", "html"):
        shown = cli("report", "plain", "tools", "--format", form, cwd=tmp_path).stdout
        assert all(figure in shown for figure in ("1.5 s", "1,600", "$0.0150"))


def test_the_judge_is_set_against_people(tmp_path):
    make_rated_results(tmp_path)
    (line,) = lines_of(tmp_path, "agreement", "out")
    # The judge says yes to 3 of the 5 that people rated, and they to 2: chance agreement is 0.48.
    assert (line["rule"], line["n"], line["share"], line["kappa"]) == ("warm", 5, 0.8, pytest.approx(0.32 / 0.52))
    assert [(row["id"], row["judge"]["level"], row["person"]["level"]) for row in line["disagreements"]] == [
        ("c", 1, 0)
    ]
    assert "e warm 4/5 80% 0.62" in " ".join(cli("report", "out", cwd=tmp_path).stdout.split())
