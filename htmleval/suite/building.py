"""Turning a suite's JSON into evals and rules, collecting every fault on the way."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from htmleval.errors import MAX_JSON_NESTING, did_you_mean
from htmleval.grading import Eval, Fixture
from htmleval.rules import Rule, RuleError, Setup, Spec, build_rule
from htmleval.rules.base import listed
from htmleval.suite.problems import Fault, Place

SHORTHANDS = {
    "expectedComponents": "component",
    "expectedAttributes": "attribute",
    "expectedText": "text",
    "forbiddenPatterns": "forbidden",
}


class _AlreadyReported(Exception):
    """A rule names a library rule that has a fault of its own."""


class FileCheck(NamedTuple):
    path: Path
    rule: Rule


def choose_root(data: Spec, folder: Path) -> Path:
    """`root`, else the suite's folder, else its parent where the files are found only there."""
    if isinstance(data.get("root"), str):
        return Path(os.path.normpath(folder / data["root"]))
    names = [name for name in _file_names(data) if isinstance(name, str) and not os.path.isabs(name)]

    def found_in(base: Path) -> int:
        return sum(os.path.exists(base / name) for name in names)

    here = found_in(folder)
    return folder.parent if here < len(names) and found_in(folder.parent) > here else folder


def _file_names(data: Spec) -> Iterator[Any]:
    yield from listed(data.get("assets"))
    for entry in [*listed(data.get("evals")), *listed(data.get("sourceChecks"))]:
        if isinstance(entry, dict):
            for key in ("referenceFile", "inputFixture", "inputs", "fixtures", "file"):
                yield from (item.get("file") if isinstance(item, dict) else item for item in listed(entry.get(key)))


