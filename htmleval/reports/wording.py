"""The findings in words, the same in every format."""

from collections.abc import Callable, Sequence

from htmleval.reports.tables import percent
from htmleval.results.agreement import Agreement
from htmleval.results.comparison import Comparison
from htmleval.results.ranking import Difference, Ranking
from htmleval.results.tally import Cell
from htmleval.results.usage import Usage
from htmleval.verdict import Rating

SUSPECT_ADVICE = "The fault may be the eval's: read its failures, and check its prompt against its rules."
_READINGS = {"ahead": "ahead", "tooClose": "too close to call", "undecided": "too many errors to call"}
_ANSWERS = {
    "tooClose": "{first} against {others} is too close to call.",
    "undecided": "{first} against {others} cannot be called while so many rows have no verdict.",
    "behind": "{first} has the highest rate, but on the evals that they share it is behind {others}.",
    "apart": "{first} has no eval with a verdict in common with {others}.",
    "ahead": "{first} is ahead of {others}.",
}
_MOST_NAMES = 4


def model_name(model: str | None) -> str:
    return model or "(no model)"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def interval(cell: Cell) -> str:
    return "-" if cell.interval is None else " to ".join(map(percent, cell.interval))


def signed_points(share: float) -> str:
    return f"{100 * share:+.1f}"


def answer(ranking: Ranking) -> str:
    """How the first model stands to each of the others."""
    first, *others = (standing.model for standing in ranking.standings)
    gaps = {(gap.model, gap.other): gap for gap in ranking.differences}
    rivals: dict[str, list[str | None]] = {}
    for other in others:
        relation = "apart"
        if gap := gaps.get((first, other)) or gaps.get((other, first)):
            relation = "behind" if gap.reading == "ahead" and gap.model == other else gap.reading
        rivals.setdefault(relation, []).append(other)
    sentences = (
        sentence.format(first=model_name(first), others=_names(rivals[relation]))
        for relation, sentence in _ANSWERS.items()
        if relation in rivals
    )
    return " ".join(sentences)


def _names(models: Sequence[str | None]) -> str:
    if len(models) > _MOST_NAMES:
        return f"{len(models):,} other models"
    *others, last = map(model_name, models)
    return f"{', '.join(others)} and {last}" if others else last


def reading(gap: Difference) -> str:
    return _READINGS[gap.reading] + (", on one eval" if len(gap.evals) == 1 else "")


def usage_columns(ranking: Ranking) -> dict[str, list[str]]:
    """The time, tokens and cost of each model, by heading. A figure that no model has is left out."""
    columns: dict[str, tuple[Callable[[Usage], float | None], Callable[[float], str]]] = {
        "mean time": (lambda usage: usage.seconds, "{:,.1f} s".format),
        "mean tokens": (lambda usage: usage.tokens, "{:,.0f}".format),
        "mean cost": (lambda usage: usage.cost, dollars),
    }
    shown = {}
    for heading, (figure, written) in columns.items():
        values = [figure(standing.usage) for standing in ranking.standings]
        if any(value is not None for value in values):
            shown[heading] = ["-" if value is None else written(value) for value in values]
    return shown


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 1 or amount == 0 else f"${amount:.4f}"


def change_in_rate(comparison: Comparison) -> str:
    low, high = comparison.interval
    meaning = "a clear drop" if high < 0 else "a clear gain" if low > 0 else "within chance"
    text = (
        f"Over {comparison.pairs} paired rows the pass rate moved by {signed_points(comparison.difference)} points "
        f"(95% interval {signed_points(low)} to {signed_points(high)}): {meaning}."
    )
    if comparison.lost or comparison.added:
        text += f" Unpaired: {comparison.lost} with a verdict only in the baseline, {comparison.added} only here."
    return text


def without_browser(rows: int) -> str:
    return f"Browser rules were left out of {counted(rows, 'verdict')}, so a pass there is only partial."


def kappa(agreement: Agreement) -> str:
    return "-" if agreement.kappa is None else f"{agreement.kappa:.2f}"


def level(rating: Rating) -> str:
    return f"{rating.level} ({rating.label})" if rating.label else str(rating.level)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."
