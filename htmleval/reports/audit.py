"""The audit's findings, as a table or as JSON lines."""

import json
from collections.abc import Iterator, Sequence

from htmleval.proof.audit import Audit, coverage
from htmleval.reports import Style
from htmleval.reports.escaping import one_line
from htmleval.reports.json_lines import line
from htmleval.reports.tables import percent, table
from htmleval.reports.text import paint
from htmleval.verdict import json_line

_KINDS = ("hole", "brittle", "unguarded")
_UNGUARDED_SHOWN = 5


def json_lines(audits: Sequence[Audit]) -> Iterator[str]:
    for audit in audits:
        yield from (line(finding.to_dict()) for finding in audit.findings)
        counts = {"guarded": audit.guarded, "total": audit.total}
        yield line(json_line("coverage", eval=audit.eval, coverage=coverage([audit]), **counts, notes=audit.notes))


def text_lines(audits: Sequence[Audit], style: Style) -> Iterator[str]:
    for audit in audits:
        if audit.findings or audit.notes:
            yield one_line(audit.eval)
            yield from _finding_lines(audit, style)
            yield from (f"  note: {one_line(note)}" for note in audit.notes)
            yield ""
    groups = [(audit.eval, [audit]) for audit in audits] + [("all", list(audits))] * (len(audits) > 1)
    rows = [
        [name, *(str(sum(audit.count(kind) for audit in group)) for kind in _KINDS), percent(coverage(group))]
        for name, group in groups
    ]
    yield table(["eval", "holes", "brittle", "unguarded", "coverage"], rows)
    if any(finding.variant and not finding.file for audit in audits for finding in audit.findings):
        yield "\n--save DIR writes a file that reproduces each finding."


def _finding_lines(audit: Audit, style: Style) -> Iterator[str]:
    for kind in _KINDS:
        findings = [finding for finding in audit.findings if finding.kind == kind]
        shown = findings[:_UNGUARDED_SHOWN] if kind == "unguarded" and not any(f.file for f in findings) else findings
        for finding in shown:
            yield f"  {paint(kind, 'skip' if kind == 'unguarded' else 'fail', style)}: {one_line(finding.message)}"
            if finding.rule:
                yield f"    add the rule: {one_line(json.dumps(finding.rule, ensure_ascii=False))}"
            if finding.file:
                yield f"    file: {one_line(str(finding.file))}"
        if len(shown) < len(findings):
            yield f"  and {len(findings) - len(shown)} more unguarded; --format json or --save lists them all"