class Builder:
    """Builds what the schema found well-formed, so that one run reports faults of both sorts."""

    def __init__(self, data: Spec, setup: Setup, match: str, faults: list[Fault]) -> None:
        self.data = data
        self.setup = replace(setup, library=self._from_library)
        self.match = match
        self.faults = faults
        self._malformed = [fault.place for fault in faults if not fault.is_warning]
        self.setup = replace(self.setup, assets=self._paths(data, "assets", ()))
        self.library: dict[str, Rule | None] = {}
        self._shelf: dict[str, tuple[Place, Spec]] = {}
        self._building: list[str] = []
        for place, spec in self._items(data, "rules", ()):
            if isinstance(spec, dict) and isinstance(spec.get("id"), str):
                if spec["id"] in self._shelf:
                    self._fault((*place, "id"), f'duplicate rule id "{spec["id"]}". Rename one.')
                self._shelf[spec["id"]] = place, spec
        for rule_id in self._shelf:
            self._library_rule(rule_id)

    def _fault(self, place: Place, message: str) -> None:
        self.faults.append(Fault(place, message))

    def _is_sound(self, place: Place) -> bool:
        return not any(bad[: len(place)] == place for bad in self._malformed)

    def _items(self, owner: Spec, key: str, place: Place) -> Iterator[tuple[Place, Any]]:
        value = owner.get(key)
        if isinstance(value, list):
            yield from (((*place, key, index), item) for index, item in enumerate(value))
        elif isinstance(value, str) and self._is_sound((*place, key)):
            yield (*place, key), value

    def _rule(self, spec: Any, place: Place, setup: Setup, module: str | None = None) -> Rule | None:
        if not self._is_sound(place):
            return None
        try:
            if isinstance(spec, str):
                return self._from_library(spec)
            return build_rule(spec, setup, str(int(place[-1]) + 1), module)
        except _AlreadyReported:
            return None
        except RuleError as error:
            self._fault(place, str(error))
            return None

    def _library_rule(self, rule_id: str) -> Rule | None:
        if rule_id not in self.library:
            place, spec = self._shelf[rule_id]
            self._building.append(rule_id)
            self.library[rule_id] = self._rule(spec, place, self.setup)
            self._building.pop()
        return self.library[rule_id]

    def _from_library(self, rule_id: str) -> Rule:
        if rule_id not in self._shelf:
            remedy = did_you_mean(rule_id, self._shelf) or ' Define it under the top-level "rules".'
            raise RuleError(f'no rule "{rule_id}" in the library.{remedy}')
        if rule_id in self._building or len(self._building) > MAX_JSON_NESTING:
            raise RuleError(f'the rule "{rule_id}" contains itself, or too long a chain of others. Break the chain.')
        if rule := self._library_rule(rule_id):
            return rule
        raise _AlreadyReported

    def _path(self, name: Any, place: Place) -> Path:
        path = self.setup.root / str(name)
        if self._is_sound(place) and not os.path.exists(path):
            self._fault(
                place, f'missing file "{name}". Paths are relative to {self.setup.root}; correct it or add the file.'
            )
        return path

    def _paths(self, owner: Spec, key: str, place: Place) -> tuple[Path, ...]:
        return tuple(self._path(name, where) for where, name in self._items(owner, key, place))

    def evals(self, suite: Mapping[str, str]) -> dict[str, Eval]:
        evals: dict[str, Eval] = {}
        for place, spec in self._items(self.data, "evals", ()):
            if isinstance(spec, dict):
                entry = self._eval(spec, place, suite)
                if entry.id in evals and "id" in spec:
                    self._fault((*place, "id"), f'duplicate eval id "{entry.id}". Rename one.')
                evals[entry.id] = entry
        return evals

    def _eval(self, spec: Spec, place: Place, suite: Mapping[str, str]) -> Eval:
        known_faults = len(self.faults)
        rules = self._eval_rules(spec, place)
        is_whole = self._is_sound(place) and len(self.faults) == known_faults and None not in self.library.values()
        if is_whole and not rules and not spec.get("partial"):
            self._fault(place, f'"{spec["id"]}" has no rule, so it would accept anything. Add at least one.')
        if is_whole and not spec.get("partial") and not any(rule.max_points for rule in rules.values()):
            for rule in (rule for rule in rules.values() if not rule.is_gate):
                self._fault(
                    place, f'"{rule.id}" is scored, but this eval has no points to earn. Give some rule "points".'
                )
        if self._is_sound(place):
            self._check_trial_keys(spec, place)
        given = self._paths(spec, "inputFixture", place)
        fixtures = [Fixture(path) for path in given]
        for where, item in self._items(spec, "fixtures", place):
            if self._is_sound(where):
                fixture = item if isinstance(item, dict) else {"file": item}
                fixtures.append(Fixture(self._path(fixture["file"], where), tuple(fixture.get("breaks", ()))))
                for at, rule_id in self._items(fixture, "breaks", where):
                    if is_whole and rule_id not in rules:
                        remedy = did_you_mean(rule_id, rules) or f" Its rules are: {', '.join(rules)}."
                        self._fault(at, f'this eval has no rule "{rule_id}".{remedy}')
        return Eval(
            id=str(spec.get("id")),
            prompt=spec.get("prompt", ""),
            rules=tuple(rules.values()),
            spec=spec,
            suite=suite,
            references=self._paths(spec, "referenceFile", place),
            fixtures=tuple(fixtures),
            inputs=self._paths(spec, "inputs", place) if "inputs" in spec else given,
        )

    def _check_trial_keys(self, spec: Spec, place: Place) -> None:
        toolsets = self.data.get("toolsets", {})
        if "toolset" in spec and isinstance(toolsets, dict) and spec["toolset"] not in toolsets:
            remedy = did_you_mean(spec["toolset"], toolsets) or ' Define it under the top-level "toolsets".'
            self._fault((*place, "toolset"), f'no toolset "{spec["toolset"]}".{remedy}')
        workspace = spec.get("workspace", {})
        self._paths(workspace, "path", (*place, "workspace"))
        for name in filter(None, [spec.get("output"), workspace.get("subdir"), *workspace.get("remove", ())]):
            if os.path.isabs(name) or ".." in Path(name).parts:
                self._fault(place, f'"{name}" leads out of the workspace. Write it relative to the workspace.')

    def _eval_rules(self, spec: Spec, place: Place) -> dict[str, Rule]:
        rules: dict[str, Rule] = {}
        # Only a suite from before this format may have been written with substrings in mind.
        shorthand_setup = replace(self.setup, suggest_source_match="schemaVersion" not in self.data)
        module = "source_match" if self.match == "source" else None
        for key, kind in SHORTHANDS.items():
            for where, value in self._items(spec, key, place):
                if rule := self._rule({kind: value}, where, shorthand_setup, module):
                    rules[rule.id] = rule
        for where, item in self._items(spec, "rules", place):
            rule = self._rule(item, where, self.setup)
            if rule and rule.id in rules and "id" not in rule.spec:
                rule = replace(rule, id=f"{rule.id}#{int(where[-1]) + 1}")
            if rule and rule.id in rules:
                self._fault(where, f'duplicate rule id "{rule.id}". Rename or remove one.')
            elif rule:
                rules[rule.id] = rule
        return rules

    def source_checks(self) -> tuple[FileCheck, ...]:
        checks: dict[str, FileCheck] = {}
        for place, spec in self._items(self.data, "sourceChecks", ()):
            if not self._is_sound(place):
                continue
            path = self._path(spec["file"], (*place, "file"))
            if spec["id"] in checks:
                self._fault((*place, "id"), f'duplicate source check id "{spec["id"]}". Rename one.')
            if rule := self._rule({**spec, "hint": spec.get("reason")}, place, self.setup):
                checks[rule.id] = FileCheck(path, rule)
        return tuple(checks.values())
