"""The example suite whose fixtures only a browser can reject."""

import json

from support import ROOT, cli, write_suite

import htmleval

EXAMPLE = ROOT / "examples" / "browser"


def test_the_example_proves_itself(chromium):
    done = cli("--all", "--strict", cwd=EXAMPLE)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_fixture_fails_browser_rules_only(tmp_path):
    data = json.loads((EXAMPLE / "prompts.json").read_text(encoding="utf-8"))
    shared = {rule["id"]: rule for rule in data["rules"]}
    for entry in data["evals"]:
        rules = [shared[rule] if isinstance(rule, str) else rule for rule in entry["rules"]]
        static = htmleval.load_suite(write_suite(tmp_path, *(r for r in rules if not {"axe", "steps"} & r.keys())))
        for fixture in entry["fixtures"]:
            assert static.grade("e", EXAMPLE / fixture["file"]).passed, fixture["file"]
        broken = {name for fixture in entry["fixtures"] for name in fixture["breaks"]}
        assert broken == {rule["id"] for rule in rules if "steps" in rule}
