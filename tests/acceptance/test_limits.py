"""Odd files, streams and settings get a verdict or a clear refusal."""

import os
import subprocess

import pytest
from support import CORPUS, HTMLEVAL, capped, cli_process, crashed, write_files, write_suite


def test_evidence_is_capped(graded):
    assert len(graded({"forbidden": "x"}, "<p>x\n" * 1000).rules[0].evidence) == 10


def test_deep_json_in_a_suite_or_a_row(tmp_path):
    deep = '{"not":' * 100_000 + "1" + "}" * 100_000
    write_suite(tmp_path, {"text": "a"}, files={"rows.jsonl": deep, "deep.json": deep})
    assert "nests over 50" in capped(tmp_path, "--all", "--suite", "deep.json").stderr
    assert "rows.jsonl:1: invalid JSON" in capped(tmp_path, "batch", "rows.jsonl", "--results", "out").stderr


@pytest.mark.parametrize("name", ["pipe", "loop"])
@pytest.mark.parametrize(
    "command", [["e", "{}"], ["--all", "--suite", "{}"], ["batch", "{}", "--results", "out"], ["report", "{}"]]
)
def test_a_named_pipe_or_a_link_loop(tmp_path, name, command):
    write_suite(tmp_path, {"text": "a"})
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    done = capped(tmp_path, *(word.format(name) for word in command))
    assert (done.returncode, name in done.stderr) == (2, True)


@pytest.mark.parametrize(("redirection", "code"), [(">&-", 1), ("| true", 0), ("2>&- <&-", 1), (">/dev/full", 2)])
def test_a_closed_stdout(tmp_path, redirection, code):
    write_suite(tmp_path, {"text": "a"}, files={"b.html": "b"})
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *HTMLEVAL, "e", "b.html"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, crashed(done.stderr) or "Exception" in done.stderr) == (code, False)


def test_a_read_only_home():
    env = {"HOME": "/proc/nowhere", "HTMLEVAL_CACHE": "", "XDG_CACHE_HOME": ""}
    done = cli_process("--all", "--suite", CORPUS, env=env)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("form", ["text", "json", "junit", "sarif", "github", "markdown", "html"])
def test_a_locale_that_is_not_utf_8(tmp_path, form):
    write_suite(write_files(tmp_path, {"é\udcff.html": "<p>€ 日本"}), {"forbidden": "日本"})
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "ascii"}
    done = cli_process("e", "é\udcff.html", "-", "--format", form, cwd=tmp_path, env=env, stdin="日本")
    assert (done.returncode, done.stderr) == (1, "")
    assert "日本" in done.stdout or "\\u65e5" in done.stdout
