"""A trial's own folder among the results."""

import re
from pathlib import Path
from typing import NamedTuple

from htmleval.grading.eval import Eval
from htmleval.suite import Definition
from htmleval.system.temporary import remove_folder


class TrialFolder(NamedTuple):
    results: Path
    name: str  # its path in the results folder

    @classmethod
    def of(cls, results: Path, suite: Definition, eval_: Eval, number: int) -> TrialFolder:
        is_safe_name = re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,80}", eval_.id)
        slug = eval_.id if is_safe_name else f"eval.{list(suite.evals).index(eval_.id) + 1}"
        return cls(results, f"trials/{slug}/{number}")

    @property
    def path(self) -> Path:
        return self.results / self.name

    def start_anew(self) -> None:
        """Without what an interrupted or errored try left."""
        remove_folder(self.path)
        self.path.mkdir(parents=True)

    def write(self, name: str, text: str) -> str:
        """Gives the file's path in the results folder."""
        (self.path / name).write_bytes(text.encode(errors="replace"))
        return f"{self.name}/{name}"
