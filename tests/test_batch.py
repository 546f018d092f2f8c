import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time

import pytest
from support import HTMLEVAL, cli, crashed, json_lines, running, write_files, write_suite

CHECKS = """
import os, time
def check(page):
    time.sleep(float(os.environ.get("PAUSE", 0)))
    if "fatal" in page.text: os._exit(9)
    if "flaky" in page.text and not os.environ.get("MENDED"): raise OSError
    return True
"""


def rows_file(folder, rows, name="rows.jsonl"):
    return write_files(folder, {name: "".join(json.dumps({"eval": "e", **row}) + "\n" for row in rows)}) / name


@pytest.fixture
def project(tmp_path):
    write_suite(tmp_path, {"text": "café"}, {"python": "checks.py:check"}, files={"checks.py": CHECKS})
    rows_file(tmp_path, [{"id": f"r{n}", "output": f"<p>{n} {'café' * (n % 3)}</p>"} for n in range(120)])
    return tmp_path


def batch(folder, *arguments, source="rows.jsonl", results="out", **keywords):
    return cli("batch", source, "--results", results, *arguments, cwd=folder, **keywords)


def stored(folder, results="out"):
    return json_lines((folder / results / "results.jsonl").read_text())


def serial(folder):
    assert batch(folder, "--jobs", "1", results="serial").returncode == 0
    return stored(folder, "serial")


def started(folder, *arguments):
    """A batch that has written some rows and is still going."""
    command = [*HTMLEVAL, "batch", "rows.jsonl", "--results", folder / "out", *arguments]
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | {"PAUSE": "0.05"}, stderr=subprocess.PIPE, start_new_session=True
    )
    path = folder / "out/results.jsonl"
    while not path.exists() or path.read_text().count("\n") < 5:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)
    return process


@pytest.mark.parametrize(("how", "jobs"), [("kill", "2"), ("interrupt", "2"), ("interrupt", "1")])
def test_a_stopped_batch_resumes_with_each_row_once(project, how, jobs):
    process = started(project, "--jobs", jobs)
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


def test_a_cluster_that_loses_a_worker(project, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("cluster")
    rows = json_lines((project / "rows.jsonl").read_text())
    write_files(project, {"a.html": "café", "work/a.md": "café"})
    rows_file(project, [*rows, {"file": "a.html"}, {"file": "work"}])
    expected = serial(project)
    command = [sys.executable, "-m"]
    # Where it can be arranged, the workers really cannot see the client's files.
    hidden = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", project] if shutil.which("bwrap") else []
    shared = [
        "--scheduler-file",
        elsewhere / "s.json",
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    options = {
        "cwd": elsewhere,
        "env": os.environ | {"PAUSE": "0.05"},
        "stderr": subprocess.DEVNULL,
        "start_new_session": True,
    }
    cluster = [subprocess.Popen([*command, "distributed.cli.dask_scheduler", "--port", "0", *shared], **options)]
    worker = [*hidden, *command, "distributed.cli.dask_worker", "--no-nanny", "--nthreads", "1", *shared]
    cluster += [subprocess.Popen(worker, **options) for _ in range(2)]
    try:
        from distributed import Client

        with Client(scheduler_file=str(elsewhere / "s.json"), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            process = started(project, "--scheduler", client.scheduler.address)
        os.killpg(cluster[1].pid, signal.SIGKILL)
        assert (process.communicate(timeout=120)[1].count(b"error"), process.returncode) == (0, 0)
    finally:
        for member in cluster:
            if member.poll() is None:
                os.killpg(member.pid, signal.SIGKILL)
            member.wait()
    assert stored(project) == expected
