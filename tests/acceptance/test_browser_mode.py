import json

import pytest
from support import ROOT, cli, cli_process, json_lines, write_suite
from trials import run

import htmleval

RULES = [{"id": "words", "text": "Hello"}, {"id": "works", "steps": [{"click": "button"}]}]
FILES = {"good.html": "<button>Hello</button>", "dead.html": "<p>Hello</p>", "mute.html": "<button>Hi</button>"}
FIXTURES = [{"file": "dead.html", "breaks": ["works"]}, "dead.html", {"file": "mute.html", "breaks": ["words"]}]
NO_BROWSER = {"HTMLEVAL_CHROMIUM": "no-such-browser", "HTMLEVAL_BROWSER": None}


@pytest.fixture
def folder(tmp_path):
    rows = json.dumps({"eval": "e", "output": "<p>Hi"}) + "\n"
    files, top = FILES | {"rows.jsonl": rows}, {"browser": "auto"}
    return write_suite(tmp_path, *RULES, files=files, top=top, referenceFile="good.html", fixtures=FIXTURES).parent


def test_with_no_browser_the_first_line_says_what_was_not_checked_and_how_to_check_it(folder):
    done = cli("e", "dead.html", cwd=folder, env=NO_BROWSER)
    first = done.stdout.splitlines()[0]
    assert done.returncode == 0
    assert first.startswith("[PASS] e  (dead.html)  behaviour was not checked")
    assert "HTMLEVAL_CHROMIUM" in first
    (verdict,) = json_lines(cli("e", "dead.html", "--format", "json", cwd=folder, env=NO_BROWSER).stdout)
    assert (verdict["partial"], verdict["leftOut"], [rule["id"] for rule in verdict["rules"]]) == (
        True,
        ["works"],
        ["words"],
    )


def test_a_browser_that_is_required_and_missing_gives_no_verdict(folder):
    missing = {"HTMLEVAL_CHROMIUM": "no-such-browser"}  # in a new process, as this one may have started a browser
    assert cli_process("--browser", "required", "e", "good.html", cwd=folder, env=missing).returncode == 3


def test_auto_uses_the_browser_that_there_is(chromium, folder):
    verdict = htmleval.load_suite(folder).grade("e", folder / "good.html")
    assert (verdict.status, verdict.partial, len(verdict.rules)) == ("pass", False, 2)


def test_an_eval_with_only_browser_rules_never_passes_without_one(tmp_path):
    suite = htmleval.load_suite(write_suite(tmp_path, RULES[1]), browser="off")
    assert suite.grade_text("e", "<button>Hello</button>").status == "pending"


def test_all_shows_the_fixtures_that_it_skips_and_strict_fails_them(folder):
    done = cli("--all", "--browser", "off", cwd=folder)
    assert (done.returncode, done.stdout.count("[SKIP] e  (dead.html needs a browser)")) == (0, 2)
    assert "[PASS] e  (mute.html) rejected" in done.stdout
    assert cli("--all", "--strict", "--browser", "off", cwd=folder).returncode == 1


@pytest.mark.parametrize(("first", "then"), [("off", "required"), ("required", "off")])
@pytest.mark.parametrize("job", [["batch", "rows.jsonl"], ["run", "--agent", "echo '<p>Hi'", "--trials", "1"]])
def test_a_results_folder_never_mixes_the_modes(folder, job, first, then):
    def go(mode):
        return cli(*job, "--results", "out", "--jobs", "1", "--browser", mode, cwd=folder, env=NO_BROWSER)

    assert ("behaviour was not checked" in go(first).stderr) == (first == "off")
    refused = go(then)
    assert (refused.returncode, f"Pass --browser {first}" in refused.stderr) == (2, True)


def test_a_secret_browser_rule_is_not_named_as_left_out(tmp_path):
    suite = htmleval.load_suite(write_suite(tmp_path, RULES[0], RULES[1] | {"secret": True}), browser="off")
    assert "works" not in json.dumps(suite.redacted().grade_text("e", "<p>Hello").to_dict())


@pytest.mark.parametrize(("options", "count"), [([], 2), (["--trials", "1"], 1)])
def test_a_suite_states_its_own_number_of_trials(tmp_path, options, count):
    write_suite(tmp_path, RULES[0], top={"trials": 2})
    cli("run", "--agent", "echo Hello", "--results", "out", *options, cwd=tmp_path)
    assert len(json_lines((tmp_path / "out/results.jsonl").read_text())) == count


def test_a_self_check_leaves_out_what_its_trial_does(tmp_path):
    write_suite(tmp_path / "suite", *RULES, expectedText=["Hello", "there"])
    agent = "echo '<p>Hello there' | htmleval e - --format json"
    (result,) = run(tmp_path / "suite", agent, "--self-check", "--browser", "off")[1]
    (own,) = json_lines((tmp_path / "out" / result["transcript"]).read_text())
    assert [rule["id"] for rule in own["rules"]] == ["text:Hello", "text:there", "words"]
    assert (own["status"], own["partial"], own["leftOut"]) == ("pass", True, ["works"])


def test_the_hook_tells_the_user_of_a_pass_without_the_browser(folder):
    reply = json.loads(cli_process("hook", "e", "dead.html", "--browser", "off", cwd=folder).stdout)
    assert (list(reply), "behaviour was not checked" in reply["systemMessage"]) == (["systemMessage"], True)


def test_the_built_in_and_starter_suites_give_no_pass_without_a_browser(tmp_path):
    cli("init", "starter", cwd=tmp_path)
    missing = {"HTMLEVAL_CHROMIUM": "no-such-browser", "HTMLEVAL_BROWSER": ""}
    for arguments in (
        ["data-table", ROOT / "fixtures/data-table-does-not-sort.html", "--suite", "builtin"],
        ["newsletter", "starter/reference/newsletter.html", "--suite", "starter"],
    ):
        assert cli_process(*arguments, cwd=tmp_path, env=missing).returncode == 3
