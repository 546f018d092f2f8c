"""The redacted suite as files, for an agent to grade its own work with."""

import json
import os
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from htmleval.artifact.baseline import Baseline
from htmleval.grading.eval import Eval
from htmleval.npm.cache import packages_folder
from htmleval.npm.store import FETCH_VARIABLE, may_fetch
from htmleval.npm.tree import node_modules_above
from htmleval.options import to_json
from htmleval.rules import Need, Rule
from htmleval.suite import Definition
from htmleval.suite.building import SHORTHANDS
from htmleval.suite.definition import BASELINE
from htmleval.system.isolation import ISOLATION_VARIABLE
from htmleval.trials.scratch import Scratch
from htmleval.trials.secrecy import all_rules
from htmleval.verdict import SCHEMA_VERSION, Json

_KEPT_KEYS = ("id", "prompt", "fences", "threshold", "bands", *SHORTHANDS)
_PASSED_ON = (FETCH_VARIABLE, "HTMLEVAL_CHROMIUM")


def write_self_check(suite: Definition, eval_: Eval, scratch: Scratch, baseline: Baseline) -> dict[str, str]:
    """Gives the environment in which `htmleval` finds it."""
    folder, withheld, listed = scratch.given / "suite", _withheld_scripts(suite), _listed_rules(eval_)
    rules = [rule for rule in listed if _can_be_shared(rule, eval_, withheld)]
    data = _suite_keys(suite) | {
        "root": str(_lay_out_files(suite, rules, folder / "files")),
        "evals": [_eval_keys(eval_, rules) | {"partial": len(rules) < len(listed)}],
        BASELINE: baseline,
    }
    (folder / "prompts.json").write_text(json.dumps(data, indent=2), encoding="utf-8")
    _write_launcher(folder / "bin/htmleval")
    for packages in _fetched_packages():
        scratch.cache.mkdir()
        (scratch.cache / packages.name).symlink_to(packages)
    return {
        **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        ISOLATION_VARIABLE: "off",  # it has only what the agent has, and not every system lets sandboxes nest
        "HTMLEVAL_SUITE": str(folder / "prompts.json"),
        "PATH": os.pathsep.join([str(folder / "bin"), *os.get_exec_path()]),
    }


def shared_paths(suite: Definition) -> list[Path]:
    """What a self-check reads in place, for pages to load."""
    return [*suite.setup.served, *_node_modules(suite), *_fetched_packages()]


def _listed_rules(eval_: Eval) -> list[Rule]:
    """Those under "rules". Any that were left out for want of a browser stay, so that the self-check says so too."""
    rules = [*eval_.rules, *(eval_.left_out.rules if eval_.left_out else ())]
    shorthand_count = len(rules) - len(eval_.options.rules)
    return rules[shorthand_count:]


def _suite_keys(suite: Definition) -> Json:
    setup = suite.setup
    data: Json = {"name": suite.identity["name"], "schemaVersion": SCHEMA_VERSION}
    data |= {"match": suite.match, "browser": suite.browser_mode}
    if setup.reasoning:
        data["reasoning"] = [to_json(marks) for marks in suite.options.reasoning]
    if setup.variables:
        data["env"] = list(setup.variables)
    if setup.assets:
        data["assets"] = [str(path) for path in setup.assets]
    if setup.remote:
        data["remote"] = {glob: path and str(path) for glob, path in setup.remote.items()}
    return data


def _eval_keys(eval_: Eval, rules: Sequence[Rule]) -> Json:
    data: Json = {key: value for key, value in to_json(eval_.options).items() if key in _KEPT_KEYS}
    data["rules"] = [rule.to_json() for rule in rules]
    if eval_.app and not eval_.app.uses_suite_files:
        data["app"] = to_json(eval_.app.options)
    if eval_.shape.wants_page or eval_.shape.wants_prose:
        data["artifact"] = "html" if eval_.shape.wants_page else "prose"
    return data


def _lay_out_files(suite: Definition, rules: Sequence[Rule], folder: Path) -> Path:
    """Copy what the rules read, and link the suite's packages, each where it lies from the root. Gives the new root."""
    setup = suite.setup
    files = {os.path.abspath(path): setup.files[path] for rule in rules for path in _suite_files(rule)}
    links = {
        os.path.abspath(setup.root / os.path.relpath(modules, setup.root.resolve())): modules
        for modules in _node_modules(suite)
    }
    base = os.path.commonpath([setup.root, *files, *links])

    def moved(path: str | Path) -> Path:
        return folder / os.path.relpath(path, base)

    moved(setup.root).mkdir(parents=True)
    for path, modules in links.items():
        moved(path).symlink_to(modules)
    for path, text in files.items():
        if not any(map(Path(path).is_relative_to, links)):
            moved(path).parent.mkdir(parents=True, exist_ok=True)
            moved(path).write_text(text, encoding="utf-8")
    return moved(setup.root)


def _write_launcher(path: Path) -> None:
    path.parent.mkdir()
    path.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m htmleval "$@"\n', encoding="utf-8")
    path.chmod(0o755)


def _node_modules(suite: Definition) -> list[Path]:
    """The nearest, if there is one."""
    return node_modules_above(suite.setup.root)[:1]


def _fetched_packages() -> list[Path]:
    """The npm cache, if there is one. An agent may not write to it, so one that may fetch has a cache of its own."""
    return [packages_folder()] if packages_folder().is_dir() and not may_fetch() else []


def _suite_files(rule: Rule) -> list[Path]:
    return [path for member in rule.family() for path in member.kind.suite_files]


def _withheld_scripts(suite: Definition) -> set[Path]:
    """Those that also hold a secret rule, or that would not load without the files beside them."""
    setup = suite.setup
    secret = {path for rule in all_rules(suite) if rule.is_secret for path in _suite_files(rule)}
    return {path for path in setup.modules if path in secret or _imports_a_neighbour(path, setup.files[path])}


def _imports_a_neighbour(path: Path, code: str) -> bool:
    names = re.findall(r"(?m)^\s*(?:from|import)\s+(\w+)", code)
    return any(os.path.exists(path.with_name(name)) or os.path.exists(path.with_name(f"{name}.py")) for name in names)


def _can_be_shared(rule: Rule, eval_: Eval, withheld: set[Path]) -> bool:
    if Need.BROWSER in rule.needs and eval_.app and eval_.app.uses_suite_files:
        return False
    needs_hidden_files = any(member.kind.uses_hidden_files for member in rule.family())
    return not rule.is_secret and not needs_hidden_files and withheld.isdisjoint(_suite_files(rule))
