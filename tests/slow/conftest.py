"""What slow tests download or build, once for all of them."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import ROOT, require

from htmleval.artifact import Shape, from_text
from htmleval.browser.remote import Remote
from htmleval.browser.site import Files, page_site
from htmleval.npm.store import PackageStore

# Outside the checkout and kept between runs. Delete it to download everything again.
DOWNLOADS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "htmleval-tests")


@contextmanager
def locked(folder):
    """Make other test processes wait for the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@pytest.fixture(scope="session")
def npm(node):
    return require(shutil.which("npm"), "npm")


@pytest.fixture(scope="session")
def node_modules(npm):
    """`node_modules("react@19.1.0", ...)` is a node_modules folder with those packages. Do not write to it."""

    def install(*packages):
        folder = DOWNLOADS / "projects" / hashlib.sha256(" ".join(sorted(packages)).encode()).hexdigest()[:16]
        with locked(folder):
            if not (folder / "installed").exists():
                options = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
                subprocess.run([npm, "install", *options, *packages], check=True, timeout=600)
                (folder / "installed").touch()
        return folder / "node_modules"

    return install


@pytest.fixture
def fetching(npm, tmp_path_factory, monkeypatch):
    """Let htmleval download npm packages, into a cache of which only the packages outlast the test."""
    cache = tmp_path_factory.mktemp("cache")
    (DOWNLOADS / "npm").mkdir(parents=True, exist_ok=True)
    (cache / "npm").symlink_to(DOWNLOADS / "npm")
    monkeypatch.setenv("HTMLEVAL_CACHE", str(cache))
    monkeypatch.setenv("HTMLEVAL_FETCH", "1")


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """The wheel that .ci/run built, or else one built for this run."""
    if built := os.environ.get("HTMLEVAL_TESTS_WHEEL"):
        return Path(built)
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "wheel"
    with locked(folder):
        if not any(folder.glob("*.whl")):
            subprocess.run([sys.executable, "-m", "uv", "build", "-q", "--wheel", "-o", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture
def site_of(tmp_path):
    """Make a site of some markup and the files beside it, for a test that drives the tab itself."""

    def make(html, files=None):
        page = from_text(f"<!doctype html><body>{html}", Shape(), "a.html", "a.html").documents[0]
        in_memory = {name: text.encode() for name, text in (files or {}).items()}
        return page_site(page, "a.html", Files(in_memory), Remote(PackageStore(tmp_path)))

    return make
