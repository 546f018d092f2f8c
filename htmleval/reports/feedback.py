"""A verdict in few words, for an agent or a harness."""

from dataclasses import replace

from htmleval.reports import Style
from htmleval.reports.escaping import one_line
from htmleval.reports.text import other_notes, rule_lines, verdict_header, with_errors_merged
from htmleval.system.keys import mask
from htmleval.verdict import Verdict

_PLACES_A_RULE = 3
_LAST_LINE_LENGTH = 80  # room for the line that counts the rest


def feedback(verdict: Verdict, *, max_length: int = 8000) -> str:
    """The status, then each rule that does not hold: its id, the place, the cause and the hint."""
    shown = [verdict_header(verdict, Style())]
    if verdict._is_scored:
        shown.append(f"  score: {verdict.score:g} of {verdict.max_score:g}, {verdict.threshold:.0%} to pass")
    shown += [f"  note: {one_line(note)[:300]}" for note in other_notes(verdict)[:5]]
    failures = [rule for rule in with_errors_merged(verdict.rules) if rule.status != "pass" and not verdict._rejection]
    for count, rule in enumerate(failures):
        brief = replace(
            rule, evidence=rule.evidence[:_PLACES_A_RULE], _headline=(rule._headline or rule.message)[:600], unlisted=0
        )
        failure = "\n".join(rule_lines(brief, always_id=True))[: max_length // 3]
        if len("\n".join([*shown, failure])) + _LAST_LINE_LENGTH > max_length:
            shown.append(f"  and {len(failures) - count} more; fix these and grade again")
            break
        shown.append(failure)
    return mask("\n".join(shown))[:max_length]
