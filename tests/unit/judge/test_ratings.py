"""The judge and human review."""

import json

import pytest
from fake_model import serving
from support import cli, json_lines, write_files, write_suite

import htmleval

LEVELS = [{"level": n, "label": label, "points": 5 * n} for n, label in ((1, "Weak"), (2, "Fair"), (3, "Strong"))]
RULE = {"id": "depth", "files": "notes.md", "rating": {"question": "How deep?", "levels": LEVELS, "minLevel": 2}}
WORK = {"work/notes.md": "Intro.\nA cache trades\nmemory for time.", "work/other.md": "Other."}


def reply(level=3, quotes=("cache trades memory",)):
    return json.dumps({"level": level, "reason": "Clear.", "quotes": quotes})


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("HTMLEVAL_CACHE", str(tmp_path / "cache"))
    write_suite(tmp_path, RULE, files=WORK)
    return tmp_path


def judged(project, url, **settings):
    judge = htmleval.Judge(url=url, model="m", **settings)
    return htmleval.load_suite(project).grade("e", project / "work", judge=judge)


@pytest.mark.parametrize(
    ("script", "status", "score"),
    [
        ([reply()], "pass", 15),
        ([reply(2)], "fail", 10),
        ([429, 503, reply()], "pass", 15),
        ([400, reply()], "pass", 15),
        ([1.0, reply()], "pass", 15),
        ([f"<think>{reply(3)}</think>\n```json\n{reply(1)}\n```"], "fail", 5),
        ([f"<think>{reply(3)}</think>"], "error", 0),
        ([f"It deserves level 3. It says {reply()} itself."], "error", 0),
        ([reply(4)], "error", 0),
        ([reply(True)], "error", 0),
        ([reply(quotes=["never written"])], "error", 0),
        (["{}"], "error", 0),
        ([""], "error", 0),
        ([429], "error", 0),
        ([200], "error", 0),
    ],
)
def test_judge_replies(project, script, status, score):
    with serving(*script) as (url, _):
        verdict = judged(project, url, timeout=0.5)
    assert (verdict.status, verdict.score) == (status, score)


def test_the_work_is_delimited_and_the_cache_keyed_on_it(project):
    with serving(reply()) as (url, requests):
        assert judged(project, url).rules[0].evidence[0].line == 2
        judged(project, url)
        (request,) = requests
        first, *body, last = request["messages"][1]["content"].splitlines()
        assert (first.replace("BEGIN", "END"), "Intro." in body, "Other." in body) == (last, True, False)
        write_files(project, {"work/notes.md": "A cache trades memory."})
        judged(project, url)
        assert "too large" in judged(project, url, max_characters=10).rules[0].message
        assert len(requests) == 2


@pytest.mark.parametrize("script", ["judge.sh", "../judge.sh"])
def test_an_edited_judge_script_is_asked_again(project, script):
    folder = project / "work"

    def grade():
        return cli("e", ".", "--suite", "..", "--judge-command", f"sh {script}", cwd=folder).returncode

    for level, code in ((3, 0), (1, 1)):
        write_files(folder, {script: f"echo >> ../asked.log; echo '{reply(level)}'"})
        assert [grade(), grade()] == [code, code]
    assert (project / "asked.log").read_text() == "\n\n"


def test_keys_stay_out_of_output_and_nothing_is_sent_unasked(project):
    with serving(401) as (url, requests):
        env = {"HTMLEVAL_JUDGE_API_KEY": "sk-very-secret", "OPENAI_BASE_URL": url, "OPENAI_API_KEY": "sk-other-key"}
        assert (cli("e", "work", cwd=project, env=env).returncode, requests) == (3, [])
        done = cli("e", "work", "--judge-url", url, cwd=project, env=env | {"HTMLEVAL_JUDGE_MODEL": "m"})
    assert (done.returncode, requests[0]["key"]) == (3, "Bearer sk-very-secret")
    assert "very-secret" not in done.stdout + done.stderr


def review(project, role, *arguments, stdin=""):
    return cli("review", "e", "work", "--as", role, "--reviews", "r.json", *arguments, cwd=project, stdin=stdin)


def test_mentor_over_judge_over_self_until_the_files_change(project):
    write_files(project, {"reply.json": reply(1)})

    def grade(form="json"):
        return cli(
            "e", "work", "--reviews", "r.json", "--judge-command", "cat reply.json", "--format", form, cwd=project
        )

    assert review(project, "self", stdin="9\nstrong\nline 2\nI am sure\nHard going\n").returncode == 0
    assert (grade().returncode, json_lines(grade().stdout)[0]["score"]) == (1, 5)
    assert "The judge rating counts" in grade("markdown").stdout
    assert cli("e", "work", "--reviews", "r.json", cwd=project).returncode == 0
    assert review(project, "mentor", "--rate", "depth=2", "--note", "No numbers").returncode == 0
    (verdict,) = json_lines(grade().stdout)
    assert (verdict["score"], verdict["notes"]) == (10, ["self: Hard going"])
    assert [(r["by"], r["level"]) for r in verdict["rules"][0]["ratings"]] == [("mentor", 2), ("judge", 1), ("self", 3)]
    assert (
        "| **3** Strong<br>I am sure<br>Evidence: line 2 | **2** Fair<br>No numbers | **1** Weak"
        in grade("markdown").stdout
    )
    write_files(project, {"work/other.md": "Changed, but not rated."})
    assert json_lines(grade().stdout)[0]["score"] == 10
    write_files(project, {"work/notes.md": "A cache trades memory."})
    (verdict,) = json_lines(grade().stdout)
    assert (verdict["score"], "lapsed" in verdict["notes"][0]) == (5, True)


