"""--output never overwrites what is being graded."""

import json
import os
import subprocess

import pytest
from support import HTMLEVAL, cli, write_suite

FILES = {
    "answers/e/site/index.html": "<p>Hello</p><script type=module src=app.js></script>",
    "answers/e/site/app.js": "import './lib/more.js'",
    "answers/e/site/lib/more.js": "fetch('data.json')",
    "answers/e/site/data.json": "{}",
    "folders.jsonl": json.dumps({"eval": "e", "file": "answers/e/site"}) + "\n",
    "pages.jsonl": json.dumps({"eval": "e", "file": "answers/e/site/index.html"}) + "\n",
    "checklist.md": "- [ ] Done.",
}
BATCH = ["batch", "--results", "out", "--jobs", "1"]
COMMANDS = [
    ["e", "answers/e/site"],
    ["e", "answers/e/site/index.html"],
    ["checklist", "answers/e/site"],
    ["--all"],
    [*BATCH, "answers"],
    [*BATCH, "folders.jsonl"],
    [*BATCH, "pages.jsonl"],
]


@pytest.fixture
def folder(tmp_path):
    return write_suite(tmp_path, {"text": "Hello"}, files=FILES, referenceFile="answers/e/site").parent


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
@pytest.mark.parametrize("name", [name for name in FILES if name.startswith("answers")])
def test_a_file_of_a_candidate(folder, command, name):
    done = cli(*command, "--output", name, cwd=folder)
    assert (done.returncode, "--output would overwrite" in done.stderr) == (2, True)
    assert (folder / name).read_text() == FILES[name]


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_under_another_name(folder, link):
    link(folder / "answers/e/site/app.js", folder / "report.txt")
    assert cli("e", "answers/e/site", "--output", "report.txt", cwd=folder).returncode == 2


def test_the_file_behind_stdin(folder):
    page = folder / "answers/e/site/index.html"
    with page.open() as stdin:
        done = subprocess.run([*HTMLEVAL, "e", "-", "--output", page], cwd=folder, stdin=stdin, check=False)
    assert (done.returncode, "Hello" in page.read_text()) == (2, True)


@pytest.mark.parametrize(
    "command",
    [
        ["e", "answers/e/site/index.html", "--output", "answers/e/site/report.txt"],
        ["batch", "answers", "--jobs", "1", "--results", "answers/out", "--output", "answers/out/report.txt"],
    ],
)
def test_an_earlier_report_is_replaced(folder, command):
    write_suite(folder, {"text": "Hello"})
    assert [cli(*command, cwd=folder).returncode for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(("name", "code"), [("folders.jsonl", 2), ("answers/e/site/app.js", 2), ("checklist.md", 0)])
def test_a_report_spares_what_its_batch_graded(folder, name, code):
    cli(*BATCH, "folders.jsonl", cwd=folder)
    assert cli("report", "out", "--output", name, cwd=folder).returncode == code


def test_a_file_above_the_page_that_it_loads(tmp_path):
    write_suite(tmp_path, {"text": "Hi"}, files={"pages/a.html": "Hi<script src=../js/a.js></script>", "js/a.js": "a"})
    assert cli("e", "pages/a.html", "--output", "js/a.js", cwd=tmp_path).returncode == 2
