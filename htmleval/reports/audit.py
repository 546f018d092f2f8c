"""The audit's findings, as a table or as JSON lines."""

import json
from collections.abc import Iterator, Sequence
from typing import get_args

from htmleval.audit.findings import Audit, Finding, FindingKind, coverage, mutation_score
from htmleval.reports import Style
from htmleval.reports.escaping import one_line
from htmleval.reports.json_lines import line
from htmleval.reports.tables import percent, table
from htmleval.reports.text import paint
from htmleval.verdict import json_line

_KINDS = get_args(FindingKind)
_ADVISORY = ("unguarded", "survivor")  # they fail the command only below a minimum
_ADVISORY_SHOWN = 5


def json_lines(audits: Sequence[Audit]) -> Iterator[str]:
    for audit in audits:
        yield from (line(finding.to_dict()) for finding in audit.findings)
        counts = {"guarded": audit.guarded, "total": audit.total}
        counts |= {"killed": audit.killed, "mutants": audit.mutants}
        shares = {"coverage": coverage([audit]), "mutationScore": mutation_score([audit])}
        yield line(json_line("coverage", eval=audit.eval, **shares, **counts, notes=audit.notes))


def text_lines(audits: Sequence[Audit], style: Style) -> Iterator[str]:
    for audit in audits:
        if audit.findings or audit.notes:
            yield one_line(audit.eval)
            yield from _finding_lines(audit, style)
            yield from (f"  note: {one_line(note)}" for note in audit.notes)
            yield ""
    groups = [(audit.eval, [audit]) for audit in audits]
    if len(audits) > 1:
        groups.append(("all", list(audits)))
    rows = [_row(name, group) for name, group in groups]
    yield table(["eval", "holes", "brittle", "unguarded", "coverage", "survivors", "mutation score"], rows)
    if any(finding.variant and not finding.file for audit in audits for finding in audit.findings):
        yield "\n--save DIR writes a file that reproduces each finding."


def _row(name: str, audits: Sequence[Audit]) -> list[str]:
    holes, brittle, unguarded, survivors = (str(sum(audit.count(kind) for audit in audits)) for kind in _KINDS)
    return [name, holes, brittle, unguarded, percent(coverage(audits)), survivors, percent(mutation_score(audits))]


def _finding_lines(audit: Audit, style: Style) -> Iterator[str]:
    for kind in _KINDS:
        findings = [finding for finding in audit.findings if finding.kind == kind]
        is_brief = kind in _ADVISORY and not any(finding.file for finding in findings)
        shown = _a_few(findings) if is_brief else findings
        for finding in shown:
            yield f"  {paint(kind, 'skip' if kind in _ADVISORY else 'fail', style)}: {one_line(finding.message)}"
            if finding.rule:
                yield f"    add the rule: {one_line(json.dumps(finding.rule, ensure_ascii=False))}"
            if finding.file:
                yield f"    file: {one_line(str(finding.file))}"
        if len(shown) < len(findings):
            yield f"  and {len(findings) - len(shown)} more of that kind; --format json or --save lists them all"


def _a_few(findings: list[Finding]) -> list[Finding]:
    """The first few, and the first survivor of every operator, so that no sort of fault goes unmentioned."""
    operators = [finding.operator for finding in findings]
    firsts = {operators.index(operator) for operator in operators}
    return [finding for index, finding in enumerate(findings) if index < _ADVISORY_SHOWN or index in firsts]
