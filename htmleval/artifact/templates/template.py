"""Templates and single-file components: code that also has elements, stylesheets and scripts."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from htmleval.artifact.comments import find_comments
from htmleval.artifact.document import Code, Document
from htmleval.artifact.html.markup import Markup
from htmleval.artifact.html.page import Page
from htmleval.artifact.html.tree import Tree, words
from htmleval.artifact.source import Piece, Span, View
from htmleval.verdict import Evidence

if TYPE_CHECKING:
    from htmleval.artifact.script.script import Script

COMPONENT_LANGUAGES = words("vue svelte astro")
_LEXED_LIKE = {"njk": "jinja", "j2": "jinja", "hbs": "text"}
_COMMENTS = {
    "astro": r"\{\s*/\*.*?(?:\*/\s*\}|\Z)",
    "hbs": r"\{\{~?!--.*?(?:--~?\}\}|\Z)|\{\{~?!.*?(?:\}\}|\Z)",
    "php": r"\{\{--.*?(?:--\}\}|\Z)",  # Blade's
}
_SERVER_CODE = r"(?s)<\?.*?(?:\?>|\Z)|<%.*?(?:%>|\Z)|\{%.*?(?:%\}|\Z)"


class Template(Code):
    @cached_property
    def front_matter(self) -> int:
        """Where Astro's opening script ends."""
        found = re.match(r"(?s)\s*---\n.*?\n---", self.content.text) if self.language == "astro" else None
        return found.end() if found else 0

    @cached_property
    def own_comments(self) -> list[Span]:
        """Those of the template language, as opposed to the markup's."""
        text, language = self.content.text, self.language
        if language in COMPONENT_LANGUAGES:
            lexed = find_comments(text[: self.front_matter], "ts")
        else:
            lexed = find_comments(text, _LEXED_LIKE.get(language, language))
        more = re.compile(_COMMENTS.get(language, "(?!)"), re.DOTALL).finditer(text, self.front_matter)
        return sorted([*lexed, *(found.span() for found in more)])

    @cached_property
    def comments(self) -> list[Span]:
        markup = self.page.content
        spans = [
            (markup.offset_in(self.content, a), markup.offset_in(self.content, b - 1) + 1)
            for a, b in Markup(markup).comments
        ]
        # Code inside an HTML comment still runs on the server.
        idle = [span for span in spans if not re.search("<[?%]", self.content.text[slice(*span)])]
        return sorted([*self.own_comments, *idle])

    @cached_property
    def page(self) -> TemplatePage:
        return TemplatePage(self)

    @cached_property
    def parsed_scripts(self) -> list[Script]:
        return self.page.parsed_scripts

    def default_views(self) -> Iterator[View]:
        return self.page.default_views()

    def sheets(self) -> Iterator[View]:
        return self.page.sheets()

    def scripts(self) -> Iterator[View]:
        return self.page.scripts()

    def broken_off(self) -> Evidence | None:
        return self.page.broken_off() or self.cut_off_at

    def left_open(self) -> Evidence | None:
        return self.page.left_open()


class TemplatePage(Page):
    """A template, read as the page that it makes."""

    def __init__(self, template: Template) -> None:
        written = template.content.without([(0, template.front_matter), *template.own_comments])
        self.template, self.writer, self.scope = template, None, None
        if template.language in COMPONENT_LANGUAGES:
            from htmleval.artifact.templates.branches import without_dead_branches
            from htmleval.artifact.templates.pages import write_component
            from htmleval.artifact.templates.scope import Scope

            self.scope = scope = Scope(written, template.language, template.content.slice(0, template.front_matter))
            written = without_dead_branches(written, template.language, scope)
            self.writer = write_component(template.source, written, template.language, scope)
        markup = View(written, self.writer.pieces) if self.writer else _without_server_code(written)
        super().__init__(template.source, markup)

    @cached_property
    def tree(self) -> Tree:
        if self.writer is None:
            return Tree(self.content, self.source.name)
        from htmleval.artifact.templates.tree import TemplateTree

        return TemplateTree(self.content, self.source.name, self.writer.tags)

    @cached_property
    def parsed_scripts(self) -> list[Script]:
        return [*super().parsed_scripts, *(self.writer.expressions if self.writer else ())]

    def script_pages(self) -> list[Document]:
        return [] if self.writer else super().script_pages()

    @property
    def contents(self) -> list[View]:
        return [self.template.content]

    def default_views(self) -> Iterator[View]:
        yield self.template.uncommented
        yield self.markup.normal
        yield self._escaped

    def scripts(self) -> Iterator[View]:
        if end := self.template.front_matter:
            content = self.template.content
            # Its fences would parse as operators, and swallow the first import.
            yield Code(self.source, "ts", content.slice(content.text.index("---") + 3, end - 3)).uncommented
        yield from super().scripts()

    def left_open(self) -> Evidence | None:
        code = self.template.uncommented
        roots = list(re.finditer(r"(?m)^<template[\s>]", code.text)) if self.template.language == "vue" else []
        if roots and "</template" not in code.text[roots[-1].end() :]:
            return code.evidence(roots[-1].start(), "with this <template> still open")
        return super().left_open()

    def describe_place(self, offset: int) -> str | None:
        return self.template.describe_place(offset)


def _without_server_code(view: View) -> View:
    """Code that prints stands for some unknown words, and other code for nothing."""
    pieces: list[Piece] = []
    position = 0
    for found in re.finditer(_SERVER_CODE, view.text):
        prints = re.match(r"<[?%][=-]|<\?php\s+(?:echo|print)", found[0])
        pieces += [(view.text[position : found.start()], position), ("{?}" if prints else " ", found.start())]
        position = found.end()
    return View(view, [*pieces, (view.text[position:], position)])
