"""One self-contained page: for results folders, for a grading, or for the proof of a suite."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from htmleval.reports import Style, summary
from htmleval.reports.cases import Case, case_of
from htmleval.reports.html.candidates import CandidateList, from_folders, from_verdicts
from htmleval.reports.html.gallery import gallery_of
from htmleval.reports.html.templating import render_page
from htmleval.results.combined import Combined
from htmleval.results.findings import Findings, findings_of
from htmleval.system.keys import mask
from htmleval.verdict import Expectation, Record, Skip, SourceCheck, Verdict


def render(records: Iterable[Record], style: Style) -> Iterator[str]:
    graded, others, is_proof = [], [], False
    for record in records:
        is_proof |= isinstance(record, Expectation | Skip | SourceCheck)
        if isinstance(record, Verdict | Expectation):
            verdict = record if isinstance(record, Verdict) else record.verdict
            source = style.source_of(verdict)  # now, while the candidate is still open
            graded.append((record, source and source.masked(mask)))
        else:
            others.append(case_of(record, style))
    rows, listed = from_verdicts(graded)
    suite = rows[0].result.verdict.suite.get("name", "a suite") if rows else "a suite"
    if is_proof:
        outcomes = [record.status for record, _ in graded] + [case.status for case in others]
        yield from render_page("proof.html", listed, suite=suite, outcomes=outcomes, others=others)
    elif len(rows) > 1:
        yield from _overview(f"Verdicts of {suite}", findings_of(rows), listed, others=others)
    else:
        yield from render_page("verdict.html", listed, suite=suite, others=others)


def results_page(
    results: Combined, baseline: Combined | None, findings: Findings, ks: Sequence[int], home: Path
) -> Iterator[str]:
    """`home` is the folder that the page will be saved in, for its links to transcripts."""
    title = f"Results of {', '.join(results.suite_names)}"
    return _overview(title, findings, from_folders(results, baseline, findings, home), ks)


def _overview(
    title: str, findings: Findings, listed: CandidateList, ks: Sequence[int] = (), others: Sequence[Case] = ()
) -> Iterator[str]:
    return render_page(
        "results.html",
        listed,
        title=title,
        findings=findings,
        rates=summary.rates(findings.tally, ks),
        gallery=gallery_of(listed.candidates, [standing.model for standing in findings.ranking.standings]),
        others=others,
    )
