"""Templates and single-file components: code that also has elements, stylesheets and scripts."""

import re
from collections.abc import Iterator

from htmleval.artifact.comments import find_comments
from htmleval.artifact.document import Code
from htmleval.artifact.markup import Markup
from htmleval.artifact.page import Page
from htmleval.artifact.source import Piece, Span, View
from htmleval.artifact.tree import VOID, Tree, words
from htmleval.lazy import cached_property
from htmleval.verdict import Evidence

_COMPONENTS = words("vue svelte astro")
TEMPLATE_ENDINGS = _COMPONENTS | words("php erb njk jinja j2 hbs twig liquid")
_LEXED_LIKE = {"njk": "jinja", "j2": "jinja", "hbs": "text"}
_COMMENTS = {
    "astro": r"\{\s*/\*.*?(?:\*/\s*\}|\Z)",
    "hbs": r"\{\{~?!--.*?(?:--~?\}\}|\Z)|\{\{~?!.*?(?:\}\}|\Z)",
    "php": r"\{\{--.*?(?:--\}\}|\Z)",  # Blade's
}
_SERVER_CODE = r"(?s)<\?.*?(?:\?>|\Z)|<%.*?(?:%>|\Z)|\{%.*?(?:%\}|\Z)"
_EXPRESSION = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"
_COMPONENT_TAG = rf"""(?s)<(?P<end>/?)(?P<name>[A-Za-z][\w.:-]*+)(?:"[^"]*+"|'[^']*+'|={_EXPRESSION}|[^<>"'])*+>"""
_BOUND_NAME = r"(?<=\s)(?:v-bind)?:(?=(?:alt|aria-label|aria-labelledby|title|placeholder|for|id|href|src)=)"

Edit = tuple[int, int, str]


class Template(Code):
    @cached_property
    def front_matter(self) -> int:
        """Where Astro's opening script ends."""
        found = re.match(r"(?s)\s*---\n.*?\n---", self.source.text) if self.language == "astro" else None
        return found.end() if found else 0

    @cached_property
    def own_comments(self) -> list[Span]:
        """Those of the template language, as opposed to the markup's."""
        text, language = self.source.text, self.language
        if language in _COMPONENTS:
            lexed = find_comments(text[: self.front_matter], "ts")
        else:
            lexed = find_comments(text, _LEXED_LIKE.get(language, language))
        more = re.compile(_COMMENTS.get(language, "(?!)"), re.DOTALL).finditer(text, self.front_matter)
        return sorted([*lexed, *(found.span() for found in more)])

    @cached_property
    def comments(self) -> list[Span]:
        markup = self.page.content
        spans = [(markup.source_offset(a), markup.source_offset(b - 1) + 1) for a, b in Markup(markup).comments]
        # Code inside an HTML comment still runs on the server.
        idle = [span for span in spans if not re.search("<[?%]", self.source.text[slice(*span)])]
        return sorted([*self.own_comments, *idle])

    @cached_property
    def page(self) -> "TemplatePage":
        return TemplatePage(self)

    @property
    def tree(self) -> Tree:
        return self.page.tree

    def reader(self, *, include_hidden: bool = False) -> View:
        return self.page.reader(include_hidden=include_hidden)

    def default_views(self) -> Iterator[View]:
        return self.page.default_views()

    def sheets(self) -> Iterator[View]:
        return self.page.sheets()

    def scripts(self) -> Iterator[View]:
        return self.page.scripts()

    def broken_off(self) -> Evidence | None:
        return self.page.broken_off()

    def left_open(self) -> Evidence | None:
        return self.page.left_open()


class TemplatePage(Page):
    """A template, read as the page that it makes."""

    def __init__(self, template: Template) -> None:
        written = template.source.without([(0, template.front_matter), *template.own_comments])
        is_component = template.language in _COMPONENTS
        edits = _component_edits(written.text, template.language) if is_component else _server_edits(written.text)
        super().__init__(template.source, _edited(written, edits))
        self.template = template

    @property
    def contents(self) -> list[View]:
        return [self.source]

    def default_views(self) -> Iterator[View]:
        yield self.template.uncommented
        yield self.markup.normal
        yield self.pattern_text()

    def scripts(self) -> Iterator[View]:
        if end := self.template.front_matter:
            yield Code(self.source, "ts", self.source.slice(0, end)).uncommented
        yield from super().scripts()

    def left_open(self) -> Evidence | None:
        code = self.template.uncommented
        roots = list(re.finditer(r"(?m)^<template[\s>]", code.text)) if self.template.language == "vue" else []
        if roots and "</template" not in code.text[roots[-1].end() :]:
            return code.evidence(roots[-1].start(), "with this <template> still open")
        return super().left_open()

    def whereabouts(self, offset: int) -> str | None:
        return self.template.whereabouts(offset)


def _server_edits(text: str) -> Iterator[Edit]:
    """Code that prints stands for some unknown words, and other code for nothing."""
    for found in re.finditer(_SERVER_CODE, text):
        yield *found.span(), "{?}" if re.match(r"<[?%][=-]|<\?php\s+(?:echo|print)", found[0]) else " "


def _component_edits(text: str, language: str) -> Iterator[Edit]:
    """Where a component's syntax is not HTML's."""
    position, tags = 0, re.compile(_COMPONENT_TAG)
    while tag := tags.search(text, position):
        name, position = tag["name"], tag.end()
        if name == "template" and language == "vue":  # which renders what it holds
            yield *tag.span(), ""
            continue
        if language == "vue":  # :alt names an element as alt does
            yield from ((*bound.span(), "") for bound in re.compile(_BOUND_NAME).finditer(text, *tag.span()))
        for value in re.compile(rf""""[^"]*+"|'[^']*+'|=({_EXPRESSION})""").finditer(text, *tag.span()):
            if value[1]:  # quoted, or the > of an arrow function would end the tag
                yield *value.span(1), '"{}"'.format(value[1].replace('"', "'"))
        for short in re.compile(r"(?<=\s)\{(alt|title|id|href|src)\}").finditer(text, *tag.span()):
            yield *short.span(), f'{short[1]}="{short[0]}"'
        if tag[0].endswith("/>") and name.lower() not in VOID:
            yield position - 2, position, f"></{name}>"
        elif name in ("script", "style") and not tag["end"]:
            position = found if (found := text.find(f"</{name}", position)) >= 0 else len(text)


def _edited(view: View, edits: Iterator[Edit]) -> View:
    pieces: list[Piece] = []
    position = 0
    for start, end, text in sorted(edits):
        if start >= position:
            pieces += [(view.text[position:start], position), (text, start)]
            position = end
    return View(view, [*pieces, (view.text[position:], position)])
