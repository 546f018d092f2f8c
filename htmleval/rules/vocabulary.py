"""`vocabulary`: the artifact invents no class, tag or custom property."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from htmleval.artifact import Artifact, Code, Document, Page, globs
from htmleval.artifact.declarations import flatten, parse_sheet, significant
from htmleval.artifact.folder import PAGE_ENDINGS, ending
from htmleval.artifact.script_names import classes_in, quoted_words, tags_in
from htmleval.artifact.source import Source
from htmleval.artifact.tree import attributes, words
from htmleval.errors import MAX_EVIDENCE, CheckError, nearest
from htmleval.rules.base import Check, Context, Outcome, RuleError, Setup, Spec, failed, held, listed
from htmleval.verdict import Evidence

TAG, CLASS, VARIABLE = "tag", "class", "custom property"
_PAINTS = words("fill stroke color stop-color flood-color")
Name = tuple[str, str]  # its sort, and its spelling


class Use(NamedTuple):
    name: Name
    evidence: Callable[[str], Evidence]


def build(spec: Spec, setup: Setup) -> Check:
    options = spec["vocabulary"]
    prefixes = tuple(listed(options["prefix"]))
    if wrong := next((prefix for prefix in prefixes if prefix[0] in ".#<[" or "*" in prefix), None):
        raise RuleError(f'"{wrong}" starts no class or tag name. Write the bare prefix, as in "kit-".')
    sources = [(path, setup.read(path)) for glob in listed(options["from"]) for path in _files(setup.root, glob)]

    @cache
    def known() -> set[Name]:
        names = {name for path, text in sources for name in _defined_in(path, text)}
        if not any(spelling.startswith(prefixes) or sort == VARIABLE for sort, spelling in names):
            raise CheckError(f'The files under "from" define no name that starts with {prefixes[0]}. Check both.')
        return names

    if not setup.validated:
        try:
            known()
        except CheckError as error:
            raise RuleError(str(error)) from None

    def run(artifact: Artifact, context: Context) -> Outcome:
        defined = known() | {(VARIABLE, name) for document in artifact.documents for name in _own_variables(document)}
        invented: dict[Name, Use] = {}
        for use in (use for document in artifact.documents for use in _uses(document)):
            sort, spelling = use.name
            is_ours = sort == VARIABLE or spelling.lower().startswith(tuple(map(str.lower, prefixes)))
            is_allowed = any(globs.match_name(pattern, spelling) for pattern in options.get("allow", ()))
            if is_ours and use.name not in defined and not is_allowed:
                invented.setdefault(use.name, use)
        if not invented:
            return held()
        shown = [(use, _complaint(use.name, known())) for use in islice(invented.values(), MAX_EVIDENCE)]
        more = f"; and {len(invented) - len(shown)} more" if len(invented) > len(shown) else ""
        summary = "; ".join(complaint for _, complaint in shown)
        return failed(f"not in the design system: {summary}{more}", (use.evidence(note) for use, note in shown))

    return Check(run, f"uses only real {' and '.join(prefixes)} names and custom properties", needs_markup=True)


def _files(root: Path, glob: str) -> list[Path]:
    if paths := globs.find(root, glob):
        return paths
    raise RuleError(f'"{glob}" matches no file under {root}. Install or build the design system, or correct the path.')


def _complaint(name: Name, known: set[Name]) -> str:
    sort, spelling = name
    if other := next((other for other in (TAG, CLASS) if (other, spelling) in known), None):
        return f"{sort} {spelling} (it exists only as a {other})"
    suggestion = nearest(spelling, sorted(real for real_sort, real in known if real_sort == sort), 0.5)
    return f"{sort} {spelling}" + (f" (did you mean {suggestion}?)" if suggestion else "")


def _defined_in(path: Path, text: str) -> Iterator[Name]:
    suffix, source = ending(path.name), Source(str(path), text)
    if suffix == "json":
        try:
            yield from _manifest_names(json.loads(text))
        except (ValueError, RecursionError) as error:
            raise CheckError(f"{path} is not valid JSON ({error}). Rebuild the manifest.") from None
        return
    document = Page(source) if suffix in PAGE_ENDINGS else Code(source, suffix)
    if suffix not in PAGE_ENDINGS and not any(True for _ in document.sheets()):
        raise CheckError(f'{path} is not CSS, HTML or a JSON manifest. Narrow the glob under "from".')
    yield from (use.name for use in _markup_uses(document))
    for sheet in map(parse_sheet, document.sheets()):
        yield from ((VARIABLE, name) for name in sheet.defined_variables())
        for prelude in sheet.preludes:
            is_condition = any(t.type == "at-keyword" and t.lower_value != "scope" for t in significant(prelude)[:1])
            tokens: list[Any] = [] if is_condition else [None, *flatten(prelude)]
            for before, token in pairwise(tokens):
                if (
                    token.type == "ident"
                    and before != ":"
                    and getattr(before, "lower_name", "") not in ("part", "state")
                ):
                    yield (CLASS, token.value) if before == "." else (TAG, token.lower_value)


def _manifest_names(manifest: Any) -> Iterator[Name]:
    pending = [(None, manifest)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, list):
            pending += [(key, item) for item in value]
        elif isinstance(value, dict):
            pending += value.items()
            if isinstance(value.get("tagName"), str):
                yield TAG, value["tagName"]
            is_tag = key == "tags" or value.get("kind") == "custom-element-definition"
            if isinstance(value.get("name"), str) and (is_tag or key == "cssProperties"):
                yield (TAG if is_tag else VARIABLE), value["name"]


def _own_variables(document: Document) -> Iterator[str]:
    for view in document.sheets():
        yield from parse_sheet(view).defined_variables()
    for script in document.scripts():
        for found in re.finditer(r"""setProperty\(\s*["'`](--[\w-]+)|["'](--[\w-]+)["']\s*:""", script.text):
            yield found[1] or found[2]


def _uses(document: Document) -> Iterator[Use]:
    yield from _markup_uses(document)
    for sheet in map(parse_sheet, document.sheets()):
        yield from (Use((VARIABLE, token.value), partial(sheet.evidence, token)) for token in sheet.variables())
    for script in document.scripts():
        yield from (Use((CLASS, name), partial(script.evidence, at)) for name, at in classes_in(script.text))
        yield from (Use((TAG, name), partial(script.evidence, at)) for name, at in tags_in(script.text))


def _markup_uses(document: Document) -> Iterator[Use]:
    if not (tree := document.tree):
        return
    for element in chain(tree.elements(), *(node.iter_elements(include_self=True) for node in tree.stamps)):
        yield Use((TAG, element.tag), partial(tree.evidence, element, None))
        for attribute, value in attributes(element).items():
            for name in _names_in(attribute, value):
                yield Use(name, partial(tree.evidence, element, attribute))


def _names_in(attribute: str, value: str) -> Iterator[Name]:
    is_expression = attribute == "class" and value.startswith("{") and value.endswith("}") and value.count("{") == 1
    if is_expression or attribute.endswith((":class", "class:list")):  # as Svelte, Vue and Astro bind it
        yield from ((CLASS, name) for name, _ in quoted_words(value))
    elif attribute == "class":  # a word that a template completes cannot be judged
        yield from ((CLASS, word) for word in value.split() if not re.search("[{}<>]|[-_]$", word))
    elif attribute.startswith("class:"):
        yield CLASS, attribute.removeprefix("class:")
    elif attribute in _PAINTS:
        yield from ((VARIABLE, name) for name in re.findall(r"var\(\s*(--[\w-]+)", value))
