"""A verdict in few words, for an agent or a harness."""

from dataclasses import replace

from htmleval.reports import Style
from htmleval.reports.escaping import one_line
from htmleval.reports.text import header, rule_lines
from htmleval.verdict import Verdict

_PLACES_A_RULE = 3


def feedback(verdict: Verdict, *, max_length: int = 8000) -> str:
    """The status, then each rule that does not hold: its id, the place, the cause and the hint."""
    shown = [header(verdict.status, verdict.eval, verdict.candidate, Style())]
    if verdict._is_scored:
        shown.append(f"  score: {verdict.score:g} of {verdict.max_score:g}, {verdict.threshold:.0%} to pass")
    shown += [f"  note: {one_line(note)[:300]}" for note in verdict.notes[:5]]
    failures = [rule for rule in verdict.rules if rule.status != "pass" and rule.message not in verdict.notes]
    for count, rule in enumerate(failures):
        brief = replace(rule, evidence=rule.evidence[:_PLACES_A_RULE], message=rule.message[:600])
        entry = "\n".join(rule_lines(brief, always_id=True))[: max_length // 3]
        if sum(map(len, shown)) + len(shown) + len(entry) + 80 > max_length:
            shown.append(f"  and {len(failures) - count} more; fix these and grade again")
            break
        shown.append(entry)
    return "\n".join(shown)[:max_length]
