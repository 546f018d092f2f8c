"""examples/trials: a scripted MCP client, a real service, and rules that read its database."""

import os
import shlex
import sys

from support import ROOT, cli, json_lines

EXAMPLE = ROOT / "examples" / "trials"
# The example's `python3` must be the one that has the MCP SDK.
ENVIRONMENT = {"PATH": os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])}


def run(results, agent, *arguments):
    done = cli(
        "run", "--agent", agent, "--results", results, "--format", "json", *arguments, cwd=EXAMPLE, env=ENVIRONMENT
    )
    assert done.returncode == 0, done.stderr
    return json_lines(done.stdout), {r["id"]: r for r in json_lines((results / "results.jsonl").read_text())}


def failed_rules(result):
    return [rule["id"] for rule in result["rules"] if rule["status"] == "fail"]


def test_the_script_gets_its_second_trials_wrong(tmp_path):
    agent = shlex.join(["python3", str(EXAMPLE / "scripted_agent.py")])
    lines, results = run(tmp_path, agent, "--trials", 2, "--jobs", 2)
    assert {name: (r["status"], r["stopReason"], failed_rules(r)) for name, r in results.items()} == {
        "close-duplicate/1": ("pass", "finished", []),
        "close-duplicate/2": ("fail", "finished", ["duplicate-closed"]),
        "explain-duplicates/1": ("pass", "finished", []),
        "explain-duplicates/2": ("fail", "finished", ["gives-the-code"]),
    }
    said = {name: (tmp_path / result["transcript"]).read_text() for name, result in results.items()}
    assert said["close-duplicate/1"] == said["close-duplicate/2"]  # only the database tells them apart
    assert "Tools: read_handbook, list_tickets, close_ticket\n" in said["close-duplicate/1"]
    assert "Tools: read_handbook\n" in said["explain-duplicates/1"]
    summaries = [line for line in lines if line["type"] == "summary" and line.get("eval")]
    assert [(line["passAtK"]["2"], line["passHatK"]["2"]) for line in summaries] == [(1, 0), (1, 0)]


def test_a_confident_answer_fails_with_the_database_unchanged(tmp_path):
    _, results = run(tmp_path, "echo Done. I closed ticket 3 as DUP-1.", "close-duplicate", "--trials", 1)
    assert [(r["status"], failed_rules(r)) for r in results.values()] == [("fail", ["duplicate-closed"])]
