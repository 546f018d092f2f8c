"""Turning a suite's JSON into evals and rules, collecting every fault on the way."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from htmleval.apps.options import App, AppOptions
from htmleval.artifact.assets import Assets
from htmleval.errors import RuleError, did_you_mean
from htmleval.grading.eval import Eval, Fixture
from htmleval.grading.options import EvalOptions, FixtureOptions
from htmleval.limits import MAX_JSON_NESTING
from htmleval.options import parse
from htmleval.rules import Rule, Setup, build_rule
from htmleval.suite.problems import Fault, Place
from htmleval.verdict import Json

# Each shorthand list of an eval, and the key of the rules that it stands for.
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


class Builder:
    """Builds what the schema found well-formed, so that one run reports faults of both sorts."""

    def __init__(self, data: Json, setup: Setup, match: str, faults: list[Fault]) -> None:
        self.data = data
        self.setup = setup
        self.match = match
        self.faults = faults
        self._malformed = [fault.place for fault in faults if not fault.is_warning]
        assets = self._paths(data, "assets", ())
        variables = tuple(name for place, name in self._items(data, "env", ()) if self._is_sound(place))
        self.setup = replace(
            self.setup, assets=assets, remote=self._remote(), reasoning=self._reasoning(), variables=variables
        )
        self._shared_app = self._app_options(data, ())
        self.library: dict[str, Rule | None] = {}
        self._written: dict[str, tuple[Place, Json]] = {}  # the library's rules, by id
        self._in_progress: list[str] = []
        self._built: list[tuple[Place, Rule]] = []
        for place, written in self._items(data, "rules", ()):
            if isinstance(written, dict) and isinstance(written.get("id"), str):
                if written["id"] in self._written:
                    self._fault((*place, "id"), f'duplicate rule id "{written["id"]}". Rename one.')
                self._written[written["id"]] = place, written
        for rule_id in self._written:
            self._library_rule(rule_id)

    def evals(self, suite: Mapping[str, str]) -> dict[str, Eval]:
        evals: dict[str, Eval] = {}
        for place, written in self._items(self.data, "evals", ()):
            if isinstance(written, dict):
                eval_ = self._eval(written, place, suite)
                if eval_.id in evals and "id" in written:
                    self._fault((*place, "id"), f'duplicate eval id "{eval_.id}". Rename one.')
                evals[eval_.id] = eval_
        return evals

    def source_checks(self) -> tuple[FileCheck, ...]:
        checks: dict[str, FileCheck] = {}
        for place, written in self._items(self.data, "sourceChecks", ()):
            if not self._is_sound(place):
                continue
            path = self._path(written["file"], (*place, "file"))
            if written["id"] in checks:
                self._fault((*place, "id"), f'duplicate source check id "{written["id"]}". Rename one.')
            if rule := self._rule({**written, "hint": written.get("reason")}, place, self.setup):
                checks[rule.id] = FileCheck(path, rule)
        return tuple(checks.values())

    def check_thoroughly(self) -> None:
        """The slow checks of every rule that was built, and their warnings."""
        seen: set[Rule] = set()  # a library rule's fault is reported where it is written, and only there
        for place, rule in self._built:
            for member in (member for member in rule.family() if member not in seen):
                seen.add(member)
                try:
                    member.kind.validate_once()
                except RuleError as error:
                    self._fault(place, str(error))
                self.faults += [Fault(place, warning, is_warning=True) for warning in member.kind.warnings]

    def _fault(self, place: Place, message: str) -> None:
        self.faults.append(Fault(place, message))

    def _is_sound(self, place: Place) -> bool:
        return not self._malformed or not any(bad[: len(place)] == place for bad in self._malformed)

    def _items(self, owner: Json, key: str, place: Place) -> Iterator[tuple[Place, Any]]:
        value = owner.get(key)
        if isinstance(value, list):
            yield from (((*place, key, index), item) for index, item in enumerate(value))
        elif isinstance(value, str) and self._is_sound((*place, key)):
            yield (*place, key), value

    def _path(self, name: Any, place: Place) -> Path:
        path = self.setup.root / str(name)
        if self._is_sound(place) and not os.path.exists(path):
            self._fault(
                place, f'missing file "{name}". Paths are relative to {self.setup.root}; correct it or add the file.'
            )
        return path

    def _paths(self, owner: Json, key: str, place: Place) -> tuple[Path, ...]:
        return tuple(self._path(name, where) for where, name in self._items(owner, key, place))

    def _reasoning(self) -> tuple[tuple[str | None, str], ...]:
        marks = [written for place, written in self._items(self.data, "reasoning", ()) if self._is_sound(place)]
        return tuple((mark.get("start"), mark["end"]) for mark in marks)

    def _remote(self) -> dict[str, Path | None]:
        written = self.data.get("remote", {}) if self._is_sound(("remote",)) else {}
        for glob, name in written.items():
            if not glob.startswith(("https://", "http://", "*", "/")):
                remedy = "Start it with https:// or *, or with / for a path of the page's own site."
                self._fault(("remote", glob), f'"{glob}" can match no URL. {remedy}')
            elif glob.startswith("/") and name is None:
                self._fault(("remote", glob), "a path of the page's own site cannot be null. Name a file or a folder.")
        return {glob: None if name is None else self._path(name, ("remote", glob)) for glob, name in written.items()}

    def _rule(self, written: Any, place: Place, setup: Setup, *, on_source: bool = False) -> Rule | None:
        if not self._is_sound(place):
            return None
        try:
            if isinstance(written, str):
                return self._from_library(written)
            rule = build_rule(written, setup, str(int(place[-1]) + 1), self._from_library, on_source=on_source)
        except _AlreadyReported:
            return None
        except RuleError as error:
            self._fault(place, str(error))
            return None
        self._built.append((place, rule))
        return rule

    def _library_rule(self, rule_id: str) -> Rule | None:
        if rule_id not in self.library:
            place, written = self._written[rule_id]
            self._in_progress.append(rule_id)
            self.library[rule_id] = self._rule(written, place, self.setup)
            self._in_progress.pop()
        return self.library[rule_id]

    def _from_library(self, rule_id: str) -> Rule:
        if rule_id not in self._written:
            remedy = did_you_mean(rule_id, self._written) or ' Define it under the top-level "rules".'
            raise RuleError(f'no rule "{rule_id}" in the library.{remedy}')
        if rule_id in self._in_progress or len(self._in_progress) > MAX_JSON_NESTING:
            raise RuleError(f'the rule "{rule_id}" contains itself, or too long a chain of others. Break the chain.')
        if rule := self._library_rule(rule_id):
            return rule
        raise _AlreadyReported

    def _eval(self, written: Json, place: Place, suite: Mapping[str, str]) -> Eval:
        known_faults = len(self.faults)
        rules = self._eval_rules(written, place)
        is_sound = self._is_sound(place)
        has_all_rules = is_sound and len(self.faults) == known_faults and None not in self.library.values()
        options = parse(EvalOptions, written) if is_sound else EvalOptions(id=str(written.get("id")), prompt="")
        if has_all_rules and not options.partial:
            self._check_scoring(options.id, list(rules.values()), place)
        if is_sound:
            self._check_trial_keys(options, place)
            self._paths(written.get("workspace", {}), "path", (*place, "workspace"))
        given = self._paths(written, "inputFixture", place)
        fixtures = [*map(Fixture, given), *self._fixtures(written, place, rules if has_all_rules else None)]
        references = self._paths(written, "referenceFile", place)
        inputs = self._paths(written, "inputs", place) if "inputs" in written else given
        assets = Assets(self.setup.assets, self.setup.root)
        eval_ = Eval(
            options, tuple(rules.values()), suite, references, tuple(fixtures), inputs, assets, self.setup.dialects
        )
        app = self._app_options(written, place) or self._shared_app
        return replace(eval_, app=self._app(app, eval_)) if app else eval_

    def _app_options(self, owner: Json, place: Place) -> AppOptions | None:
        place = (*place, "app")
        if "app" not in owner or not self._is_sound(place):
            return None
        options = parse(AppOptions, owner["app"])
        for key, message in options.faults(self.setup.root):
            self._fault((*place, key), message)
        return options

    def _app(self, options: AppOptions, eval_: Eval) -> App:
        # A workspace gets its packages from its setup, without which its reference proves nothing.
        can_be_the_control = eval_.references and (options.project or not eval_.options.workspace)
        off_limits = (*self.setup.own_files, *eval_.references, *(fixture.path for fixture in eval_.fixtures))
        return App(options, self.setup.root, eval_.references[0] if can_be_the_control else None, off_limits)

    def _eval_rules(self, written: Json, place: Place) -> dict[str, Rule]:
        rules: dict[str, Rule] = {}
        # Only a suite from before this format may have been written with substrings in mind.
        shorthand_setup = replace(self.setup, suggest_source_match="schemaVersion" not in self.data)
        for list_key, rule_key in SHORTHANDS.items():
            for where, value in self._items(written, list_key, place):
                if rule := self._rule({rule_key: value}, where, shorthand_setup, on_source=self.match == "source"):
                    rules[rule.id] = rule
        for where, item in self._items(written, "rules", place):
            rule = self._rule(item, where, self.setup)
            if rule and rule.id in rules and not rule.terms.id:
                rule = replace(rule, id=f"{rule.id}#{int(where[-1]) + 1}")
            if rule and rule.id in rules:
                self._fault(where, f'duplicate rule id "{rule.id}". Rename or remove one.')
            elif rule:
                rules[rule.id] = rule
        return rules

    def _fixtures(self, written: Json, place: Place, rules: Mapping[str, Rule] | None) -> Iterator[Fixture]:
        """`rules` is None where some did not build, so that `breaks` cannot be checked."""
        for where, item in self._items(written, "fixtures", place):
            if not self._is_sound(where):
                continue
            fixture = parse(FixtureOptions, item) if isinstance(item, dict) else FixtureOptions(file=item)
            yield Fixture(self._path(fixture.file, where), fixture.breaks)
            for index, rule_id in enumerate(fixture.breaks):
                if rules is not None and rule_id not in rules:
                    remedy = did_you_mean(rule_id, rules) or f" Its rules are: {', '.join(rules)}."
                    self._fault((*where, "breaks", index), f'this eval has no rule "{rule_id}".{remedy}')

    def _check_scoring(self, eval_id: str, rules: list[Rule], place: Place) -> None:
        if not rules:
            self._fault(place, f'"{eval_id}" has no rule, so it would accept anything. Add at least one.')
        scored = [rule for rule in rules if not rule.is_gate]
        if not any(rule.max_points for rule in scored):
            for rule in scored:
                self._fault(
                    place, f'"{rule.id}" is scored, but this eval has no points to earn. Give some rule "points".'
                )

    def _check_trial_keys(self, options: EvalOptions, place: Place) -> None:
        toolsets = self.data.get("toolsets", {})
        if options.toolset and isinstance(toolsets, dict) and options.toolset not in toolsets:
            remedy = did_you_mean(options.toolset, toolsets) or ' Define it under the top-level "toolsets".'
            self._fault((*place, "toolset"), f'no toolset "{options.toolset}".{remedy}')
        inside = [options.workspace.subdir, *options.workspace.remove] if options.workspace else []
        for name in filter(None, [options.output, *inside]):
            if os.path.isabs(name) or ".." in Path(name).parts:
                self._fault(place, f'"{name}" leads out of the workspace. Write it relative to the workspace.')
