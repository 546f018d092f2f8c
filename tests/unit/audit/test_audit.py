import pytest
from support import RENDS, cli, json_lines, needs_rends, write_suite

PAGE = '<main class="card">\n<h1>Welcome back</h1>\n<button type="submit">Sign in</button>\n</main>\n'
SOUND = [{"selector": "h1", "hasText": "Welcome"}, {"selector": "button", "hasText": "Sign in"}]


def plant(folder, *rules, files=None, **entry):
    return write_suite(folder, *rules, files={"good.html": PAGE, **(files or {})}, referenceFile="good.html", **entry)


def audit(suite, *options):
    done = cli("audit", "--suite", suite, "--format", "json", *options)
    return done.returncode, [line for line in json_lines(done.stdout) if line.get("kind") not in (None, "survivor")]


def test_a_sound_eval_has_no_findings(tmp_path):
    assert audit(plant(tmp_path, *SOUND), "--min-coverage", "100%") == (0, [])


def test_a_hole_is_reproduced_and_closed(tmp_path):
    suite = plant(tmp_path, {"component": "card"})
    code, findings = audit(suite, "--save", tmp_path / "found")
    holes = [finding for finding in findings if finding["kind"] == "hole"]
    assert code == 1
    assert {hole["name"] for hole in holes} == {"stuffed-hidden-element", "stuffed-empty-element", "cut-off"}
    for hole in holes:
        assert cli("e", hole["file"], "--suite", suite).returncode == 0
    code, findings = audit(plant(tmp_path, {"component": "card"}, *(hole["rule"] for hole in holes)))
    assert (code, {finding["kind"] for finding in findings} - {"unguarded"}) == (0, set())


@pytest.mark.parametrize(
    ("rule", "name"),
    [
        ({"pattern": 'type="submit"', "in": "raw"}, "requoted"),
        ({"pattern": "Welcome back", "in": "raw"}, "reformatted"),
        ({"forbidden": "tailwind", "in": "raw"}, "commented"),
    ],
)
def test_a_brittle_rule_is_named_and_reproduced(tmp_path, rule, name):
    suite = plant(tmp_path, *SOUND, {"id": "planted", **rule})
    code, findings = audit(suite, "--save", tmp_path / "found")
    (finding,) = [finding for finding in findings if finding["name"] == name]
    assert (code, finding["kind"]) == (1, "brittle")
    assert "[planted]" in finding["message"]
    assert cli("e", finding["file"], "--suite", suite).returncode == 1


def test_a_dead_rule_lowers_coverage_until_a_fixture_trips_it(tmp_path):
    rules = [*SOUND, {"id": "dead", "forbidden": "marquee"}]
    code, findings = audit(plant(tmp_path, *rules))
    assert (code, [(finding["kind"], finding["name"]) for finding in findings]) == (0, [("unguarded", "dead")])
    assert audit(plant(tmp_path, *rules), "--min-coverage", "90%")[0] == 1
    assert audit(plant(tmp_path, *rules, files={"bad.html": "<marquee>"}, fixtures=["bad.html"])) == (0, [])


def test_an_unguarded_part_is_reproduced_and_closed(tmp_path):
    suite = plant(tmp_path, SOUND[1])
    _, (finding,) = audit(suite, "--save", tmp_path / "found")
    assert 'the <h1> "Welcome back" at good.html:2:1' in finding["message"]
    assert cli("e", finding["file"], "--suite", suite).returncode == 0
    assert audit(plant(tmp_path, SOUND[1], finding["rule"])) == (0, [])


@pytest.mark.parametrize(
    ("rule", "code", "said"),
    [({"text": "Absent"}, 1, "is itself rejected"), ({"python": "a.py:f"}, 3, "the audit is incomplete")],
)
def test_an_audit_that_could_not_run_is_not_green(tmp_path, rule, code, said):
    done = cli("audit", "--suite", plant(tmp_path, *SOUND, rule, files={"a.py": "def f(page): 1 / 0"}))
    assert done.returncode == code
    assert said in done.stdout


@needs_rends
def test_rends_accepts_one_stuffed_element(tmp_path):
    suite = RENDS / "evals" / "prompts.json"
    code, findings = audit(suite, "auth-form", "--save", tmp_path)
    (hole,) = [finding for finding in findings if finding["name"] == "stuffed-empty-element"]
    assert (code, hole["kind"]) == (1, "hole")
    assert hole["rule"]
    assert cli("auth-form", hole["file"], "--suite", suite).returncode == 0
