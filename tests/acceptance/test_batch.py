import json
import os
import resource
import signal
import subprocess

import pytest
from batches import batch, make_project, make_project_around_its_suite, rows_file, serial, started, stored
from support import HTMLEVAL, cli, crashed, json_lines, running, write_files


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path)


@pytest.mark.parametrize(("how", "jobs"), [("kill", "2"), ("interrupt", "2"), ("interrupt", "1")])
def test_a_stopped_batch_resumes_with_each_row_once(project, how, jobs):
    process = started(project, project / "hold", "--jobs", jobs)
    assert "in use" in batch(project).stderr
    if how == "kill":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGINT)
    assert not crashed(process.communicate(timeout=30)[1].decode())
    before = (project / "out/results.jsonl").read_bytes()
    assert before.count(b"\n") < 120
    assert "not finished" in cli("report", "out", cwd=project).stdout
    (project / "out/results.jsonl").write_bytes(before + b'{"type": "verdict", "ev')
    assert batch(project).returncode == 0
    assert (project / "out/results.jsonl").read_bytes().startswith(before)
    assert stored(project) == serial(project)
    assert not running(str(project / "out"))


def test_a_full_disk_loses_nothing(project):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    command = [*HTMLEVAL, "batch", "rows.jsonl", "--results", "out"]
    done = subprocess.run(command, cwd=project, preexec_fn=small_disk, capture_output=True, text=True, check=False)
    assert (done.returncode, "same command again" in done.stderr) == (2, True)
    assert batch(project).returncode == 0
    assert stored(project) == serial(project)


def test_errored_rows_are_tried_again_and_a_fatal_row_takes_no_other(project):
    rows_file(project, [{"output": text} for text in ("café", "flaky café", "fatal", "no")])
    for _ in range(2):
        assert batch(project, "--jobs", "2").returncode == 3
        assert [row["status"] for row in stored(project)] == ["pass", "error", "error", "fail"]
    batch(project, "--jobs", "2", env={"MENDED": "1"})
    summary = json_lines(cli("report", "out", "--format", "json", cwd=project).stdout)[0]
    assert (summary["n"], summary["passed"], summary["errors"], summary["passRateWithErrors"]) == (3, 2, 1, 0.5)


@pytest.mark.parametrize(
    ("name", "said"),
    [("rows.jsonl", "input"), ("a.md", "input a.md"), ("checks.py", "suite"), ("prompts.json", "suite")],
)
def test_a_change_is_refused(project, name, said):
    rows_file(write_files(project, {"a.md": "café"}), [{"file": "a.md"}])
    batch(project)
    (project / name).write_text((project / name).read_text() + "\n")
    done = batch(project)
    assert (done.returncode, f"the {said} " in done.stderr, len(stored(project))) == (2, True, 1)


def test_bad_rows_are_reported_by_line(project):
    lines = ['{"eval": "e", "output": "café"}', "", "{oops", "[1]", '{"eval": "x", "output": ""}', '{"eval": "e"}']
    lines += ['{"eval": "e", "file": "gone.md"}', '{"eval": "e", "output": "\\ud800 café"}']
    done = batch(write_files(project, {"rows.jsonl": "\n".join(lines)}), "--format", "json")
    assert done.returncode == 2
    assert sorted(line["line"] for line in json_lines(done.stdout) if line["type"] == "problem") == [3, 4, 5, 6, 7]
    assert "rows.jsonl:7: gone.md: no such file" in done.stderr
    assert [row["status"] for row in stored(project)] == ["pass", "pass"]


@pytest.mark.parametrize(("encoding", "mark"), [("utf-8-sig", ";"), ("cp1252", ","), ("utf-16", "\t")])
def test_csv_as_spreadsheets_save_it(project, encoding, mark):
    lines = [
        "Run of May,,",
        ",,",
        " Model ,EVAL,Output",
        f'm,e,"<p>{"x " * 100_000}\r\n""café"""',
        ",,",
        'm,e,"never closed',
    ]
    lines += ['m,e,"café"', "m,e,"]
    write_files(project, {"rows.csv": "\r\n".join(lines).replace(",", mark).encode(encoding)})
    assert "rows.csv:7: a quote" in batch(project, source="rows.csv").stderr
    assert [(row["model"], row["status"]) for row in stored(project)] == [("m", "pass"), ("m", "pass"), ("m", "fail")]


def test_json_lines_as_data_frames_write_them(tmp_path):
    write_files(tmp_path, {"prompts.json": json.dumps({"evals": [{"id": "2", "prompt": "p", "expectedText": ["a"]}]})})
    nan = float("nan")
    rows = [{"eval": 2, "id": 12.0, "Model": "m", " Output": "a", "file": nan}]
    rows_file(tmp_path, [*rows, {"eval": 2.0, "id": nan, "model": nan, "output": "a", "OUTPUT": "b"}])
    assert batch(tmp_path).returncode == 0
    found = [(repr(row["id"]), row["model"], row["status"]) for row in stored(tmp_path)]
    assert found == [("12", "m", "pass"), ("'2'", None, "pass")]


def test_a_stray_nul_does_not_cost_the_file(project):
    write_files(project, {"rows.csv": "eval,output\ne,a\0b\ne,café\n"})
    batch(project, source="rows.csv")
    assert (stored(project)[-1]["row"], stored(project)[-1]["status"]) == (2, "pass")


def test_a_folder_of_outputs(project):
    write_files(
        project / "in",
        {"e.html": "café", "a/e/1.md": "no", "a/e/2/x.py": "'café'", "b/e.txt": "café", ".DS_Store": "x"},
    )
    assert batch(project, "--min-pass-rate", "80%", source="in", results="in/out").returncode == 1
    assert batch(project, "--min-pass-rate", "0.75", source="in", results="in/out").returncode == 0
    found = [(row["model"], row["id"], row["status"]) for row in stored(project, "in/out")]
    assert found == [("a", "e/1.md", "fail"), ("a", "e/2", "pass"), ("b", "e.txt", "pass"), (None, "e.html", "pass")]


@pytest.mark.parametrize("content", ["", "eval,output\n", "a,b\n1,2\n", '[{"eval": "e"}]', b"PK\3\4\0"])
def test_nothing_to_grade(project, content):
    done = batch(write_files(project, {"rows.csv": content}), source="rows.csv")
    assert (done.returncode, "rows.csv" in done.stderr, (project / "out").exists()) == (2, True, False)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_folder_that_holds_the_suite_is_read_as_grade_reads_it(tmp_path, jobs):
    make_project_around_its_suite(tmp_path)
    (alone,) = json_lines(cli("e", "site", "--suite", "site", "--format", "json", cwd=tmp_path).stdout)
    batch(tmp_path, "--suite", "site", "--jobs", jobs)
    (row,) = stored(tmp_path)
    assert (alone["status"], {key: row[key] for key in alone}) == ("fail", alone)
    assert "swordfish" not in (tmp_path / "out/sources.jsonl").read_text()
