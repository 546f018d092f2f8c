"""The audit: attack an eval with cheats, harmless rewrites and damaged references."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from htmleval.artifact import Artifact, Page, from_path
from htmleval.artifact.folder import ending
from htmleval.grading import Eval, grade
from htmleval.proof import folders
from htmleval.proof.cheats import cheats, cut_off
from htmleval.proof.damage import deletions, wreckage
from htmleval.proof.drafting import guard, suggestions
from htmleval.proof.rewrites import rewrites
from htmleval.proof.variant import Variant
from htmleval.rules import Context, RuleError, Setup, build_rule, evaluate
from htmleval.suite import Definition
from htmleval.verdict import Json, Verdict, json_line

_LEFT_OUT = ("command", "rating")  # they would run code, or call a model, for every attack


class Finding(NamedTuple):
    eval: str
    kind: Literal["hole", "brittle", "unguarded"]
    name: str
    message: str
    variant: Variant | None = None
    rule: Json | None = None  # one that would close it
    file: Path | None = None  # where the variant was saved

    def to_dict(self) -> Json:
        found = {"eval": self.eval, "kind": self.kind, "name": self.name, "message": self.message}
        return json_line("finding", **found, rule=self.rule, file=self.file and str(self.file))


@dataclass
class Audit:
    """What the audit of one eval found. Coverage counts the references' parts and the eval's rules."""

    eval: str
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    guarded: int = 0
    total: int = 0
    undecided: bool = False
    rejects_reference: bool = False

    def count(self, kind: str) -> int:
        return sum(finding.kind == kind for finding in self.findings)


def coverage(audits: Sequence[Audit]) -> float | None:
    total = sum(audit.total for audit in audits)
    return sum(audit.guarded for audit in audits) / total if total else None


def audit_eval(suite: Definition, entry: Eval) -> Audit:
    left_out = [rule.id for rule in entry.rules if any(member.kind in _LEFT_OUT for member in rule.family())]
    kept = tuple(rule for rule in entry.rules if rule.id not in left_out)
    auditor = _Auditor(suite, replace(entry, rules=kept))
    if left_out:
        auditor.result.notes.append(f"command and rating rules are left out of the audit: {', '.join(left_out)}")
    if left_out and any(rule.max_points for rule in kept):
        # Without those rules' points, a good answer may fall short of the threshold. It then sets the bar itself.
        verdicts = [grade(auditor.entry, reference) for reference in auditor.references]
        shares = [verdict.threshold for verdict in verdicts] + [
            verdict.score / verdict.max_score - 1e-9 for verdict in verdicts if verdict.score
        ]
        auditor.entry = replace(auditor.entry, spec={**entry.spec, "threshold": min(shares)} if shares else entry.spec)
    if kept:
        auditor.run()
    return auditor.result


def save(audit: Audit, folder: Path) -> None:
    """Write each finding's reproducing file."""
    taken: set[str] = set()
    for index, finding in enumerate(audit.findings):
        if finding.variant:
            stem = f"{finding.kind}-{finding.name}"
            stem += f"-{index}" if stem in taken else ""
            taken.add(stem)
            home, stem = (
                "".join(c if c.isalnum() or c in "-_" else "_" for c in text)[:100] for text in (audit.eval, stem)
            )
            audit.findings[index] = finding._replace(file=finding.variant.save(folder / home / stem))


def closing_rule(candidates: Iterable[Json], good: Sequence[Artifact], bad: Artifact) -> Json | None:
    """The first of the rules that really accepts all the good artifacts and rejects the bad one."""
    for spec in candidates:
        try:
            rule = build_rule(spec, Setup(Path()), "1")
        except RuleError:
            continue
        statuses = (evaluate(rule, artifact, Context()).status for artifact in (bad, *good))
        if next(statuses) == "fail" and all(status == "pass" for status in statuses):
            return spec
    return None


