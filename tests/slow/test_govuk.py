"""The vocabulary rule against a real design system. The counts are those in the example's README."""

import json
import shutil
from collections import Counter

import pytest
from release import check_outcome, released_suite
from support import ROOT, cli, write_suite

import htmleval

EXAMPLE = ROOT / "examples" / "govuk"
COMPONENTS = "node_modules/govuk-frontend/dist/govuk/components"
VOCABULARY = json.loads((EXAMPLE / "prompts.json").read_text())["rules"][0]["vocabulary"]
INVENTIONS = {"govuk-tag--blue": 5, "govuk-warning-text__assistive": 1, "govuk-warning-text--custom-class": 1}


@pytest.fixture(scope="module")
def example(tmp_path_factory, node_modules):
    folder = tmp_path_factory.mktemp("example") / "govuk"
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("node_modules"))
    wanted = json.loads((EXAMPLE / "package.json").read_text())["dependencies"]
    shutil.copytree(node_modules(*(f"{name}@{version}" for name, version in wanted.items())), folder / "node_modules")
    return folder


@pytest.fixture(scope="module")
def pages(example):
    files = list((example / COMPONENTS).glob("*/fixtures.json"))
    found = [fixture["html"] for file in files for fixture in json.loads(file.read_bytes())["fixtures"]]
    written = [page for page in found if page.strip()]
    assert (len(files), len(found), len(written)) == (39, 725, 724)
    return written


def alarms(example, pages):
    """How many pages are rejected, and how many of them each name is flagged in."""
    rule = {"vocabulary": VOCABULARY}
    suite = htmleval.load_suite(write_suite(example.parent, rule, top={"root": example.name}))
    results = [suite.grade_text("e", page, "fixture.html").rules[0] for page in pages]
    rejected = [result for result in results if result.status != "pass"]
    return len(rejected), Counter(name for r in rejected for name in {place.note.split()[1] for place in r.evidence})


@pytest.mark.parametrize("command", [("--all", "--strict"), ("audit", "--min-coverage", "100%")])
def test_the_suite_is_sound(example, command):
    done = cli(*command, cwd=example)
    assert done.returncode == 0, done.stdout + done.stderr


def test_only_true_inventions_are_flagged(example, pages):
    assert alarms(example, pages) == (7, INVENTIONS)


def test_an_invented_modifier_gets_a_suggestion(example):
    done = cli("permit-number", "fixtures/huge-button.html", cwd=example)
    assert done.returncode == 1
    assert "class govuk-button--huge (did you mean govuk-button" in done.stdout


def test_the_released_example_has_the_outcome_that_it_had(example, tmp_path):
    folder = released_suite("govuk", tmp_path / "govuk")
    (folder / "node_modules").symlink_to(example / "node_modules")
    check_outcome("govuk", folder)
