"""The report has stdout to itself."""

import json
import os
import pty
import subprocess

import pytest
from support import HTMLEVAL, cli_process, write_suite

NOISY = """import subprocess
subprocess.run(["echo", "loading"])
def check(page):
    print("printing")
    subprocess.run(["echo", "checking"])
    return False
"""


@pytest.mark.parametrize(
    "command",
    [
        ["e", "a.html", "--format", "json"],
        ["batch", "rows.jsonl", "--results", "out", "--format", "json", "--jobs", "1"],
        ["batch", "rows.jsonl", "--results", "out", "--format", "json", "--jobs", "2"],
        ["hook", "e", "a.html"],
    ],
    ids=" ".join,
)
def test_what_a_python_rule_and_its_programs_print_goes_to_stderr(tmp_path, command):
    files = {"checks.py": NOISY, "a.html": "<p>a", "rows.jsonl": '{"eval": "e", "output": "<p>a"}'}
    write_suite(tmp_path, {"python": "checks.py:check"}, files=files)
    done = cli_process(*command, cwd=tmp_path)
    assert [json.loads(line) for line in done.stdout.splitlines()]
    assert {"loading", "checking"} <= set(done.stderr.split())


@pytest.mark.parametrize("on_terminal", ["stdout", "stderr"])
def test_colour_goes_by_where_the_report_goes(tmp_path, on_terminal):
    write_suite(tmp_path, {"text": "a"}, files={"a.html": "<p>a"})
    screen, terminal = pty.openpty()
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, on_terminal: terminal}
    env = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    done = subprocess.run([*HTMLEVAL, "e", "a.html"], cwd=tmp_path, env=env, check=True, **streams)
    shown = done.stdout or os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)
    assert (b"PASS" in shown, b"\x1b[" in shown) == (True, on_terminal == "stdout")
