"""JUnit XML: a test suite an eval, a test case a candidate."""

from collections.abc import Iterable, Iterator, Sequence

from lxml import etree

from htmleval.reports import Style
from htmleval.reports.cases import Case, case_of
from htmleval.reports.escaping import one_line
from htmleval.verdict import Record

# A pending verdict is an error, not a skip, because CI shows a skip as green.
_ELEMENTS = {"fail": "failure", "error": "error", "pending": "error", "skip": "skipped"}


def render(records: Iterable[Record], style: Style) -> Iterator[str]:
    groups: dict[str, list[Case]] = {}
    for record in records:
        case = case_of(record, style)
        groups.setdefault(case.group, []).append(case)
    totals = _counts([case for cases in groups.values() for case in cases])
    del totals["skipped"]  # Jenkins's schema has it on a suite only
    root = etree.Element("testsuites", name="htmleval", attrib=totals)
    for name, cases in groups.items():
        suite = etree.SubElement(root, "testsuite", name=one_line(name), attrib=_counts(cases))
        for case in cases:
            test = etree.SubElement(suite, "testcase", classname=one_line(name), name=one_line(case.name))
            if tag := _ELEMENTS.get(case.status):
                etree.SubElement(test, tag, message=one_line(case.summary or case.name)).text = case.details
    yield '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode", pretty_print=True)


def _counts(cases: Sequence[Case]) -> dict[str, str]:
    tags = [_ELEMENTS.get(case.status) for case in cases]
    counted = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    return {"tests": str(len(cases)), **{name: str(tags.count(tag)) for name, tag in counted.items()}}
