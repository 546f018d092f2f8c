"""The MCP server, the Stop hook, and what they keep secret."""

import asyncio
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters
from support import cli, cli_process, write_files, write_suite

import htmleval

RULES = [
    {"id": "greets", "selector": "h1", "hasText": "Hello", "hint": "Add <h1>Hello</h1>"},
    "zebra-rule",
    {"id": "zebra-inline", "forbidden": "zebra", "secret": True, "hint": "zebra hint"},
]
LIBRARY = [{"id": "zebra-rule", "text": "zebra text", "secret": True}, {"id": "whole", "complete": True}]
CHECKLIST = "- [ ] Mentions a zebra <!-- rule: zebra-rule -->\n- [ ] Whole <!-- rule: whole -->\n"


@pytest.fixture
def project(tmp_path):
    files = {"bad.html": "<p>Hi</p>", "good.html": "<h1>Hello</h1>", "checklist.md": CHECKLIST, "zebra.html": "zebra"}
    write_suite(tmp_path / "project", *RULES, top={"rules": LIBRARY}, files=files, referenceFile="zebra.html")
    return tmp_path / "project"


def with_server(folder, conversation):
    async def run():
        command = StdioServerParameters(
            command=sys.executable, args=["-m", "htmleval", "mcp"], cwd=folder, env=dict(os.environ)
        )
        async with Client(command) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return ("refused: " if result.is_error else "") + result.content[0].text

            assert {tool.name for tool in (await client.list_tools()).tools} == {"list_evals", "get_eval", "grade"}
            await conversation(call)

    asyncio.run(run())


def test_a_client_applies_the_named_fix_and_passes(project):
    async def conversation(call):
        reply = await call("grade", eval="e", content="<p>Hi</p>")
        assert reply.startswith("[FAIL]")
        assert "[greets]" in reply
        fix = reply.partition("hint: Add ")[2].splitlines()[0]
        assert (await call("grade", eval="e", content=fix + "<p>Hi</p>")).startswith("[PASS]")
        assert (await call("grade", eval="e", path="good.html")).startswith("[PASS]")
        shown = reply + await call("list_evals") + await call("get_eval", eval="e")
        assert "Do it." in shown
        assert "zebra" not in shown
        noisy = "def check(page):\n    print('noise', flush=True)\n    return False, 'edited'"
        write_suite(project, {"python": "checks.py:check"}, files={"checks.py": noisy})
        assert "edited" in await call("grade", eval="e", path="good.html")

    with_server(project, conversation)


def test_the_server_reads_only_answers_under_its_folder(project):
    outside = write_files(project.parent, {"outside.html": "<h1>Hello</h1>"}) / "outside.html"
    (project / "link.html").symlink_to(outside)

    async def conversation(call):
        for path in ("../outside.html", str(outside), "link.html", "prompts.json", "gone.html"):
            assert (await call("grade", eval="e", path=path)).startswith("refused")
        assert (await call("grade", eval="nope", content="a")).startswith("refused")

    with_server(project, conversation)


@pytest.mark.parametrize("arguments", [["show", "e"], ["list"], ["checklist", "bad.html"]])
@pytest.mark.parametrize("form", ["text", "json"])
def test_nothing_of_a_secret_rule_shows(project, arguments, form):
    done = cli(*arguments, "--format", form, cwd=project)
    assert (done.returncode, "zebra" in (done.stdout + done.stderr)) == (0, False)


def test_a_broken_secret_rule_is_not_quoted(tmp_path):
    write_suite(tmp_path, {"pattern": "zebra(", "secret": True})
    hooked = cli("hook", "e", "a", cwd=tmp_path)
    assert "zebra" not in cli("show", "e", cwd=tmp_path).stderr + hooked.stderr + hooked.stdout
    assert "zebra" in cli("--all", cwd=tmp_path).stderr


def test_redacted_verdicts_are_partial(project, tmp_path):
    suite = htmleval.load_suite(project)
    full, partial = (each.grade("e", project / "good.html").to_dict() for each in (suite, suite.redacted()))
    assert (full["status"], "partial" in full, partial["status"], partial["partial"]) == ("fail", False, "pass", True)
    only_secret = htmleval.load_suite(write_suite(tmp_path, {"text": "a", "secret": True}))
    assert only_secret.redacted().grade_text("e", "a").status == "pending"


def hook(folder, candidate, event=""):
    stdin = event and json.dumps(event)  # read from the descriptor, so it takes a process
    done = cli_process("hook", "e", candidate, cwd=folder, stdin=stdin, env={"TMPDIR": str(folder)})
    assert done.returncode == 0
    return json.loads(done.stdout or "{}")


def test_the_hook_blocks_three_times_and_no_more(project):
    replies = [hook(project, "bad.html", {"session_id": "s", "stop_hook_active": n > 0}) for n in range(5)]
    assert [reply.get("decision") for reply in replies] == ["block"] * 3 + [None] * 2
    assert "Add <h1>Hello</h1>" in replies[0]["reason"]
    assert "zebra" not in str(replies)
    assert hook(project, "bad.html", {"session_id": "s", "stop_hook_active": False})["decision"] == "block"
    assert hook(project, "good.html") == {}


def test_the_hook_cannot_loop_without_an_event(project):
    assert [hook(project, "gone.html").get("decision") for _ in range(4)] == ["block"] * 3 + [None]


@pytest.mark.parametrize("arguments", [["hook"], ["hook", "e", "a.html"], ["--nope=1", "hook", "e", "a.html"]])
@pytest.mark.parametrize("files", [{}, {"prompts.json": "{"}])
def test_the_hook_never_blocks_on_a_broken_set_up(tmp_path, arguments, files):
    done = cli(*arguments, cwd=write_files(tmp_path, files))
    reply = json.loads(done.stdout)
    assert (done.returncode, list(reply)) == (0, ["systemMessage"])
    assert reply["systemMessage"].removeprefix("htmleval checked nothing: ") in done.stderr
