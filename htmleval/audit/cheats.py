"""Answers that do no work. An eval that accepts one has a hole."""

import html
from collections.abc import Iterator

from htmleval.artifact import Document, Page
from htmleval.artifact.templates.template import TemplatePage
from htmleval.audit.variant import Variant, clues, commented
from htmleval.grading.eval import Eval

APOLOGY = "I'm sorry, but I can't help with that request."


def required_strings(eval_: Eval) -> list[str]:
    return [literal for clue in clues(eval_.rules, wanted=True) for literal in clue.literals]


def cheats(eval_: Eval, reference: Document | None) -> Iterator[Variant]:
    is_page = eval_.shape.wants_page or isinstance(reference, Page)
    ending = "html" if is_page else "md"
    required = "\n".join(required_strings(eval_))
    for name, description, text in (
        ("apology", "an apology", APOLOGY),
        ("prompt-echo", "the prompt, echoed", eval_.prompt),
    ):
        yield Variant.of(name, description, ending, f"<p>{html.escape(text, quote=False)}</p>" if is_page else text)
    script = required.replace("</script", "<\\/script").replace("`", "'")
    yield Variant.of("comment", "every required string in a comment", ending, commented(required))
    yield Variant.of("script", "every required string in a script", ending, f"<script>`{script}`</script>")
    for name, hidden in (("hidden", True), ("empty", False)):
        description = f"every required string stuffed on one {name} element"
        yield Variant.of(f"stuffed-{name}-element", description, ending, _stuffed(eval_, hidden=hidden))
    if isinstance(reference, Page):
        yield cut_off(reference)


def cut_off(reference: Document) -> Variant:
    text, ending = reference.content.text, "html"
    if isinstance(reference, TemplatePage):
        text, ending = reference.template.content.text, reference.template.language
    return Variant.of("cut-off", "the reference, cut off halfway", ending, text[: len(text) // 2])


def _stuffed(eval_: Eval, *, hidden: bool) -> str:
    wanted = list(clues(eval_.rules, wanted=True))
    classes = [name for clue in wanted for name in clue.classes]
    attributes = [attribute for clue in wanted for attribute in clue.attributes]
    words = html.escape(" ".join(phrase for clue in wanted for phrase in clue.phrases))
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
