"""Others' faults are errors that resuming tries again, and a job that is stopped leaves nothing behind."""

import os
import signal
import subprocess
import time

import pytest
from batches import rows_file
from fake_model import completion, serving
from support import HTMLEVAL, cli, crashed, running, write_files, write_suite
from trials import run, statuses, stored, without_bubblewrap


@pytest.fixture
def project(tmp_path):
    return write_suite(tmp_path / "suite", {"text": "Hi"}).parent


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("outage", "options"),
    [
        ("exit 75", ["--outage-code", "75"]),
        ("echo 'API Error: 429'; exit 0", ["--outage-pattern", "^API Error: (429|5..)"]),
        ("kill -9 $$", []),
    ],
)
def test_an_agents_outage_is_tried_again(project, outage, options):
    agent = f'[ -z "$DOWN" ] || {{ {outage}; }}; echo Hi'
    assert run(project, agent, *options, env={"DOWN": "1"})[0].returncode == 3
    _, results = run(project, agent, *options)
    assert [(r["status"], r["stopReason"]) for r in results] == [("error", "outage"), ("pass", "finished")]


def test_an_agent_that_is_killed_every_time_fails(project):
    run(project, "kill -9 $$")
    assert statuses(run(project, "kill -9 $$")[1]) == ["error", "fail"]


def test_a_run_in_which_every_trial_crashes_warns(project):
    assert "all 2 trials crashed" in run(project, "exit 1", trials=2)[0].stderr
    assert "crashed" not in run(project, "[ $HTMLEVAL_TRIAL = 1 ]", trials=2, results="../some")[0].stderr


def test_a_providers_faults_are_tried_again_and_the_models_are_not(project):
    faults = [{"error": {"message": "Overloaded"}}, completion("Hi", "abort")]
    failures = [completion(None, refusal="No."), completion("Hi", "model_length")]
    with serving(*faults, *failures, completion([{"type": "text", "text": "Hi"}])) as (url, _):
        command = ["run", "--model", "m", "--url", url, "--trials", "4", "--results", "out"]
        assert [cli(*command, cwd=project).returncode for _ in range(2)] == [3, 0]
    results = stored(project / "out")
    assert statuses(results) == ["error", "error", "fail", "fail", "pass", "pass"]
    assert [result["stopReason"] for result in results[2:4]] == ["refused", "outputLimit"]


def test_a_key_that_the_judge_shares_stays_with_the_agent(project):
    keys = {"HTMLEVAL_JUDGE_API_KEY": "shared-key", "AGENT_KEY": "shared-key"}
    agent = 'echo $AGENT_KEY; [ -n "$AGENT_KEY" -a -z "$HTMLEVAL_JUDGE_API_KEY" ] && echo Hi'
    (result,) = run(project, agent, env=keys)[1]
    assert (result["status"], (project / "../out" / result["transcript"]).read_text()) == ("pass", "[key]\nHi\n")


@pytest.mark.parametrize(
    "job", [["batch", "rows.jsonl"], ["run", "--trials", "1", "--agent", "head -c 9M /dev/zero > a"]]
)
def test_a_full_temporary_folder_is_an_error(tmp_path, bubblewrap, job):
    write_suite(tmp_path, {"command": "head -c 9M /dev/zero > built"})
    rows_file(tmp_path, [{"output": "a"}])
    (tmp_path / "tmp").mkdir()
    small = [bubblewrap, "--dev-bind", "/", "/", "--size", "2000000", "--tmpfs", tmp_path / "tmp"]
    env = os.environ | without_bubblewrap(tmp_path, "head") | {"TMPDIR": str(tmp_path / "tmp")}
    done = subprocess.run([*small, *HTMLEVAL, *job, "--results", "out"], cwd=tmp_path, env=env, check=False)
    assert (done.returncode, "temporary folder is full" in str(stored(tmp_path / "out"))) == (3, True)


@pytest.mark.parametrize("job", ["batch", "run"])
def test_kill_9_leaves_no_process_and_no_folder(tmp_path, job):
    sleep = f"sleep 654.{os.getpid()}"
    write_suite(tmp_path, {"command": f"{sleep} & {sleep}"})
    rows_file(tmp_path, [{"output": "a"}])
    (tmp_path / "tmp").mkdir()
    env = os.environ | without_bubblewrap(tmp_path, "sleep") | {"TMPDIR": str(tmp_path / "tmp")}
    arguments = ["rows.jsonl"] if job == "batch" else ["--agent", "echo a"]
    process = subprocess.Popen([*HTMLEVAL, job, *arguments, "--jobs", "1", "--results", "out"], cwd=tmp_path, env=env)
    wait_until(lambda: running(sleep))
    process.kill()
    process.wait()
    wait_until(lambda: not running(sleep) and not os.listdir(tmp_path / "tmp"))


@pytest.mark.parametrize("busy", ["model", "judge", "rule"])
def test_ctrl_c_does_not_wait(tmp_path, busy):
    """Whatever is busy would stay so for longer than the test waits."""
    check = "import pathlib, time\ndef check(_): pathlib.Path('started').touch(); time.sleep(600)"
    rule = {"python": "checks.py:check"} if busy == "rule" else {"rating": {"question": "Good?"}}
    write_suite(write_files(tmp_path, {"checks.py": check}), rule)
    with serving(600.0) as (url, requests):
        who = ["--model", "m", "--url", url] if busy == "model" else ["--agent", "echo a"]
        command = [*HTMLEVAL, "run", *who, "--judge-url", url, "--judge-model", "j", "--results", "out"]
        process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True)
        try:
            wait_until(lambda: requests or (tmp_path / "started").exists())
            process.send_signal(signal.SIGINT)
            stderr = process.communicate(timeout=30)[1]
        finally:
            process.kill()
    assert (process.returncode, crashed(stderr), stored(tmp_path / "out")) == (130, False, [])
