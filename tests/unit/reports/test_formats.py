"""The CI formats, read back by other people's parsers."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from junitparser import Error, Failure, JUnitXml
from markdown_it import MarkdownIt
from sarif_pydantic import Sarif
from selectolax.lexbor import LexborHTMLParser
from support import cli, write_files, write_suite

NASTY = "bad \x1b[2J\x01\ufffe ]]> | `x` <img src=x> [a](b) %0A ::error::pwned ##[error]x"
NAME = "a b,c|::d.html"


@pytest.fixture
def project(tmp_path):
    files = {NAME: f"<p>ok</p>\n{NASTY}\r::error::pwned bad", "good.html": "<p>ok</p>"}
    write_suite(tmp_path, {"id": "clean", "forbidden": "bad"}, files=files, referenceFile="good.html", fixtures=[NAME])
    return tmp_path


def graded_as(project, form):
    done = cli("e", NAME, "good.html", "gone.html", "--format", form, cwd=project)
    assert (done.returncode, "\x1b" in done.stdout) == (2, False)
    return done.stdout


def test_junit(project):
    (suite,) = JUnitXml.fromstring(graded_as(project, "junit").encode())
    bad, good, gone = suite
    assert (suite.tests, suite.failures, suite.errors, bad.name, good.is_passed) == (3, 1, 1, NAME, True)
    assert (type(bad.result[0]), type(gone.result[0])) == (Failure, Error)
    assert "]]> |" in bad.result[0].text


def test_sarif(project):
    (run,) = Sarif.model_validate_json(graded_as(project, "sarif")).runs
    place = run.results[0].locations[0].physical_location
    assert [result.rule_id for result in run.results] == ["clean", "clean", "unreadable"]
    assert (place.artifact_location.uri, place.region.start_line) == ("a%20b%2Cc%7C%3A%3Ad.html", 2)


def test_sarif_rules_have_the_texts_that_github_requires(tmp_path):
    described = {"id": "a", "text": "Hi", "description": "It greets. " * 200, "hint": "Say hi."}
    write_suite(tmp_path, described, {"id": "b", "text": "Bye"}, files={"a.html": "<p>No"})
    done = cli("e", "a.html", "gone.html", "--format", "sarif", cwd=tmp_path)
    a, b, unreadable = json.loads(done.stdout)["runs"][0]["tool"]["driver"]["rules"]
    for rule in (a, b, unreadable):
        assert all(0 < len(rule[name]["text"]) <= 1000 for name in ("shortDescription", "fullDescription", "help"))
    assert (a["fullDescription"]["text"][:10], a["help"], b["shortDescription"]) == (
        "It greets.",
        {"text": "Say hi."},
        {"text": "b"},
    )


def test_junit_has_only_the_attributes_that_jenkins_allows(project):
    root = ElementTree.fromstring(graded_as(project, "junit"))
    counts = {"name", "tests", "failures", "errors"}
    assert {element.tag: set(element.attrib) for element in root.iter()} == {
        "testsuites": counts,
        "testsuite": {*counts, "skipped"},
        "testcase": {"classname", "name"},
        "failure": {"message"},
        "error": {"message"},
    }


def test_github(project):
    commands = [line for line in graded_as(project, "github").splitlines() if line.lstrip().startswith("::")]
    assert len(commands) == 3
    assert commands[0].startswith("::error file=a b%2Cc|%3A%3Ad.html,line=2,col=1,title=e%3A clean::")
    assert "%250A" in commands[0]
    assert "##[" not in commands[0]


def test_markdown(project):
    page = LexborHTMLParser(MarkdownIt("commonmark").enable("table").render(graded_as(project, "markdown")))
    assert not page.css("img, a, code")
    assert {len(row.css("td, th")) for row in page.css("tr")} == {3}
    assert "]]> | `x` <img src=x> [a](b)" in page.text()


@pytest.mark.parametrize(
    ("form", "alarm"), [("junit", "<failure"), ("sarif", "ruleId"), ("github", "::error "), ("markdown", "FAIL")]
)
def test_under_all_only_a_broken_expectation_is_a_failure(project, form, alarm):
    assert alarm not in cli("--all", "--format", form, cwd=project).stdout
    write_files(project, {NAME: "<p>ok</p>"})
    assert alarm in cli("--all", "--format", form, cwd=project).stdout


def test_annotations_are_relative_to_the_working_folder(project):
    write_files(project, {"good.html": "bad"})
    done = cli("--all", "--suite", project.name, "--format", "github", cwd=project.parent)
    assert f"file={project.name}/good.html,line=1" in done.stdout


def run_pytest(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-q", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout


def test_the_pytest_plugin(project):
    test = """
from pathlib import Path
from htmleval.integrations.pytest import assert_passes
def test_good(htmleval_suite): assert_passes(htmleval_suite, "e", Path("good.html"))
def test_bad(htmleval_suite): assert_passes(htmleval_suite, "e", "bad words")
"""
    shown = run_pytest(write_files(project, {"test_it.py": test}), "-p", "htmleval.integrations.pytest")
    assert "1 failed, 3 passed" in shown
    assert "forbidden pattern: bad" in shown
    shown = run_pytest(project, "-p", "htmleval.integrations.pytest", "--htmleval-suite", "builtin", "-k", "auth-form")
    assert "passed" in shown
    assert "failed" not in shown


def test_unrelated_runs_never_load_the_plugin(project):
    write_files(project, {"test_it.py": "import sys\ndef test_it(): assert 'htmleval' not in sys.modules"})
    assert "1 passed" in run_pytest(project)
