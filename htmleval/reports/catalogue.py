"""Describing evals, for `list` and `show`."""

from collections.abc import Iterator

from htmleval.grading.eval import Eval
from htmleval.reports.escaping import lines, one_line
from htmleval.rules import Rule
from htmleval.rules.base import PenaltyPerFinding
from htmleval.suite import Definition
from htmleval.suite.definition import input_text
from htmleval.verdict import Json, json_line


def dataset_row(suite: Definition, eval_: Eval) -> Json:
    inputs = [{"file": suite.label(path), "content": input_text(path)} for path in eval_.inputs]
    return json_line("eval", id=eval_.id, eval=eval_.id, prompt=eval_.prompt, tags=eval_.tags, inputs=inputs)


def details(suite: Definition, eval_: Eval) -> Json:
    rules = [{"id": rule.id, **rule.written, "wants": rule.wants} for rule in eval_.rules]
    return dataset_row(suite, eval_) | {"rules": rules}


def listing_lines(evals: list[Eval]) -> Iterator[str]:
    width = max(len(eval_.id) for eval_ in evals)
    for eval_ in evals:
        prompt = " ".join(eval_.prompt.split())
        yield one_line(f"{eval_.id:<{width}}  {prompt if len(prompt) <= 80 else prompt[:77] + '...'}")


def detail_lines(suite: Definition, eval_: Eval) -> Iterator[str]:
    yield one_line(eval_.id + (f"  [{', '.join(eval_.tags)}]" if eval_.tags else ""))
    yield from ("", "Prompt:", *(f"  {line}".rstrip() for line in lines(eval_.prompt)))
    for path in eval_.inputs:
        yield from ("", f"Input {one_line(suite.label(path))}:")
        yield from (f"  | {line}".rstrip() for line in lines((input_text(path) or "(not text)").rstrip()))
    yield from ("", "Rules:")
    for rule in eval_.rules:
        yield from _rule_lines(rule)


def _penalty(rule: Rule) -> object:
    penalty = rule.terms.penalty
    return f"{penalty.each} each, up to {penalty.max}" if isinstance(penalty, PenaltyPerFinding) else penalty


def _rule_lines(rule: Rule) -> Iterator[str]:
    terms = rule.terms
    given = {
        "files": ", ".join(terms.files) or None,
        "per": terms.per,
        "points": terms.points,
        "penalty": _penalty(rule),
    }
    shown = "; ".join(f"{key}: {value}" for key, value in given.items() if value is not None)
    yield one_line(f"  - {rule.id}: {terms.description or rule.wants}" + (shown and f" ({shown})"))
    if terms.description:
        yield one_line(f"    check: {rule.wants}")
    if terms.hint:
        yield one_line(f"    hint: {terms.hint}")
