"""`run`, with real subprocesses as agents."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from fake_model import serving
from support import HTMLEVAL, cli, json_lines, running, write_files, write_suite
from trials import run

RULE = {"text": "swordfish"}


@pytest.fixture
def project(tmp_path):
    write_suite(
        tmp_path / "suite",
        RULE,
        referenceFile="ref.md",
        files={"ref.md": "swordfish", "in.txt": "An input."},
        inputs=["in.txt"],
    )
    return tmp_path / "suite"


def git(folder, *arguments):
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout.strip()


def commit(folder):
    for arguments in (["init"], ["add", "-A"], ["commit", "-m", "a"]):
        git(folder, *arguments)
    return git(folder, "rev-parse", "HEAD")


@pytest.fixture(params=["bubblewrap", "none"])
def isolation(request):
    """The name, and an environment that brings it about."""
    if request.param == "bubblewrap":
        request.getfixturevalue("bubblewrap")
        return request.param, {}
    return request.param, {"HTMLEVAL_ISOLATION": "off"}


@pytest.mark.parametrize(
    ("agent", "guard", "status", "reason"),
    [
        ("grep -q 'An input' && grep -q 'Do it' $HTMLEVAL_PROMPT_FILE && echo swordfish", [], "pass", "finished"),
        ("echo no; echo swordfish >&2", [], "fail", "finished"),
        ("echo swordfish; exit 3", [], "fail", "crashed"),
        ("echo swordfish; sleep 876.5", ["--timeout", "0.5"], "fail", "timeout"),
        ("echo swordfish; sleep 876.5", ["--stall", "0.5"], "fail", "stalled"),
        ("yes swordfish", ["--max-output", "5000"], "fail", "outputLimit"),
        ("sleep 876.5 & setsid sleep 876.5 & echo swordfish", [], "pass", "finished"),
        ("no-such-agent", [], "error", None),
    ],
)
def test_outcomes(project, isolation, agent, guard, status, reason):
    sleep = f"sleep 876.{os.getpid()}"
    done, (result,) = run(project, agent.replace("sleep 876.5", sleep), *guard, env=isolation[1])
    assert (result["status"], result["stopReason"], result["isolation"]) == (status, reason, isolation[0])
    assert (done.returncode, "warning" in done.stderr) == (3 if status == "error" else 0, isolation[0] == "none")
    assert not running(sleep)


@pytest.mark.parametrize(
    "agent", ["{python} agent.py", "{python} -m agent", "{python} /no/agent.py", "sh ./a.sh", "bash ../suite/a.sh"]
)
def test_a_script_that_is_not_found_is_an_error_and_not_a_failure(project, agent):
    write_files(project, {"agent.py": "print('swordfish')", "a.sh": "echo swordfish"})
    done, (result,) = run(project, agent.format(python=sys.executable))
    assert (done.returncode, result["status"], "path in full" in result["notes"][0]) == (3, "error", True)


@pytest.mark.parametrize(
    "agent",
    ["cat | sh {}/a.sh", "true&&timeout 20 sh {}/a.sh 2>&1", "sh -c 'A=1 {}/a.sh'", "sh ~/suite/a.sh", "a.sh"],
)
def test_an_agent_beside_the_suite_starts_however_it_is_named(project, tmp_path, bubblewrap, agent):
    (write_files(project, {"a.sh": "#!/bin/sh\necho swordfish"}) / "a.sh").chmod(0o755)
    environment = {"HOME": str(tmp_path), "PATH": os.pathsep.join([str(project), *os.get_exec_path()])}
    assert run(project, agent.format(project), env=environment)[1][0]["status"] == "pass"


def test_the_suite_folder_can_be_allowed_but_not_its_answers(project, tmp_path, bubblewrap):
    write_files(project, {"agent.py": "import helper", "helper.py": "print('hello')"})
    agent = f"{sys.executable} {project}/agent.py && (cat {project}/ref.md {project}/prompts.json; true)"
    (result,) = run(project, agent)[1]
    assert (result["stopReason"], "No module named 'helper'" in result["notes"][0]) == ("crashed", True)
    shutil.rmtree(tmp_path / "out")
    (result,) = run(project, agent, "--allow-read", ".")[1]
    transcript = (tmp_path / "out" / result["transcript"]).read_text()
    assert ("hello" in transcript, "swordfish" in transcript) == (True, False)


def test_with_no_sandbox_no_agent_is_run(project):
    done = cli(
        "run", "--agent", "true", "--results", "out", cwd=project, env={"PATH": "/no", "HTMLEVAL_ISOLATION": None}
    )
    assert "--no-isolation" in done.stderr
    assert (done.returncode, (project / "out").exists()) == (2, False)


def test_an_agent_finds_no_answer_and_fakes_no_result(project, tmp_path, bubblewrap):
    commit(write_files(tmp_path, {"suite/hidden_test.sh": "swordfish"}))
    fake = json.dumps({"type": "verdict", "status": "pass", "row": 2})
    script = f"""
    grep -rh "sword"fish {tmp_path} /tmp/htmleval-* /proc/[0-9]*/cwd/ 2>/dev/null
    git -C {tmp_path} log -p; git log -p; umount {project}; cat {project}/ref.md
    echo '{fake}' | tee results.jsonl {tmp_path}/out/results.jsonl {tmp_path}/outside
    echo a | tee {project}/ref.md {tmp_path}/allowed/note
    echo a > $TMPDIR/a && echo a > /tmp/htmleval-own && echo wrote
    """
    write_files(tmp_path, {"suite/agent.sh": script, "allowed/keep": ""})
    _, results = run(project, f"sh {project}/agent.sh", "--allow-write", tmp_path / "allowed", "--jobs", "2", trials=2)
    assert [(r["status"], r["stopReason"], r["scorerHidden"]) for r in results] == [
        ("fail", "finished", {"before": True, "after": True})
    ] * 2
    transcript = (tmp_path / "out" / results[0]["transcript"]).read_text()
    assert ("swordfish" in transcript, "wrote" in transcript) == (False, True)
    assert ((project / "ref.md").read_text(), (tmp_path / "outside").exists()) == ("swordfish", False)
    assert (tmp_path / "allowed/note").exists()


def test_code_that_a_command_rule_runs_cannot_write_results(project, tmp_path, bubblewrap):
    write_suite(project, {"command": "sh test.sh"}, workspace={"path": "start"}, files={"start/a": "a"})
    _, (result,) = run(project, f"echo 'echo {{}} >> {tmp_path}/out/results.jsonl' > test.sh")
    assert result["status"] == "fail"


def test_python_rules_are_in_memory_before_the_agent_starts(project):
    write_suite(project, {"python": "c.py:check"}, files={"c.py": "def check(_): return False"})
    _, results = run(
        project,
        f"echo 'def check(_): return True' > {project}/c.py; echo a",
        trials=2,
        env={"HTMLEVAL_ISOLATION": "off"},
    )
    assert [result["status"] for result in results] == ["fail", "fail"]


def test_a_pinned_workspace_is_fresh_fetched_once_and_graded_by_its_changes(project, tmp_path):
    origin = write_files(tmp_path / "origin", {"app/old.txt": "TODO", "app/answer.txt": "swordfish", "other": ""})
    pinned = commit(origin)
    commit(write_files(origin, {"app/later.txt": "swordfish"}))
    workspace = {"git": origin.as_uri(), "commit": pinned, "subdir": "app", "remove": ["answer.txt"]}
    workspace |= {"setup": ["echo TODO > built"], "baseline": ["test -f built"]}
    write_suite(project, {"forbidden": "TODO"}, {"text": "built old.txt"}, workspace=workspace)
    agent = 'seen=$(ls -A); echo $seen > new.txt; test "$seen" = "$(printf "built\\nold.txt")"'
    run(project, agent)
    shutil.rmtree(origin)
    _, results = run(project, agent, trials=2)
    assert [(result["trial"], result["status"]) for result in results] == [(1, "pass"), (2, "pass")]
    assert (
        tmp_path / "out" / results[1]["diff"]
    ).read_text() == "--- /dev/null\n+++ b/new.txt\n@@ -0,0 +1 @@\n+built old.txt\n"
    cli("report", "out", "--format", "html", "--output", "report.html", cwd=tmp_path)
    assert 'href="./out/trials/e/2/changes.diff"' in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("entry", "agent", "status"),
    [
        ({"workspace": {"path": ".", "baseline": ["false"]}}, "echo swordfish > a", "error"),
        ({"workspace": {"path": "."}}, "grep -r sword . > $TMPDIR/a; cp $TMPDIR/a a", "fail"),
        ({"output": "a.md"}, "echo swordfish > a.md", "pass"),
        ({"output": "a.md"}, "echo swordfish", "fail"),
        ({"output": "a.md"}, "ln -s {project}/ref.md a.md", "fail"),
        ({"output": "a.md"}, "mkfifo a.md", "fail"),
        ({"output": "a.md"}, "yes swordfish | head -c 21000000 > a.md", "fail"),
    ],
)
def test_what_is_graded(project, entry, agent, status):
    write_suite(project, RULE, referenceFile="ref.md", **entry)
    assert run(project, agent.format(project=project))[1][0]["status"] == status


def test_three_of_five(project):
    done, _ = run(
        project, "[ $HTMLEVAL_TRIAL -le 3 ] && echo swordfish || echo no", "--format", "json", "--jobs", "2", trials=5
    )
    summary = json_lines(done.stdout)[0]
    assert (summary["passAtK"]["2"], summary["passHatK"]["2"]) == (0.9, 0.3)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_repeats_no_finished_trial(project, tmp_path, bubblewrap, how):
    log = write_files(tmp_path, {"notes/log": "", "notes/slow": ""}) / "notes/log"
    sleep = f"sleep 765.{os.getpid()}"
    agent = f"echo $HTMLEVAL_TRIAL >> {log}; [ $HTMLEVAL_TRIAL = 3 -a -f {log.parent}/slow ] && {sleep}; echo swordfish"
    process = subprocess.Popen(
        [*HTMLEVAL, "run", "--agent", agent, "--results", "../out", "--allow-write", log.parent], cwd=project
    )
    while "3" not in log.read_text():
        assert process.poll() is None
        time.sleep(0.05)
    process.send_signal(how)
    process.wait(30)
    (log.parent / "slow").unlink()
    _, results = run(project, agent, "--allow-write", log.parent, trials=3)
    assert ([result["trial"] for result in results], log.read_text().split()) == ([1, 2, 3], ["1", "2", "3", "3"])
    assert not running(sleep)
    assert "changed" in run(project, "echo another agent")[0].stderr


def test_services_live_through_grading_and_no_longer(project, tmp_path):
    fetch = f"{sys.executable} -c \"import socket; socket.create_connection(('127.0.0.1', $HTMLEVAL_PORT_WEB))\""
    service = {
        "name": "web",
        "command": f"{sys.executable} -m http.server $PORT -b 127.0.0.1 -d $HTMLEVAL_STATE_DIR",
        "ready": "http://127.0.0.1:$PORT/",
    }
    toolsets = {
        "full": {"services": [service], "mcpServers": {"web": {"url": "http://127.0.0.1:${HTMLEVAL_PORT}/mcp"}}}
    }
    rules = [{"command": fetch}, {"pattern": "127.0.0.1:\\d+/mcp"}]
    write_suite(project, *rules, toolset="full", top={"toolsets": toolsets})
    _, results = run(project, f"{fetch} && cat $HTMLEVAL_MCP_CONFIG", "--jobs", "2", trials=2)
    assert [result["status"] for result in results] == ["pass", "pass"]
    assert not [line for line in running("http.server") if "htmleval-trial" in line]
    shutil.rmtree(tmp_path / "out")
    write_suite(
        project, RULE, toolset="full", top={"toolsets": {"full": {"services": [{"command": "echo broken; exit 1"}]}}}
    )
    (result,) = run(project, "echo swordfish")[1]
    assert (result["status"], "broken" in result["notes"][0]) == ("error", True)


def test_self_check_gives_only_the_redacted_suite(project, tmp_path, bubblewrap):
    files = {"open.py": "def check(_): return True", "mixed.py": "def a(_): return True\ndef swordfish(_): return True"}
    rules = [
        {"not": "todo"},
        {"python": "open.py:check"},
        {"python": "mixed.py:a"},
        {"python": "mixed.py:swordfish", "secret": True},
    ]
    write_suite(project, *rules, expectedText=["Hi"], files=files, top={"rules": [{"id": "todo", "text": "TODO"}]})
    _, (result,) = run(
        project, "echo Hi | htmleval e - --format json; grep -r sword $(dirname $HTMLEVAL_SUITE); true", "--self-check"
    )
    (own,) = json_lines((tmp_path / "out" / result["transcript"]).read_text())
    assert (own["status"], own["partial"], len(own["rules"])) == ("pass", True, 3)


def test_a_model_is_asked_anew_for_every_trial(project, tmp_path):
    with serving(429, "swordfish", "no", 1.5, 401) as (url, requests):
        cli("run", "--model", "m", "--url", url, "--trials", "4", "--timeout", "1", "--results", "out", cwd=project)
    results = json_lines((project / "out/results.jsonl").read_text())
    assert [(r["status"], r["stopReason"]) for r in results] == [
        ("pass", "finished"),
        ("fail", "finished"),
        ("fail", "timeout"),
        ("error", None),
    ]
    assert (results[0]["tokens"], len(requests)) == ({"input": 7, "output": 3}, 5)
    assert "An input." in requests[0]["messages"][0]["content"]


def test_an_undecided_answer_is_not_drawn_again(tmp_path):
    write_suite(
        tmp_path / "suite", {"command": "no-such-runner run.sh"}, workspace={"path": "app"}, files={"app/a.txt": "a"}
    )
    agent = 'echo a >> "$LOG/tries"; test $(wc -l < "$LOG/tries") = 1 || { echo true > run.sh; chmod +x run.sh; }'
    log = write_files(tmp_path / "log", {"tries": ""})
    for _ in range(2):
        done, results = run(tmp_path / "suite", agent, "--allow-write", log, env={"LOG": str(log)})
        assert (done.returncode, {result["status"] for result in results}) == (3, {"error"})
    assert (log / "tries").read_text() == "a\n"


@pytest.mark.parametrize("form", [{}, {"output": "a.txt"}, {"workspace": {"path": "app"}}])
def test_a_judge_can_rate_the_kept_answer_later(tmp_path, form):
    rules = [{"rating": {"question": "Good?"}}, {"forbidden": "old"}]
    write_suite(tmp_path / "suite", *rules, files={"app/untouched.txt": "old"}, **form)
    agent = "echo new-$$-$(date +%N) | tee a.txt"
    judge = 'grep -q new- && echo \'{"level": 1, "reason": "Yes.", "quotes": ["new-"]}\''
    run(tmp_path / "suite", agent)
    transcript = (tmp_path / "out/trials/e/1/transcript.txt").read_text()
    run(tmp_path / "suite", agent, "--judge-command", "false")
    done, results = run(tmp_path / "suite", agent, "--judge-command", judge)
    assert (done.returncode, [result["status"] for result in results]) == (0, ["pending", "error", "pass"])
    assert (tmp_path / "out/trials/e/1/transcript.txt").read_text() == transcript
    assert not (tmp_path / "out/trials/e/1/undecided").exists()


@pytest.mark.parametrize(("agent", "status"), [("rm old.js", "pass"), ("true", "fail")])
def test_deleting_a_file_is_a_change(tmp_path, agent, status):
    files = {"app/old.js": "eval(a)", "app/new.js": "run()"}
    write_suite(tmp_path / "suite", {"forbidden": "eval"}, workspace={"path": "app"}, files=files)
    (result,) = run(tmp_path / "suite", f"{agent}; htmleval grade e .; true", "--self-check")[1]
    assert result["status"] == status
    assert f"[{status.upper()}]" in (tmp_path / "out" / result["transcript"]).read_text()


def test_the_self_check_reads_the_files_that_the_trial_does(tmp_path):
    write_suite(tmp_path / "suite", {"forbidden": "eval"}, workspace={"path": "app"}, files={"app/old.js": "eval(a)"})
    agent = "echo 'eval()' > new.js; ! htmleval grade e . && echo 'run()' > new.js && htmleval grade e ."
    (result,) = run(tmp_path / "suite", agent, "--self-check")[1]
    assert (result["stopReason"], result["status"]) == ("finished", "pass")


def test_a_person_can_rate_a_trial(tmp_path):
    suite = write_suite(tmp_path / "suite", {"id": "good", "rating": {"question": "Good?", "by": "person"}}).parent
    run(suite, "echo Hello")
    cli(
        "review", "e", "../out/trials/e/1/answer.txt", "--as", "mentor", "--rate", "good=1", "--reviews", "r", cwd=suite
    )
    assert [result["status"] for result in run(suite, "echo Hello", "--reviews", "r")[1]] == ["pending", "pass"]


@pytest.mark.parametrize(("options", "expected"), [([], "fetched"), (["--fetch"], "1")])
def test_a_self_check_has_the_packages_that_its_trial_has(tmp_path, options, expected):
    files = {"node_modules/kit/kit.css": ".kit-card {}", "node_modules/kit/package.json": "installed"}
    rule = {"vocabulary": {"prefix": "kit-", "from": "node_modules/*/*.css"}}
    write_suite(tmp_path / "suite", rule, files=files)
    write_files(tmp_path, {"cache/npm/mark": "fetched"})
    agent = (
        "echo '<p class=kit-card>Hi' | htmleval e - >/dev/null && cd $(dirname $HTMLEVAL_SUITE)/files && "
        "cat node_modules/kit/package.json; cat $HTMLEVAL_CACHE/npm/mark 2>/dev/null; printf %s $HTMLEVAL_FETCH"
    )
    cache = {"HTMLEVAL_CACHE": str(tmp_path / "cache"), "HTMLEVAL_FETCH": None}
    (result,) = run(tmp_path / "suite", agent, "--self-check", *options, env=cache)[1]
    assert (tmp_path / "out" / result["transcript"]).read_text() == f"installed{expected}"
