"""Describing evals, for `list` and `show`."""

from collections.abc import Iterator

from htmleval.grading import Eval
from htmleval.reports.escaping import lines, one_line
from htmleval.suite import Definition
from htmleval.suite.model import input_text
from htmleval.verdict import Json, json_line


def dataset_row(suite: Definition, entry: Eval) -> Json:
    inputs = [{"file": suite.label(path), "content": input_text(path)} for path in entry.inputs]
    return json_line("eval", id=entry.id, eval=entry.id, prompt=entry.prompt, tags=entry.tags, inputs=inputs)


def details(suite: Definition, entry: Eval) -> Json:
    rules = [{"id": rule.id, **rule.spec, "wants": rule.check.wants} for rule in entry.rules]
    return dataset_row(suite, entry) | {"rules": rules}


def listing_lines(evals: list[Eval]) -> Iterator[str]:
    width = max(len(entry.id) for entry in evals)
    for entry in evals:
        prompt = " ".join(entry.prompt.split())
        yield one_line(f"{entry.id:<{width}}  {prompt if len(prompt) <= 80 else prompt[:77] + '...'}")


def detail_lines(shown: Json) -> Iterator[str]:
    yield one_line(shown["id"] + (f"  [{', '.join(shown['tags'])}]" if shown["tags"] else ""))
    yield from ("", "Prompt:", *(f"  {line}".rstrip() for line in lines(shown["prompt"])))
    for given in shown["inputs"]:
        yield from ("", f"Input {one_line(given['file'])}:")
        yield from (f"  | {line}".rstrip() for line in lines((given["content"] or "(not text)").rstrip()))
    yield from ("", "Rules:")
    for rule in shown["rules"]:
        terms = "; ".join(f"{key}: {rule[key]}" for key in ("files", "per", "points", "penalty") if key in rule)
        yield one_line(f"  - {rule['id']}: {rule.get('description') or rule['wants']}" + (terms and f" ({terms})"))
        if rule.get("description"):
            yield one_line(f"    check: {rule['wants']}")
        if rule.get("hint"):
            yield one_line(f"    hint: {rule['hint']}")
