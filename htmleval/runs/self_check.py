"""The redacted suite as files, for an agent to grade its own work with."""

import json
import os
import re
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path

from htmleval.grading import Eval
from htmleval.rules import Rule
from htmleval.suite import Definition
from htmleval.suite.building import SHORTHANDS
from htmleval.suite.model import UNCHANGED
from htmleval.verdict import SCHEMA_VERSION, Json

_KEPT_KEYS = ("id", "prompt", "fences", "threshold", "bands", *SHORTHANDS)


def write_self_check(suite: Definition, entry: Eval, folder: Path, given: Mapping[str, str]) -> dict[str, str]:
    """Gives the environment in which `htmleval` finds it. `given` holds the digests of the workspace's files."""
    setup = suite.setup
    everything = [*suite.library.values(), *(rule for other in suite.evals.values() for rule in other.rules)]
    withheld = {path for rule in everything if rule.is_secret for path in _scripts(rule, setup.root)}
    withheld |= {path for path in setup.modules if _imports_a_neighbour(path, setup.files[path])}
    written = entry.rules[len(entry.rules) - len(entry.spec.get("rules", ())) :]  # the four lists come first
    rules = [rule for rule in written if _can_be_shared(rule, setup.root, withheld)]
    scripts = {path for rule in rules for path in _scripts(rule, setup.root)}
    needs_vocabulary = any(member.kind == "vocabulary" for rule in rules for member in rule.family())
    files = {
        path: text
        for path, text in setup.files.items()
        if path in scripts or (needs_vocabulary and path not in setup.modules)
    }
    base = os.path.commonpath([setup.root, *map(os.path.abspath, files)])
    for path, text in files.items():
        copy = folder / "files" / os.path.relpath(path, base)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text, encoding="utf-8")

    shown: Json = {key: entry.spec[key] for key in _KEPT_KEYS if key in entry.spec}
    shown |= {"rules": [_spelled_out(rule) for rule in rules], "partial": len(rules) < len(written)}
    if entry.shape.wants_page or entry.shape.wants_prose:
        shown["artifact"] = "html" if entry.shape.wants_page else "prose"
    data = {"name": suite.identity["name"], "schemaVersion": SCHEMA_VERSION, "match": suite.match, "evals": [shown]}
    data["root"] = os.path.join("files", os.path.relpath(setup.root, base))
    data[UNCHANGED] = given
    if setup.assets:
        data["assets"] = [str(path) for path in setup.assets]
    (folder / "bin").mkdir(parents=True)
    (folder / "prompts.json").write_text(json.dumps(data, indent=2), encoding="utf-8")
    (folder / "bin/htmleval").write_text(
        f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m htmleval "$@"\n', encoding="utf-8"
    )
    (folder / "bin/htmleval").chmod(0o755)
    return {
        "HTMLEVAL_SUITE": str(folder / "prompts.json"),
        "PATH": os.pathsep.join([str(folder / "bin"), *os.get_exec_path()]),
    }


def _scripts(rule: Rule, root: Path) -> list[Path]:
    return [root / member.spec["python"].rpartition(":")[0] for member in rule.family() if member.kind == "python"]


def _imports_a_neighbour(path: Path, code: str) -> bool:
    names = re.findall(r"(?m)^\s*(?:from|import)\s+(\w+)", code)
    return any(os.path.exists(path.with_name(name)) or os.path.exists(path.with_name(f"{name}.py")) for name in names)


def _can_be_shared(rule: Rule, root: Path, withheld: set[Path]) -> bool:
    """Not a secret rule, one whose file also holds a secret one, or one that needs files that stay hidden."""
    commands = [member.spec["command"] for member in rule.family() if member.kind == "command"]
    needs_hidden_files = any(re.search("HTMLEVAL_(SUITE|STATE)_DIR", command) for command in commands)
    return not rule.is_secret and not needs_hidden_files and withheld.isdisjoint(_scripts(rule, root))


def _spelled_out(rule: Rule) -> Json:
    """With the library's rules written in place, so that the library itself need not be given."""
    spec = {key: value for key, value in rule.spec.items() if key != "metadata" and not key.startswith("x-")}
    if children := [_spelled_out(child) for child in rule.check.children]:
        spec[rule.kind] = children[0] if rule.kind == "not" else children
    return spec | {"id": rule.id}
