import os
import pty
import re
import shutil
import subprocess
import sys

import pytest
from support import HTMLEVAL, ROOT, cli, json_lines, write_files, write_suite

import htmleval

FILES = {"good.html": "<p>Hello", "bad.html": "<!-- Hello -->\n<p>TODO \x1b[2J"}


@pytest.fixture
def project(tmp_path):
    rules = [{"text": "Hello"}, {"id": "done", "forbidden": "todo", "hint": "Finish it."}]
    write_suite(tmp_path, *rules, files=FILES, referenceFile="good.html", inputFixture="bad.html", tags=["t"])
    return tmp_path


def test_a_failure_gives_place_cause_and_remedy(project):
    done = cli("e", "bad.html", cwd=project)
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "[FAIL] e  (bad.html)",
        "  - missing text: Hello",
        "    bad.html:1:6  it appears only in a comment",
        "      | <!-- Hello -->",
        "  - forbidden pattern: todo  [done]",
        "    bad.html:2:4  <p>TODO \\x1b[2J",
        "    hint: Finish it.",
    ]


def test_json_and_options_before_the_arguments(project):
    done = cli("--format", "json", "--suite", project, "grade", "e", "-", stdin="Hello")
    (verdict,) = json_lines(done.stdout)
    assert (done.returncode, verdict["status"], verdict["score"], verdict["maxScore"]) == (0, "pass", 2, 2)
    assert verdict["grader"] == htmleval.__version__ == cli("--version").stdout.split()[1]


def test_one_bad_file_never_stops_the_others(project):
    write_files(project, {"image.html": b"\x89PNG\r\n\x1a\n\0\0", "huge.html": b"a" * (20 * 2**20 + 1)})
    done = cli("e", "gone.html", "image.html", "huge.html", "bad.html", "good.html", "--format=json", cwd=project)
    assert done.returncode == 2
    assert [line.get("status", line["type"]) for line in json_lines(done.stdout)] == ["problem"] * 3 + ["fail", "pass"]
    for said in ("gone.html: no such file", "image.html: this is a binary file", "huge.html: too large"):
        assert said in done.stderr


def test_a_rejection_outranks_no_verdict(tmp_path):
    write_suite(tmp_path, {"pattern": "^(a|aa)+$"}, files={"slow.txt": "a" * 60 + "!", "bad.txt": "c"})
    assert cli("e", "slow.txt", cwd=tmp_path).returncode == 3
    assert cli("e", "slow.txt", "bad.txt", cwd=tmp_path).returncode == 1


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["e"],
        ["nope", "good.html"],
        ["--all", "--tag", "nope"],
        ["--nope"],
        ["--all", "--output", "good.html"],
        ["e", "-", "-"],
        ["e", "good.html", "--output", "good.html"],
    ],
)
def test_wrong_usage(project, arguments):
    done = cli(*arguments, cwd=project)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr
    assert (project / "good.html").read_text() == FILES["good.html"]


def test_explain_list_show_and_output(project):
    explained = cli("e", "good.html", "--explain", cwd=project).stdout
    assert all(part in explained for part in ("| <p>Hello", "Reader text:", '+ has the text "Hello"'))
    assert cli("list", "--format", "json", "--output", "out/rows.jsonl", cwd=project).stdout == ""
    (row,) = json_lines((project / "out/rows.jsonl").read_text())
    assert (row["id"], row["prompt"], row["inputs"][0]["content"]) == ("e", "Do it.", FILES["bad.html"])
    assert "done: does not match todo" in cli("show", "e", cwd=project).stdout


@pytest.mark.parametrize(("env", "coloured"), [({"TERM": "xterm"}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(project, env, coloured):
    reader, terminal = pty.openpty()
    subprocess.run([*HTMLEVAL, "e", "good.html"], cwd=project, stdout=terminal, env=os.environ | env, check=True)
    assert (b"\x1b[" in os.read(reader, 1000)) == coloured


def test_all_grades_fixtures_then_references(project):
    done = cli("--all", "--format", "json", cwd=project)
    assert done.returncode == 0
    assert [(v["expected"], v["status"], v["ok"]) for v in json_lines(done.stdout)] == [
        ("fail", "fail", True),
        ("pass", "pass", True),
    ]


@pytest.mark.parametrize(
    ("rule", "fixture", "code"),
    [
        ({"id": "r", "forbidden": "zzz"}, {"file": "slow.txt", "breaks": ["r"]}, 1),
        ({"id": "r", "forbidden": "^(a|aa)+$"}, {"file": "slow.txt", "breaks": ["r"]}, 3),
        ({"id": "r", "forbidden": "zzz"}, "good.html", 1),
        ({"id": "r", "forbidden": "zzz"}, "binary.txt", 2),
    ],
)
def test_only_the_named_failure_counts_as_a_rejection(tmp_path, rule, fixture, code):
    files = {**FILES, "slow.txt": "a" * 60 + "!", "binary.txt": "\0\0\1"}
    write_suite(tmp_path, {"text": "Hello"}, rule, files=files, fixtures=[fixture])
    assert cli("--all", cwd=tmp_path).returncode == code


def test_skip_and_strict(tmp_path):
    write_suite(tmp_path, {"text": "Hello"}, files=FILES, fixtures=["bad.html"])
    done = cli("--all", cwd=tmp_path)
    assert (done.returncode, "[SKIP] e" in done.stdout) == (0, True)
    assert cli("--all", "--strict", cwd=tmp_path).returncode == 1


def test_ci_refuses_the_built_in_fallback(tmp_path):
    assert "built-in" in cli("--all", cwd=tmp_path).stderr
    assert cli("--all", cwd=tmp_path, env={"CI": "true"}).returncode == 2
    assert cli("--all", "--suite", "builtin", cwd=tmp_path, env={"CI": "true"}).returncode == 0


def test_the_source_check_guards_the_close_value(tmp_path):
    for name in ("reference", "fixtures"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "prompts.json", tmp_path)
    script = tmp_path / "reference/dialog.js"
    script.write_text("".join(f"// {line}\n" for line in script.read_text().splitlines()))
    done = cli("--all", "dialog-workflow", cwd=tmp_path)
    assert (done.returncode, "[FAIL] dialog-return-value" in done.stdout) == (1, True)


@pytest.mark.parametrize("code", [0, 1])
def test_the_regression_script_runs(project, node, code):
    write_files(project, {"regression-checks.mjs": f"console.log('checked'); process.exit({code})"})
    done = cli("--all", "--format", "json", cwd=project)
    assert (done.returncode, json_lines(done.stdout)[-1]["ok"]) == (code, code == 0)


def test_an_eval_named_like_a_command(tmp_path):
    write_suite(tmp_path, {"text": "Hello"}, files=FILES, id="list")
    done = cli("grade", "list", "good.html", cwd=tmp_path)
    assert (done.returncode, "htmleval grade list" in done.stderr) == (0, True)


def test_a_bug_of_ours_is_no_rejection():
    broken = "import htmleval.grading.grade as g, htmleval.cli as c; g.score = None; c.main()"
    arguments = ["--suite", "builtin", "auth-form", ROOT / "reference/auth-form.html"]
    done = subprocess.run([sys.executable, "-c", broken, *arguments], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (3, "")
    assert re.fullmatch(r"error: a bug in htmleval \S+ TypeError.* > grade.py:\d+\. Please .*\n", done.stderr)
