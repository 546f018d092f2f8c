import sys
from pathlib import Path

import click

from htmleval.authoring.review import Review, level_of
from htmleval.cli.common import open_suite, read_candidate, suite_options
from htmleval.errors import UsageError
from htmleval.judge.reviews import Reviews
from htmleval.reports.escaping import one_line
from htmleval.rules.questions import Question
from htmleval.system.posix import require_posix


@click.command()
@click.argument("eval_id", metavar="EVAL")
@click.argument("candidate")
@click.option("--as", "role", type=click.Choice(["self", "mentor"]), required=True, help="Who is rating.")
@click.option(
    "--reviews", type=click.Path(path_type=Path), metavar="FILE", required=True, help="The file that keeps the ratings."
)
@click.option("--rate", "rates", multiple=True, metavar="RULE=LEVEL", help="Rate without being asked. Repeatable.")
@click.option("--note", default="", metavar="TEXT", help="A note on those ratings or, alone, on the whole work.")
@click.option("--evidence", default="", metavar="TEXT", help="The place in the work that supports the rating.")
@suite_options
def command(
    eval_id: str,
    candidate: str,
    role: str,
    reviews: Path,
    rates: tuple[str, ...],
    note: str,
    evidence: str,
    suite: str | None,
    match: str | None,
) -> None:
    """Record a person's ratings. Each answer is saved at once."""
    require_posix("review")
    if evidence and not rates:
        raise UsageError("--evidence belongs to a rating. Add --rate RULE=LEVEL.")
    definition = open_suite(suite, match)
    eval_ = definition.eval(eval_id)
    review = Review(eval_, read_candidate(definition, candidate, eval_.shape), role, Reviews(reviews, must_exist=False))
    for question, level in review.parse(rates):
        review.rate(question, level, note, evidence)
    if note and not rates:
        review.remark(note)
    elif not rates:
        _interview(review)
    print(one_line(f"Saved in {reviews}. To see the result, grade with --reviews {reviews}"))


def _interview(review: Review) -> None:
    for question in review.questions():
        print("", *map(one_line, review.briefing(question)), sep="\n")
        if not question.work.scope:
            print("There are no files to rate.")
        elif (level := _ask_level(question)) is not None:
            review.rate(question, level)
            evidence = _ask("Evidence (where the work shows it)") or ""
            review.rate(question, level, evidence=evidence)
            review.rate(question, level, _ask("Note") or "", evidence)
    if overall := _ask("\nOverall note"):
        review.remark(overall)


def _ask_level(question: Question) -> int | None:
    while answer := _ask("Level (Enter skips)"):
        try:
            return level_of(question, answer)
        except UsageError as error:
            print(one_line(str(error)))
    if answer is None:
        raise UsageError("the input ended. The answers so far are saved; run this again, or use --rate RULE=LEVEL.")
    return None


def _ask(prompt: str) -> str | None:
    print(f"{prompt}: ", end="", flush=True)
    line = sys.stdin.readline() if sys.stdin else ""
    return line.strip() if line else None
