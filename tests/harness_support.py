"""One suite and one set of replies, for every harness."""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from support import require, write_files

import htmleval

EVALS = [
    {"id": "greet", "prompt": "Greet me.", "tags": ["smoke"], "rules": [{"component": "h1"}, {"text": "Hello"}]},
    {"id": "runaway", "prompt": "Say a.", "rules": [{"forbidden": "^(a|aa)+$", "in": "raw"}]},
]
# Each is the eval, the reply and the status that it earns.
REPLIES = {
    "good": ("greet", "Here it is:\n\n```html\n<h1>Hello</h1>\n```", "pass"),
    "bad": ("greet", "<h1>Hi</h1><!-- Hello -->", "fail"),
    "error": ("runaway", "a" * 60 + "!", "error"),
}
UNREADABLE = "<div>" * 600 + "<h1>Hello</h1>"


def make_suite(folder):
    return write_files(folder, {"prompts.json": json.dumps({"evals": EVALS})}) / "prompts.json"


def own_verdict(suite, case):
    eval_id, reply, status = REPLIES[case]
    verdict = htmleval.load_suite(suite).grade_text(eval_id, reply)
    assert verdict.status == status
    return verdict


def require_module(name):
    require(find_spec(name), name)


def run_offline(program, *arguments, cwd, env=None):
    """Run a harness with no network and a home of its own, since some report their use. See offline.py."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"], "/usr/sbin"])
    require(shutil.which("ip", path=path), "ip")
    launcher = [sys.executable, Path(__file__).with_name("offline.py")]
    command = [*launcher, require(shutil.which(program, path=path), program), *map(str, arguments)]
    return subprocess.run(
        [require(shutil.which("unshare"), "unshare"), "-n" if os.geteuid() == 0 else "-rn", *command],
        cwd=cwd,
        env=os.environ | {"HOME": str(cwd), "PATH": path} | (env or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        check=False,
    )