@pytest.mark.parametrize(("role", "status"), [("self", "error"), ("mentor", "pass")])
def test_only_a_mentor_stands_in_for_a_judge_that_could_not_rate(project, role, status):
    review(project, role, "--rate", "depth=3")
    judge = htmleval.Judge(command="exit 1")
    verdict = htmleval.load_suite(project).grade("e", project / "work", judge=judge, reviews=project / "r.json")
    assert verdict.status == status


def test_an_answer_is_saved_before_the_next_question(tmp_path):
    write_suite(tmp_path, RULE, RULE | {"id": "second"}, files=WORK)
    assert review(tmp_path, "self", stdin="2\n").returncode == 2
    assert [entry["level"] for entry in json.loads((tmp_path / "r.json").read_text())["ratings"]] == [2]


@pytest.mark.parametrize(
    ("content", "rate"),
    [("{broken", "depth=1"), ('{"schemaVersion": 9}', "depth=1"), (None, "depth=7"), (None, "dept=1")],
)
def test_bad_input_loses_nothing(project, content, rate):
    if content:
        write_files(project, {"r.json": content})
    assert review(project, "self", "--rate", rate).returncode == 2
    assert ((project / "r.json").read_text() if (project / "r.json").exists() else None) == content


def test_another_candidates_rating_is_not_reported_as_lapsed(project):
    def notes(candidate):
        return htmleval.load_suite(project).grade("e", project / candidate, reviews=project / "r.json").notes

    def rate(candidate, role):
        cli("review", "e", candidate, "--as", role, "--reviews", "r.json", "--rate", "depth=3", cwd=project)

    write_files(project, {"second/notes.md": "Other work."})
    rate("./work/", "self")
    assert notes("second") == ("the ratings of depth on file are for other candidates, or have lapsed",)
    rate("second", "mentor")
    assert notes("second") == notes("work") == ()
    write_files(project, {"work/notes.md": "Rewritten."})
    assert notes("work") == ("the self rating of depth has lapsed: it was given to other files",)


def test_evidence_without_a_rating_is_refused_rather_than_lost(project):
    options = ["--as", "self", "--reviews", "r.json", "--note", "Fine.", "--evidence", "Line 2"]
    done = cli("review", "e", "work", *options, cwd=project)
    assert done.returncode == 2 and "--rate" in done.stderr
    assert not (project / "r.json").exists()


def test_a_pass_that_counts_on_the_lowest_level_says_so(graded):
    verdict = graded({"rating": {"question": "How deep?", "levels": LEVELS}}, "Notes", "a.md", threshold=0.3)
    assert (verdict.status, verdict.score) == ("pass", 0)
    assert verdict.notes == ("the missing ratings bring the score to at least 5, which passes",)


@pytest.mark.parametrize(("level", "status"), [(1, "pass"), (2, "fail"), (3, "fail")])
def test_levels_may_be_numbered_best_first(tmp_path, level, status):
    levels = [{"level": n, "label": str(n), "points": 15 - 5 * n} for n in (1, 2, 3)]
    suite = htmleval.load_suite(write_suite(tmp_path, {"rating": {"question": "How deep?", "levels": levels}}))
    verdict = suite.grade_text("e", "Notes", judge=htmleval.Judge(command=f"echo '{reply(level, ())}'"))
    assert verdict.rules[0].status == status


def test_a_batch_does_not_keep_a_verdict_whose_rating_changed(tmp_path):
    rows = "".join(json.dumps({"eval": "e", "file": f"{name}.md"}) + "\n" for name in "ab")
    files = {"a.md": "One", "b.md": "Two", "rows.jsonl": rows}
    write_suite(tmp_path, {"id": "good", "rating": {"question": "Good?", "by": "person"}}, files=files)

    def rate_and_resume(name, role, level):
        cli("review", "e", name, "--as", role, "--rate", f"good={level}", "--reviews", "r.json", cwd=tmp_path)
        return cli("batch", "rows.jsonl", "--results", "out", "--reviews", "r.json", cwd=tmp_path)

    given = [("a.md", "self", 1), ("b.md", "self", 1), ("a.md", "mentor", 1)]
    assert [rate_and_resume(*rating).returncode for rating in given] == [3, 0, 0]
    refused = rate_and_resume("b.md", "mentor", 0)
    assert (refused.returncode, "the rating of b.md changed" in refused.stderr) == (2, True)


def resume_after_rating(project, role, level, *options):
    write_files(project, {"rows.jsonl": json.dumps({"eval": "e", "file": "work"}), "reply.json": reply(1)})
    review(project, role, "--rate", f"depth={level}")
    return cli("batch", "rows.jsonl", "--results", "out", "--reviews", "r.json", *options, cwd=project)


def test_a_judged_batch_resumes_whatever_the_author_says_since(project):
    given = [("self", 1), ("self", 3), ("mentor", 3)]
    resumed = [resume_after_rating(project, *rating, "--judge-command", "cat reply.json") for rating in given]
    assert [done.returncode for done in resumed] == [0, 0, 2]


def test_a_judge_cannot_be_added_to_results_that_the_author_decided(project):
    assert resume_after_rating(project, "self", 3).returncode == 0
    refused = resume_after_rating(project, "self", 3, "--judge-command", "cat reply.json")
    assert (refused.returncode, "which a judge outranks" in refused.stderr) == (2, True)
