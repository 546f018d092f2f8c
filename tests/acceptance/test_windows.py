"""What happens on Windows, as far as a Python without its POSIX parts can show."""

import subprocess
import sys

import pytest
from support import crashed, write_suite

WITHOUT_POSIX = """
import os, signal, sys
sys.modules["fcntl"] = None
del os.killpg, os.pread, os.fork, signal.SIGKILL
from htmleval.cli import main
main()
"""


def htmleval(folder, command):
    words = [sys.executable, "-c", WITHOUT_POSIX, *command.split()]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
    assert not crashed(done.stderr), done.stderr
    return done


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("batch rows.jsonl --results out", 2),
        ("run --agent true --results out", 2),
        ("review e a.txt --as self --reviews r.json", 2),
        ("e a.txt", 3),
    ],
)
def test_what_needs_posix_says_so(tmp_path, command, code):
    write_suite(tmp_path, {"command": "true"}, files={"a.txt": "a", "rows.jsonl": '{"eval": "e", "output": "a"}'})
    done = htmleval(tmp_path, command)
    assert (done.returncode, "WSL" in done.stdout + done.stderr, (tmp_path / "out").exists()) == (code, True, False)


@pytest.mark.parametrize("code", [0, 1])
def test_a_regression_script_runs(tmp_path, node, code):
    files = {"good.txt": "a", "regression-checks.mjs": f"console.error('It ran.'); process.exit({code})"}
    done = htmleval(write_suite(tmp_path, {"text": "a"}, referenceFile="good.txt", files=files).parent, "--all")
    assert (done.returncode, "It ran." in done.stdout) == (code, bool(code))
