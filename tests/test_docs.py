"""The docs against the product: their JSON is valid, their links resolve, and their examples run."""

import json
import os
import re
import shlex
import subprocess
import sys
from importlib import import_module

import pytest
from jsonschema import Draft202012Validator
from markdown_it import MarkdownIt
from support import HTMLEVAL, ROOT, crashed

import htmleval
from htmleval.cli import COMMANDS
from htmleval.rules import KINDS

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
SCHEMA = json.loads((ROOT / "htmleval/suite/schema.json").read_text(encoding="utf-8"))


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(text_of(page))


def blocks(page, *languages):
    return [token for token in tokens(page) if token.type == "fence" and token.info in languages]


def links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    return [target for child in inline if (target := child.attrs.get("href") or child.attrs.get("src"))]


def anchors(page):
    """As GitHub names them."""
    parsed = tokens(page)
    headings = [parsed[n + 1].content for n, token in enumerate(parsed) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def schema_for(value):
    if isinstance(value, list):
        part = {"type": "array", "items": {"$ref": "#/$defs/rule"}}
    elif "evals" in value:
        return SCHEMA
    else:
        part = {"$ref": "#/$defs/eval" if "prompt" in value else "#/$defs/rule"}
    return {"$defs": SCHEMA["$defs"], **part}


@each([page for page in PAGES if blocks(page, "json")])
def test_json_blocks_follow_the_schema(page):
    for block in blocks(page, "json"):
        value = json.loads(block.content)
        faults = [fault.message for fault in Draft202012Validator(schema_for(value)).iter_errors(value)]
        assert not faults, f"line {block.map[0] + 1}"


@each([*PAGES, *sorted(ROOT.glob("examples/*/README.md"))])
def test_relative_links_resolve(page):
    def resolves(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if "://" not in link and not resolves(link)] == []


def test_the_readme_links_to_every_page_and_example():
    wanted = {*PAGES[1:], *(readme.parent for readme in ROOT.glob("examples/*/README.md"))}
    assert wanted - {ROOT / link for link in links("README.md")} == set()


def test_the_readme_shows_a_real_failure(tmp_path):
    (block,) = (block.content for block in blocks("README.md", "console") if "[FAIL]" in block.content)
    commands = "\n".join(re.findall(r"(?m)^\$ (.*)", block)).replace(".venv/bin/htmleval", shlex.join(HTMLEVAL))
    (tmp_path / "reference").symlink_to(ROOT / "reference")
    done = subprocess.run(["bash", "-c", commands], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.stdout == block[block.index("[FAIL]") :]


def test_every_command_and_long_flag_is_listed():
    text = text_of("docs/cli.md")
    commands = [import_module(f"htmleval.cli.{module}").command for module in (*COMMANDS.values(), "prove")]
    flags = {flag for command in commands for option in command.params for flag in option.opts if flag[:2] == "--"}
    assert (flags | {"--help", "--version"}) - set(re.findall(r"--[a-z][a-z-]*", text)) == set()
    assert set(COMMANDS) - set(re.findall(r"`htmleval ([a-z]+)", text)) == set()


@pytest.mark.parametrize(("page", "names"), [("docs/python.md", htmleval.__all__), ("docs/rules.md", KINDS)])
def test_every_public_name_and_rule_kind_is_listed(page, names):
    assert set(names) - set(re.findall(r"`(?:htmleval\.)?(\w+)[`(]", text_of(page))) == set()


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True)
    (built,) = folder.glob("*.whl")
    return built


def install(venv, requirement):
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/pip", "install", "-q", requirement], check=True, env=environment(venv))
    return venv


def environment(venv):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return inherited | {"PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def run(venv, folder, *command):
    return subprocess.run(
        command, cwd=folder, env=environment(venv), input="", capture_output=True, text=True, timeout=300, check=False
    )


@pytest.fixture(scope="module")
def venv(tmp_path_factory, wheel):
    return install(tmp_path_factory.mktemp("venv"), f"{wheel}[browser,judge,mcp]")


@pytest.mark.heavy
@each([page for page in PAGES if blocks(page, "sh", "python")])
def test_the_examples_run(page, venv, tmp_path, request):
    if page.name == "browser.md":
        request.getfixturevalue("chromium")
    for block in blocks(page, "sh", "python"):
        interpreter = ["bash", "-e"] if block.info == "sh" else ["python"]
        done = run(venv, tmp_path, *interpreter, "-c", block.content)
        output = f"line {block.map[0] + 1}:\n{done.stdout}{done.stderr}"
        assert done.returncode == 0, output
        assert not crashed(done.stderr), output  # `|| echo` would hide a crash


@pytest.mark.heavy
def test_the_advice_for_a_missing_extra_works(wheel, tmp_path):
    bare = install(tmp_path / "venv", wheel)
    assert run(bare, tmp_path, "python", "-c", "import mcp").returncode == 1
    refused = run(bare, tmp_path, "htmleval", "mcp")
    _, said, command = refused.stderr.partition("Install it with: ")
    assert refused.returncode == 2 and said, refused.stderr
    installed = run(bare, tmp_path, "bash", "-e", "-c", command)
    assert installed.returncode == 0, installed.stderr
    assert run(bare, tmp_path, "python", "-c", "import mcp").returncode == 0