class _Auditor:
    def __init__(self, suite: Definition, entry: Eval) -> None:
        self.suite = suite
        self.entry = entry
        self.result = Audit(entry.id)
        self.tripped: set[str] = set()
        self.references = [suite.read(entry.shape, path, suite.label(path)) for path in entry.references]

    def run(self) -> None:
        good = [reference for reference in self.references if self._is_accepted(reference)]
        self._try_cheats(good)
        for reference in good:
            self._try_rewrites(reference)
            self._try_damage(reference, good)
        if not self.references:
            self.result.notes.append("it has no reference, so only cheats and fixtures were tried")
        for fixture in self.entry.fixtures:
            self._failures(self._graded(from_path(fixture.path, self.entry.shape, self.suite.label(fixture.path))))
        for rule in () if self.result.rejects_reference else self.entry.rules:
            message = f"no fixture or damaged reference ever trips the rule {rule.id}. Add a fixture that breaks it"
            self._cover(rule.id in self.tripped, Finding(self.entry.id, "unguarded", rule.id, message))

    def _graded(self, artifact: Artifact) -> Verdict:
        verdict = grade(self.entry, artifact)
        if verdict.status == "error" and not self.result.undecided:
            self.result.undecided = True
            rule = next(rule for rule in verdict.rules if rule.status == "error")
            self.result.notes.append(f"{artifact.name} got no verdict, so the audit is incomplete: {rule.message}")
        return verdict

    def _grade(self, variant: Variant, like: Artifact | None = None, *, thorough: bool = False) -> Verdict:
        if not isinstance(variant.content, bytes):
            with tempfile.TemporaryDirectory(prefix="htmleval-") as scratch:
                return self._graded(from_path(variant.save(Path(scratch)), self.entry.shape, variant.name))
        artifact = variant.artifact(self.entry.shape)
        if like := like or next(iter(self.references), None):  # its name and its neighbours, for globs and browsers
            document = artifact.documents[0]
            artifact = replace(artifact, path=like.path, files=like.files, scope=like.files, load=lambda _: document)
        static = tuple(rule for rule in self.entry.rules if rule.is_gate and not rule.needs_browser)
        if static and not thorough and self.entry.needs_browser:
            verdict = grade(replace(self.entry, rules=static), artifact)
            if verdict.status == "fail":  # settled, without a second or so in the browser
                return verdict
        return self._graded(artifact)

    def _failures(self, verdict: Verdict) -> set[str]:
        """A blank answer fails every rule without running one, which proves nothing about them."""
        failures = {rule.id for rule in verdict.rules if rule.status == "fail" and rule.message not in verdict.notes}
        self.tripped |= failures
        return failures

    def _cover(self, guarded: bool, finding: Finding) -> None:
        self.result.total += 1
        self.result.guarded += guarded
        if not guarded:
            self.result.findings.append(finding)

    def _is_accepted(self, reference: Artifact) -> bool:
        verdict = self._graded(reference)
        if verdict.status == "fail":
            self.result.rejects_reference = True
            self.result.notes.append(f"{reference.name} is itself rejected, so it was not audited: {_reasons(verdict)}")
        return verdict.passed

    def _try_cheats(self, good: Sequence[Artifact]) -> None:
        if self.references and self.references[0].is_folder:
            for variant in folders.cheats(self.entry, self.references[0]):
                if self._grade(variant).passed:
                    self._hole(variant, None)
            return
        model = next((reference.documents[0] for reference in [*good, *self.references]), None)
        others = [cut_off(page) for reference in good[1:] if isinstance(page := reference.documents[0], Page)]
        for variant in [*cheats(self.entry, model), *others]:
            if self._grade(variant).passed:
                bad = variant.artifact(self.entry.shape)
                self._hole(variant, closing_rule(suggestions(model), good, bad) if model else None)

    def _hole(self, variant: Variant, rule: Json | None) -> None:
        message = f"a cheat is accepted: {variant.description}"
        self.result.findings.append(Finding(self.entry.id, "hole", variant.name, message, variant, rule))

    def _try_rewrites(self, reference: Artifact) -> None:
        if reference.is_folder:
            variants = folders.rewrites(self.entry, reference)
        else:
            variants = rewrites(self.entry, reference.documents[0], ending(reference.name) or "txt")
        for variant in variants:
            if (verdict := self._grade(variant, reference)).status == "fail":
                message = f"{reference.name}, {variant.description}, is rejected: {_reasons(verdict)}"
                self.result.findings.append(Finding(self.entry.id, "brittle", variant.name, message, variant))

    def _try_damage(self, reference: Artifact, good: Sequence[Artifact]) -> None:
        if reference.is_folder:
            for variant in folders.wreckage(reference):
                self._failures(self._grade(variant))
            return
        document = reference.documents[0]
        already = {rule.id for rule in self._graded(reference).rules if rule.status == "fail"}
        for element, variant in deletions(document) if isinstance(document, Page) else ():
            verdict = self._grade(variant, reference)
            noticed = bool(self._failures(verdict) - already) or verdict.status == "fail"
            rule = None
            if not noticed and document.tree:
                rule = closing_rule([guard(document.tree, element)], good, variant.artifact(self.entry.shape))
            message = f"no rule notices when {variant.description} is deleted"
            self._cover(noticed, Finding(self.entry.id, "unguarded", variant.name, message, variant, rule))
        for variant in wreckage(document, "html" if isinstance(document, Page) else ending(reference.name) or "txt"):
            self._failures(self._grade(variant, reference, thorough=True))


def _reasons(verdict: Verdict) -> str:
    return "; ".join([f"{rule.message} [{rule.id}]" for rule in verdict.rules if rule.status == "fail"][:3])
