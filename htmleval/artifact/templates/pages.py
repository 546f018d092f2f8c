"""The page that a component's template makes, behind the same interface as a page of HTML."""

from collections.abc import Iterator
from functools import cached_property

from htmleval.artifact.html.page import Page
from htmleval.artifact.script.script import Script
from htmleval.artifact.source import Source, View
from htmleval.artifact.templates.html_like import expressions_in, write_html
from htmleval.artifact.templates.jsx import Writer
from htmleval.artifact.templates.scope import Scope
from htmleval.artifact.templates.tags import Setting
from htmleval.artifact.templates.tree import TemplateTree
from htmleval.errors import CandidateError


class ScriptPage(Page):
    """The JSX and the `html` templates of one script."""

    def __init__(self, source: Source, script: Script, writer: Writer) -> None:
        super().__init__(source, View(script.view, writer.pieces))
        self.parsed_scripts = [script]
        self._script_parts = []
        self._tags = writer.tags

    @cached_property
    def tree(self) -> TemplateTree:
        return TemplateTree(self.content, self.source.name, self._tags)

    def default_views(self) -> Iterator[View]:
        yield self.markup.normal
        yield self._escaped

    def scripts(self) -> Iterator[View]:
        return iter(())


def script_page(source: Source, script: Script) -> ScriptPage | None:
    """None for a script that has no element."""
    writer = Writer()
    try:
        writer.script(script)
    except RecursionError:
        raise _too_deep(source) from None
    return ScriptPage(source, script, writer) if writer.tags or writer.has_dead_markup else None


def write_component(source: Source, view: View, language: str, scope: Scope) -> Writer:
    """The markup of a Vue, Svelte or Astro file."""
    writer, expressions = Writer(scope.declaration), list(expressions_in(view, language, scope.declaration))
    writer.expressions += [expression.script for expression in expressions if expression.script]
    name = source.name.rpartition("/")[2].partition(".")[0]
    try:
        write_html(writer, view, (0, len(view.text)), expressions, language, Setting(component=name))
    except RecursionError:
        raise _too_deep(source) from None
    return writer


def _too_deep(source: Source) -> CandidateError:
    return CandidateError(f"{source.name}: its elements nest too deeply to be read. Split the component.")
