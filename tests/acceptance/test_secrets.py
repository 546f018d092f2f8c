"""Keys and private files are not kept, shown or sent."""

import json

import pytest
from fake_model import serving
from hypothesis import given
from hypothesis import strategies as st
from support import cli, write_files, write_suite
from trials import run, statuses, stored

from htmleval.system.keys import mask
from htmleval.system.private_files import is_private

KEY, OTHER_KEY, PRIVATE = "sk-0123456789abcdefghijklmnopqrstuv", "ant-zyxwvutsrqponmlkjihg", "p4ssw0rd-0f-the-db"
PEM = "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n-----END PRIVATE KEY-----"
ENV = {"HTMLEVAL_JUDGE_API_KEY": KEY, "ANTHROPIC_API_KEY": OTHER_KEY}
# The second line is so long that an excerpt of it ends inside the key.
PAGE = f"<p>Hello TODO {OTHER_KEY}\n<p>TODO {'x' * 90} {KEY}\n<pre>{PEM}</pre>"
FILES = {"index.html": PAGE, ".env": f"DB_PASSWORD={PRIVATE} TODO", "deploy/server.key": f"TODO {PRIVATE}"}
RULES = [{"id": "todo", "forbidden": "TODO"}, {"id": "greets", "text": "Hello"}]


def leaks(*texts):
    return [secret for secret in (KEY[:16], OTHER_KEY, PRIVATE, "MIIEvQ") if any(secret in text for text in texts)]


def contents(folder):
    return [path.read_text() for path in folder.rglob("*") if path.is_file()]


@pytest.fixture
def folder(tmp_path):
    write_files(tmp_path / "answer", FILES)
    return write_suite(tmp_path / "suite", *RULES, {"command": "cat .env; false"}).parent


@pytest.mark.parametrize("form", ["text", "json", "junit", "sarif", "markdown", "html"])
def test_a_grading_shows_none(folder, form):
    done = cli("e", "../answer", "--explain", "--format", form, cwd=folder, env=ENV)
    assert (done.returncode, ".env" in done.stdout, leaks(done.stdout, done.stderr)) == (1, True, [])


def test_a_batch_and_its_report_keep_none(folder):
    rows = [{"output": PAGE}, {"file": "../answer"}, {"file": "../answer/index.html"}, {"file": "../answer/.env"}]
    write_files(folder, {"rows.jsonl": "".join(json.dumps({"eval": "e", **row}) + "\n" for row in rows)})
    cli("batch", "rows.jsonl", "--results", "out", "--jobs", "1", cwd=folder, env=ENV)
    cli("report", "out", "--format", "html", "--output", "out/report.html", cwd=folder)
    assert statuses(stored(folder / "out")) == ["fail"] * 4
    assert "Hello TODO [key]" in (folder / "out/sources.jsonl").read_text()
    assert leaks(*contents(folder / "out")) == []


@pytest.mark.parametrize("last_rule", [{"exists": ".env"}, {"rating": {"question": "Good?"}}])
def test_a_trial_keeps_none_even_while_it_awaits_a_rating(tmp_path, last_rule):
    write_files(tmp_path / "answer", FILES)
    folder = write_suite(
        tmp_path / "suite", RULES[1], last_rule, workspace={"path": "start"}, files={"start/a.md": "a"}
    ).parent
    (result,) = run(folder, f"cp -r {tmp_path}/answer/. .; cat .env index.html", env=ENV)[1]
    assert result["status"] == ("pass" if "exists" in last_rule else "pending")
    assert "Hello" in (tmp_path / "out/trials/e/1/answer/index.html").read_text()
    assert leaks(*contents(tmp_path / "out")) == []


@pytest.mark.parametrize(("files", "before", "after"), [("**", "fail", "error"), ("*.html", "pass", "pass")])
def test_what_was_withheld_cannot_turn_a_regraded_verdict(tmp_path, files, before, after):
    rule = {"forbidden": "PASSWORD", "files": files}
    folder = write_suite(tmp_path / "suite", rule, workspace={"path": "start"}, files={"start/a.md": "a"}).parent
    assert statuses(run(folder, "echo PASSWORD=1 > .env; echo Hi > a.html")[1]) == [before]
    cli("run", "--regrade", "../out", "--results", "../again", cwd=folder)
    assert statuses(stored(tmp_path / "again")) == [after]


