import os
import shutil
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings
from support import require, write_suite

import htmleval
from htmleval.system.sandbox import find_bubblewrap

# Hundreds of tests start Python, and each would otherwise compile every module that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# A shell starts a background job with Ctrl-C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", "60")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    if "chromium" in item.fixturenames:
        item.add_marker("browser")


@pytest.fixture(autouse=True, scope="session")
def _clean_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        if os.environ.get("CI"):
            patch.setenv("HTMLEVAL_TESTS_NEVER_SKIP", "1")
        for name in [name for name in os.environ if name.startswith(("HTMLEVAL_JUDGE", "HTMLEVAL_SUITE"))]:
            patch.delenv(name)
        if not find_bubblewrap()[0]:  # the tests of the sandbox itself are then skipped
            patch.setenv("HTMLEVAL_ISOLATION", "off")
        for name in ("CI", "NO_COLOR"):
            patch.delenv(name, raising=False)
        patch.setenv("HTMLEVAL_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def _browser_only_on_request(request, monkeypatch):
    """The built-in suite and the audit use a browser. A test that wants it takes `chromium`."""
    monkeypatch.delenv("HTMLEVAL_BROWSER", raising=False)
    if "chromium" not in request.fixturenames:
        monkeypatch.setenv("HTMLEVAL_BROWSER", "off")


@pytest.fixture
def graded(tmp_path):
    """Grade some text against one rule, and give the verdict."""

    def grade(rule, text, filename="page.html", **entry):
        return htmleval.load_suite(write_suite(tmp_path, rule, **entry)).grade_text("e", text, filename)

    return grade


@pytest.fixture(scope="session")
def chromium():
    return require(shutil.which(os.environ.get("HTMLEVAL_CHROMIUM", "chromium")), "Chromium")


@pytest.fixture(scope="session")
def node():
    return require(shutil.which("node"), "Node.js")


@pytest.fixture(scope="session")
def bubblewrap():
    return require(find_bubblewrap()[0], "bubblewrap")
