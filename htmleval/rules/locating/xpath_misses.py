"""Which part of an XPath an element fails, in words. A plain path is read as the CSS selector that it amounts to."""

import re
from collections.abc import Iterator

from htmleval.artifact.html.tree import Element, Tree
from htmleval.rules.locating.finder import Distance, Objection, quoted
from htmleval.rules.locating.selector_misses import partial_matches

_STRING = r"""(?:"[^"]*"|'[^']*')"""
_NAME = r"[A-Za-z][\w-]*"
_PREDICATE = rf"""\[((?:{_STRING}|[^\[\]"'])*+)\]"""
_STEP = rf"(?P<axis>//?)(?P<tag>{_NAME}|\*)(?P<predicates>(?:{_PREDICATE})*+)"
_CONDITION = rf"""(?:{_STRING}|(?!\sand\s)[^"'])+"""
_TEXT = r"(?:\.|text\(\)|(?:normalize-space|string)\((?:\.|text\(\))?\))"


def xpath_matches(tree: Tree, xpath: str) -> Iterator[tuple[Element, list[Objection]]]:
    """The elements of the last step's tag. There are none for any other form of XPath."""
    path = xpath.strip().removeprefix(".")
    steps = list(re.finditer(_STEP, path))
    if not steps or sum(len(step[0]) for step in steps) != len(path):
        return
    selector, text_tests = "", []
    for step in steps:
        selector += (" " if step["axis"] == "//" else " > " if selector else "") + step["tag"].lower()
        for condition in _conditions(step["predicates"]):
            if step is steps[-1] and (test := _comparison(_TEXT, condition)):
                text_tests.append(test)
            elif part := _as_css(condition):
                selector += part
            else:
                return
    for element, objections in partial_matches(tree, selector):
        yield element, [*objections, *_wrong_text(element, text_tests)]


def _conditions(predicates: str) -> Iterator[str]:
    for predicate in re.findall(_PREDICATE, predicates):
        yield from (found[1].strip() for found in re.finditer(rf"({_CONDITION})(?:\sand\s)?", predicate))


def _comparison(subject: str, condition: str) -> tuple[str, str, str] | None:
    """What is compared, the operator that CSS has for it, and the string."""
    if found := re.fullmatch(rf"({subject})\s*=\s*({_STRING})", condition):
        return found[1], "=", found[2][1:-1]
    if found := re.fullmatch(rf"(contains|starts-with)\(\s*({subject})\s*,\s*({_STRING})\s*\)", condition):
        return found[2], "*=" if found[1] == "contains" else "^=", found[3][1:-1]
    return None


def _as_css(condition: str) -> str | None:
    if found := re.fullmatch(r"not\((.*)\)", condition):
        inner = _as_css(found[1].strip())
        return inner and f":not({inner})"
    if re.fullmatch(f"@{_NAME}", condition):
        return f"[{condition[1:]}]"
    if found := re.fullmatch(rf"(\.//|\./)?({_NAME})", condition):
        return f":has({'' if found[1] == './/' else '> '}{found[2]})"
    if test := _comparison(f"@{_NAME}", condition):
        name, operator, value = test
        return None if re.search(r'["\\\n]', value) else f'[{name[1:]}{operator}"{value}"]'
    return None


def _wrong_text(element: Element, tests: list[tuple[str, str, str]]) -> Iterator[Objection]:
    text = " ".join(element.text.split()) if tests else ""
    for _, operator, wanted in tests:
        if not {"=": text == wanted, "*=": wanted in text, "^=": text.startswith(wanted)}[operator]:
            is_near = wanted.casefold() in text.casefold()
            yield Objection(
                f"has the text {quoted(text)}" if text else "has no text",
                Distance.DETAIL if is_near else Distance.WORDS,
            )
