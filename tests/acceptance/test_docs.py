"""The docs against the product: their JSON is valid, their links resolve, and their lists are whole."""

import json
import re
import shlex
import subprocess
from importlib import import_module

import pytest
from jsonschema import Draft202012Validator
from manual import PAGES, blocks, checked, each, text_of, tokens
from support import HTMLEVAL, ROOT

import htmleval
from htmleval.cli import COMMANDS
from htmleval.rules.registry import kind_modules

SCHEMA = json.loads((ROOT / "htmleval/suite/schema.json").read_text(encoding="utf-8"))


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
    elif list(value) == ["app"]:
        part = {"properties": {"app": SCHEMA["properties"]["app"]}}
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


@each([page for page in PAGES if blocks(page, "sh")])
def test_no_example_hides_an_exit_code(page):
    lines = [line for block in blocks(page, "sh") for line in block.content.splitlines()]
    assert [line for line in lines if re.search(r"\|\| *(echo|true|:)|; echo \$\?(?!  # \d+$)", line)] == []


@pytest.mark.parametrize(("command", "code"), [("(exit 2)", 0), ("true", 1), ("false", 1), ("false\n(exit 2)", 1)])
def test_an_example_must_give_the_exit_code_that_it_shows(command, code):
    script = checked(f"{command}; echo $?  # 2\ntrue")
    assert subprocess.run(["bash", "-c", script], capture_output=True, check=False).returncode == code


def test_the_readme_links_to_every_page_and_example():
    wanted = {*PAGES[1:], *(readme.parent for readme in ROOT.glob("examples/*/README.md"))}
    assert wanted - {ROOT / link for link in links("README.md")} == set()


def test_the_readme_shows_a_real_failure(chromium):
    (block,) = (block.content for block in blocks("README.md", "console") if "[FAIL]" in block.content)
    arguments, _, shown = block.partition("$ .venv/bin/htmleval ")[2].partition("\n")
    done = subprocess.run([*HTMLEVAL, *shlex.split(arguments)], cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (1, shown)


def test_every_command_and_long_flag_is_listed():
    text = text_of("docs/cli.md")
    commands = [import_module(f"htmleval.cli.{module}").command for module in (*COMMANDS.values(), "prove")]
    flags = {flag for command in commands for option in command.params for flag in option.opts if flag[:2] == "--"}
    assert (flags | {"--help", "--version"}) - set(re.findall(r"--[a-z][a-z-]*", text)) == set()
    assert set(COMMANDS) - set(re.findall(r"`htmleval ([a-z]+)", text)) == set()


@pytest.mark.parametrize(("page", "names"), [("docs/python.md", htmleval.__all__), ("docs/rules.md", kind_modules())])
def test_every_public_name_and_rule_kind_is_listed(page, names):
    assert set(names) - set(re.findall(r"`(?:htmleval\.)?(\w+)[`(]", text_of(page))) == set()
