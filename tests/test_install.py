"""The package as a user gets it."""

import subprocess
import sys

import pytest
from support import ROOT

pytestmark = pytest.mark.heavy


@pytest.mark.parametrize("how", ["wheel", "git"])
def test_the_main_job_in_an_empty_folder(tmp_path, how):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    pip, htmleval = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/htmleval"
    source = f"git+{ROOT.as_uri()}"
    if how == "wheel":
        subprocess.run([pip, "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT], check=True)
        (source,) = tmp_path.glob("htmleval_grader-*.whl")
    subprocess.run([pip, "install", "-q", source], check=True)
    empty = tmp_path / "empty"
    empty.mkdir()
    good = (ROOT / "reference/auth-form.html").read_text()
    for page, code in ((good, 0), (f"<!-- {good} -->", 1)):
        (empty / "candidate.html").write_text(page)
        assert subprocess.run([htmleval, "auth-form", "candidate.html"], cwd=empty, check=False).returncode == code
    assert subprocess.run([htmleval, "--all", "--strict"], cwd=empty, check=False).returncode == 0
