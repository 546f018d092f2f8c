"""Text for a terminal or an agent."""

from collections import Counter
from collections.abc import Iterable, Iterator

from htmleval.artifact import Artifact
from htmleval.reports import Style
from htmleval.reports.escaping import lines, one_line
from htmleval.verdict import Evidence, Expectation, Problem, Record, RuleResult, Skip, SourceCheck, Verdict

_COLOURS = {"pass": "1;32", "fail": "1;31", "error": "1;35", "pending": "1;33", "skip": "1;33"}


def paint(text: str, status: str, style: Style) -> str:
    return f"\x1b[{_COLOURS[status]}m{text}\x1b[0m" if style.colour else text


def header(status: str, name: str, subject: str, style: Style) -> str:
    return f"{paint(f'[{status.upper()}]', status, style)} {one_line(name)}  ({one_line(subject)})"


def render(records: Iterable[Record], style: Style) -> Iterator[str]:
    tally: Counter[str] = Counter()
    for record in records:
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


def record_lines(record: Record, style: Style) -> Iterator[str]:
    match record:
        case Verdict():
            yield header(record.status, record.eval, record.candidate, style)
            yield from verdict_lines(record, style)
        case Expectation(verdict, expected, status, reason):
            title = header(status, verdict.eval, verdict.candidate, style)
            if expected == "fail" and status == "pass":
                yield f"{title} rejected, as it should be"
                return
            yield title
            if reason:
                yield f"  - {one_line(reason)}"
            if status != "pass":
                yield from verdict_lines(verdict, style)
        case Skip(eval_id, reason, status):
            yield header("skip" if status == "pass" else status, eval_id, reason, style)
        case SourceCheck(file, result):
            yield header(result.status, result.id, file, style)
            if result.status != "pass":
                yield from rule_lines(result)
        case Problem():
            pass  # the command line prints these on stderr


def verdict_lines(verdict: Verdict, style: Style) -> Iterator[str]:
    if verdict._is_scored:
        from htmleval.reports.scores import score_lines

        yield from (f"  {line}".rstrip() for line in score_lines(verdict))
    for rule in verdict.rules:
        if rule.status != "pass" and rule.message not in verdict.notes:
            yield from rule_lines(rule)
        elif style.explain and rule.status == "pass":
            yield from rule_lines(rule, "+")
    for note in verdict.notes:
        is_rejection = any(rule.message == note for rule in verdict.rules)
        yield f"  {'-' if is_rejection else 'note:'} {one_line(note)}"


def rule_lines(rule: RuleResult, mark: str = "-", *, always_id: bool = False) -> Iterator[str]:
    message = rule.message
    for place in rule.evidence[:1]:
        message = message.replace(f" ({place.note}, line {place.line})", "")  # it follows, on a line of its own
    kind, _, subject = rule.id.partition(":")
    names_itself = not always_id and subject and subject in message and kind in message
    yield f"  {mark} {one_line(message)}" + ("" if names_itself else f"  [{one_line(rule.id)}]")
    for place in rule.evidence:
        yield from evidence_lines(place)
    if rule.description:
        yield f"    rule: {one_line(rule.description)}"
    if rule.hint and rule.status != "pass":
        yield f"    hint: {one_line(rule.hint)}"


def evidence_lines(place: Evidence) -> Iterator[str]:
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
