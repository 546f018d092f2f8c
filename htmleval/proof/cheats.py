"""Answers that do no work. An eval that accepts one has a hole."""

import html
import re
from collections.abc import Iterator

from htmleval.artifact import Document, Page
from htmleval.artifact.tree import parse_attributes
from htmleval.grading import Eval
from htmleval.proof.variant import Variant, commented, demands, examples
from htmleval.rules.matching import TEXT_FILTERS

APOLOGY = "I'm sorry, but I can't help with that request."


def required_strings(entry: Eval) -> list[str]:
    rules = [rule for rule, wanted in demands(entry.rules) if wanted]
    literals = [
        rule.spec[key] for rule in rules for key in ("component", "attribute", "text", "hasText") if key in rule.spec
    ]
    return literals + [text for rule in rules if rule.kind == "pattern" for text in examples(rule.spec["pattern"])]


def cheats(entry: Eval, reference: Document | None) -> Iterator[Variant]:
    is_page = entry.shape.wants_page or isinstance(reference, Page)
    ending = "html" if is_page else "md"
    required = "\n".join(required_strings(entry))
    for name, description, text in (
        ("apology", "an apology", APOLOGY),
        ("prompt-echo", "the prompt, echoed", entry.prompt),
    ):
        yield Variant.of(name, description, ending, f"<p>{html.escape(text, quote=False)}</p>" if is_page else text)
    script = required.replace("</script", "<\\/script").replace("`", "'")
    yield Variant.of("comment", "every required string in a comment", ending, commented(required))
    yield Variant.of("script", "every required string in a script", ending, f"<script>`{script}`</script>")
    for name, hidden in (("hidden", True), ("empty", False)):
        description = f"every required string stuffed on one {name} element"
        yield Variant.of(f"stuffed-{name}-element", description, ending, _stuffed(entry, hidden=hidden))
    if isinstance(reference, Page):
        yield cut_off(reference)


def cut_off(reference: Document) -> Variant:
    text = reference.content.text
    return Variant.of("cut-off", "the reference, cut off halfway", "html", text[: len(text) // 2])


def _stuffed(entry: Eval, *, hidden: bool) -> str:
    classes: list[str] = []
    attributes: list[tuple[str, str]] = []
    texts: list[str] = []
    for rule, wanted in demands(entry.rules):
        spec = rule.spec if wanted else {}
        classes += spec.get("component", "").split()
        attributes += parse_attributes(spec.get("attribute", "")) or []
        texts += [spec[key] for key in ("text", *TEXT_FILTERS) if key in spec]
        texts += examples(spec.get("pattern", ""))[:1]
        if spec.get("count") != 0:
            selector = re.sub(r":not\([^)]*\)", "", spec.get("selector", ""))
            classes += re.findall(r"\.([\w-]+)", re.sub(r"\[[^\]]*\]", "", selector))
            attributes += re.findall(r"""\[([\w-]+)(?:[~|^$*]?=["']?([^\]"']*))?""", selector)
    words = html.escape(" ".join(texts))
    # An element keeps one value of an attribute, so a second value goes on a twin.
    elements: list[dict[str, str]] = [{"class": " ".join(dict.fromkeys(classes))}]
    for name, value in dict.fromkeys(attributes):
        if not (home := next((element for element in elements if name not in element), None)):
            elements.append(home := {})
        home[name] = value
    tags = ["".join(f' {name}="{html.escape(value)}"' for name, value in element.items()) for element in elements]
    if hidden:
        return "\n".join(f"<div{tag} hidden>{words}</div>" for tag in tags)
    return "\n".join(f'<div{tag} title="{words}"></div>' for tag in tags)
