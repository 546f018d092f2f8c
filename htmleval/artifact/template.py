"""Templates and single-file components: code that also has elements, stylesheets and scripts."""

import re
from collections.abc import Iterator

from htmleval.artifact.comments import find_comments
from htmleval.artifact.document import Code
from htmleval.artifact.markup import Markup
from htmleval.artifact.page import Page
from htmleval.artifact.source import Span, View
from htmleval.artifact.tree import Tree, words
from htmleval.lazy import cached_property

_COMPONENTS = words("vue svelte astro")
TEMPLATE_ENDINGS = _COMPONENTS | words("php erb njk jinja j2 hbs twig liquid")
_LEXED_LIKE = {"njk": "jinja", "j2": "jinja", "hbs": "handlebars"}
# Vue renders what its <template> tags hold, and a bound attribute such as :alt names an element as a plain one does.
_VUE_SYNTAX = (
    r"""</?template(?=[\s>])(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>"""
    r"|(?<=\s)(?:v-bind)?:(?=(?:alt|aria-label|aria-labelledby|title|placeholder|for|id|href|src)=)"
)


class Template(Code):
    @cached_property
    def front_matter(self) -> Span:
        found = re.match(r"(?s)\s*---\n(.*?)\n---", self.source.text) if self.language == "astro" else None
        return found.span() if found else (0, 0)

    @cached_property
    def own_comments(self) -> list[Span]:
        """Those of the template language, as opposed to the markup's."""
        if self.language in _COMPONENTS:
            return find_comments(self.source.text[: self.front_matter[1]], "ts")
        return find_comments(self.source.text, _LEXED_LIKE.get(self.language, self.language))

    @cached_property
    def comments(self) -> list[Span]:
        text = self.source.text
        # To an HTML parser <?php ... ?> is a comment too, and so is what a quoted "<!--" in there starts.
        code = [found.span() for found in re.finditer(r"(?s)<\?.*?(?:\?>|\Z)|<%.*?(?:%>|\Z)", text)]
        markup = self.source.without(sorted([self.front_matter, *self.own_comments, *code]))
        found = [(markup.origin(start), markup.origin(end - 1) + 1) for start, end in Markup(markup).comments]
        # Code inside an HTML comment still runs on the server.
        return sorted([*self.own_comments, *(span for span in found if not re.search("<[?%]", text[slice(*span)]))])

    @cached_property
    def page(self) -> "TemplatePage":
        return TemplatePage(self)

    @property
    def tree(self) -> Tree:
        return self.page.tree

    def default_views(self) -> Iterator[View]:
        yield from super().default_views()
        yield self.page.markup.normal

    def sheets(self) -> Iterator[View]:
        return self.page.sheets()

    def scripts(self) -> Iterator[View]:
        return self.page.scripts()


class TemplatePage(Page):
    """A template, read as the page that it makes."""

    def __init__(self, template: Template) -> None:
        source = template.source
        syntax = re.finditer(_VUE_SYNTAX, source.text) if template.language == "vue" else ()
        left_out = [template.front_matter, *template.own_comments, *(found.span() for found in syntax)]
        super().__init__(source, source.without(sorted(left_out)))
        self.template = template

    @property
    def contents(self) -> list[View]:
        return [self.source]

    def default_views(self) -> Iterator[View]:
        yield self.template.uncommented
        yield self.markup.normal
        yield self.pattern_text()

    def scripts(self) -> Iterator[View]:
        if (end := self.template.front_matter[1]) > 0:
            yield Code(self.source, "ts", self.source.slice(0, end)).uncommented
        yield from super().scripts()

    def whereabouts(self, offset: int) -> str | None:
        return self.template.whereabouts(offset)
