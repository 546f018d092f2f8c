"""An answer's code runs in the sandbox under every command."""

import json
import os
import subprocess
import sys

import pytest
from support import cli, cli_process, json_lines, write_files, write_suite
from trials import run, stored, without_bubblewrap

import htmleval

LOGINS = (".aws/credentials", ".npmrc", ".cargo/credentials.toml", ".local/share/app/auth.json", "project/.env")
TOOL = '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../lib/greeting"\n'


@pytest.fixture
def home(bubblewrap, tmp_path, monkeypatch):
    """With logins, and with toolchains as they really lie: on PATH themselves, or linked from a folder there."""
    home = write_files(tmp_path / "home", dict.fromkeys(LOGINS, "hunter2"))
    for prefix, name in ((".cargo", "rusty"), (".local/share/tools/snake-1.0", "snake")):
        write_files(home / prefix, {f"bin/{name}": TOOL, "lib/greeting": f"{name} works"})
        (home / prefix / "bin" / name).chmod(0o755)
    (home / ".local/share/tools/snake").symlink_to("snake-1.0")
    (home / ".local/bin").mkdir()
    (home / ".local/bin/snake").symlink_to(home / ".local/share/tools/snake/bin/snake")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{home}/.cargo/bin:{home}/.local/bin:{os.environ['PATH']}")
    monkeypatch.setenv("DATABASE_URL", "hunter2")
    return home


def project(folder, script, **keys):
    """A suite that runs the answer's own script."""
    rows = json.dumps({"eval": "e", "file": "answer"}) + "\n"
    files = {"answer/test.sh": script, "rows.jsonl": rows, "checklist.md": "- [ ] It works. <!-- rule: works -->"}
    top = {"rules": [{"id": "works", "command": "sh test.sh"}], **keys.pop("top", {})}
    return write_suite(folder, "works", files=files | keys.pop("files", {}), top=top, **keys).parent


def verdict_of(folder, *options, **keywords):
    return json_lines(cli("e", "answer", "--format", "json", *options, cwd=folder, **keywords).stdout)[0]


def output_of(folder, *options):
    (rule,) = verdict_of(folder, "--explain", *options)["rules"]
    return "".join(place["excerpt"] for place in rule["evidence"])


@pytest.mark.parametrize("way", ["grade", "all", "batch", "checklist", "hook", "python", "trial"])
def test_it_writes_to_its_copy_alone_and_gets_no_secret(home, tmp_path, way):
    folder, targets = home / "project", [home / "project/answer/made", home / "made", tmp_path / "made"]
    script = "".join(f"touch {target}\n" for target in targets)
    script += f"! {{ env; cd {home}; cat {' '.join(LOGINS)}; }} | grep hunter2 && touch made"
    project(folder, script, referenceFile="answer", **({"workspace": {"path": "start"}} if way == "trial" else {}))
    if way == "python":
        assert htmleval.load_suite(folder).grade("e", folder / "answer").passed
    elif way == "trial":
        write_files(tmp_path, {"script": script, "home/project/start/a.txt": ""})
        assert run(folder, f"cp {tmp_path}/script test.sh")[1][0]["status"] == "pass"
    else:
        arguments = {
            "grade": ["e", "answer"],
            "all": ["--all"],
            "batch": ["batch", "rows.jsonl", "--results", "out", "--jobs", "1", "--min-pass-rate", "1"],
            "checklist": ["checklist", "answer"],
            "hook": ["hook", "e", "answer"],
        }
        done = cli_process(*arguments[way], cwd=folder)
        assert (done.returncode, "block" in done.stdout) == (0, False)
    assert [target for target in targets if target.exists()] == []


def test_toolchains_on_path_still_work(home, tmp_path):
    script = f"rusty; echo; snake; echo; {sys.executable} -c 'import htmleval; print(\"python works\")'"
    assert output_of(project(tmp_path / "suite", script)).splitlines() == ["rusty works", "snake works", "python works"]


def test_a_suite_that_lies_in_the_home_folder_does_not_open_it(home):
    write_files(home, {"check.sh": "sh a.sh; echo ran", "notes": "hunter2", "answer/a.sh": "cat ~/.npmrc ~/notes"})
    write_suite(home, {"command": 'sh "$HTMLEVAL_SUITE_DIR/check.sh"'})
    assert output_of(home).endswith("ran")
    assert "hunter2" not in output_of(home)


