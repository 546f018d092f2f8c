"""A loaded suite, in full, for the package's own use."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from htmleval.artifact import Artifact, Shape, from_path
from htmleval.artifact.baseline import Baseline, work_since
from htmleval.artifact.decoding import read_text
from htmleval.errors import CandidateError, UsageError, did_you_mean
from htmleval.grading.eval import Eval
from htmleval.rules import Need, Rule, Setup
from htmleval.suite.building import FileCheck
from htmleval.suite.options import SuiteOptions

BASELINE = "x-htmleval-baseline"  # in a trial's self-check: the workspace as the agent was given it


def input_text(path: Path) -> str | None:
    try:
        return read_text(path)
    except CandidateError:
        return None  # an image or a folder


@dataclass(frozen=True, eq=False, repr=False)
class Definition:
    path: Path
    options: SuiteOptions
    setup: Setup
    match: str
    identity: Mapping[str, str]
    evals: Mapping[str, Eval]
    library: Mapping[str, Rule]
    source_checks: tuple[FileCheck, ...]
    warnings: tuple[str, ...]
    examples: tuple[Path, ...]  # references and fixtures, which redaction does not forget
    is_redacted: bool = False
    lacks_browser: bool = False  # its evals' browser rules were left out
    baseline: Baseline | None = None  # see BASELINE
    copies: tuple[Path, ...] = ()  # of its files or of the whole project, which are no part of a folder that holds them

    def eval(self, eval_id: str) -> Eval:
        if eval_id not in self.evals:
            raise UsageError(
                f'unknown eval "{eval_id}" in {self.path}.{did_you_mean(eval_id, self.evals)} '
                f"Its evals are: {', '.join(self.evals)}."
            )
        return self.evals[eval_id]

    def choose(self, ids: Sequence[str] = (), tags: Sequence[str] = ()) -> list[Eval]:
        """The named evals, or all, that have any of the tags. Choosing none is an error, never a success."""
        named = [self.eval(eval_id) for eval_id in dict.fromkeys(ids)] or list(self.evals.values())
        chosen = [eval_ for eval_ in named if not tags or set(tags) & set(eval_.tags)]
        if not chosen:
            known = ", ".join(sorted({tag for eval_ in named for tag in eval_.tags})) or "none"
            raise UsageError(f"nothing to grade: no eval has the tag {' or '.join(tags)}. The tags are: {known}.")
        return chosen

    def prompt(self, eval_: Eval) -> str:
        """The prompt, followed by each input that is text, in a fence."""
        from htmleval.artifact.reply.fences import fenced

        parts = [eval_.prompt]
        for path in eval_.inputs:
            if (text := input_text(path)) is not None:
                parts.append(f"{path.name}:\n\n{fenced(text.rstrip(), path.suffix[1:])}")
        return "\n\n".join(parts)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with whatever decides a verdict: the suite, the files that its rules read, and the matching."""
        parts = [self.identity["sha256"], self.match, *sorted(self.setup.files.values())]
        parts += sorted(hashlib.sha256(picture).hexdigest() for picture in self.setup.pictures.values())
        return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()

    @property
    def has_browser_rules(self) -> bool:
        rules = [*self.library.values(), *(rule for eval_ in self.evals.values() for rule in eval_.rules)]
        return any(Need.BROWSER in rule.needs for rule in rules)

    @property
    def browser_mode(self) -> str:
        """The mode that gives another process the same rules, whatever its machine has."""
        return "off" if self.lacks_browser else "required"

    @property
    def all_files(self) -> list[Path]:
        """Everything that the suite names."""
        named = [(*e.references, *e.inputs, *(fixture.path for fixture in e.fixtures)) for e in self.evals.values()]
        read = [*self.setup.files, *self.setup.pictures]
        checked = [check.path for check in self.source_checks]
        return [self.path, *read, *checked, *(path for paths in named for path in paths)]

    @property
    def checklist_path(self) -> Path:
        name = self.options.checklist
        return next(filter(os.path.exists, (self.path.parent / name, self.setup.root / name)), self.path.parent / name)

    @property
    def hidden_files(self) -> list[Path]:
        """What is left out of a folder that holds the suite."""
        return [*self.setup.own_files, self.checklist_path, self.path.with_name("prompts.schema.json"), *self.examples]

    def read(self, shape: Shape, path: Path, name: str | None = None) -> Artifact:
        """A candidate, without the suite's own files: they would satisfy its rules, and evidence would quote them."""
        real = Path(os.path.realpath(path))
        own = [os.path.realpath(file) for file in self.setup.own_files]
        if self.is_redacted and str(real) in own:
            raise CandidateError(f"{path}: this file is part of the suite. Name your answer instead.")
        if not real.is_dir():  # it may link a stylesheet that a rule names as the design system's
            artifact = from_path(path, shape, name, self._read_by_rules)
            is_alone = self.match == "source"  # as for a substring grader
            return artifact.narrowed([n for n in artifact.scope if n not in artifact.linked]) if is_alone else artifact
        holds_suite = Path(own[0]).parent.is_relative_to(real)
        others = [*(self.hidden_files if holds_suite else ()), *self.copies]
        left_out = [found for file in others if not real.is_relative_to(found := os.path.realpath(file))]
        artifact = from_path(path, shape, name, [*(own if self.is_redacted else ()), *left_out])
        if holds_suite:
            artifact = replace(
                artifact, notes=(*artifact.notes, "the suite's own files, references and fixtures were not graded")
            )
        return work_since(self.baseline, artifact) if self.baseline else artifact

    @cached_property
    def _read_by_rules(self) -> set[str]:
        return set(map(os.path.realpath, self.setup.files))

    def label(self, path: Path) -> str:
        """A file's name as the suite writes it."""
        return Path(os.path.relpath(path, self.setup.root)).as_posix()
