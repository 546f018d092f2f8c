"""Regrading a run, other toolsets, request parameters, tokens and cost."""

import json

import pytest
from fake_model import serving
from support import cli, write_suite
from trials import run, statuses, stored


def regrade(suite, *arguments):
    done = cli("run", "--regrade", "../out", "--results", "../new", *arguments, cwd=suite)
    return done, stored(suite / "../new")


@pytest.mark.parametrize("form", [{}, {"output": "src/a.txt"}, {"workspace": {"path": "app"}}])
def test_kept_answers_are_graded_under_a_mended_suite(tmp_path, form):
    suite = write_suite(tmp_path / "suite", {"text": "Helo"}, files={"app/old.txt": "old"}, **form).parent
    agent = "[ $HTMLEVAL_TRIAL = 2 ] && exit 75; mkdir src; echo Hello | tee src/a.txt"
    _, before = run(suite, agent, trials=2)
    write_suite(suite, {"text": "Hello"}, {"forbidden": "old"}, **form)
    _, after = regrade(suite)
    assert (statuses(before), statuses(after), stored(tmp_path / "out")) == (["fail"] * 2, ["pass", "fail"], before)
    assert [(r["seconds"], r["stopReason"]) for r in after] == [(r["seconds"], r["stopReason"]) for r in before]
    assert statuses(run(suite, agent, trials=3, results="../new")[1]) == ["pass", "fail", "pass"]


def test_regrading_rebuilds_the_workspace_and_does_not_guess_at_what_is_gone(tmp_path):
    eval_ = {"workspace": {"path": "app", "setup": ["echo a > built"]}, "files": {"app/old": "a", "app/kept": "a"}}
    suite = write_suite(tmp_path / "suite", {"exists": "run.sh"}, **eval_).parent
    agent = (
        "rm old; echo true > run.sh; chmod +x run.sh; [ $HTMLEVAL_TRIAL = 3 ] && exit 75; "
        "[ $HTMLEVAL_TRIAL = 1 ] || { mkdir node_modules; echo 'cd node_modules' > run.sh; }"
    )
    run(suite, agent, trials=3)
    write_suite(suite, {"command": "test ! -e old -a -e kept -a -e built && ./run.sh"}, **eval_)
    done, results = regrade(suite, "--outage-code", "75")
    assert (done.returncode, statuses(results)) == (3, ["pass", "error", "error"])
    assert ("were not kept" in results[1]["notes"][0], results[2]["stopReason"]) == (True, "outage")


def test_another_toolset_or_none_under_a_label(tmp_path):
    toolsets = {name: {"mcpServers": {name: {"url": "http://127.0.0.1:9"}}} for name in ("docs", "full")}
    suite = write_suite(tmp_path / "suite", {"text": "docs"}, toolset="full", top={"toolsets": toolsets}).parent
    agent = "cat $HTMLEVAL_MCP_CONFIG"
    (docs,) = run(suite, agent, "--toolset", "docs", "--label", "docs only")[1]
    (bare,) = run(suite, agent, "--toolset", "none", results="../bare")[1]
    assert [(r["status"], r["label"]) for r in (docs, bare)] == [("pass", "docs only"), ("fail", "no toolset")]
    assert json.loads((tmp_path / "bare" / bare["transcript"]).read_text()) == {"mcpServers": {}}
    assert "toolset changed" in run(suite, agent, "--label", "docs only")[0].stderr
    assert 'Did you mean "docs"' in run(suite, agent, "--toolset", "doc")[0].stderr


def test_an_agent_reports_its_tokens_and_cost(tmp_path):
    claude = {"type": "result", "total_cost_usd": 0.5, "usage": {"input_tokens": 1, "cache_read_input_tokens": 2}}
    codex = {"type": "turn.completed", "usage": {"input_tokens": 5, "cached_input_tokens": 4, "output_tokens": 1}}
    agent = f"""case $HTMLEVAL_TRIAL in
    1) echo '{{"input": 7, "output": 3, "cost": 0.25}}' > $HTMLEVAL_USAGE_FILE;;
    2) echo '{json.dumps(claude)}';;
    3) echo '{json.dumps(codex)}'; echo '{json.dumps(codex)}';;
    4) echo '{{"input": 1}}'; mkfifo $HTMLEVAL_USAGE_FILE;;
    esac"""
    _, results = run(write_suite(tmp_path / "suite", {"text": "a"}).parent, agent, trials=4)
    assert [(result.get("tokens"), result.get("cost")) for result in results] == [
        ({"input": 7, "output": 3}, 0.25),
        ({"input": 3}, 0.5),
        ({"input": 10, "output": 2}, None),
        (None, None),
    ]


def test_a_model_takes_parameters_and_a_system_prompt(tmp_path):
    write_suite(tmp_path, {"text": "Hi"})
    with serving("Hi") as (url, requests):
        command = [
            "run",
            "--model",
            "m",
            "--url",
            url,
            "--trials",
            "1",
            "--results",
            "out",
            "--system-prompt",
            "Be brief.",
        ]
        cli(*command, "--param", "temperature=0.2", "--param", "reasoning_effort=low", cwd=tmp_path)
        assert "request parameters" in cli(*command, "--param", "temperature=1", cwd=tmp_path).stderr
    (request,) = requests
    assert (request["temperature"], request["reasoning_effort"]) == (0.2, "low")
    assert request["messages"][0] == {"role": "system", "content": "Be brief."}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--agent true --param a=1", "go with --url"),
        ("--model m --url http://127.0.0.1:9 --param temperature", "NAME=VALUE"),
        ("--model m --url http://127.0.0.1:9 --param stream=true", "cannot set"),
        ("--agent true --outage-pattern (", "regular expression"),
        ("--agent true --outage-pattern a*", "empty output"),
        ("--agent true --regrade old", "asks no agent"),
        ("--regrade old", "not a results folder"),
    ],
)
def test_bad_usage(tmp_path, arguments, said):
    done = cli("run", "--results", "out", *arguments.split(), cwd=write_suite(tmp_path, {"text": "a"}).parent)
    assert (done.returncode, said in done.stderr, (tmp_path / "out").exists()) == (2, True, False)


@pytest.mark.parametrize(("rule", "status"), [({"api": {"package": "kit"}}, "pass"), ({"command": "true"}, "error")])
def test_only_the_suites_own_code_needs_the_services_to_regrade(tmp_path, rule, status):
    top = {"toolsets": {"docs": {"services": [{"command": "sleep 60", "ready": "true"}]}}}
    write_suite(
        tmp_path / "suite", {"text": "Hi"}, {**rule, "points": 0}, {"text": "H", "points": 1}, toolset="docs", top=top
    )
    run(tmp_path / "suite", "echo '<p>Hi'")
    cli("run", "--suite", "suite", "--regrade", "out", "--results", "new", cwd=tmp_path)
    assert statuses(stored(tmp_path / "new")) == [status]
