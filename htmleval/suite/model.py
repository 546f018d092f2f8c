"""A loaded suite: its full definition for the package's own use, and the public face over it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from htmleval.artifact import from_path, from_text
from htmleval.errors import UsageError, did_you_mean
from htmleval.grading import Eval, grade
from htmleval.rules import Rule, Setup, Spec
from htmleval.suite.building import FileCheck
from htmleval.verdict import Verdict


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

    def grade(self, eval_id: str, path: str | os.PathLike[str]) -> Verdict:
        """Grade a file. Raises UsageError for an unknown eval and CandidateError for an unreadable file."""
        entry = self._definition.eval(eval_id)
        return grade(entry, from_path(Path(path), entry.shape))

    def grade_text(self, eval_id: str, text: str, filename: str | None = None) -> Verdict:
        """Grade a reply or a page. The ending of `filename` decides how it is read; without one the content does."""
        entry = self._definition.eval(eval_id)
        return grade(entry, from_text(text, entry.shape, filename or "<text>", filename))
