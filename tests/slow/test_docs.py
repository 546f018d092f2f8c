"""The examples in the docs run."""

import os
import subprocess
import sys

import pytest
from manual import PAGES, blocks, checked, each
from support import crashed


def install(venv, requirement):
    uv = [sys.executable, "-m", "uv", "-q"]
    subprocess.run([*uv, "venv", "--seed", "--python", sys.executable, venv], check=True)
    subprocess.run([*uv, "pip", "install", "--python", venv, requirement], check=True)
    return venv


def environment(venv):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return inherited | {"PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def run(venv, folder, *command):
    return subprocess.run(
        command, cwd=folder, env=environment(venv), input="", capture_output=True, text=True, timeout=300, check=False
    )


@pytest.fixture(scope="module")
def venv(tmp_path_factory, wheel):
    return install(tmp_path_factory.mktemp("venv"), f"{wheel}[judge,mcp]")


@each([page for page in PAGES if blocks(page, "sh", "python")])
def test_the_examples_run(page, venv, tmp_path, chromium):
    for block in blocks(page, "sh", "python"):
        command = ["bash", "-c", checked(block.content)] if block.info == "sh" else ["python", "-c", block.content]
        done = run(venv, tmp_path, *command)
        output = f"line {block.map[0] + 1}:\n{done.stdout}{done.stderr}"
        assert done.returncode == 0, output
        assert not crashed(done.stderr), output


def test_the_advice_for_a_missing_extra_works(wheel, tmp_path):
    bare = install(tmp_path / "venv", wheel)
    assert run(bare, tmp_path, "python", "-c", "import mcp").returncode == 1
    refused = run(bare, tmp_path, "htmleval", "mcp")
    _, said, command = refused.stderr.partition("Install it with: ")
    assert refused.returncode == 2 and said, refused.stderr
    installed = run(bare, tmp_path, "bash", "-e", "-c", command)
    assert installed.returncode == 0, installed.stderr
    assert run(bare, tmp_path, "python", "-c", "import mcp").returncode == 0
