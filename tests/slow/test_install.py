"""The package as a user gets it."""

import subprocess
import sys

import pytest
from support import ROOT


@pytest.mark.parametrize("how", ["wheel", "git"])
def test_the_main_job_in_an_empty_folder(tmp_path, wheel, how):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    pip, htmleval = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/htmleval"
    source = wheel if how == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run([pip, "install", "-q", "--no-compile", source], check=True)
    empty = tmp_path / "empty"
    empty.mkdir()
    good = (ROOT / "reference/auth-form.html").read_text()
    for page, code in ((good, 0), (f"<!-- {good} -->", 1)):
        (empty / "candidate.html").write_text(page)
        assert subprocess.run([htmleval, "auth-form", "candidate.html"], cwd=empty, check=False).returncode == code
    assert subprocess.run([htmleval, "--all"], cwd=empty, check=False).returncode == 0
