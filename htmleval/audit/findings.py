"""What an audit found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from htmleval.audit.variant import Variant
from htmleval.verdict import Json, json_line

FindingKind = Literal["hole", "brittle", "unguarded", "survivor"]


class Finding(NamedTuple):
    eval: str
    kind: FindingKind
    name: str
    message: str
    variant: Variant | None = None
    rule: Json | None = None  # one that would close it
    file: Path | None = None  # where the variant was saved
    operator: str | None = None  # of a survivor

    def to_dict(self) -> Json:
        found = {"eval": self.eval, "kind": self.kind, "name": self.name, "message": self.message}
        return json_line("finding", **found, rule=self.rule, file=self.file and str(self.file))


@dataclass
class Audit:
    """Of one eval. Coverage counts the references' parts and the eval's rules."""

    eval: str
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    guarded: int = 0
    total: int = 0
    killed: int = 0
    mutants: int = 0  # those that were killed or survived
    undecided: bool = False
    rejects_reference: bool = False

    def count(self, kind: str) -> int:
        return sum(finding.kind == kind for finding in self.findings)


def coverage(audits: Sequence[Audit]) -> float | None:
    total = sum(audit.total for audit in audits)
    return sum(audit.guarded for audit in audits) / total if total else None


def mutation_score(audits: Sequence[Audit]) -> float | None:
    mutants = sum(audit.mutants for audit in audits)
    return sum(audit.killed for audit in audits) / mutants if mutants else None


def save(audit: Audit, folder: Path) -> None:
    """Write each finding's reproducing file."""
    taken: set[str] = set()
    for index, finding in enumerate(audit.findings):
        if finding.variant:
            stem = f"{finding.kind}-{finding.name}"
            stem += f"-{index}" if stem in taken else ""
            taken.add(stem)
            file = finding.variant.save(folder / _file_name(audit.eval) / _file_name(stem))
            audit.findings[index] = finding._replace(file=file)


def _file_name(text: str) -> str:
    return "".join(character if character.isalnum() or character in "-_" else "_" for character in text)[:100]
