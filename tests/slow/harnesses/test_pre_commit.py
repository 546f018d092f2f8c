import json
import os
import shutil
import subprocess
import sys

from harness_support import require_module
from support import ROOT, write_suite


def commit_all(folder):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *arguments], cwd=folder, check=True)
    return subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=folder, text=True).strip()


def test_the_hooks_install_and_grade(tmp_path):
    """pre-commit installs from a commit, so this makes one of the files as they stand."""
    require_module("pre_commit")
    source, project = tmp_path / "source", tmp_path / "project"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".git", ".venv*", ".*_cache", "node_modules", "tests"))
    hooks = [{"id": "htmleval-all"}, {"id": "htmleval", "args": ["e"], "files": "^site/"}]
    config = {"repos": [{"repo": str(source), "rev": commit_all(source), "hooks": hooks}]}
    files = {"good.html": "<h1>Hi</h1>", "site/a.html": "<h1>Hi</h1>", ".pre-commit-config.yaml": json.dumps(config)}
    write_suite(project, {"component": "h1"}, files=files, referenceFile="good.html")
    commit_all(project)

    def run(hook):
        command = [sys.executable, "-m", "pre_commit", "run", hook, "--all-files", "--verbose"]
        env = os.environ | {"PRE_COMMIT_HOME": str(tmp_path / "home")}
        done = subprocess.run(command, cwd=project, env=env, capture_output=True, text=True, timeout=600, check=False)
        return done.returncode, done.stdout + done.stderr

    for hook, page in [("htmleval", "site/a.html"), ("htmleval-all", "good.html")]:
        code, output = run(hook)
        assert (code, "[PASS]" in output) == (0, True), output
        (project / page).write_text("<p>Hi</p>")
        code, output = run(hook)
        assert (code, "missing component: h1" in output) == (1, True), output
