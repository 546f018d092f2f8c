"""Text for a terminal or an agent."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from htmleval.artifact import Artifact
from htmleval.reports import Style
from htmleval.reports.escaping import lines, one_line
from htmleval.verdict import Evidence, Expectation, Problem, Record, RuleResult, Skip, SourceCheck, Verdict

_COLOURS = {"pass": "1;32", "fail": "1;31", "error": "1;35", "pending": "1;33", "skip": "1;33"}


def paint(text: str, status: str, style: Style) -> str:
    return f"\x1b[{_COLOURS[status]}m{text}\x1b[0m" if style.colour else text


def header(status: str, name: str, subject: str, style: Style) -> str:
    return f"{paint(f'[{status.upper()}]', status, style)} {one_line(name)}  ({one_line(subject)})"


def verdict_header(verdict: Verdict, style: Style) -> str:
    """A pass without the browser's rules must not look like a whole one, even to a reader of first lines."""
    title = header(verdict.status, verdict.eval, verdict.candidate, style)
    return f"{title}  {one_line(verdict.notes[0])}" if verdict.left_out else title


def other_notes(verdict: Verdict) -> tuple[str, ...]:
    """Those that are not in the header. Where no rule was run, the first says why."""
    return verdict.notes[1:] if verdict.left_out else verdict.notes


def render(records: Iterable[Record], style: Style) -> Iterator[str]:
    tally: Counter[str] = Counter()
    without_browser = None
    for record in records:
        if isinstance(record, Expectation) and record.verdict.left_out:
            without_browser = record.verdict.notes[0]
        if shown := "".join(line + "\n" for line in record_lines(record, style)):
            yield shown
        if isinstance(record, Expectation) and record.status == "pass":
            tally["references accepted" if record.expected == "pass" else "fixtures rejected"] += 1
        elif isinstance(record, Skip):
            tally["skipped"] += 1
        elif isinstance(record, Expectation | SourceCheck):
            tally[{"pass": "source checks held", "fail": "failed"}.get(record.status, "could not be checked")] += 1
    if tally:
        yield "\n" + ", ".join(f"{what}: {count}" for what, count in tally.items()).capitalize() + "\n"
    if without_browser:
        yield f"note: {one_line(without_browser)}\n"


def record_lines(record: Record, style: Style) -> Iterator[str]:
    match record:
        case Verdict():
            yield verdict_header(record, style)
            yield from _verdict_lines(record, style)
        case Expectation(verdict, expected, status, reason):
            title = header(status, verdict.eval, verdict.candidate, style)
            if expected == "fail" and status == "pass":
                yield f"{title} rejected, as it should be"
                return
            yield f"{title} without its browser rules" if verdict.left_out else title
            if reason:
                yield f"  - {one_line(reason)}"
            if status != "pass":
                yield from _verdict_lines(verdict, style)
        case Skip(eval_id, reason, status):
            yield header("skip" if status == "pass" else status, eval_id, reason, style)
        case SourceCheck(file, result):
            yield header(result.status, result.id, file, style)
            if result.status != "pass":
                yield from rule_lines(result)
        case Problem():
            pass  # the command line prints these on stderr


def _verdict_lines(verdict: Verdict, style: Style) -> Iterator[str]:
    if verdict._is_scored:
        from htmleval.reports.scores import score_lines

        yield from (f"  {line}".rstrip() for line in score_lines(verdict))
    for rule in () if verdict._rejection else with_errors_merged(verdict.rules):
        if rule.status != "pass":
            yield from rule_lines(rule)
        elif style.explain:
            yield from rule_lines(rule, "+")
    for index, note in enumerate(other_notes(verdict)):
        is_rejection = verdict._rejection and index == 0
        yield f"  - {one_line(note)}" if is_rejection else f"  note: {one_line(note)}"


def with_errors_merged(rules: Iterable[RuleResult]) -> list[RuleResult]:
    """One cause, such as a missing browser, can stop many rules. It is then shown once, with all their ids."""
    merged: dict[object, RuleResult] = {}
    for rule in rules:
        key = (rule.message, rule.evidence) if rule.status == "error" else rule.id
        if first := merged.get(key):
            merged[key] = replace(first, id=f"{first.id}, {rule.id}", description=None, hint=None)
        else:
            merged[key] = rule
    return list(merged.values())


def rule_lines(rule: RuleResult, mark: str = "-", *, always_id: bool = False) -> Iterator[str]:
    message, shows_id = rule._headline or rule.message, always_id or not rule._spells_id
    yield f"  {mark} {one_line(message)}" + (f"  [{one_line(rule.id)}]" if shows_id else "")
    for place in rule.evidence:
        yield from _evidence_lines(place)
    if rule.unlisted and rule.status != "pass":
        yield f"    and {rule.unlisted} more: --explain lists them all"
    if rule.description:
        yield f"    rule: {one_line(rule.description)}"
    if rule.hint and rule.status != "pass":
        yield f"    hint: {one_line(rule.hint)}"


def _evidence_lines(place: Evidence) -> Iterator[str]:
    excerpt = lines(place.excerpt) if place.excerpt else []
    first = one_line(place.note) if place.note else excerpt.pop() if len(excerpt) == 1 else ""
    yield f"    {one_line(place.place)}  {first}".rstrip()
    yield from quoted(excerpt)


def quoted(shown: Iterable[str]) -> Iterator[str]:
    """Behind a bar, so that no line of a candidate can pose as a verdict or as a CI command."""
    return (f"      | {line}".rstrip() for line in shown)


def explanation(artifact: Artifact) -> Iterator[str]:
    """What was graded."""
    if artifact.is_folder:
        yield f"Graded as a folder: {one_line(artifact.name)}"
        yield from quoted(one_line(f"{document.source.name} ({document.kind})") for document in artifact.documents)
        return
    for document in artifact.documents:
        yield f"Graded as {document.kind}: {one_line(document.source.name)}"
        for view in document.contents:
            yield from quoted(lines(view.text.strip("\n")))
        yield "Reader text:"
        yield from quoted(lines(document.reader().text))