def test_a_judge_is_sent_none(tmp_path):
    write_files(tmp_path / "answer", FILES | {".env.example": "DB_PASSWORD=change-me"})
    write_suite(tmp_path / "suite", {"rating": {"question": "Good?"}})
    with serving(json.dumps({"level": 1, "reason": "Yes.", "quotes": ["Hello TODO [key]"]})) as (url, requests):
        done = cli("e", "../answer", "--judge-url", url, "--judge-model", "m", cwd=tmp_path / "suite", env=ENV)
    sent = json.dumps([request["messages"] for request in requests])
    assert (done.returncode, "change-me" in sent, leaks(sent)) == (0, True, [])


def test_a_page_cannot_load_a_private_file(chromium, tmp_path):
    page = "<p></p><script>fetch('.env').then(r => document.querySelector('p').append('Got ' + r.status))</script>"
    write_suite(tmp_path, {"text": "Got 404", "rendered": True}, files={"a.html": page, ".env": PRIVATE})
    assert cli("e", "a.html", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("name", [".env", "app/.env.local", "prod.env", ".ssh/config", "id_rsa", "a/B.PEM", ".npmrc"])
def test_private(name):
    assert is_private(name)


@pytest.mark.parametrize("name", [".env.example", "env.js", "id_rsa.pub", "keys.ts", "credentials.tsx", ".env/bin/x"])
def test_not_private(name):
    assert not is_private(name)


@given(st.integers(0, len(KEY) - 16), st.integers(16, len(KEY)), st.text("-= \n.", max_size=5))
def test_any_long_piece_of_a_key_is_masked_and_nothing_else(start, length, around):
    assert mask(f"a{around}.{KEY[start : start + length]}.{around}", [KEY]) == f"a{around}.[key].{around}"


def test_a_services_log_keeps_none(tmp_path):
    toolsets = {
        "t": {"services": [{"command": "echo Key $ANTHROPIC_API_KEY; touch up; sleep 60", "ready": "test -e up"}]}
    }
    folder = write_suite(tmp_path / "suite", RULES[1], toolset="t", top={"toolsets": toolsets}).parent
    run(folder, "echo Hello", env=ENV)
    assert (tmp_path / "out/trials/e/1/service-1.log").read_text() == "Key [key]\n"


@pytest.mark.parametrize(
    "form", ["**.env**\n```\n{}\n```", "```bash\n# .env\n{}\n```", '<file path=".env">\n{}\n</file>']
)
@pytest.mark.parametrize("artifact", ["html", "prose"])
def test_a_private_file_in_a_reply_is_neither_kept_nor_sent(tmp_path, form, artifact):
    reply = "**index.html**\n```html\n<p>Hello</p>\n```\n\n" + form.format(f"DB_PASSWORD={PRIVATE} TODO")
    files = {"rows.jsonl": json.dumps({"eval": "e", "output": reply}) + "\n"}
    rules = [RULES[0] | {"in": "raw"}, {"rating": {"question": "Good?"}}]
    folder = write_suite(tmp_path / "suite", *rules, files=files, artifact=artifact).parent
    write_files(tmp_path, {"reply.md": reply})
    judge = ["--judge-command", f"cat >> {tmp_path}/sent", "--no-judge-cache"]
    cli("batch", "rows.jsonl", "--results", "../out/batch", "--jobs", "1", *judge, cwd=folder)
    run(folder, f"cat {tmp_path}/reply.md", results="../out/run")
    assert "Hello" in (tmp_path / "sent").read_text()
    assert leaks((tmp_path / "sent").read_text(), *contents(tmp_path / "out")) == []


@pytest.mark.parametrize(
    ("then", "status"), [("exit 75", "error"), ("mkdir -p $(yes d/ | head -502 | tr -d '\\n')", "fail")]
)
def test_a_transcript_keeps_none_when_the_answer_is_never_graded(tmp_path, then, status):
    folder = write_suite(tmp_path / "suite", RULES[1], workspace={"path": "start"}, files={"start/a.md": "a"}).parent
    agent = f"echo DB_PASSWORD={PRIVATE} > .env; cat .env; {then}"
    (result,) = run(folder, agent, "--outage-code", "75")[1]
    assert (result["status"], (tmp_path / "out" / result["transcript"]).read_text()) == (status, "DB_PASSWORD=[key]\n")