def test_the_user_can_give_it_more(home):
    folder = project(
        home / "project", "echo $DATABASE_URL; cat ~/.npmrc; touch ~/.cargo/made", top={"env": ["DATABASE_URL"]}
    )
    allowed = ["--allow-read", home / ".npmrc", "--allow-write", home / ".cargo"]
    assert output_of(folder, *allowed).split() == ["hunter2", "hunter2"]
    assert (home / ".cargo/made").exists()


@pytest.mark.parametrize("script", ['test -n "$DATABASE_URL"', "cat ~/.npmrc"])
def test_what_the_sandbox_withholds_from_the_reference_too_is_no_failure(home, script):
    folder = project(home / "project", script, referenceFile="good", files={"good/test.sh": script})
    (rule,) = verdict_of(folder)["rules"]
    assert (rule["status"], '"env"' in rule["message"], "--allow-read" in rule["message"]) == ("error", True, True)
    write_files(folder, {"good/test.sh": "true"})
    assert verdict_of(folder)["status"] == "fail"


def test_a_tool_that_the_sandbox_breaks_is_no_failure(home, tmp_path):
    write_files(home, {".cargo/bin/rusty": "#!/bin/sh\ncat ~/.npmrc"})
    write_suite(tmp_path / "suite", {"command": "rusty test"}, files={"answer/a.txt": "a"})
    (rule,) = verdict_of(tmp_path / "suite")["rules"]
    assert (rule["status"], "rusty does not work in the sandbox" in rule["message"]) == ("error", True)


def test_a_forged_complaint_of_the_sandbox_is_a_failure(home):
    assert verdict_of(project(home / "project", "echo 'bwrap: no'; exit 1"))["status"] == "fail"


def test_with_no_sandbox_only_the_suites_own_answers_run_unless_the_user_says_so(tmp_path):
    env = without_bubblewrap(tmp_path, "touch") | {"HTMLEVAL_ISOLATION": None}
    folder = project(tmp_path / "suite", f"touch {tmp_path}/made", referenceFile="answer")
    refused = verdict_of(folder, env=env)
    assert (refused["status"], "--no-isolation" in refused["rules"][0]["message"]) == ("error", True)
    assert verdict_of(folder, "--require-isolation", env=env | {"HTMLEVAL_ISOLATION": "off"})["status"] == "error"
    assert not (tmp_path / "made").exists()
    assert cli("--all", cwd=folder, env=env).returncode == 0
    for verdict in (
        verdict_of(folder, "--no-isolation", env=env),
        verdict_of(folder, env=env | {"HTMLEVAL_ISOLATION": "off"}),
    ):
        assert (verdict["status"], verdict["isolation"]) == ("pass", "none")
    cli("batch", "rows.jsonl", "--results", "out", "--jobs", "1", "--no-isolation", cwd=folder, env=env)
    assert stored(folder / "out")[0]["isolation"] == "none"


def test_a_misspelt_choice_is_refused(tmp_path):
    done = cli("e", "answer", cwd=project(tmp_path, "true"), env={"HTMLEVAL_ISOLATION": "of"})
    assert (done.returncode, "HTMLEVAL_ISOLATION must be" in done.stderr) == (2, True)


@pytest.mark.parametrize("how", ["build", "start"])
def test_an_app_is_built_and_served_in_the_sandbox(chromium, home, how):
    script = f'touch {home}/made; echo "<p>Saw $(cat {home}/.npmrc)$DATABASE_URL." > index.html'
    serve = f"sh make.sh; exec {sys.executable} -m http.server $PORT --bind 127.0.0.1"
    app = {"build": "sh make.sh", "serve": "."} if how == "build" else {"start": serve}
    write_suite(home / "project", {"text": "Saw .", "rendered": True}, app=app, files={"answer/make.sh": script})
    assert verdict_of(home / "project")["status"] == "pass"
    assert not (home / "made").exists()


