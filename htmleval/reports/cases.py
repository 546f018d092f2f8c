"""Any record as one test case, which is how the CI formats see them all."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from htmleval.reports import Style
from htmleval.reports.escaping import many_lines
from htmleval.reports.text import record_lines
from htmleval.verdict import Evidence, Expectation, Problem, Record, RuleResult, Skip, SourceCheck, Verdict

# What htmleval itself asks for, beside the suite's rules.
_OWN_RULES = {
    "fixture": "A fixture is a wrong answer, so the suite must reject it.",
    "skip": "Under --strict, every eval needs a reference that gets a verdict.",
    "unreadable": "A candidate must be a file or a folder that can be read.",
}


class Complaint(NamedTuple):
    rule: str
    status: str
    message: str
    place: Evidence  # its file is relative to the working folder
    description: str | None = None  # of the rule, as is the hint
    hint: str | None = None


class Case(NamedTuple):
    group: str
    name: str
    status: str  # a verdict's status, or "skip"
    complaints: list[Complaint]
    details: str

    @property
    def summary(self) -> str:
        return "; ".join(dict.fromkeys(complaint.message for complaint in self.complaints))


def case_of(record: Record, style: Style) -> Case:
    details = "\n".join(record_lines(record, Style()))

    def whole_file(rule: str, status: str, message: str, file: str) -> list[Complaint]:
        return [Complaint(rule, status, message, Evidence(_join(style.base, file), None, None, ""), _OWN_RULES[rule])]

    match record:
        case Verdict():
            complaints = list(_complaints(record.rules, record.candidate, style))
            return Case(record.eval, record.candidate, record.status, complaints, details)
        case Expectation(verdict, expected, status, reason):
            if expected == "pass":
                return case_of(verdict, style)
            complaints = whole_file("fixture", status, reason, verdict.candidate) if status != "pass" else []
            return Case(verdict.eval, verdict.candidate, status, complaints, details)
        case Skip(eval_id, reason, status):
            complaints = whole_file("skip", status, reason, style.suite_file) if status != "pass" else []
            return Case(eval_id, reason, "skip" if status == "pass" else status, complaints, details)
        case SourceCheck(file, result):
            return Case(result.id, file, result.status, list(_complaints((result,), file, style)), details)
        case Problem(candidate, message, eval_id):
            complaints = whole_file("unreadable", "error", message, candidate)
            return Case(eval_id or "htmleval", candidate, "error", complaints, many_lines(message))


def _complaints(rules: tuple[RuleResult, ...], candidate: str, style: Style) -> Iterator[Complaint]:
    for rule in rules:
        if rule.status == "pass":
            continue
        message = rule.message + (f" (hint: {rule.hint})" if rule.hint else "")
        for place in rule.evidence or [Evidence(candidate, None, None, "")]:
            inside = place.file if place.file != candidate and place.line else ""  # a file of a folder
            file = _join(style.base, candidate, inside)
            moved = Evidence(file, place.line, place.column, place.excerpt)
            yield Complaint(rule.id, rule.status, message, moved, rule.description, rule.hint)


def _join(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(*parts))
