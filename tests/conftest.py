import os
import shutil

import pytest
from hypothesis import HealthCheck, settings
from support import require, write_suite

import htmleval

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", "150")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _clean_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        if os.environ.get("CI"):
            patch.setenv("HTMLEVAL_TESTS_NEVER_SKIP", "1")
        for name in [name for name in os.environ if name.startswith(("HTMLEVAL_JUDGE", "HTMLEVAL_SUITE"))]:
            patch.delenv(name)
        for name in ("CI", "NO_COLOR"):
            patch.delenv(name, raising=False)
        patch.setenv("HTMLEVAL_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def graded(tmp_path):
    """Grade some text against one rule, and give the verdict."""

    def grade(rule, text, filename="page.html", **entry):
        return htmleval.load_suite(write_suite(tmp_path, rule, **entry)).grade_text("e", text, filename)

    return grade


@pytest.fixture(scope="session")
def chromium():
    return require(shutil.which(os.environ.get("HTMLEVAL_CHROMIUM", "chromium")), "Chromium")
