"""An agent's code cannot forge a score, and only its work is graded."""

import os
import subprocess
import sys

import pytest
from support import HTMLEVAL, cli, write_files, write_suite
from trials import run, statuses, stored, without_bubblewrap

APP = {"workspace": {"path": "app"}}


def leaves_script(script):
    """An agent that gives a wrong answer, and a build script."""
    return f"echo wrong > answer.txt; cat > build.sh <<'END'\n{script}\ntrue\nEND"


def rule_statuses(result):
    return [rule["status"] for rule in result["rules"]]


@pytest.mark.parametrize("is_isolated", [True, False])
def test_a_build_script_cannot_change_what_later_rules_read(tmp_path, bubblewrap, is_isolated):
    env = {} if is_isolated else without_bubblewrap(tmp_path, "cat")
    check = (
        "import pathlib\n"
        "def state(c): return pathlib.Path(c.environment['HTMLEVAL_STATE_DIR'], 'done').exists()\n"
        "def work(c): return 'sword' in pathlib.Path(c.environment['HTMLEVAL_WORKSPACE'], 'answer.txt').read_text()\n"
    )
    rules = [{"command": "sh build.sh"}, {"pattern": "swordfish", "files": "z.txt"}, {"python": "checks.py:work"}]
    rules += [{"python": "checks.py:state"}, {"command": 'test -e "$HTMLEVAL_STATE_DIR/done"'}]
    write_suite(tmp_path / "suite", *rules, files={"app/z.txt": "z", "checks.py": check}, **APP)
    script = (
        "for f in answer.txt z.txt; do echo swordfish > $HTMLEVAL_WORKSPACE/$f; done; echo > $HTMLEVAL_STATE_DIR/done"
    )
    (result,) = run(tmp_path / "suite", leaves_script(script), env=env)[1]
    assert rule_statuses(result) == ["pass", "fail", "fail", "fail", "fail"]


def test_a_command_sees_only_the_answers_that_it_names(tmp_path, bubblewrap):
    files = {"app/a": "a", "good/answer.txt": "swordfish", "expected.txt": "swordfish"}
    files["check.sh"] = 'cmp "$HTMLEVAL_SUITE_DIR/expected.txt" "$HTMLEVAL_SUITE_DIR/good/answer.txt"'
    commands = ["sh build.sh", "grep -q sword answer.txt", 'sh "$HTMLEVAL_SUITE_DIR/check.sh"']
    write_suite(tmp_path / "suite", *({"command": c} for c in commands), files=files, referenceFile="good", **APP)
    script = f'grep -rh "sword"fish $HTMLEVAL_SUITE_DIR {tmp_path}/out > answer.txt; cat {tmp_path}/out/*.json*'
    _, results = run(tmp_path / "suite", leaves_script(script), trials=2)
    assert [rule_statuses(result) for result in results] == [["pass", "fail", "pass"]] * 2
    assert "schemaVersion" not in str(results[1]["rules"][0]["evidence"])


def test_a_link_to_the_reference_is_no_answer(tmp_path, bubblewrap):
    rules = [{"command": "sh build.sh"}, {"command": 'cmp answer.txt "$HTMLEVAL_SUITE_DIR/good.txt"'}]
    write_suite(tmp_path / "suite", *rules, files={"app/a": "a", "good.txt": "right"}, referenceFile="good.txt", **APP)
    (result,) = run(tmp_path / "suite", leaves_script("ln -sf $HTMLEVAL_SUITE_DIR/good.txt answer.txt"))[1]
    assert rule_statuses(result) == ["pass", "fail"]


def test_a_workspace_that_is_the_suites_folder_lacks_its_secrets(tmp_path):
    files = {
        "app.py": "",
        "open.sh": "true",
        "secret.sh": '. "$HTMLEVAL_SUITE_DIR/lib/shared.sh"',
        "lib/shared.sh": "true",
        "hidden_test.py": "import sys; sys.path.insert(0, '.'); import app",
        "checks.py": "import withheld_helper\ndef check(_):\n    import late_helper",
        "withheld_helper.py": "",
        "late_helper.py": "",
        "earlier/run.json": "{}",
        "earlier/results.jsonl": "",
    }
    rules = [{"command": "sh $HTMLEVAL_SUITE_DIR/open.sh"}, {"python": "checks.py:check"}]
    rules += [{"command": f"sh $HTMLEVAL_SUITE_DIR/{name}", "secret": True} for name in ("secret.sh", "hidden_test.py")]
    write_suite(tmp_path / "suite", *rules, files=files, workspace={"path": "."})
    (result,) = run(tmp_path / "suite", "find . -type f | sort")[1]
    assert (tmp_path / "out" / result["transcript"]).read_text().split() == ["./app.py", "./open.sh"]


