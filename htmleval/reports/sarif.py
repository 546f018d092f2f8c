"""SARIF 2.1.0: a result for each place where a rule fails."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from htmleval.reports import Style
from htmleval.reports.cases import case_of
from htmleval.reports.escaping import one_line
from htmleval.verdict import Evidence, Json, Record
from htmleval.version import __version__


def render(records: Iterable[Record], style: Style) -> Iterator[str]:
    rules: dict[str, int] = {}
    results, all_ran = [], True
    for case in (case_of(record, style) for record in records):
        all_ran &= case.status not in ("error", "pending")
        for complaint in case.complaints:
            rule_id = one_line(complaint.rule)
            results.append(
                {
                    "ruleId": rule_id,
                    "ruleIndex": rules.setdefault(rule_id, len(rules)),
                    "level": "warning" if case.status == "pass" else "error",
                    "message": {"text": _plain(complaint.message)},
                    "locations": [{"physicalLocation": _location(complaint.place)}],
                    "properties": {"eval": one_line(case.group), "status": complaint.status},
                }
            )
    run = {
        "tool": {"driver": {"name": "htmleval", "version": __version__, "rules": [{"id": rule} for rule in rules]}},
        "invocations": [{"executionSuccessful": all_ran}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    yield json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _plain(message: str) -> str:
    """In a SARIF message `[a](b)` is a link and `{0}` a placeholder."""
    return re.sub(r"\{\d+\}", r"{\g<0>}", one_line(message).replace("](", "] ("))


def _location(place: Evidence) -> Json:
    uri = ("file://" if os.path.isabs(place.file) else "") + quote(os.fsencode(place.file))
    region: Json = {"startLine": place.line or 1, "startColumn": place.column or 1}
    if place.excerpt:
        region["snippet"] = {"text": one_line(place.excerpt)}
    return {"artifactLocation": {"uri": uri}, "region": region}