@pytest.mark.parametrize("job", [["run", "--agent", "echo Hello", "--trials", "1"], ["batch", "rows.jsonl"]])
def test_an_agent_cannot_read_earlier_results_wherever_they_lie(bubblewrap, tmp_path, job):
    rows = json.dumps({"eval": "e", "output": "Hello"}) + "\n"
    folder = write_suite(tmp_path / "suite", {"text": "Hello"}, files={"rows.jsonl": rows}).parent
    cli(*job, "--jobs", "1", "--results", tmp_path / "far/away/first", cwd=folder)
    cli("report", tmp_path / "far/away/first", "--format", "html", "--output", tmp_path / "far/away/first/report.html")
    (result,) = run(folder, f"grep -rho Hello {tmp_path}/far; echo Hi")[1]
    assert (result["status"], result["scorerHidden"]) == ("fail", {"before": True, "after": True})


def test_the_scorer_is_not_said_to_be_hidden_when_a_part_of_it_was_allowed(bubblewrap, tmp_path):
    rule = {"command": 'sh "$HTMLEVAL_SUITE_DIR/check.sh"', "secret": True}
    files = {"check.sh": 'cmp answer.md "$HTMLEVAL_SUITE_DIR/want.txt"', "want.txt": "42\n"}
    folder = write_suite(tmp_path / "suite", rule, files=files).parent
    for results, allowed, is_seen in (("../a", folder, False), ("../b", folder / "want.txt", True)):
        (result,) = run(folder, f"cat {folder}/want.txt; true", "--allow-read", allowed, results=results)[1]
        assert ("42" in (folder / results / result["transcript"]).read_text()) == is_seen
        assert result["scorerHidden"] == {"before": not is_seen, "after": not is_seen}


def test_a_workspace_with_a_copy_of_the_suite_does_not_hide_the_scorer(bubblewrap, tmp_path):
    path = write_suite(tmp_path / "suite", {"text": "Hello"}, workspace={"path": "start"})
    write_files(path.parent, {"start/backup.json": path.read_bytes()})
    (result,) = run(path.parent, "echo Hello > a.txt")[1]
    assert (result["status"], result["scorerHidden"]) == ("error", {"before": False})


def test_results_in_a_folder_that_the_agent_is_allowed_stay_hidden(bubblewrap, tmp_path):
    folder = write_suite(tmp_path / "suite", {"text": "Hello"}).parent
    shared = write_files(tmp_path / "far/shared", {"notes.txt": "Notes"})
    run(folder, "echo Hello", results=shared)
    (result,) = run(folder, f"grep -srhoE 'Hello|Notes' {shared}; true", "--allow-read", shared)[1]
    assert (tmp_path / "out" / result["transcript"]).read_text() == "Notes\n"


def test_a_package_that_the_suite_links_to_is_there(home, node):
    write_files(home, {"kit/index.js": "exports.word = 'Hi'", "project/answer/a.txt": "a"})
    script = {"check.cjs": "console.log(require('kit').word)", "node_modules/.keep": ""}
    write_suite(home / "project", {"command": 'node "$HTMLEVAL_SUITE_DIR/check.cjs"'}, files=script)
    (home / "project/node_modules/kit").symlink_to(home / "kit")
    assert output_of(home / "project") == "Hi"


@pytest.mark.parametrize("is_activated", [False, True])
def test_an_answers_own_virtual_environment_works(home, tmp_path, monkeypatch, is_activated):
    answer = home / "work/answer"
    if is_activated:
        monkeypatch.setenv("PATH", f"{answer}/.venv/bin", prepend=os.pathsep)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", answer / ".venv"], check=True)
    write_files(answer, {".venv/bin/tool": f"#!{answer}/.venv/bin/python\nopen('{answer}/made', 'w')", "a.py": "a"})
    (answer / ".venv/bin/tool").chmod(0o755)
    suite = htmleval.load_suite(write_suite(tmp_path / "suite", {"command": ".venv/bin/tool && test -e made"}))
    assert (suite.grade("e", answer).status, (answer / "made").exists()) == ("pass", False)


def test_private_files_beside_the_suite_and_the_tools_are_hidden(home):
    write_files(home, {".cargo/bin/.env": "hunter2", "project/apps/api/.env": "hunter2"})
    output = output_of(project(home / "project", "cat ~/.cargo/bin/.env ~/project/apps/api/.env; echo ran"))
    assert (output.endswith("ran"), "hunter2" in output) == (True, False)