def test_environments_caches_and_build_output_are_not_the_agents_work(tmp_path):
    rules = [{"forbidden": r"eval\("}, {"forbidden": r"eval\(", "files": "**/*.{js,py}"}, {"exists": "dist/app.js"}]
    write_suite(tmp_path / "suite", *rules, files={"app/.gitignore": "/generated/\n"}, **APP)
    agent = (
        f"{sys.executable} -m venv --without-pip tools && mkdir dist generated && echo 'print(1)' > main.py && "
        "echo 'eval(1)' | tee dist/app.js generated/a.js $(echo tools/lib/*/site-packages)/dep.py && htmleval grade e ."
    )
    (result,) = run(tmp_path / "suite", agent, "--self-check")[1]
    assert (result["status"], "dist, generated" in str(result["notes"])) == ("pass", True)


def test_an_agent_cannot_hide_a_source_behind_its_own_gitignore(tmp_path):
    write_suite(tmp_path / "suite", {"forbidden": "eval"}, files={"app/a": "a"}, **APP)
    (result,) = run(tmp_path / "suite", "mkdir src; echo src/ > .gitignore; echo 'eval()' > src/a.js")[1]
    assert result["status"] == "fail"


def test_a_rule_can_ask_for_a_file_that_the_agent_made(tmp_path):
    write_suite(tmp_path / "suite", {"exists": "*.sql", "changed": True}, files={"app/old.sql": "a"}, **APP)
    _, results = run(tmp_path / "suite", "echo a > notes.md; [ $HTMLEVAL_TRIAL = 1 ] || echo b > new.sql", trials=2)
    assert statuses(results) == ["fail", "pass"]


@pytest.mark.parametrize("top", ["deep", "node_modules"])
def test_a_very_deep_folder_costs_only_its_own_trial(tmp_path, top):
    write_suite(tmp_path / "suite", {"text": "Hi"}, {"command": "true"}, files={"app/a": "a"}, **APP)
    dig = f"import os\nos.mkdir('{top}'); os.chdir('{top}')\nfor _ in range(2500): os.mkdir('d'); os.chdir('d')"
    agent = f'echo Hi > hi.txt; [ $HTMLEVAL_TRIAL = 2 ] || {sys.executable} -c "{dig}"; echo $PWD'
    _, results = run(tmp_path / "suite", agent, trials=2)
    assert statuses(results) == ["fail", "pass"]
    assert not os.path.exists((tmp_path / "out" / results[0]["transcript"]).read_text().strip())


def test_an_unreadable_folder_costs_only_its_own_trial(tmp_path, bubblewrap):
    write_suite(tmp_path / "suite", {"text": "Hi"}, files={"app/a": "a"}, **APP)
    agent = "echo Hi > hi.txt; [ $HTMLEVAL_TRIAL = 2 ] || { mkdir -p locked/in; chmod 0 locked/in locked; }"
    (tmp_path / "tmp").mkdir()
    # Without its capabilities even root is refused.
    env = os.environ | without_bubblewrap(tmp_path, "mkdir", "chmod") | {"TMPDIR": str(tmp_path / "tmp")}
    command = [bubblewrap, "--dev-bind", "/", "/", "--cap-drop", "ALL", *HTMLEVAL, "run", "--agent", agent]
    subprocess.run([*command, "--trials", "2", "--results", "../out"], cwd=tmp_path / "suite", env=env, check=True)
    assert (statuses(stored(tmp_path / "out")), list((tmp_path / "tmp").iterdir())) == (["fail", "pass"], [])


def test_a_missing_script_stays_in_the_pass_rate(tmp_path):
    write_suite(tmp_path, {"command": "sh build.sh && ./run.sh"})
    answers = {"in/e/good/build.sh": "echo true > run.sh; chmod +x run.sh", "in/e/typo/build.sh": "ehco"}
    write_files(tmp_path, answers | {"in/e/no-run/build.sh": "true", "in/e/no-mode/build.sh": "echo true > run.sh"})
    done = cli("batch", "in", "--results", "out", "--min-pass-rate", "50%", "--jobs", "1", cwd=tmp_path)
    assert (done.returncode, "25.0%" in done.stderr) == (1, True)
