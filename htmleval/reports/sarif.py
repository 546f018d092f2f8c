"""SARIF 2.1.0: a result for each place where a rule fails."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from htmleval.reports import Style
from htmleval.reports.cases import Complaint, case_of
from htmleval.reports.escaping import one_line
from htmleval.reports.wording import shortened
from htmleval.verdict import Evidence, Json, Record
from htmleval.version import __version__

_LONGEST_DESCRIPTION = 1000  # GitHub's limit


def render(records: Iterable[Record], style: Style) -> Iterator[str]:
    indexes: dict[str, int] = {}
    rules: list[Json] = []
    results, all_ran = [], True
    for case in (case_of(record, style) for record in records):
        all_ran &= case.status not in ("error", "pending")
        for complaint in case.complaints:
            rule_id = one_line(complaint.rule)
            if rule_id not in indexes:
                indexes[rule_id] = len(rules)
                rules.append(_rule(rule_id, complaint))
            results.append(
                {
                    "ruleId": rule_id,
                    "ruleIndex": indexes[rule_id],
                    "level": "warning" if case.status == "pass" else "error",
                    "message": {"text": _plain(complaint.message)},
                    "locations": [{"physicalLocation": _location(complaint.place)}],
                    "properties": {"eval": one_line(case.group), "status": complaint.status},
                }
            )
    run = {
        "tool": {"driver": {"name": "htmleval", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": all_ran}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    yield json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(rule_id: str, complaint: Complaint) -> Json:
    """GitHub requires all three texts. They are about the rule, so none quotes a candidate."""
    description = complaint.description or f"The suite's rule {rule_id} must hold."
    texts = {"shortDescription": complaint.description or rule_id, "fullDescription": description}
    return {
        "id": rule_id,
        **{name: {"text": shortened(_plain(text), _LONGEST_DESCRIPTION)} for name, text in texts.items()},
        "help": {"text": _plain(complaint.hint or description)},
    }


def _plain(message: str) -> str:
    """In a SARIF message `[a](b)` is a link and `{0}` a placeholder."""
    return re.sub(r"\{\d+\}", r"{\g<0>}", one_line(message).replace("](", "] ("))


def _location(place: Evidence) -> Json:
    uri = ("file://" if os.path.isabs(place.file) else "") + quote(os.fsencode(place.file))
    region: Json = {"startLine": place.line or 1, "startColumn": place.column or 1}
    if place.excerpt:
        region["snippet"] = {"text": one_line(place.excerpt)}
    return {"artifactLocation": {"uri": uri}, "region": region}
