"""A loaded suite: its full definition for the package's own use, and the public face over it."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from htmleval.artifact import Artifact, Shape, from_path, from_text
from htmleval.artifact.decoding import read_text
from htmleval.artifact.folder import file_digest
from htmleval.artifact.reply import fenced
from htmleval.engines.settings import Judge, Settings, choose_judge
from htmleval.errors import CandidateError, UsageError, did_you_mean
from htmleval.grading import Eval, grade
from htmleval.lazy import cached_property
from htmleval.rules import Rule, Setup, Spec
from htmleval.suite.building import FileCheck
from htmleval.suite.redaction import redact
from htmleval.verdict import Verdict

StrPath = str | os.PathLike[str]
UNCHANGED = "x-htmleval-unchanged"  # in a trial's self-check: the digests of the files that the agent was given


def input_text(path: Path) -> str | None:
    try:
        return read_text(path)
    except CandidateError:
        return None  # an image or a folder


@dataclass(frozen=True)
class Definition:
    path: Path
    data: Spec
    setup: Setup
    match: str
    identity: Mapping[str, str]
    evals: Mapping[str, Eval]
    library: Mapping[str, Rule]
    source_checks: tuple[FileCheck, ...]
    warnings: tuple[str, ...]
    examples: tuple[Path, ...]  # references and fixtures, which redaction does not forget
    is_redacted: bool = False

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
        chosen = [entry for entry in named if not tags or set(tags) & set(entry.tags)]
        if not chosen:
            known = ", ".join(sorted({tag for entry in named for tag in entry.tags})) or "none"
            raise UsageError(f"nothing to grade: no eval has the tag {' or '.join(tags)}. The tags are: {known}.")
        return chosen

    def prompt(self, entry: Eval) -> str:
        """The prompt, followed by each input that is text, in a fence."""
        parts = [entry.prompt]
        for path in entry.inputs:
            if (text := input_text(path)) is not None:
                parts.append(f"{path.name}:\n\n{fenced(text.rstrip(), path.suffix[1:])}")
        return "\n\n".join(parts)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with whatever decides a verdict: the suite, the files that its rules read, and the matching."""
        parts = [self.identity["sha256"], self.match, *sorted(self.setup.files.values())]
        return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()

    @property
    def all_files(self) -> list[Path]:
        """Everything that the suite names."""
        named = [(*e.references, *e.inputs, *(fixture.path for fixture in e.fixtures)) for e in self.evals.values()]
        checked = [check.path for check in self.source_checks]
        return [self.path, *self.setup.files, *checked, *(path for paths in named for path in paths)]

    @property
    def checklist_path(self) -> Path:
        name: str = self.data.get("checklist", "checklist.md")
        return next(filter(os.path.exists, (self.path.parent / name, self.setup.root / name)), self.path.parent / name)

    def read(self, shape: Shape, path: Path, name: str | None = None) -> Artifact:
        """A candidate, without the suite's own files: they would satisfy its rules, and evidence would quote them."""
        real = Path(os.path.realpath(path))
        own = [os.path.realpath(file) for file in self.setup.own_files]
        if self.is_redacted and str(real) in own:
            raise CandidateError(f"{path}: this file is part of the suite. Name your answer instead.")
        holds_suite = Path(own[0]).parent.is_relative_to(real)
        if holds_suite:
            beside = [self.checklist_path, self.path.with_name("prompts.schema.json"), *self.examples]
            own += [found for file in beside if not real.is_relative_to(found := os.path.realpath(file))]
        artifact = from_path(path, shape, name, own if holds_suite or self.is_redacted else ())
        if holds_suite:
            artifact = replace(artifact, notes=("the suite's own files, references and fixtures were not graded",))
        if artifact.is_folder and (given := self.data.get(UNCHANGED)):
            now = {file: file_digest(path / file) for file in artifact.files}
            return artifact.changes([file for file in now.keys() | given.keys() if now.get(file) != given.get(file)])
        return artifact

    def label(self, path: Path) -> str:
        """A file's name as the suite writes it."""
        return Path(os.path.relpath(path, self.setup.root)).as_posix()


class Suite:
    """A suite from `load_suite`. It is safe to share between threads, prints nothing and never exits."""

    def __init__(self, definition: Definition) -> None:
        self._definition = definition

    def __repr__(self) -> str:
        return f"<Suite {self.name} at {self.path}>"

    @property
    def name(self) -> str:
        return self._definition.identity["name"]

    @property
    def path(self) -> Path:
        return self._definition.path

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._definition.warnings

    def eval_ids(self, tags: Sequence[str] = ()) -> list[str]:
        """The ids of all evals, or of those that have any of the tags."""
        return [entry.id for entry in self._definition.choose(tags=[tags] if isinstance(tags, str) else tags)]

    def prompt(self, eval_id: str) -> str:
        """What to send to a model: the eval's prompt and its input files."""
        return self._definition.prompt(self._definition.eval(eval_id))

    def redacted(self) -> "Suite":
        """The suite for an agent's own use, without its secret rules. Verdicts that lack one are `partial`."""
        return Suite(redact(self._definition))

    def grade(
        self, eval_id: str, path: StrPath, *, judge: Judge | None = None, reviews: StrPath | None = None
    ) -> Verdict:
        """Grade a file or a folder. Raises UsageError for an unknown eval and CandidateError for an unreadable file.

        `judge` defaults to the one that HTMLEVAL_JUDGE_* names, if any. `reviews` is a review file.
        """
        entry = self._definition.eval(eval_id)
        return grade(entry, self._definition.read(entry.shape, Path(path)), _settings(entry, judge, reviews))

    def grade_text(
        self,
        eval_id: str,
        text: str,
        filename: str | None = None,
        *,
        judge: Judge | None = None,
        reviews: StrPath | None = None,
    ) -> Verdict:
        """Grade a reply or a page. The ending of `filename` decides how it is read; without one the content does."""
        entry = self._definition.eval(eval_id)
        artifact = from_text(text, entry.shape, filename or "<text>", filename)
        return grade(entry, artifact, _settings(entry, judge, reviews))


def _settings(entry: Eval, judge: Judge | None, reviews: StrPath | None) -> Settings:
    if not entry.uses("rating"):
        return Settings()
    from htmleval.engines.reviews import Reviews

    return Settings(judge=judge or choose_judge(), reviews=Reviews(Path(reviews)) if reviews else None)
