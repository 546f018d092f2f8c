"""What the tests share."""

import contextlib
import gc
import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from htmleval.cli import main

ROOT = Path(__file__).parent.parent
CORPUS = ROOT / "tests" / "corpus"
RENDS = ROOT.parent / "shared" / "rends"
HTMLEVAL = [sys.executable, "-m", "htmleval"]

needs_rends = pytest.mark.skipif(not RENDS.exists(), reason="the RenDS suite is not beside this checkout")


def require(found, what):
    """Skip for a missing program on a user's machine, never in CI."""
    if not found:
        (pytest.fail if os.environ.get("HTMLEVAL_TESTS_NEVER_SKIP") else pytest.skip)(f"{what} is not installed")
    return found


def cli(*arguments, cwd=None, stdin="", env=None):
    """Run the command in this process, which spares Python's start-up. The result is that of `subprocess.run`."""
    words = [str(argument) for argument in arguments]
    with (
        contextlib.chdir(cwd or "."),
        _process_settings_restored(),
        CliRunner().isolation(input=stdin, env=env) as (stdout, stderr, _),
    ):
        with pytest.raises(SystemExit) as ended:
            main(words)
        sys.stderr.flush()
        sys.stdout.flush()
        done = subprocess.CompletedProcess(words, ended.value.code, _as_text(stdout), _as_text(stderr))
    assert not crashed(done.stderr), done.stderr
    return done


def _as_text(stream):
    return stream.getvalue().decode().replace("\r\n", "\n")


@contextlib.contextmanager
def _process_settings_restored():
    """`main` sets up the collector and the signals for a process of its own."""
    threshold, on_terminate = gc.get_threshold(), signal.getsignal(signal.SIGTERM)
    try:
        yield
    finally:
        gc.unfreeze()
        gc.set_threshold(*threshold)
        signal.signal(signal.SIGTERM, on_terminate)


def cli_process(*arguments, cwd=None, stdin="", env=None, timeout=120):
    """Run the command in a new process: for tests of signals, locales, start-up, and what is kept once a process."""
    done = subprocess.run(
        [*HTMLEVAL, *map(str, arguments)],
        cwd=cwd,
        input=stdin,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        check=False,
    )
    assert not crashed(done.stderr), done.stderr
    return done


def capped(folder, *arguments, **keywords):
    """Run the command in a new process with 2 GB of memory."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))

    command = [*HTMLEVAL, *arguments]
    done = subprocess.run(
        command, cwd=folder, preexec_fn=cap, capture_output=True, text=True, timeout=180, check=False, **keywords
    )
    assert not crashed(done.stderr)
    return done


def crashed(stderr):
    return "Traceback" in stderr or "a bug in htmleval" in stderr


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_suite(folder, *rules, files=None, top=None, **entry):
    """A suite with one eval, "e"."""
    evals = [{"id": "e", "prompt": "Do it.", "rules": list(rules), **entry}]
    data = {"schemaVersion": 1, "evals": evals, **(top or {})}
    return write_files(folder, {"prompts.json": json.dumps(data, indent=1), **(files or {})}) / "prompts.json"


def running(marker):
    """The command lines of living processes that contain `marker`."""
    listing = subprocess.run(["ps", "-eww", "-o", "args"], capture_output=True, text=True, check=True).stdout
    return [line for line in listing.splitlines() if marker in line]
