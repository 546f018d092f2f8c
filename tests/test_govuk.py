"""The vocabulary rule against a real design system. The counts are those in the example's README."""

import json
import shutil
import subprocess
from collections import Counter

import pytest
from support import ROOT, cli, require, write_suite

import htmleval

pytestmark = pytest.mark.heavy

EXAMPLE = ROOT / "examples" / "govuk"
COMPONENTS = "node_modules/govuk-frontend/dist/govuk/components"
VOCABULARY = json.loads((EXAMPLE / "prompts.json").read_text())["rules"][0]["vocabulary"]
INVENTIONS = {"govuk-tag--blue": 5, "govuk-warning-text__assistive": 1, "govuk-warning-text--custom-class": 1}
# The templates put these together from pieces.
ASSEMBLED = {
    "govuk-header__container": "}}-header__container",
    "govuk-generic-header__container": "}}-header__container",
    "govuk-footer__list--columns-1": '"govuk-footer__list--columns-" +',
}


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    npm = require(shutil.which("npm"), "npm")
    folder = tmp_path_factory.mktemp("example") / "govuk"
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("node_modules"))
    subprocess.run(
        [npm, "install", "--no-package-lock", "--no-audit", "--no-fund"], cwd=folder, check=True, timeout=300
    )
    return folder


@pytest.fixture(scope="module")
def pages(example):
    files = list((example / COMPONENTS).glob("*/fixtures.json"))
    found = [fixture["html"] for file in files for fixture in json.loads(file.read_bytes())["fixtures"]]
    written = [page for page in found if page.strip()]
    assert (len(files), len(found), len(written)) == (39, 725, 724)
    return written


def alarms(example, pages, allow):
    """How many pages are rejected, and how many of them each name is flagged in."""
    rule = {"vocabulary": VOCABULARY | {"allow": allow}}
    suite = htmleval.load_suite(write_suite(example.parent, rule, top={"root": example.name}))
    results = [suite.grade_text("e", page, "fixture.html").rules[0] for page in pages]
    rejected = [result for result in results if result.status != "pass"]
    return len(rejected), Counter(place.note.split()[1] for result in rejected for place in result.evidence)


@pytest.mark.parametrize("command", [("--all", "--strict"), ("audit", "--min-coverage", "100%")])
def test_the_suite_is_sound(example, command):
    done = cli(*command, cwd=example)
    assert done.returncode == 0, done.stdout + done.stderr


def test_only_true_inventions_are_flagged(example, pages):
    assert alarms(example, pages, VOCABULARY["allow"]) == (7, INVENTIONS)


def test_each_allowed_name_is_needed_and_comes_from_a_template(example, pages):
    rejected, names = alarms(example, pages, [])
    assert (rejected, len(names), set(names)) == (244, 22, {*VOCABULARY["allow"], *INVENTIONS})
    templates = "".join(file.read_text("utf-8") for file in (example / COMPONENTS).rglob("*.njk"))
    assert {name for name in names if ASSEMBLED.get(name, name) not in templates} == set(INVENTIONS)


def test_an_invented_modifier_gets_a_suggestion(example):
    done = cli("permit-number", "fixtures/huge-button.html", cwd=example)
    assert done.returncode == 1
    assert "class govuk-button--huge (did you mean govuk-button" in done.stdout
